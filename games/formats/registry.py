"""Finds a format by its name or by what a file holds, and cuts the file into its games."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from games.errors import InputError
from games.formats.format import Format, Sample
from games.game import Game
from games.plumbing.archives import unpack
from games.plumbing.registry import Registry

NO_GAMES = "holds no games in PGN, PDN, SGF, GGF, WTHOR, transcripts or move lists"
NAME_LISTS = (".jou", ".trn")
"""WTHOR's players and tournaments, which come in one archive with its games."""

_registry = Registry(
    "record format",
    "plyground.formats",
    # In the order in which they are asked to recognise a file.
    {
        "wthor": "games.othello.wthor:Wthor",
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


def own_format(game: Game) -> Format:
    """Return the format in which a game is saved."""
    return _format(game.record_format)


def recognised(sample: Sample, expected: Game | None) -> Format | None:
    """Return a file's format. `expected` is for a file that does not show what was played."""
    for candidate in map(_format, _registry.names()):
        if candidate.recognises(sample) and (
            expected is None or candidate is own_format(expected) or candidate.is_sure(sample)
        ):
            return candidate
    return None if expected is None else _format(Game.record_format)


def parts(
    path: str | Path, expected: Game | None, encoding: str | None
) -> Iterator[tuple[str, Format | None, Any]]:
    """Yield each game of a file unread, after its file's name if an archive has several.

    A file of such an archive that holds no games counts as one game, which has no format.
    """
    members = unpack(path)
    files = [each for each in members if each.suffix not in NAME_LISTS]
    for member in files:
        sample = Sample.of(member, encoding, Path(path).parent, members)
        chosen, name = recognised(sample, expected), member.name if len(files) > 1 else ""
        if chosen is None and not name:
            raise InputError(f"{path} {NO_GAMES}")
        for part in chosen.parts(sample) if chosen else [None]:
            yield name, chosen, part


@cache
def _format(name: str) -> Format:
    found: Format = _registry.find(name)()
    return found
