"""What only some games can do. A `Game` has one of these objects, or None in its place."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Protocol, TypeAlias

import numpy as np

from games.compiler import Array, Struct, Token
from games.position import Outcome, Position

Cell: TypeAlias = tuple[int, int]
"""A row and a column of `Position.board`, from the top left."""


@dataclass(frozen=True)
class Solution:
    """What a solver found. `value` is the mover's exact margin, or None if it was stopped."""

    value: int | None
    moves: list[str]
    nodes: int
    likely_value: int | None = None
    """If it was stopped: the margin that a selective search expects from `moves`, if any."""


@dataclass(frozen=True)
class CompiledEvaluator:
    """An evaluator for a solver to order its moves by: `token.score(token, record, state)`."""

    token: Token
    record: Struct


class ExactSolver(ABC):
    """A game's own exact method for its endgames: a special search, or a database."""

    selective_speedup: float = 1
    """How many times sooner than the exact value `solve` has a `likely_value`."""

    @abstractmethod
    def prepare(self, evaluator: CompiledEvaluator | None = None) -> None:
        """Compile and build whatever `solve` needs, so that no clock counts the time."""

    @abstractmethod
    def can_solve(self, position: Position, seconds: float) -> bool:
        """Say whether `solve` is likely to finish in time."""

    @abstractmethod
    def solve(
        self,
        position: Position,
        stop_flag: Array,
        node_limit: int,
        evaluator: CompiledEvaluator | None = None,
    ) -> Solution:
        """Solve a position, giving up once `stop_flag[0]` is set."""

    def extended(self) -> "ExactSolver":
        """Return the solver that knows the most right now, as a larger database may be ready.

        What it finds depends on the machine, so a search that must repeat exactly does without.
        """
        return self

    def database(self) -> Array:
        """Return the `uint8` array that the `exact_value` hook reads, building it on first use."""
        return np.zeros(0, np.uint8)


class Scoring(Protocol):
    """The count at the end of a game of territory, once the players agree on the dead stones."""

    komi: float
    """What the second player adds."""

    def ownership(self, position: Position) -> Array:
        """Estimate, like `Position.board`, who will get each cell: 1 is player 0, -1 player 1."""

    def open_cells(self, position: Position, dead: Iterable[Cell] = ()) -> frozenset[Cell]:
        """Return the empty cells that count for nobody because a border is not yet closed."""

    def dead_stones(self, position: Position) -> frozenset[Cell]:
        """Propose the stones to take off before counting."""

    def score(self, position: Position, dead: Iterable[Cell] = ()) -> Outcome:
        """Count the board without the stones on the `dead` cells."""

    def territory(self, position: Position, dead: Iterable[Cell] = ()) -> Array:
        """Return, like `Position.board`, whom each cell counts for."""

    def forecast(self, position: Position, owners: Array) -> tuple[Array, float]:
        """Lay out like `Position.board` what the mover may own, from -1 to 1 by the cells of the
        game's `Encoding`. Also return the mover's margin that it adds up to."""

    def may_resign(self, position: Position) -> bool:
        """Say whether manners ask a player who is lost here to resign rather than play on."""

    def proven_endgames(self, seed: int) -> Iterator[tuple[Position, list[str]]]:
        """Make positions whose count is close, each with its only winning moves."""


class Tablebase(ABC):
    """Files that give the result of every ending with few pieces."""

    count: int
    """The endings that it has."""
    most_pieces: int

    @abstractmethod
    def result(self, position: Position, most_pieces: int, *, ignore_50: bool) -> int | None:
        """Return 1, 0 or -1 for the mover, if that is certain, with or without the fifty moves."""


class EngineProtocol:
    """How programs that play the game talk: `Uci`, or a `games.gtp.Dialect`."""


class Uci(EngineProtocol):
    """The Universal Chess Interface, for a game whose positions and moves are written its way."""

    is_chess960 = False
    """The value of the option `UCI_Chess960`."""

    def describe(self, position: Position) -> str:
        """Return the words with which the command `position` names a start."""
        text = str(position)
        return "startpos" if text == position.game.start_text else f"fen {text}"
