"""What the puzzle searches share: their answer, and how they look at a position."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from engines.search import Search
from games.compiler import Array, kernel
from games.position import Position
from games.puzzle import Estimator, Heuristic, Puzzle
from games.rules import Rules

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

    def __init__(self, puzzle: Puzzle, heuristic: Heuristic) -> None:
        self.puzzle = puzzle
        self.rules = puzzle.rules
        self.estimator = heuristic.estimator
        self.tables = heuristic.tables
        self.estimates(puzzle.start())
        self.keys_along(puzzle.start(), ())

    @abstractmethod
    def solve(self, position: Position, search: Search, progress: Progress) -> Attempt:
        """Search from an unsolved position."""

    def estimates(self, position: Position) -> tuple[int, list[int]]:
        """Return the heuristic's estimate now, and after each legal move."""
        moves = np.array(position.move_codes(), np.int32)
        after = np.zeros(len(moves), np.int64)
        now = _estimate(self.estimator, self.tables, _in_array(position), moves, after)
        return now, after.tolist()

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
def _play_through(rules: Rules, states: Array, moves: Array, keys: Array) -> None:
    for index in range(len(moves)):
        rules.play(states[0], moves[index])
        keys[index] = rules.key(states[0])
