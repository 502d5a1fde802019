"""What a one-player game adds to its rules: ways to shuffle it, and estimates of the way home.

A puzzle is solved when it has no legal move and its `result` is positive. Every move costs one.
"""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from games.compiler import Array, Move, Struct, Token, inline
from games.errors import InputError, unknown
from games.game import Game
from games.position import Outcome, Position


class Onward(Token):
    """The rules once more, in the shape that a depth-first search runs fastest.

    - `step(state, move, child)`: make `child` the state after the move.
    - `moves(state, last)`: for an unsolved state that `last` led to, a tuple of moves and how many
      of them count. Those are the legal moves, in order, less any that takes `last` back. Legal
      moves pad the tuple to a fixed length, which lets a search weigh them without a branch.
    - `is_solved(state)`.
    """

    def __init__(self, *, step: Any, moves: Any, is_solved: Any) -> None:
        super().__init__(step=step, moves=moves, is_solved=is_solved)


class Estimator(Token):
    """A lower bound on the moves still needed, which is therefore 0 when the puzzle is solved.

    - `estimate(state, tables)`.
    - `study(state, estimate, tables)`: whatever is worth working out once for all of its moves.
    - `estimate_after(study, move, tables)`: what `estimate` would say after the move.
    """

    def __init__(self, *, estimate: Any, study: Any, estimate_after: Any) -> None:
        super().__init__(estimate=estimate, study=study, estimate_after=estimate_after)


@dataclass(frozen=True, eq=False)
class Heuristic:
    """An estimator, with the array, or tuple of arrays, that it reads."""

    estimator: Estimator
    tables: Array


@inline
def _nothing(state: Struct, tables: Array) -> int:
    return 0


@inline
def keep_estimate(state: Struct, estimate: int, tables: Array) -> int:
    """The `study` of a heuristic that a move changes by an amount of its own."""
    return estimate


@inline
def _still_nothing(estimate: int, move: Move, tables: Array) -> int:
    return 0


BLIND = Heuristic(
    Estimator(estimate=_nothing, study=keep_estimate, estimate_after=_still_nothing),
    np.zeros(0, np.uint8),
)
"""The heuristic of a search that knows nothing."""


class Puzzle(Game):
    """A game for one player."""

    sides = ("Player",)
    evaluation_unit = "moves"
    onward: Onward
    heuristics: ClassVar[tuple[str, ...]]
    """The names that `heuristic` knows, weakest first."""

    @abstractmethod
    def heuristic(self, name: str) -> Heuristic:
        """Return one of `heuristics`, building its tables on first use."""

    def heuristic_name(self, typed: str) -> str:
        """Return `blind` or one of `heuristics`, given that or `strongest`."""
        names, name = ("blind", *self.heuristics), typed.lower()
        if name not in (*names, "strongest"):
            raise unknown(f"{self.name} heuristic", typed, (*names, "strongest", "FILE.py"))
        return names[-1] if name == "strongest" else name

    def heuristic_named(self, typed: str) -> Heuristic:
        """Return the heuristic for any name that `heuristic_name` knows."""
        name = self.heuristic_name(typed)
        return BLIND if name == "blind" else self.heuristic(name)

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
