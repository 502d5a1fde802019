"""A line of play, and a claim about it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple

from games.position import Position

INACCURACY, MISTAKE, BLUNDER = GRADES = ("inaccuracy", "mistake", "blunder")
MOST_MOVES_QUOTED = 4


@dataclass(frozen=True)
class Variation:
    """A move and the play that a search expects after it. Values are for the mover at `start`."""

    start: Position
    line: tuple[str, ...]
    value: float | None = None
    """The result that a person can expect, from -1 to 1."""
    score: float | None = None
    """The evaluation, in the game's `evaluation_unit`."""
    mate: int | None = None
    """Moves to a forced win, or negative, to a forced loss."""
    is_proven: bool = False
    """Whether the value is exact. In a puzzle, whether the rest of the line is a shortest way."""

    @property
    def move(self) -> str:
        return self.line[0]

    @cached_property
    def positions(self) -> list[Position]:
        """`start`, then the position after each move."""
        return [*accumulate(self.line, Position.play, initial=self.start)]

    @property
    def end(self) -> Position:
        return self.positions[-1]

    def cut(self, plies: int) -> "Variation":
        """Return the line's first moves."""
        shorter = replace(self, line=self.line[:plies])
        vars(shorter)["positions"] = self.positions[: plies + 1]
        return shorter

    def mover(self, ply: int) -> int:
        """Say who plays one of the line's moves, in a game for two."""
        return self.start.player ^ ply % 2

    def side(self, ply: int) -> str:
        """Name that player."""
        return self.start.game.sides[self.mover(ply)]

    def shown(self, ply: int) -> str:
        """Write one of the line's moves as people read it."""
        return self.start.game.display_move(self.positions[ply], self.line[ply])

    def after(self, first: int, end: int) -> str:
        """Write the end of a sentence that leads through some of the moves, if there are any."""
        if end - first > MOST_MOVES_QUOTED:
            return f"{self.after(first, first + 2)} and later {self.shown(end - 1)}"
        return f", after {' '.join(map(self.shown, range(first, end)))}" if end > first else ""

    @property
    def result(self) -> int | None:
        """1, 0 or -1 if the line ends the game in a win, a draw or a loss for the mover."""
        if (outcome := self.end.outcome()) is None:
            return None
        return 0 if outcome.winner is None else 1 if outcome.winner == self.start.player else -1

    @property
    def forced_moves(self) -> int:
        """`mate` as the line itself bears it out, or 0 if it does not."""
        moves, mate = (len(self.line) + 1) // 2, self.mate or 0
        return moves * (self.result or 0) if moves <= mate * (self.result or 0) else 0


@dataclass(frozen=True)
class Claim:
    """Something true of a move, in words and as data. docs/review.md lists the kinds."""

    kind: str
    text: str
    """A sentence that lacks only the move as its subject: `leaves the queen to Bxd1`."""
    line: tuple[str, ...]
    """The moves that show it, from the position in which the move was to be chosen."""
    facts: Mapping[str, Any] = field(default_factory=dict)
    """What the text says, as JSON values. `player` is who gains, and a `ply` indexes `line`."""
    other: tuple[str, ...] = ()
    """The line with which it was compared, from the same position."""
    grade: str | None = None
    """The least grade that such a move earns, even in a game that was already decided."""

    def as_json(self) -> dict[str, Any]:
        return {"kind": self.kind, "line": [*self.line], "other": [*self.other], **self.facts}

    def missed(self, best: Variation) -> "Claim":
        """Turn what the best move achieves into a fault of the move that was played."""
        return replace(self, text=f"misses {best.shown(0)}, which {self.text}")

    def allowed(self, played: Variation) -> "Claim":
        """Turn what the reply achieves into a fault of the move that was played."""
        return replace(self, text=f"allows {played.shown(1)}, which {self.text}")


class Advantage(NamedTuple):
    """Something lasting that one player has in a position, or that the other suffers from."""

    kind: str
    place: str
    """What tells it from others of its kind, such as a cell."""
    text: str
    """What a move that brings it about does: `gives Black the a1 corner`."""
    is_minor: bool = False
    """Whether it is too slight to explain a large loss, or to mention if it comes late."""
