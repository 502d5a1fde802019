"""The syntax that PGN, PDN and their relatives share: tag pairs, then moves and comments."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import NamedTuple

from games.errors import quoted

LINE_WIDTH = 79
RESULTS = frozenset({"1-0", "0-1", "1/2-1/2", "\N{VULGAR FRACTION ONE HALF}-½", "1/2", "*"})

LAST_BACKSLASH = r'\\(?="[ \t]*\](?:[^"\n]*+(?![^\n])|[ \t]*\[\w+[ ]"(?!\])))'
"""People forget to escape it, as in `[Site "C:\\"]`, where no later quote could end the value."""
PLAIN = rf'(?:[^"\\\n]++|{LAST_BACKSLASH}|\\.)*+'
TAG_VALUE = rf'{PLAIN}(?:"(?![ \t]*\]){PLAIN}){{0,8}}+'
"""People forget to escape quotes. Allowing any number would make junk slow to refuse."""
TAG_NAME = r"\w[\w+#=:-]*+"
TAG = re.compile(rf'\[[ \t]*(?P<name>{TAG_NAME})[ \t]*"(?P<value>{TAG_VALUE})"[ \t]*\]')
BARE_NUMBER = r"[1-9]\d{0,3}+(?=\s++(?:[A-Za-z{]|--|\d++[-x]\d))"
"""A move's number without its dot, as in `1 e4 e5 2 Nf3`."""
BRACES = r"\{[^{}]*+\}"
"""A comment that is surely closed, whatever it holds."""
COMMENT = rf'(?:{BRACES}|\{{(?:[^}}\n]++|\n(?!\[Event[ ]"|\n\[\w+[ ]"))*+\}}?|;.*)'
"""Any comment. One that is never closed stops short of the next game."""
ESCAPE = r"^[%\#].*"
BARE_GAME = re.compile(rf"{ESCAPE}|(?:[^\n{{;]++|{BRACES}|;.*|\{{)++", re.MULTILINE)
"""A line, which goes on for as long as a comment does."""
OPENING_COMMENTS = re.compile(rf"(?P<before>\s*+)(?:{BRACES}(?P<after>\s*+)){{1,8}}+1[. ]")
"""Comments just before a game's first move. Allowing any number would make junk slow to read."""
GLYPHS = {
    sign: number
    for number, signs in {
        **dict(enumerate(["!", "?", "!!", "??", "!?", "?!", "□ *"], 1)),
        10: "=",
        13: "∞ ~",
        14: "+= +/= ⩲",
        15: "=+ =/+ ⩱",
        16: "± +/-",
        17: "∓ -/+",
        18: "+- +\N{MINUS SIGN}",
        19: "-+ \N{MINUS SIGN}+",
        146: "N TN",
    }.items()
    for sign in signs.split()
}
"""The numeric annotation glyph that each sign stands for. In checkers `*` marks an only move."""
ANNOTATED = re.compile(
    r"(?P<move>.*?)(?P<marks>[!?]*+|(?<=\d)\*[!?]*+)(?:(?<=[!?])[+#])?"
    r"(?P<verdict>[+=-]/?[+=-](?<!--)(?<!\+\+)|[=∞~⩲⩱±∓□])?"
)
LONGEST_ANNOTATED = 40
NOTATION = re.compile(r"[+#]+|\.+|…|(?:e\.p\.|ep)[+#]?")
"""Parts of a move or its number that have come loose from it."""
ESCAPED = re.compile(r'\\(["\\])')
UNWRITABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")
STANDARD_NAMES = {
    name.lower(): name
    for name in ("Event", "White", "Black", "Result", "FEN", "SetUp", "GameType", "Game", "Variant")
}


class Syntax(NamedTuple):
    """What sets one format's words apart."""

    is_result: Callable[[str], object] = RESULTS.__contains__
    is_plain: bool = False
    """Whether a move may be any word, even a number or one that ends like a glyph."""

    def tokens(self, text: str) -> Iterator[re.Match[str]]:
        """Cut text into tokens. Each match's `lastgroup` is its kind."""
        return _token_pattern(self.is_plain).finditer(text)


USUAL_SYNTAX = Syntax()


