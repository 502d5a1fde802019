"""Works out what saving a game would write and lose, before any file is touched."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from games.errors import InputError
from games.formats.format import Sample
from games.formats.registry import own_format, parts, recognised
from games.movetree import Node
from games.plumbing.archives import ARCHIVE_SUFFIXES, Member, compressed, inner_suffix, unpack
from games.record import Record

UNWRITTEN_SUFFIXES = (*ARCHIVE_SUFFIXES, ".wtb")
KEPT: dict[str, Callable[[Node], int]] = {
    "variations": lambda node: len(node.children[1:]),
    "comments": lambda node: sum(map(str.isalnum, "".join(node.starting_comments + node.comments))),
    "glyphs": lambda node: len(node.glyphs),
}
"""What a format from another package may be unable to hold, and how much of it a node has."""


@dataclass(frozen=True)
class Place:
    """Where a game was read: its file, its number there from 1, and what stood there."""

    path: Path
    number: int
    record: Record
    encoding: str | None = None

    def is_in(self, path: Path) -> bool:
        """Say whether `path` is this file, and still has this game in its place."""
        try:
            if not path.samefile(self.path):
                return False
            chosen, part = next(islice(parts(path, None, self.encoding), self.number - 1, None))[1:]
            return chosen is not None and chosen.read(part, None) == self.record
        except (InputError, OSError, StopIteration):
            return False


@dataclass(frozen=True)
class Draft:
    """A file's new contents, the game as it reads back from them, and what it has lost."""

    data: bytes | None
    """None if the file has them already."""
    record: Record
    losses: tuple[str, ...] = ()


def new_file(path: Path, record: Record) -> Draft:
    """Draft a file that holds one game."""
    if inner_suffix(path) in UNWRITTEN_SUFFIXES:
        raise InputError(f"{path.name} is of a kind that is only read: save under another name")
    chosen = own_format(record.start.game)
    text = chosen.write(record)
    found = chosen.read(next(chosen.split(text)), record.start.game)
    return Draft(compressed(path, text.encode(errors="replace")), found, _losses(record, found))


def in_place(place: Place, record: Record) -> Draft:
    """Draft the file of `place` with this game there. All the rest of its text stays as it is."""
    if record == place.record:
        return Draft(None, record)
    refusal = InputError(f"{place.path.name} cannot hold this change: save under another name")
    member = unpack(place.path)[0]
    sample = Sample.of(member, place.encoding)
    chosen = recognised(sample, None)
    if chosen is None or member.name:
        raise refusal
    text, encoding = chosen.text(sample), chosen.encoding(sample)
    spans = [chosen.span(part) for part in chosen.parts(sample)]
    if (span := spans[place.number - 1]) is None:
        raise refusal
    written = chosen.declare(chosen.write(record), encoding).strip()
    newline = "\r\n" if b"\r" in sample.data else "\n"
    try:
        sample.data.decode(encoding)  # Any byte that could not be read would be lost.
        data = (text[: span[0]] + written + text[span[1] :]).replace("\n", newline).encode(encoding)
    except UnicodeError:
        raise refusal from None
    # A game with tags would turn bare lines of moves around it into prose.
    after = Sample.of(Member(data, member.suffix), encoding)
    cut = list(chosen.parts(after))
    if len(cut) != len(spans):
        raise refusal
    found = chosen.read(cut[place.number - 1], None)
    return Draft(compressed(place.path, data), found, _losses(record, found))


def _losses(record: Record, found: Record) -> tuple[str, ...]:
    trees = record.tree(), found.tree()
    amounts = {
        name: [sum(size(node) for _, node in each.walk()) for each in trees]
        for name, size in KEPT.items()
    }
    return tuple(name for name, (before, after) in amounts.items() if after < before)
