"""Reads and writes files of games, and reads files of positions.

Each game's own format is in its folder, under the name that `Game.record_format` gives.
"""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

from games.errors import InputError
from games.formats.format import Format, Sample
from games.formats.positions import Problem, read_problem
from games.game import Game
from games.record import Record
from games.registry import Registry
from games.text import decode, read_bytes, read_text

__all__ = ["Problem", "read", "read_positions", "suffix", "write"]

_registry = Registry(
    "record format",
    "plyground.formats",
    # In the order in which they are asked to recognise a file.
    {
        "moves": "games.formats.movelist:MoveList",
        "ggf": "games.othello.records:Ggf",
        "sgf": "games.go.records:Sgf",
        "transcript": "games.othello.records:Transcript",
        "othello-pgn": "games.othello.records:OthelloPgn",
        "pdn": "games.checkers.records:Pdn",
        "tictactoe": "games.tictactoe.records:CellList",
        "pgn": "games.chess.records:Pgn",
    },
)


def read(path: str | Path, game: Game | None = None) -> Iterator[Record | InputError]:
    """Yield each game of a file, or an error that names its number if it cannot be replayed.

    The contents show the format. `game` is for a file that does not show what was played.
    """
    data = read_bytes(path)
    sample = Sample(decode(data), Path(path).suffix.lower())
    chosen = _recognised(sample, game)
    if chosen is None:
        raise InputError(f"{path} holds no games in PGN, PDN, SGF, GGF, transcripts or move lists")
    number = 0
    for number, part in enumerate(chosen.split(chosen.decode(data, sample.text)), 1):
        try:
            yield chosen.read(part, game)
        except InputError as error:
            yield InputError(f"game {number}: {error}")
    if not number:
        raise InputError(f"{path} holds no games")


def write(record: Record) -> str:
    """Return a game in its own format. Joined texts make one file, to be saved as UTF-8."""
    return _format(record.start.game.record_format).write(record)


def suffix(game: Game) -> str:
    """Return the ending, such as `.pgn`, of a file that holds what `write` returns."""
    return _format(game.record_format).suffix


def read_positions(path: str | Path, game: Game) -> Iterator[Problem]:
    """Yield each position, with its operations, from EPD, OBF or any file with one on a line."""
    chosen, is_empty = _format(game.record_format), True
    for number, line in enumerate(read_text(path).replace("\0", " ").split("\n"), 1):
        if line.strip(" \t,;") and not line.lstrip().startswith(("#", "%", ";", "//")):
            is_empty = False
            try:
                yield read_problem(game, *chosen.split_position(line.strip()))
            except InputError as error:
                raise InputError(f"{path}, line {number}: {error}") from None
    if is_empty:
        raise InputError(f"{path} holds no positions")


def _recognised(sample: Sample, expected: Game | None) -> Format | None:
    for candidate in map(_format, _registry.names()):
        if candidate.recognises(sample) and (
            expected is None
            or candidate is _format(expected.record_format)
            or candidate.is_sure(sample)
        ):
            return candidate
    return None if expected is None else _format(Game.record_format)


@cache
def _format(name: str) -> Format:
    found: Format = _registry.find(name)()
    return found
