"""What the rules are: six games behind one interface.

>>> import games
>>> games.load("tictactoe").start().play("b2").history
('b2',)
"""

from functools import cache
from os import PathLike, fspath
from typing import TYPE_CHECKING

from games import game_file
from games.errors import InputError, quoted
from games.game_file import GameFile
from games.plumbing.registry import Registry
from games.plumbing.spec import parse

if TYPE_CHECKING:
    from games.game import Game

__all__ = ["InputError", "load", "named", "names"]

registry = Registry(
    "game",
    "plyground.games",
    {
        "tictactoe": "games.tictactoe.game:TicTacToe",
        "puzzle8": "games.sliding.game:EightPuzzle",
        "puzzle15": "games.sliding.game:FifteenPuzzle",
        "checkers": "games.checkers.game:Checkers",
        "chess": "games.chess.game:Chess",
        "chess960": "games.chess.chess960:Chess960",
        "othello": "games.othello.game:Othello",
        "go": "games.go.game:Go",
        "go5": "games.go.game:go5",
        "go7": "games.go.game:go7",
        "go13": "games.go.game:go13",
    },
    base="games.game:Game",
    members=("name", "title", "sides", "start_text", "rules", "state_type"),
)


def names() -> list[str]:
    """List the games that `load` knows by name."""
    return [*dict.fromkeys([*registry.names(), *(each.name for each in game_file.opened.values())])]


def load(spec: str | PathLike[str] | GameFile) -> "Game":
    """Return the game that the user names: `chess`, `go(size=7, komi=9)`, or `my_game.py`.

    It runs such a file. For a name that came from a record, or from anybody else, use `named`.
    """
    file = spec if isinstance(spec, GameFile) else GameFile.named_by(text := fspath(spec))
    return named(text) if file is None else file.open()


def named(spec: str) -> "Game":
    """Return a game that is ours, is installed, or is in a file that `load` has been given."""
    if game_file.NAMES_A_FILE.fullmatch(spec):
        raise InputError(f"{quoted(spec)} is a file and not a game's name, so it is not run")
    if spec in game_file.opened and game_file.opened[spec].spec == spec:
        return game_file.opened[spec]
    if game_file.opened and (game := game_file.opened.get(parse(spec).name)) and game.file:
        return game.file.with_options_of(parse(spec)).open()
    return _built(spec)


@cache
def _built(spec: str) -> "Game":
    game: Game = registry.build(parse(spec))
    return game
