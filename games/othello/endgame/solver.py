"""Finds an endgame's exact margin by a series of proofs that close in on it, as MTD(f) does."""

import numpy as np

from games import load
from games.capabilities import CompiledEvaluator, ExactSolver, Solution
from games.compiler import Array, Struct, Token, inline, struct
from games.othello.board import CELLS
from games.othello.endgame.ordering import SOLVER
from games.othello.endgame.proof import EXACT, guess, prove
from games.othello.endgame.table import new_table
from games.othello.evaluation import evaluate
from games.position import Position

SECONDS_AT_20_EMPTIES = 0.4
GROWTH_PER_EMPTY = 2.3
MOST_EMPTIES = 34
"""Beyond this, even an unlimited search is better spent on estimates."""

SELECTIVE_EMPTIES = 17
"""A smaller endgame is proved at once. In a larger one, selective searches prepare the proof."""


@inline
def _handwritten(token: Token, record: Struct, state: Struct) -> int:
    return evaluate(state)


HANDWRITTEN = CompiledEvaluator(Token(score=_handwritten), np.zeros(1, struct(unused=np.int64))[0])


def count_empties(position: Position) -> int:
    state = position.state
    return CELLS - int(state.mover | state.waiter).bit_count()


class EndgameSolver(ExactSolver):
    """Othello's exact endgame search."""

    selective_speedup = 60

    def prepare(self, evaluator: CompiledEvaluator | None = None) -> None:
        self.solve(load("othello").start(), np.ones(1, np.int64), 0, evaluator)

    def can_solve(self, position: Position, seconds: float) -> bool:
        """Say whether most endgames of this size are solved in that time, on a slow processor."""
        empties = count_empties(position)
        needed = SECONDS_AT_20_EMPTIES * GROWTH_PER_EMPTY ** (empties - 20)
        return empties <= MOST_EMPTIES and needed <= seconds

    def solve(
        self,
        position: Position,
        stop_flag: Array,
        node_limit: int,
        evaluator: CompiledEvaluator | None = None,
    ) -> Solution:
        return _Endgame(position, stop_flag, node_limit, evaluator or HANDWRITTEN).solve()


class _Stopped(Exception):
    pass


class _Endgame:
    """One endgame's solving. It shares no memory, so any number can run at once."""

    def __init__(
        self, position: Position, stop_flag: Array, node_limit: int, evaluator: CompiledEvaluator
    ) -> None:
        self._guide = evaluator.token, evaluator.record
        self._position = position
        self._stop_flag = stop_flag
        self._table = new_table(count_empties(position))
        self._solvers = np.zeros(1, SOLVER)
        self._solver = self._solvers[0]
        self._solver["node_limit"] = node_limit

    def solve(self) -> Solution:
        """Return the exact margin and a best line to the end, or if stopped, what is likely."""
        state, likely, line = self._position.state, None, []
        margin = guess(self._solvers, self._guide, self._stop_flag, state.mover, state.waiter)
        first_level = 0 if count_empties(self._position) >= SELECTIVE_EMPTIES else EXACT
        try:
            for level in range(first_level, EXACT):
                self._solver["level"] = level
                margin = self._mtdf(margin)
                likely, line = margin, [self._best_move(self._position, margin)]
            self._solver["level"] = EXACT
            margin = self._mtdf(margin)
            line = self._best_line(margin)
        except _Stopped:
            return Solution(None, line, int(self._solver["nodes"]), likely)
        return Solution(margin, line, int(self._solver["nodes"]))

    def _mtdf(self, margin: int) -> int:
        lower, upper = -CELLS, CELLS
        while lower < upper:
            bar = margin + 1 if margin == lower else margin - 1
            margin = self._prove(self._position, bar)
            lower, upper = (margin, upper) if margin > bar else (lower, margin)
        return lower

    def _best_line(self, margin: int) -> list[str]:
        position, line = self._position, []
        while position.legal_moves():
            line.append(self._best_move(position, margin))
            position, margin = position.play(line[-1]), -margin
        return line

    def _best_move(self, position: Position, margin: int) -> str:
        """Ask for a move that keeps the margin. The table holds most answers."""
        while (bound := self._prove(position, margin - 1)) < margin:
            margin = bound  # Only a selective search can go back on its word.
        return position.game.move_text(int(self._solver["move"]))

    def _prove(self, position: Position, bar: int) -> int:
        state = position.state
        bound = prove(
            self._solvers, self._guide, self._table, self._stop_flag, state.mover, state.waiter, bar
        )
        if self._solver["stopped"]:
            raise _Stopped
        return bound
