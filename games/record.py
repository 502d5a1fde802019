"""One played game, in the form that every file format converts to and from."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from games.position import Position

UNFINISHED = "*"


@dataclass(frozen=True)
class Record:
    """A game's main line, with what its file says about it.

    `positions[0]` is the start, and `positions[i + 1]` follows `moves[i]`. A move that our rules
    forbid, such as a null move, is in `flagged`, and the position after it has no history.
    """

    positions: tuple[Position, ...]
    moves: tuple[str, ...]
    result: str = UNFINISHED
    """The file's own text. A record of ours has `1-0` if player 0 won, `0-1`, or `1/2-1/2`."""
    players: tuple[str, ...] = ()
    """Player 0's name, then player 1's."""
    tags: Mapping[str, str] = field(default_factory=dict)
    """Further facts under their PGN names, such as Event, Date, Round and Termination."""
    comments: Mapping[int, str] = field(default_factory=dict)
    """Text by the number of moves played before it."""
    flagged: Mapping[int, str] = field(default_factory=dict)
    """Why our rules forbid a move, by its index."""

    @classmethod
    def of(
        cls,
        position: Position,
        result: str | None = None,
        players: tuple[str, ...] = (),
        tags: Mapping[str, str] | None = None,
    ) -> "Record":
        """Record the game that led to `position`. By default the result is the board's."""
        if result is None:
            outcome = position.outcome()
            result = UNFINISHED if outcome is None else result_text(outcome.winner)
        return cls(tuple(position.trail()), position.history, result, players, tags or {})

    @property
    def start(self) -> Position:
        """The position before the first move."""
        return self.positions[0]

    @property
    def end(self) -> Position:
        """The last position of the main line."""
        return self.positions[-1]


def result_text(winner: int | None) -> str:
    """Write a finished game's result from player 0's side."""
    return {0: "1-0", 1: "0-1", None: "1/2-1/2"}[winner]
