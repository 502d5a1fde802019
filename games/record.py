"""One played game, in the form that every file format converts to and from."""

import re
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

    @property
    def standard_result(self) -> str:
        """The result as a record of ours has it, however the file wrote it: `B+R` is `1-0`."""
        text = self.result.strip().upper()
        if points := re.fullmatch(r"(\d{1,3})[-:](\d{1,3})", text):
            lead = float(points[1]) - float(points[2])
        elif margin := re.fullmatch(r"([-+]?\d+\.?\d*)(:\w)?", text):
            lead = float(margin[1])
        elif text.startswith(("B+", "W+", "1/2", "\N{VULGAR FRACTION ONE HALF}", "DRAW", "JIGO")):
            lead = {"B": 1, "W": -1}.get(text[0], 0)
        else:
            return UNFINISHED
        return result_text(None if lead == 0 else int(lead < 0))


def result_text(winner: int | None) -> str:
    """Write a finished game's result from player 0's side."""
    return {0: "1-0", 1: "0-1", None: "1/2-1/2"}[winner]
