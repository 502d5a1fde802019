"""Othello's records: transcripts, PGN-style files and GGF. Most of them leave out passes."""

import re
from collections.abc import Iterator

from games.errors import InputError, quoted
from games.formats import movetext
from games.formats.format import MainLine, Sample
from games.formats.movetext import Entry
from games.formats.tagged import TaggedFormat
from games.game import Game
from games.record import UNFINISHED, Record

PASS = "pass"
PASSES = frozenset({PASS, "pa", "ps", "--"})
MOVE = r"[a-h][1-8]|pass|pa|ps|--"
BOARD = r"[-XO*.]{64}\s*[XO*]"
SCORE = re.compile(r"\d\d?[-:]\d\d?")
TRANSCRIPT = re.compile(
    rf"(?:({BOARD})[\s;]*)?((?:(?:{MOVE})[\s,;]*)*+)([-+*\d/:.½]*)[\s,;]*(?:#.*)?", re.IGNORECASE
)
TRANSCRIPT_START = re.compile(
    rf"^[ \t]*(?:(?:d3|c4|f5|e6)(?:[a-h][1-8]|[ \t]*$)|{BOARD}|\S*(?: \S+)? \[Transcript )",
    re.IGNORECASE | re.MULTILINE,
)
OPENING = r"f5|e6|(?:c4|d3) ?(?:c3|e3|c5 ?[b-f]6)"
"""First moves that cannot be chess, in which `1. c4 c5` is legal too."""
COMMENT_TAG = re.compile(r"Comment(\d{1,3})")
VERSION = "1"
GGF_GAME = re.compile(r"\(;((?:[^;(\[]++|\[[^\]\n]*+\]?|;(?!\))|\((?!;))*+)(;\))?")
GGF_PROPERTY = re.compile(r"\b([A-Z]++)\[([^\]\n]*+)\]?")
GGF_TAGS = {"PB": "Black", "PW": "White", "RE": "Result", "DT": "Date", "PC": "Site"}


class OthelloPgn(TaggedFormat):
    """PGN's tags and move numbers, as WTHOR, PlayOK and FlyOrDie export them."""

    game_name = "othello"

    def recognises(self, sample: Sample) -> bool:
        if any(sample.has_tag(tag, "othello|reversi") for tag in ("Game", "Variant")):
            return True
        if sample.has_tag("FEN"):
            return sample.has_tag("FEN", BOARD)
        return sample.mostly(OPENING)

    def is_result(self, word: str) -> bool:
        return bool(SCORE.fullmatch(word)) or super().is_result(word)

    def play(self, line: MainLine, word: str) -> None:
        legal, move = line.positions[-1].legal_moves(), word.lower().rstrip("!?")
        if move in PASSES and not legal:
            return
        if legal == [PASS] and move not in PASSES:
            line.play(PASS)
        line.play(move)


class Transcript(OthelloPgn):
    """A game on each line, `f5d6c3...`, which its result and tag pairs may follow."""

    def recognises(self, sample: Sample) -> bool:
        if any(entry.is_numbered for entry in sample.entries):
            return False
        is_spaced = not movetext.TAG.search(sample.head) and sample.mostly(OPENING)
        return is_spaced or bool(TRANSCRIPT_START.search(sample.head))

    def split(self, text: str) -> Iterator[Entry]:
        for line in text.split("\n"):
            if line.strip(" \t,;") and not line.lstrip().startswith(("#", "%")):
                yield _transcript(line.strip())

    def read(self, part: Entry, expected: Game | None) -> Record:
        if (version := part.tags.pop("Transcript", VERSION)) != VERSION:
            raise InputError(f"it is a transcript of version {quoted(version)}: upgrade Plyground")
        return super().read(part, expected)

    def play_all(self, line: MainLine, entry: Entry) -> None:
        for word in entry.moves:
            self.play(line, word)
        line.comments = entry.comments

    def write(self, record: Record) -> str:
        # A pass shows in who moves next, so only a final one needs writing.
        moves = "".join(move for move in record.moves if move != PASS)
        moves += "pa" if record.moves[-1:] == (PASS,) else ""
        tags = {"Transcript": VERSION, **self.tags_of(record)}
        tags |= {f"Comment{ply}": text for ply, text in record.comments.items()}
        tags.pop("SetUp", None)
        result = tags.pop("Result") if self.is_result(record.result) else UNFINISHED
        return " ".join([moves, result, *movetext.written_tags(tags)]).lstrip() + "\n"


def _transcript(line: str) -> Entry:
    text, bracket, rest = line.partition("[")
    found = TRANSCRIPT.fullmatch(text.strip())
    if found is None:
        return Entry(error=f"cannot read {quoted(text)}: a transcript is like f5d6c3")
    if movetext.TAG.sub("", bracket + rest).strip(" \t,;"):
        return Entry(error=f"cannot read the tags {quoted(bracket + rest)}")
    entry = Entry(moves=re.findall(MOVE, found[2].lower()), result=found[3])
    if found[1]:
        entry.tags["FEN"] = found[1]
    for name, value in movetext.tags_in(bracket + rest).items():
        if comment := COMMENT_TAG.fullmatch(name):
            entry.comments[int(comment[1])] = value
        else:
            entry.tags[name] = value
    return entry


class Ggf(OthelloPgn):
    """The Generic Game Format of the GGS server and NBoard."""

    def recognises(self, sample: Sample) -> bool:
        start = r"^[\d \t]*\(;\s*GM\[(?:Othello|Reversi)\]"
        return bool(re.search(start, sample.head, re.IGNORECASE | re.MULTILINE))

    def split(self, text: str) -> Iterator[Entry]:
        for body, ending in GGF_GAME.findall(text):
            entry = Entry(error="" if ending else "it is cut short")
            for name, value in GGF_PROPERTY.findall(body):
                if name in ("B", "W"):
                    entry.moves.append(value.partition("/")[0].strip())
                elif name == "BO":
                    size, _, entry.tags["FEN"] = value.strip().partition(" ")
                    if size != "8":
                        entry.error = f"its board has size {quoted(size)}, and we play on 8"
                elif name == "TY" and "a" in value:
                    entry.error = "it is anti-Othello, which we do not play"
                elif name in GGF_TAGS:
                    entry.tags[GGF_TAGS[name]] = value
            yield entry
