"""What the puzzle searches share: their answer, and how they look at a position."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import inf
from typing import Any

import numpy as np

from engines.evaluation.callback import Callback
from engines.search import Search
from games.compiler import Array, kernel
from games.compiler.intrinsics import as_struct
from games.position import Position
from games.puzzle import BLIND, Estimator, Heuristic, Puzzle
from games.rules import Rules

NO_PAST = np.zeros(0, np.uint64)

Progress = Callable[[int, int], None]
"""Receives the nodes so far and the depth reached."""


@dataclass(frozen=True)
class Attempt:
    """How a search ended: with the `moves` of a solution, or with a `failure` that says why not."""

    nodes: int
    depth: int
    moves: Sequence[int] = ()
    is_shortest: bool = False
    failure: str | None = None


class Solver(ABC):
    """A search for one puzzle with one heuristic. It compiles when made."""

    def __init__(self, puzzle: Puzzle, heuristic: Heuristic | Callback) -> None:
        self.puzzle = puzzle
        self.rules = puzzle.rules
        self.callback = heuristic if isinstance(heuristic, Callback) else None
        """A user's function, if that is the heuristic."""
        own = BLIND if isinstance(heuristic, Callback) else heuristic
        self.estimator, self.tables = own.estimator, own.tables
        if self.callback is None:
            self.estimates(puzzle.start())
        self.keys_along(puzzle.start(), ())

    @abstractmethod
    def solve(self, position: Position, search: Search, progress: Progress) -> Attempt:
        """Search from an unsolved position."""

    def estimates(self, position: Position) -> tuple[int, list[int]]:
        """Return the estimate of one of the puzzle's heuristics now, and after each legal move."""
        moves = np.array(position.move_codes(), np.int32)
        after = np.zeros(len(moves), np.int64)
        now = _estimate(self.estimator, self.tables, _in_array(position), moves, after)
        return now, after.tolist()

    def rate_moves(self, position: Position, search: Search) -> Sequence[float]:
        """Return how far from the goal each legal move seems to lead, while time lasts."""
        if self.callback is None:
            return self.estimates(position)[1]
        value_of = self.callback.value_of
        return [
            -inf if child.outcome() else inf if search.should_stop else value_of(child)
            for child in map(position.play, position.legal_moves())
        ]

    def keys_along(self, position: Position, moves: Sequence[int]) -> Array:
        """Return the key of the position after each move of a solution."""
        keys = np.zeros(len(moves), np.uint64)
        _play_through(self.rules, _in_array(position), np.array(moves, np.int32), keys)
        return keys

    def interruption(self, search: Search, nodes: int) -> str | None:
        """Say why the search may not expand another node, if it may not."""
        if nodes + self.rules.max_moves > search.node_limit:
            return f"the limit of {search.node_limit:,} nodes was reached"
        if search.should_stop:
            return "time ran out" if search.elapsed >= search.seconds else "the search was stopped"
        return None

    def slice_end(self, search: Search, nodes: int, length: int) -> int:
        """Return the count of nodes above which a kernel should hand back."""
        return min(nodes + length, search.node_limit - self.rules.max_moves)


def none_within(depth: int | None) -> str:
    """Word the failure of a search that tried everything that it was allowed to."""
    return "there is none" if depth is None else f"there is none within the depth limit of {depth}"


def function_of(puzzle: Puzzle, heuristic: Heuristic) -> Callable[[Position], int]:
    """Return one of the puzzle's heuristics as a function for Python to call."""
    estimator, tables, kind = heuristic.estimator, heuristic.tables, puzzle.state_type
    prepared = _estimate_state.prepare(estimator, tables, bytearray(), kind)
    return lambda position: prepared(estimator, tables, position.state_bytes, kind)


def _in_array(position: Position) -> Array:
    states = np.zeros(1, position.game.state_type)
    states[0] = position.state
    return states


@kernel
def _estimate(
    estimator: Estimator, tables: Array, states: Array, moves: Array, after: Array
) -> int:
    estimate: int = estimator.estimate(states[0], tables)
    study = estimator.study(states[0], estimate, tables)
    for index in range(len(moves)):
        after[index] = estimator.estimate_after(study, moves[index], tables)
    return estimate


@kernel
def _estimate_state(estimator: Estimator, tables: Array, state: Any, state_type: Any) -> int:
    return int(estimator.estimate(as_struct(state, state_type), tables))


@kernel
def _play_through(rules: Rules, states: Array, moves: Array, keys: Array) -> None:
    for index in range(len(moves)):
        rules.play(states[0], moves[index])
        keys[index] = rules.key(states[0])
