"""Finds an endgame's exact margin by a series of proofs that close in on it, as MTD(f) does."""

import numpy as np

from games import load
from games.capabilities import ExactSolver, Solution
from games.compiler import Array
from games.othello.board import CELLS
from games.othello.endgame.ordering import SOLVER
from games.othello.endgame.proof import guess, prove
from games.othello.endgame.table import new_table
from games.position import Position

SECONDS_AT_20_EMPTIES = 0.4
GROWTH_PER_EMPTY = 2.3
MOST_EMPTIES = 34
"""Beyond this, even an unlimited search is better spent on estimates."""


def count_empties(position: Position) -> int:
    state = position.state
    return CELLS - int(state.mover | state.waiter).bit_count()


class EndgameSolver(ExactSolver):
    """Othello's exact endgame search."""

    def prepare(self) -> None:
        self.solve(load("othello").start(), np.ones(1, np.int64), 0)

    def can_solve(self, position: Position, seconds: float) -> bool:
        """Say whether most endgames of this size are solved in that time, on a slow processor."""
        empties = count_empties(position)
        needed = SECONDS_AT_20_EMPTIES * GROWTH_PER_EMPTY ** (empties - 20)
        return empties <= MOST_EMPTIES and needed <= seconds

    def solve(self, position: Position, stop_flag: Array, node_limit: int) -> Solution:
        return _Endgame(position, stop_flag, node_limit).solve()


class _Stopped(Exception):
    pass


class _Endgame:
    """One endgame's solving. It shares no memory, so any number can run at once."""

    def __init__(self, position: Position, stop_flag: Array, node_limit: int) -> None:
        self._position = position
        self._stop_flag = stop_flag
        self._table = new_table(count_empties(position))
        self._solvers = np.zeros(1, SOLVER)
        self._solver = self._solvers[0]
        self._solver["node_limit"] = node_limit

    def solve(self) -> Solution:
        """Return the exact margin and a best line to the end, or no value if stopped first."""
        try:
            margin = self._mtdf()
            line = self._best_line(margin)
        except _Stopped:
            return Solution(None, [], int(self._solver["nodes"]))
        return Solution(margin, line, int(self._solver["nodes"]))

    def _mtdf(self) -> int:
        state = self._position.state
        margin = guess(self._solvers, self._stop_flag, state.mover, state.waiter)
        lower, upper = -CELLS, CELLS
        while lower < upper:
            bar = margin + 1 if margin == lower else margin - 1
            margin = self._prove(self._position, bar)
            lower, upper = (margin, upper) if margin > bar else (lower, margin)
        return lower

    def _best_line(self, margin: int) -> list[str]:
        """Ask at each turn for a move that keeps the margin. The table holds most answers."""
        position, line = self._position, []
        while position.legal_moves():
            self._prove(position, margin - 1)
            line.append(position.game.move_text(int(self._solver["move"])))
            position, margin = position.play(line[-1]), -margin
        return line

    def _prove(self, position: Position, bar: int) -> int:
        state = position.state
        bound = prove(self._solvers, self._table, self._stop_flag, state.mover, state.waiter, bar)
        if self._solver["stopped"]:
            raise _Stopped
        return bound
