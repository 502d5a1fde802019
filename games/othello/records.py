"""Othello's records: transcripts, PGN-style files and GGF. Most of them leave out passes."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from games.errors import InputError, quoted
from games.formats import movetext
from games.formats.format import MainLine, Sample, is_set_up, tree_to_write
from games.formats.movetext import Entry
from games.formats.tagged import TaggedFormat
from games.game import Game
from games.movetree import Node
from games.position import Position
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
COMMENTED = re.compile(rf"(?:\s*+(?:{MOVE})\b)*+\s*+\{{", re.IGNORECASE)
"""Moves and then a comment, which only PGN's style has."""
COMMENT_TAG = re.compile(r"Comment(\d{1,3})")
TREE_TAG = "Movetext"
"""Holds a transcript's game again in PGN's style, if it has more than moves and plain comments."""
RESERVED_TAG = re.compile(rf"(?:{COMMENT_TAG.pattern}|{TREE_TAG})_*")
"""A record's own tag of such a name is written with one more underscore."""
VERSION = "1"
GGF_GAME = re.compile(r"\(;((?:[^;(\[]++|\[[^\]\n]*+\]?|;(?!\))|\((?!;))*+)(;\))?")
GGF_PROPERTY = re.compile(r"\b([A-Z]++)\[([^\]\n]*+)\]?")
GGF_TAGS = {"PB": "Black", "PW": "White", "RE": "Result", "DT": "Date", "PC": "Site"}
GGF_COMMANDS = ("eval", "emt")
"""PGN's names for the evaluation and the seconds taken, which may follow a move after slashes."""


class OthelloPgn(TaggedFormat):
    """PGN's tags and move numbers, as WTHOR, PlayOK and FlyOrDie export them."""

    suffix = ".pgn"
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
        legal, move = line.positions[-1].legal_moves(), word.lower()
        if move in PASSES and not legal:
            return
        if legal == [PASS] and move not in PASSES:
            line.play(PASS)
        line.play(PASS if move in PASSES else move)

    def spell(self, record: Record) -> list[str]:
        return ["--" if move == PASS else move for move in record.moves]

    def write(self, record: Record) -> str:
        if not (is_set_up(record) or re.match(OPENING, " ".join(record.moves[:4]))):
            record = replace(record, tags={"Variant": "Othello", **record.tags})
        return super().write(record)


class Transcript(OthelloPgn):
    """A game on each line, `f5d6c3...`, which its result and tag pairs may follow."""

    suffix = ".txt"

    def recognises(self, sample: Sample) -> bool:
        if any(entry.is_numbered for entry in sample.entries) or COMMENTED.match(sample.head):
            return False
        is_spaced = not movetext.TAG.search(sample.head) and sample.mostly(OPENING)
        return is_spaced or bool(TRANSCRIPT_START.search(sample.head))

    def split(self, text: str) -> Iterator[Entry]:
        for line in re.finditer(".+", text):
            if line[0].strip(" \t,;") and not line[0].lstrip().startswith(("#", "%")):
                entry = _transcript(line[0].strip())
                entry.span = line.span()
                yield entry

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
        root, tags = tree_to_write(record), {"Transcript": VERSION}
        for name, value in self.tags_of(record).items():
            tags.setdefault(f"{name}_" if RESERVED_TAG.fullmatch(name) else name, value)
        tags |= {f"Comment{ply}": text for ply, text in record.comments.items()}
        if not _is_plain(record, root):
            text = " ".join(self.written_moves(record, root))
            tags[TREE_TAG] = json.dumps(text, ensure_ascii=False)[1:-1]
        tags.pop("SetUp", None)
        result = tags.pop("Result") if self.is_result(record.result) else UNFINISHED
        return " ".join([moves, result, *self.written_tags(tags, root)]).lstrip() + "\n"


def _is_plain(record: Record, root: Node) -> bool:
    """Say whether the record's moves and comments, each on one line, are all of its tree."""
    for ply, node in enumerate(root.main_line()):
        comments = [movetext.one_line(record.comments[ply])] if record.comments.get(ply) else []
        has_more = node.glyphs or node.starting_comments or len(node.children) > 1
        if has_more or node.comments != comments or (ply and (node.properties or not node.move)):
            return False
    return True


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
    for name, value in map(movetext.tag_pair, movetext.TAG.finditer(bracket + rest)):
        if comment := COMMENT_TAG.fullmatch(name):
            entry.comments[int(comment[1])] = value
        elif name == TREE_TAG:
            _read_movetext(entry, value)
        else:
            entry.add_tag(name[:-1] if RESERVED_TAG.fullmatch(name) else name, value)
    if note := text.partition("#")[2].strip():
        entry.add_tag("Note", note)
    return entry


def _read_movetext(entry: Entry, value: str) -> None:
    try:
        entry.text = json.loads(f'"{value}"')
    except ValueError:
        entry.error = f"cannot read the tag {TREE_TAG} {quoted(value)}"


class Ggf(OthelloPgn):
    """The Generic Game Format of the GGS server and NBoard."""

    suffix = ".ggf"

    def recognises(self, sample: Sample) -> bool:
        start = r"^[\d \t]*\(;\s*GM\[(?:Othello|Reversi)\]"
        return bool(re.search(start, sample.head, re.IGNORECASE | re.MULTILINE))

    def split(self, text: str) -> Iterator[Entry]:
        for body, ending in GGF_GAME.findall(text):
            entry = Entry(error="" if ending else "it is cut short", text=body)
            for name, value in GGF_PROPERTY.findall(body):
                if name in ("B", "W"):
                    entry.moves.append(value.partition("/")[0].strip())
                elif name == "C":
                    entry.comments.setdefault(len(entry.moves), value.strip())
                elif name == "BO":
                    size, _, entry.tags["FEN"] = value.strip().partition(" ")
                    if size != "8":
                        entry.error = f"its board has size {quoted(size)}, and we play on 8"
                elif name == "TY" and "a" in value:
                    entry.error = "it is anti-Othello, which we do not play"
                elif name != "GM":
                    entry.add_tag(GGF_TAGS.get(name, name), value)
            yield entry

    def tree(self, start: Position, text: str, repeated: Mapping[str, list[str]]) -> Node:
        words = []
        for name, value in GGF_PROPERTY.findall(text):
            if name in ("B", "W"):
                move, *figures = value.split("/")
                pairs = zip(GGF_COMMANDS, figures, strict=False)
                commands = " ".join(f"[%{command} {each}]" for command, each in pairs if each)
                words += [move, movetext.written_comment(commands)]
            elif name == "C":
                words.append(movetext.written_comment(value))
        return super().tree(start, " ".join(words), repeated)
