"""What the rules are: six games behind one interface.

>>> import games
>>> games.load("tictactoe").start().play("b2").history
('b2',)
"""

from functools import cache
from typing import TYPE_CHECKING

from games.errors import InputError
from games.plumbing.registry import Registry
from games.plumbing.spec import parse

if TYPE_CHECKING:
    from games.game import Game

__all__ = ["InputError", "load", "names"]

_registry = Registry(
    "game",
    "plyground.games",
    {
        "tictactoe": "games.tictactoe.game:TicTacToe",
        "puzzle8": "games.sliding.game:EightPuzzle",
        "puzzle15": "games.sliding.game:FifteenPuzzle",
        "checkers": "games.checkers.game:Checkers",
        "chess": "games.chess.game:Chess",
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
    """List the games that `load` knows."""
    return _registry.names()


@cache
def load(spec: str) -> "Game":
    """Return the game that a spec such as `chess` or `go(size=7, komi=9)` names."""
    game: Game = _registry.build(parse(spec))
    return game