@cache
def _token_pattern(is_plain: bool) -> re.Pattern[str]:
    return re.compile(
        rf"""[\s,\ufeff\x1a]*+(?:
          (?P<escape>{ESCAPE})
        | (?P<number>\d++(?:[ ]?[.…])++ {"" if is_plain else "|" + BARE_NUMBER})
        | (?P<word>\d++(?:[ ]?[-x][ ]?\d++)++[!?*+\#]* | [^\s,{{}}()\[;$]++)
        | (?P<tag>{TAG.pattern})
        | (?P<comment>{COMMENT})
        | (?P<open>\() | (?P<close>\)) | (?P<glyph>\$\d*) | (?P<junk>\[.*|\}}) | \Z
        )""",
        re.VERBOSE | re.MULTILINE,
    )


@lru_cache(maxsize=2**14)
def split_word(word: str, is_plain: bool = False) -> tuple[str, tuple[str, ...]]:
    """Return a word's move, if it has one, and the signs that annotate it."""
    if NOTATION.fullmatch(word):
        return "", ()
    is_sign = word != "--" and not re.search(r"\w", word)
    if is_plain:
        return ("", (word,)) if is_sign else (word, ())
    if is_sign or word in GLYPHS:
        return "", (word,)
    found = len(word) <= LONGEST_ANNOTATED and ANNOTATED.fullmatch(word)
    if not found or (found["marks"].startswith("*") and not word[0].isdigit()):
        return word, ()
    return found["move"], tuple(filter(None, found.group("marks", "verdict")))


def comment_text(token: str) -> str:
    """Return what a comment says, without its braces or its semicolon."""
    return (token[1:-1] if token[0] == "{" else token[1:]).strip()


@dataclass
class Entry:
    """One game's tags and main line, as written. `comments` are by the moves before them."""

    tags: dict[str, str] = field(default_factory=dict)
    moves: list[str] = field(default_factory=list)
    comments: dict[int, str] = field(default_factory=dict)
    result: str = ""
    error: str = ""
    is_numbered: bool = False
    repeated: dict[str, list[str]] = field(default_factory=dict)
    """The further values of tags that are given more than once."""
    text: str = ""
    """All of the game's moves and notes, from which its tree is built."""
    span: tuple[int, int] | None = None
    """Where it lies in its file."""
    side_moves: int = 0
    variations: int = 0

    def add_tag(self, name: str, value: str) -> None:
        if name not in self.tags:
            self.tags[name] = value
        elif value != self.tags[name]:
            self.repeated.setdefault(name, []).append(value)


def entries(text: str, syntax: Syntax = USUAL_SYNTAX) -> Iterator[Entry]:
    """Split text into games. With no tags and no move numbers, each line is a game."""
    if _has_tags_or_numbers(text, syntax):
        # What has neither is prose before or between the games.
        found = _Reader(text, syntax).entries()
        yield from (entry for entry in found if entry.tags or entry.is_numbered)
        return
    for line in BARE_GAME.finditer(text):
        found = _Reader(line[0], syntax, line.start()).entries()
        yield from (entry for entry in found if entry.moves or entry.error)


def _has_tags_or_numbers(text: str, syntax: Syntax) -> bool:
    """Look for a tag, or for a line that starts with a move's number. Comments do not count."""
    number = r"\d+ ?\." + ("" if syntax.is_plain else r"|1 +[A-Za-z]\w*[1-8]")
    sign = rf"{TAG.pattern}|^(?:[ \t]|{COMMENT})*+(?:{number})"
    found = re.finditer(rf"(?P<sign>{sign})|{COMMENT}|{ESCAPE}", text, re.MULTILINE)
    return any(each["sign"] for each in found)


