"""A game as people meet it: text for positions and moves, cells to draw, and clicks."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from types import MappingProxyType
from typing import Any, ClassVar

import numpy as np

from games import load
from games.compiler import Array, Struct
from games.encoding import Encoding
from games.errors import InputError, quoted
from games.position import Outcome, Position, Stepper
from games.rules import Rules

Cell = tuple[int, int]
"""A row and a column of `Position.board`, from the top left."""


@dataclass(frozen=True)
class Solution:
    """What a game's own solver found. `value` is the mover's exact margin, or None if stopped."""

    value: int | None
    moves: list[str]
    nodes: int


class Game(ABC):
    """One game with its options fixed. Two games are equal when their specs are."""

    name: str
    """The word that `games.load` knows it by."""
    title: str
    sides: tuple[str, ...]
    """What people call each player. A puzzle has one."""
    start_text: str
    rules: Rules
    state_type: np.dtype[Any]
    encoding: Encoding | None = None
    """How learners see it. Without one it can be searched, but no evaluator can be trained."""
    evaluation_unit: ClassVar[str] = "points"
    """What an evaluation of 100 stands for."""
    evaluation_scale: ClassVar[int] = 300
    """The evaluation at which the expected result, from -1 to 1, is tanh(1): about 0.76."""
    preferences: ClassVar[Mapping[str, Mapping[str, Any]]] = MappingProxyType({})
    """For each search by name, the settings that measured stronger here than its defaults."""
    strongest_search: ClassVar[str] = "alphabeta"
    plays_for_margin: ClassVar[bool] = False
    """Whether perfect play seeks the widest margin, in `evaluation_unit`, not the quickest win."""
    opening_plies: ClassVar[int] = 8
    """The length of the random openings from which tournament games start."""
    past_forbids_moves: ClassVar[bool] = False
    """Whether equal keys can have different legal moves, as under superko."""
    record_format: ClassVar[str] = "moves"
    """The name, in `games.formats`, of the format in which games are saved."""
    speaks_uci: ClassVar[bool] = False
    """Whether its position texts and moves are those of the Universal Chess Interface."""
    gtp_dialect: ClassVar[str | None] = None
    """Where to find its `Dialect` of the Go Text Protocol, as `module:class`, if it has one."""
    vocabulary: ClassVar[str | None] = None
    """Where to find the facts that rule files may use, as `module:attribute`, if it adds any."""

    @property
    def spec(self) -> str:
        """The text from which `games.load` builds this game again, options included."""
        return self.name

    @property
    def strongest_bot(self) -> str:
        """The spec of the shipped bot that measured strongest here."""
        return self.strongest_search

    @property
    def is_puzzle(self) -> bool:
        """Whether there is only one player."""
        return len(self.sides) == 1

    def require_encoding(self) -> Encoding:
        """Return the `encoding`, or say that there is none."""
        if self.encoding is None:
            raise InputError(
                f"{self.name} has no encoding, so no evaluator or network can learn it"
            )
        return self.encoding

    def start(self) -> Position:
        """Return the position in which an ordinary game starts."""
        return self.parse(self.start_text)

    def parse(self, text: str) -> Position:
        """Return the position that `text` describes, or say why there is none."""
        state = np.zeros(1, self.state_type)[0]
        try:
            self.read_state(text.strip(), state)
        except InputError as error:
            raise InputError(f"bad {self.name} position {quoted(text)}: {error}") from None
        return self.stepper.first_position(state)

    @abstractmethod
    def read_state(self, text: str, state: Struct) -> None:
        """Fill a zeroed state from text. Raise `InputError` for all that a kernel cannot take."""

    @abstractmethod
    def write_state(self, state: Struct) -> str:
        """Return the position's text."""

    @abstractmethod
    def move_text(self, move: int) -> str:
        """Return the standard text of a move, which depends on its integer alone."""

    @abstractmethod
    def cells(self, state: Struct) -> Array:
        """Return the board as a 2-D array, top row first."""

    @abstractmethod
    def outcome(self, position: Position, ending: int) -> Outcome:
        """Describe a finished game. `ending` is one of the constants in `games.rules`."""

    @abstractmethod
    def clicks(self, position: Position, move: str) -> tuple[Cell, ...]:
        """Return the cells to click, in order, to make a legal move. A pass has none."""

    def interpret(self, position: Position, text: str) -> str:
        """Return the legal move that loosely written `text` means, or raise why there is none."""
        squeezed = "".join(text.replace(",", " ").split()).lower()
        for move in position.legal_moves():
            if move.lower() == squeezed:
                return move
        raise InputError(self.why_illegal(position, squeezed))

    def why_illegal(self, position: Position, text: str) -> str:
        """Explain a refused move, given in lower case and without spaces."""
        return f"the legal moves are {' '.join(position.legal_moves())}"

    def display_move(self, position: Position, move: str) -> str:
        """Return a legal move as people like to read it."""
        return move

    def can_still_win(self, position: Position, player: int) -> bool:
        """Say whether `player` wins when the opponent's time runs out. If not, it is a draw."""
        return True

    def dead_stones(self, position: Position) -> frozenset[Cell]:
        """Propose the pieces to take off before counting, in a game where players agree on them."""
        return frozenset()

    def may_resign(self, position: Position) -> bool:
        """Say whether manners ask a player who is lost here to resign rather than play on."""
        return False

    def tables(self) -> Array:
        """Return the `uint8` array that the `exact_value` hook reads, building it on first use."""
        return np.zeros(0, np.uint8)

    def can_solve(self, position: Position, seconds: float) -> bool:
        """Say whether `solve` is likely to finish in time. Only then does it need to exist."""
        return False

    def solve(self, position: Position, stop_flag: Array, node_limit: int) -> Solution:
        """Solve by the game's own exact method, giving up once `stop_flag[0]` is set."""
        raise NotImplementedError

    def proven_endgames(self, seed: int) -> Iterator[tuple[Position, list[str]]] | None:
        """In a game that no search can solve, make positions with their only winning moves."""
        return None

    def prepare_solver(self) -> None:  # noqa: B027 - most games have no solver
        """Compile `solve`, so that no clock counts the time."""

    @cached_property
    def stepper(self) -> Stepper:
        """The compiled bridge through which positions play moves."""
        return Stepper(self)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Game) and self.spec == other.spec

    def __hash__(self) -> int:
        return hash(self.spec)

    def __reduce__(self) -> tuple[Any, ...]:
        return load, (self.spec,)

    def __str__(self) -> str:
        return self.spec

    def __repr__(self) -> str:
        return f"games.load({self.spec!r})"
