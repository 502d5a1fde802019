"""What every file format provides, and the main line that each of them builds."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice
from pathlib import Path
from typing import Any, ClassVar

from games.errors import InputError
from games.formats.movetext import Entry, entries
from games.game import Game
from games.movetree import Node
from games.plumbing.archives import Member
from games.plumbing.text import decode, detect_encoding
from games.position import Position
from games.record import UNFINISHED, Record, Source

LONGEST_GAME = 1_000_000
"""In plies, variations included. It is the same for reading and for writing."""
SAMPLE_CHARACTERS = 2**16
SAMPLE_GAMES = 20


@dataclass(frozen=True)
class Sample:
    """A file, as formats see it when they are asked whether it is theirs."""

    data: bytes
    suffix: str
    encoding: str
    is_encoding_given: bool = False
    """Whether the user named the encoding, which overrules one that the file names."""
    folder: Path | None = None
    members: Sequence[Member] = ()
    """The files that came in one archive with it."""

    @classmethod
    def of(
        cls,
        member: Member,
        encoding: str | None = None,
        folder: Path | None = None,
        members: Sequence[Member] = (),
    ) -> "Sample":
        """Describe a file, whose encoding is detected unless it is given."""
        found = encoding or detect_encoding(member.data)
        return cls(member.data, member.suffix, found, bool(encoding), folder, members)

    @cached_property
    def text(self) -> str:
        """All of the text."""
        return decode(self.data, self.encoding)

    @cached_property
    def head(self) -> str:
        """The start of the text."""
        return self.text[:SAMPLE_CHARACTERS]

    @cached_property
    def entries(self) -> list[Entry]:
        """The first games, if the text is read as tags and moves."""
        return list(islice(entries(self.head), SAMPLE_GAMES))

    def has_tag(self, name: str, pattern: str = "") -> bool:
        """Say whether an early game has this tag, with a value that starts like `pattern`."""
        values = (entry.tags[name] for entry in self.entries if name in entry.tags)
        return any(re.match(pattern, value, re.IGNORECASE) for value in values)

    def mostly(self, pattern: str) -> bool:
        """Say whether most early games that have moves start like `pattern`."""
        lines = [" ".join(entry.moves) for entry in self.entries if entry.moves]
        fitting = sum(bool(re.match(pattern, line, re.IGNORECASE)) for line in lines)
        return fitting > 0 and 2 * fitting >= len(lines)


class Format(ABC):
    """One way to keep games in a file."""

    suffix: ClassVar[str] = ".txt"

    @abstractmethod
    def recognises(self, sample: Sample) -> bool:
        """Say whether a file is in this format."""

    def is_sure(self, sample: Sample) -> bool:
        """Say whether to read a recognised file, though the caller expects another game."""
        return True

    def encoding(self, sample: Sample) -> str:
        """Return a file's encoding. The sample's is right unless the file can name its own."""
        return sample.encoding

    def declare(self, text: str, encoding: str) -> str:
        """Return what `write` returned, as it should read in a file of another encoding."""
        return text

    def decode(self, data: bytes, text: str) -> str:
        """Return the text to split, given a file's bytes and the text that they decode to."""
        return text

    def text(self, sample: Sample) -> str:
        """Return a file's text."""
        encoding = self.encoding(sample)
        text = sample.text if encoding == sample.encoding else decode(sample.data, encoding)
        return self.decode(sample.data, text)

    def parts(self, sample: Sample) -> Iterator[Any]:
        """Cut a file into one part for each game."""
        return self.split(self.text(sample))

    def span(self, part: Any) -> tuple[int, int] | None:
        """Say where a part lies in the text, if what `write` returns can take its place."""
        return None

    @abstractmethod
    def split(self, text: str) -> Iterator[Any]:
        """Cut a file into one part for each game, without failing on a bad one."""

    @abstractmethod
    def read(self, part: Any, expected: Game | None) -> Record:
        """Replay one part, or raise `InputError`."""

    def write(self, record: Record) -> str:
        """Return one game's text. Formats that no game saves itself in go without."""
        raise NotImplementedError

    def split_position(self, line: str) -> tuple[str, str]:
        """Cut a line of a file of positions into the position and its operations."""
        position, _, operations = line.partition(";")
        return position, operations


class BrokenGame(InputError):
    """A game that cannot be replayed to its end. `positions` are those before the fault."""

    def __init__(self, message: str, positions: Sequence[Position] = ()) -> None:
        super().__init__(message)
        self.positions = positions


class MainLine:
    """A record while it is being read."""

    def __init__(self, start: Position) -> None:
        self.positions = [start]
        self.moves: list[str] = []
        self.comments: dict[int, str] = {}
        self.flagged: dict[int, str] = {}

    def play(self, move: str) -> None:
        """Add a legal move, or raise why it is not."""
        position = self.positions[-1].play(move)
        self.moves.append(position.last_move or move)
        self.positions.append(position)

    def force(self, move: str, position: Position, why: str) -> None:
        """Add a move that our rules forbid, and the position to which it leads."""
        self.flagged[len(self.moves)] = why
        self.moves.append(move)
        self.positions.append(position)

    def comment(self, text: str) -> None:
        """Add a comment after the latest move."""
        if text:
            earlier = self.comments.get(len(self.moves))
            self.comments[len(self.moves)] = f"{earlier} {text}" if earlier else text

    def refusal(self, error: InputError) -> InputError:
        """Say where in the game the next move failed."""
        return BrokenGame(f"ply {len(self.moves) + 1}: {error}", self.positions)

    def record(
        self,
        result: str,
        players: Sequence[str],
        tags: Mapping[str, str],
        tree: Callable[[], Node] | None = None,
        warnings: tuple[str, ...] = (),
    ) -> Record:
        """Finish the record. `tree` builds all of the game, if there is more than this line."""
        return Record(
            tuple(self.positions),
            tuple(self.moves),
            result or UNFINISHED,
            tuple(players) if any(players) else (),
            tags,
            self.comments,
            self.flagged,
            warnings,
            Source(tree, dict(self.comments)) if tree else None,
        )


@lru_cache(maxsize=16)
def usual_start(game: Game) -> Position:
    """Return `game.start()`, which takes longer to parse than a short game does to replay."""
    return game.start()


def is_set_up(record: Record) -> bool:
    """Say whether a game starts anywhere but in the usual position."""
    return record.start != usual_start(record.start.game)


def check_length(plies: int) -> None:
    """Refuse a game that would take too much memory."""
    if plies > LONGEST_GAME:
        raise InputError(f"it has more than {LONGEST_GAME:,} plies")


def tree_to_write(record: Record) -> Node:
    """Return a record's tree, unless it is too large to be read back."""
    root = record.tree()
    check_length(sum(1 for _ in root.walk()) - 1)
    return root
