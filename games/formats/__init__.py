"""Reads and writes files of games, and reads files of positions.

Each game's own format is in its folder, under the name that `Game.record_format` gives.
"""

from collections.abc import Iterator
from pathlib import Path

from games.errors import InputError
from games.formats.format import BrokenGame
from games.formats.positions import Problem, holds_positions, read_positions
from games.formats.registry import NO_GAMES, own_format, parts
from games.game import Game
from games.record import Record

__all__ = ["BrokenGame", "Problem", "holds_positions", "read", "read_positions", "suffix", "write"]


def read(
    path: str | Path, game: Game | None = None, encoding: str | None = None
) -> Iterator[Record | InputError]:
    """Yield each game of a file, or an error that names its number if it cannot be replayed.

    The contents show the format. `game` is for a file that does not show what was played.
    """
    number = 0
    for number, (name, chosen, part) in enumerate(parts(path, game, encoding), 1):
        try:
            if chosen is None:
                raise InputError(f"it {NO_GAMES}")
            yield chosen.read(part, game)
        except InputError as error:
            place = f"game {number} ({name})" if name else f"game {number}"
            yield BrokenGame(f"{place}: {error}", getattr(error, "positions", ()))
    if not number:
        raise InputError(f"{path} holds no games")


def write(record: Record) -> str:
    """Return a game in its own format. Joined texts make one file, to be saved as UTF-8."""
    return own_format(record.start.game).write(record)


def suffix(game: Game) -> str:
    """Return the ending, such as `.pgn`, of a file that holds what `write` returns."""
    return own_format(game).suffix
