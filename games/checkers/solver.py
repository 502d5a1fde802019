"""Perfect play from the endgame database."""

from collections import Counter

import numpy as np

from games.checkers.database import DATABASE_PIECES, exact_value
from games.compiler import Array, Struct, kernel
from games.game import Solution
from games.position import Position
from games.rules import KNOWN_WIN


@kernel
def probe(state: Struct, tables: Array) -> int:
    return exact_value(state, tables)


def is_covered(position: Position) -> bool:
    """Say whether the database's verdict holds: it cannot know of a repetition in the offing."""
    state = position.state
    recent = position.past[::-1][: state.quiet_plies].tolist()
    return (
        bool(state.waiter)
        and int(state.mover | state.waiter).bit_count() <= DATABASE_PIECES
        and max(Counter(recent).values(), default=0) < 2
    )


class Solver:
    """Solves one covered position, counting its look-ups as nodes."""

    def __init__(self, tables: Array) -> None:
        self.tables = tables
        self.nodes = 0

    def solve(self, position: Position) -> Solution:
        """Return the result, with best play to the end of the game, or one move that draws."""
        value = int(np.sign(self._value(position)))
        if value == 0 and position.legal_moves():
            drawing = [child for child in _children(position) if self._value(child) == 0]
            return Solution(0, [str(max(drawing, key=self._pitfalls).last_move)], self.nodes)
        line = []
        while children := _children(position):
            position = min(children, key=self._value)
            line.append(str(position.last_move))
        return Solution(value, line, self.nodes)

    def _value(self, position: Position) -> int:
        self.nodes += 1
        if outcome := position.outcome():
            return 0 if outcome.winner is None else -KNOWN_WIN
        return probe(position.state, self.tables)

    def _pitfalls(self, position: Position) -> float:
        """Return the share of the opponent's replies that lose."""
        replies = _children(position)
        return sum(self._value(reply) > 0 for reply in replies) / max(len(replies), 1)


def _children(position: Position) -> list[Position]:
    return [position.play(move) for move in position.legal_moves()]
