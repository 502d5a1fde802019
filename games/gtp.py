"""What the Go Text Protocol needs to know about a game. `Game.protocol` may be a `Dialect`."""

import re
from abc import ABC, abstractmethod
from typing import ClassVar

from games.capabilities import EngineProtocol
from games.errors import InputError
from games.game import Game
from games.position import Position

COLOURS = ("black", "white")
PASS = "pass"
SYNTAX_ERROR = "syntax error"


class Dialect(EngineProtocol, ABC):
    """One game's way of speaking GTP, both to an engine and as one."""

    announces_passes: ClassVar[bool] = True
    """If not, passes are forced: engines make them unasked, and may refuse to hear of them."""
    set_up_command: ClassVar[str | None] = None
    """The command, if there is one, that is followed by a position's text."""

    @abstractmethod
    def opening_commands(self, start: Position) -> list[str]:
        """Return the commands that make an engine's board show `start`."""

    @abstractmethod
    def variant(self, game: Game, size: int | None, komi: float | None) -> Game:
        """Return the game with any new board size or komi, or raise `InputError`."""

    @abstractmethod
    def hand_over(self, position: Position) -> Position:
        """Return the same board with the other player to move, or raise `InputError`."""

    def resume(self, position: Position) -> Position:
        """Return a finished game's position in a form that allows further play, if it can."""
        return position

    @abstractmethod
    def margin(self, position: Position) -> float:
        """Count the board, and return Black's lead."""

    def stones(self, position: Position, status: str) -> list[str]:
        """List the stones that are `alive`, `dead` or in `seki`."""
        raise InputError(f"{position.game.title} has no dead stones")

    def handicap(self, game: Game, count: int) -> list[str]:
        """List the usual points for a handicap of `count` stones."""
        raise InputError(f"{game.title} has no handicap stones")


def dialect_of(game: Game) -> Dialect:
    """Return the game's dialect, or say that it has none."""
    if not isinstance(dialect := game.protocol, Dialect):
        raise InputError(f"GTP engines do not play {game.name}: see `arena bots {game.argument}`")
    return dialect


def read_player(colour: str) -> int:
    """Read a command's colour."""
    for player, name in enumerate(COLOURS):
        if colour.lower() in (name, name[0]):
            return player
    raise InputError(SYNTAX_ERROR)


def read_number(text: str, least: float = 0) -> float:
    """Read a command's number."""
    if not re.fullmatch(r"[-+]?([0-9]{1,10}\.?[0-9]*|\.[0-9]+)", text) or float(text) < least:
        raise InputError(SYNTAX_ERROR)
    return float(text)
