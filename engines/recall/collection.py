"""A file of games as a memory needs it: each game's moves as integers, and a line about it.

To read a large file takes seconds, so what is read is kept in the user's cache.
"""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from games import formats
from games.compiler import Array
from games.errors import InputError
from games.formats.format import usual_start
from games.formats.registry import parts
from games.formats.skipped import Skipped
from games.game import Game
from games.plumbing.activity import Activity
from games.plumbing.files import checksum
from games.plumbing.tables import stored_table
from games.record import Record

VERSION = 1
LARGEST_UNCACHED_BYTES = 50_000
"""Even compressed, such a file is read in a few tenths of a second."""
GAMES_A_REPORT = 500


class StoredGame(NamedTuple):
    """One game of the file. `number` counts from 1, and includes the games that were skipped."""

    number: int
    start: str
    """The first position's text, or nothing for the usual one."""
    plies: int
    result: str
    """`1-0`, `0-1`, `1/2-1/2` or `*`."""
    players: str
    event: str

    @property
    def title(self) -> str:
        return self.players or f"Game {self.number}"


@dataclass(frozen=True, eq=False)
class Collection:
    """`moves` has the main line of each of the `games`, one after another."""

    path: Path
    game: Game
    games: Sequence[StoredGame]
    moves: Array
    skipped: int
    """How many of the file's games are unreadable, or of another game."""

    @classmethod
    def read(cls, path: Path, game: Game) -> "Collection":
        """Read a file in any of our formats, or say why it is of no use."""
        if path.stat().st_size <= LARGEST_UNCACHED_BYTES:
            table = _read(path, game, Activity(""))
        else:
            # The first moves' integers stand for the way in which the game numbers them all.
            facts = checksum(path), game.spec, game.file and game.file.version
            name = hashlib.sha256(ascii((*facts, game.start().move_codes())).encode()).hexdigest()
            title = f"the index of {path.name}"
            table = stored_table(f"games-{name[:20]}", VERSION, title, partial(_read, path, game))
        games, skipped = json.loads(table["about"].item())
        return cls(path, game, [*map(StoredGame._make, games)], table["moves"].copy(), skipped)

    def record(self, stored: StoredGame) -> Record:
        """Read one game again, with its comments and variations."""
        for _, form, part in islice(parts(self.path, self.game, None), stored.number - 1, None):
            record = form.read(part, self.game) if form else None
            if record and _stored(stored.number, record, len(_main_line(record))) == stored:
                return record
            break
        raise InputError(f"{self.path.name} has changed since it was read: choose it again")


def _read(path: Path, game: Game, activity: Activity) -> Array:
    games: list[StoredGame] = []
    moves: list[int] = []
    skipped = Skipped(path)
    for number, record in enumerate(formats.read(path, game), 1):
        if isinstance(record, InputError):
            skipped(record)
        elif not _is_like(record.start.game, game):
            skipped(f"game {number}: it is of {record.start.game.spec}, not {game.spec}")
        elif line := _main_line(record):
            games.append(_stored(number, record, len(line)))
            moves += line
        if number % GAMES_A_REPORT == 0:
            activity.update(None, f"{number:,} games")
    skipped.report(len(games))
    if not games:
        raise InputError(f"{path} holds no game that has a move")
    about = json.dumps([games, skipped.count])
    return np.array(
        (moves, about), [("moves", np.int32, (len(moves),)), ("about", f"S{len(about)}")]
    )


def _is_like(played: Game, game: Game) -> bool:
    """Say whether two games have the same board and moves, as Go has with any komi."""
    return played == game or (played.rules is game.rules and played.start_text == game.start_text)


def _main_line(record: Record) -> list[int]:
    """List the moves as far as the first that our rules forbid, or that sets pieces up."""
    line = []
    for move, (before, after) in zip(record.moves, pairwise(record.positions), strict=True):
        if after.previous is not before:
            break
        line.append(before.move_codes()[before.legal_moves().index(move)])
    return line


def _stored(number: int, record: Record, plies: int) -> StoredGame:
    start, tags = record.start, record.tags
    ratings = [tags.get(f"{side}Elo", "").strip("?- ") for side in start.game.sides]
    names = [
        " ".join(each).strip() for each in zip([*record.players, "", ""], ratings, strict=False)
    ]
    players = " - ".join(name or "?" for name in names) if any(names) else ""
    event, year = tags.get("Event", "").strip("? "), tags.get("Date", "")[:4].strip("?")
    event = event if year in event else f"{event} {year}".strip()
    text = "" if start == usual_start(start.game) else str(start)
    return StoredGame(number, text, plies, record.standard_result, players, event)
