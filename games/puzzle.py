"""What a one-player game adds to its rules: ways to shuffle it, and estimates of the way home.

A puzzle is solved when it has no legal move and its `result` is positive. Every move costs one.
"""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from games.compiler import Array, Move, Struct, Token, inline
from games.errors import InputError
from games.game import Game
from games.position import Outcome, Position


class Onward(Token):
    """Numbers the moves that do not take back the last one, so that a search needs no list.

    - `most`: the most such moves that a state can have.
    - `count(state, last)`: how many there are, in an unsolved state that `last` led to.
    - `move(state, last, index)`: one of them, in the order of `legal_moves`. From `count` up to
      `most` it is any legal move, which lets a search weigh `most` moves without a branch.
    - `is_solved(state)`.
    """

    def __init__(self, *, most: int, count: Any, move: Any, is_solved: Any) -> None:
        super().__init__(most=most, count=count, move=move, is_solved=is_solved)


class Estimator(Token):
    """A lower bound on the moves still needed, which is therefore 0 when the puzzle is solved.

    - `estimate(state, tables)`.
    - `estimate_after(state, estimate, move, tables)`: what `estimate` would say after the move,
      given what it says now.
    """

    def __init__(self, *, estimate: Any, estimate_after: Any) -> None:
        super().__init__(estimate=estimate, estimate_after=estimate_after)


@dataclass(frozen=True, eq=False)
class Heuristic:
    """An estimator, with the array that it reads."""

    estimator: Estimator
    tables: Array


@inline
def _nothing(state: Struct, tables: Array) -> int:
    return 0


@inline
def _nothing_after(state: Struct, estimate: int, move: Move, tables: Array) -> int:
    return 0


NO_TABLES = np.zeros(0, np.uint8)
BLIND = Heuristic(Estimator(estimate=_nothing, estimate_after=_nothing_after), NO_TABLES)
"""The heuristic of a search that knows nothing."""


class Puzzle(Game):
    """A game for one player."""

    sides = ("Player",)
    evaluation_unit = "moves"
    strongest_search = "idastar(fallback=True)"
    onward: Onward
    heuristics: ClassVar[tuple[str, ...]]
    """The names that `heuristic` knows, weakest first."""

    @abstractmethod
    def heuristic(self, name: str) -> Heuristic:
        """Return one of `heuristics`, building its tables on first use."""

    @abstractmethod
    def shuffle(self, seed: int, moves: int | None = None) -> Position:
        """Return an unsolved position: `moves` random moves from the goal, or else any at all."""

    def with_goal(self, goal: str) -> "Puzzle":
        """Return this puzzle with another goal."""
        raise InputError(f"{self.name} has only one goal")

    def usual_variants(self) -> list["Puzzle"]:
        """List this puzzle with each goal that published collections take for granted."""
        return [self]

    def outcome(self, position: Position, ending: int) -> Outcome:
        return Outcome(0, "solved")
