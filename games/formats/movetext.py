"""The syntax that PGN, PDN and their relatives share: tag pairs, then moves and comments."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from games.errors import quoted

DEEPEST_NESTING = 1000
LINE_WIDTH = 79
RESULTS = frozenset({"1-0", "0-1", "1/2-1/2", "\N{VULGAR FRACTION ONE HALF}-½", "1/2", "*"})

PLAIN = r'(?:[^"\\\n]++|\\.)*+'
TAG_VALUE = rf'{PLAIN}(?:"(?![ \t]*\]){PLAIN}){{0,8}}+'
"""People forget to escape quotes. Allowing any number would make junk slow to refuse."""
TAG = re.compile(rf'\[[ \t]*(\w[\w+#=:-]*+)[ \t]*"({TAG_VALUE})"[ \t]*\]')
TOKEN = re.compile(
    rf"""[\s,\ufeff\x1a]*+(?:
      (?P<escape>^[%\#].*)
    | (?P<number>\d++(?:[ ]?[.…])++)
    | (?P<word>\d++(?:[ ]?[-x][ ]?\d++)++[!?*+\#]* | [^\s,{{}}()\[;$]++)
    | (?P<tag>{TAG.pattern})
    # A comment that is never closed stops short of the next game.
    | (?P<comment>\{{(?:[^}}\n]++|\n(?!\[Event[ ]"|\n\[\w+[ ]"))*+\}}? | ;.*)
    | (?P<open>\() | (?P<close>\)) | (?P<glyph>\$\d*) | (?P<junk>\[.*|\}}) | \Z
    )""",
    re.VERBOSE | re.MULTILINE,
)
ANNOTATION = re.compile(r"(?!--$)\W+|e\.p\.[+#]?|N|TN")
ESCAPED = re.compile(r'\\(["\\])')
UNWRITABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")
STANDARD_NAMES = {
    name.lower(): name
    for name in ("Event", "White", "Black", "Result", "FEN", "SetUp", "GameType", "Game", "Variant")
}


@dataclass
class Entry:
    """One game's tags and main line, as written. `comments` are by the moves before them."""

    tags: dict[str, str] = field(default_factory=dict)
    moves: list[str] = field(default_factory=list)
    comments: dict[int, str] = field(default_factory=dict)
    result: str = ""
    error: str = ""
    is_numbered: bool = False


def entries(
    text: str, is_result: Callable[[str], object] = RESULTS.__contains__
) -> Iterator[Entry]:
    """Split text into games. With no tags and no move numbers, each line is a game."""
    if TAG.search(text) or re.search(r"(?m)^\s?\d+ ?\.", text):
        # What has neither is prose before or between the games.
        found = _Reader(text, is_result).entries()
        yield from (entry for entry in found if entry.tags or entry.is_numbered)
        return
    for line in text.split("\n"):
        found = _Reader(line, is_result).entries()
        yield from (entry for entry in found if entry.moves or entry.error)


class _Reader:
    def __init__(self, text: str, is_result: Callable[[str], object]) -> None:
        self._text = text
        self._is_result = is_result
        self._entry = Entry()
        self._depth = 0
        self._comments: dict[int, list[str]] = {}

    def entries(self) -> Iterator[Entry]:
        for token in TOKEN.finditer(self._text):
            kind = token.lastgroup
            if kind is None or kind in ("escape", "glyph"):
                continue
            text, entry = token[kind], self._entry
            if kind == "word" and not entry.result:
                if self._depth:
                    continue
                if self._is_result(text):
                    entry.result = text
                elif not ANNOTATION.fullmatch(text):
                    entry.moves.append(text)
            elif kind != "number" or entry.result or text == "1." or not entry.moves:
                if self._starts_game(kind, text, token[0]):
                    yield self._finish()
                self._add(kind, text)
            else:
                entry.is_numbered = entry.is_numbered or bool(entry.tags)
        yield self._finish()

    def _starts_game(self, kind: str, text: str, with_spaces: str) -> bool:
        entry = self._entry
        if kind == "tag" or (kind == "junk" and with_spaces.count("\n") > 1):
            is_repeated = with_spaces.count("\n") > 1 and not entry.tags.keys().isdisjoint(
                tags_in(text)
            )
            return bool(entry.moves or entry.result or entry.is_numbered or is_repeated)
        if kind == "number" and not self._depth:
            # Some write Black's first move as `1. ...`, so one move does not make a game.
            is_another = not entry.tags and len(entry.moves) > entry.is_numbered
            return bool(entry.result) or is_another
        return kind == "word"

    def _add(self, kind: str, text: str) -> None:
        entry = self._entry
        if kind == "tag":
            entry.tags.setdefault(*tags_in(text).popitem())
        elif kind == "number":
            entry.is_numbered = True
        elif kind == "word":
            entry.moves.append(text)
        elif kind == "comment":
            self._comment(text)
        elif kind == "open":
            self._depth += 1
            if self._depth > DEEPEST_NESTING:
                self._fail(f"its variations are nested more than {DEEPEST_NESTING:,} deep")
        elif kind == "close" and self._depth:
            self._depth -= 1
        elif not entry.result:
            self._fail(f"cannot read {quoted(text)}")

    def _comment(self, text: str) -> None:
        if text[0] == "{" and text[-1] != "}":
            self._fail("a comment is never closed")
        elif not self._depth:
            words = (text[1:-1] if text[0] == "{" else text[1:]).split()
            self._comments.setdefault(len(self._entry.moves), []).extend(words)

    def _fail(self, error: str) -> None:
        self._entry.error = self._entry.error or error

    def _finish(self) -> Entry:
        if self._depth:
            self._fail("a variation is never closed")
        entry = self._entry
        entry.comments = {ply: " ".join(words) for ply, words in self._comments.items() if words}
        self._entry, self._depth, self._comments = Entry(), 0, {}
        return entry


def tags_in(text: str) -> dict[str, str]:
    """Return the tag pairs in some text."""
    return {
        STANDARD_NAMES.get(name.lower(), name): ESCAPED.sub(r"\1", value)
        for name, value in TAG.findall(text)
    }


def one_line(text: str) -> str:
    """Replace line breaks and control characters, which could end a value early."""
    return UNWRITABLE.sub(" ", text)


def written_tags(tags: Mapping[str, str]) -> list[str]:
    """Write tag pairs so that any name or value stays text."""
    pairs = []
    for name, value in tags.items():
        word = re.sub(r"[^A-Za-z0-9_]", "_", name) or "_"
        escaped = one_line(value).replace("\\", "\\\\").replace('"', '\\"')
        pairs.append(f'[{word} "{escaped}"]')
    return pairs


def written_comment(text: str) -> str:
    """Write a comment. There is no escape for a brace, so it becomes a bracket."""
    return "{" + one_line(text).replace("{", "(").replace("}", ")") + "}"


def wrapped(words: Iterable[str]) -> str:
    """Fill lines, breaking only between the given words."""
    lines = [""]
    for word in words:
        if lines[-1] and len(lines[-1]) + 1 + len(word) > LINE_WIDTH:
            lines.append(word)
        else:
            lines[-1] += f" {word}" if lines[-1] else word
    return "\n".join(lines)