class _Reader:
    """Finds where each game ends, and its main line. Variations are only counted."""

    def __init__(self, text: str, syntax: Syntax, offset: int = 0) -> None:
        self._text, self._syntax, self._offset = text, syntax, offset
        self._entry = Entry()
        self._depth = 0
        self._comments: dict[int, list[str]] = {}

    def entries(self) -> Iterator[Entry]:
        is_result, is_plain = self._syntax
        first = last = None
        move_of: dict[str, str] = {}  # A large file has the same few words again and again.
        for token in self._syntax.tokens(self._text):
            kind = token.lastgroup
            if kind is None or kind == "escape":
                continue
            text, entry = token[kind], self._entry
            if kind == "word" and self._depth:
                entry.side_moves += 1
            elif kind == "word" and not entry.result:
                if move := move_of.get(text):
                    entry.moves.append(move)
                elif is_result(text):
                    entry.result = text
                elif move := split_word(text, is_plain)[0]:
                    entry.moves.append(move_of.setdefault(text, move))
            elif kind != "number" or entry.result or text in ("1.", "1") or not entry.moves:
                if self._starts_game(kind, token):
                    yield self._finish(first, last)
                    first = None
                self._add(kind, token)
            else:
                entry.is_numbered = entry.is_numbered or bool(entry.tags)
            first, last = first or token, token
        yield self._finish(first, last)

    def _starts_game(self, kind: str, token: re.Match[str]) -> bool:
        entry = self._entry
        if kind == "tag" or (kind == "junk" and token[0].count("\n") > 1):
            is_repeated = (
                kind == "tag" and token[0].count("\n") > 1 and tag_pair(token)[0] in entry.tags
            )
            return bool(entry.moves or entry.result or entry.is_numbered or is_repeated)
        if (kind == "number" or self._opens_game(kind, token)) and not self._depth:
            # Some write Black's first move as `1. ...`, so one move does not make a game.
            is_another = not entry.tags and len(entry.moves) > entry.is_numbered
            return bool(entry.result) or is_another
        return kind == "word"

    def _opens_game(self, kind: str, token: re.Match[str]) -> bool:
        """Say whether this is a comment between two games that lies nearer to the second."""
        found = kind == "comment" and OPENING_COMMENTS.match(self._text, token.start())
        return bool(found and found["before"].count("\n") > found["after"].count("\n"))

    def _add(self, kind: str, token: re.Match[str]) -> None:
        entry, text = self._entry, token[kind]
        if kind == "tag":
            entry.add_tag(*tag_pair(token))
        elif kind == "number":
            entry.is_numbered = True
        elif kind == "word":
            if move := split_word(text, self._syntax.is_plain)[0]:
                entry.moves.append(move)
        elif kind == "comment":
            self._comment(text)
        elif kind == "open":
            self._depth += 1
            entry.variations += 1
        elif kind == "close" and self._depth:
            self._depth -= 1
        elif kind != "glyph" and not entry.result:
            self._fail(f"cannot read {quoted(text)}")

    def _comment(self, text: str) -> None:
        if text[0] == "{" and text[-1] != "}":
            self._fail("a comment is never closed")
        elif not self._depth:
            self._comments.setdefault(len(self._entry.moves), []).extend(comment_text(text).split())

    def _fail(self, error: str) -> None:
        self._entry.error = self._entry.error or error

    def _finish(self, first: re.Match[str] | None, last: re.Match[str] | None) -> Entry:
        if self._depth:
            self._fail("a variation is never closed")
        entry = self._entry
        entry.comments = {ply: " ".join(words) for ply, words in self._comments.items() if words}
        if first and last:
            start, end = first.start(first.lastgroup or 0), last.end()
            entry.text, entry.span = (
                self._text[start:end],
                (self._offset + start, self._offset + end),
            )
        self._entry, self._depth, self._comments = Entry(), 0, {}
        return entry


def tag_pair(tag: re.Match[str]) -> tuple[str, str]:
    """Return the name and the value of a match of `TAG`."""
    name, value = tag.group("name", "value")
    text = ESCAPED.sub(r"\1", value) if "\\" in value else value
    return STANDARD_NAMES.get(name.lower(), name), text


def one_line(text: str) -> str:
    """Replace line breaks and control characters, which could end a value early."""
    return UNWRITABLE.sub(" ", text)


def written_tags(tags: Iterable[tuple[str, str]]) -> list[str]:
    """Write tag pairs so that any name or value stays text."""
    pairs = []
    for name, value in tags:
        word = name if re.fullmatch(TAG_NAME, name) else re.sub(r"\W", "_", name) or "_"
        escaped = one_line(value).replace("\\", "\\\\").replace('"', '\\"')
        pairs.append(f'[{word} "{escaped}"]')
    return pairs


def written_comment(text: str) -> str:
    """Write a comment. Braces cannot hold a `}`, so such text goes after semicolons."""
    if text.isprintable() and "}" not in text:  # As most are: a match has one for every move.
        return f"{{{text.strip()}}}"
    lines = [one_line(line) for line in text.strip().split("\n")]
    if "}" in text:
        return "".join(f";{line}\n" for line in lines)
    return "{" + re.sub(r'\n(?=\[\w+ ")', "\n ", "\n".join(lines)) + "}"


def wrapped(words: Iterable[str]) -> str:
    """Fill lines, breaking only between the given words."""
    pieces, width = [], 0
    for word in words:
        first, is_broken, _ = word.partition("\n")
        if width and width + 1 + len(first) > LINE_WIDTH:
            gap, width = "\n", 0
        else:
            gap = " " if width else ""
        pieces.append(gap + word)
        width = len(word.rpartition("\n")[2]) if is_broken else width + bool(width) + len(word)
    return "".join(pieces)
