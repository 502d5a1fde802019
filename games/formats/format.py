"""What every file format provides, and the main line that each of them builds."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any, ClassVar

from games.errors import InputError
from games.formats.movetext import Entry, entries
from games.game import Game
from games.position import Position
from games.record import UNFINISHED, Record

LONGEST_GAME = 12_000
"""In plies. No game of chess can be longer."""
SAMPLE_CHARACTERS = 2**16
SAMPLE_GAMES = 20


@dataclass(frozen=True)
class Sample:
    """A file, as formats see it when they are asked whether it is theirs."""

    text: str
    suffix: str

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

    def decode(self, data: bytes, text: str) -> str:
        """Return a file's text. `text` is right unless the file can name its own encoding."""
        return text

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
        return InputError(f"ply {len(self.moves) + 1}: {error}")

    def record(self, result: str, players: Sequence[str], tags: Mapping[str, str]) -> Record:
        """Finish the record."""
        return Record(
            tuple(self.positions),
            tuple(self.moves),
            result or UNFINISHED,
            tuple(players) if any(players) else (),
            tags,
            self.comments,
            self.flagged,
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
