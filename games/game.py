"""A game as people meet it: text for positions and moves, cells to draw, and clicks."""

import random
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from games import load
from games.arranging import Cells, layout_of
from games.capabilities import Cell, EngineProtocol, ExactSolver, Scoring, Tablebase
from games.compiler import Array, Struct
from games.encoding import Encoding
from games.errors import InputError, quoted
from games.game_file import GameFile
from games.guide import Page
from games.position import Outcome, Position, Stepper
from games.rules import Rules

if TYPE_CHECKING:
    from games.batch import Batch

__all__ = ["Cell", "Game"]


class Game(ABC):
    """One game with its options fixed. Two games are equal when their specs and files are."""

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
    preferences: ClassVar[Mapping[str, Any]] = MappingProxyType({})
    """A plug-in's tuning, with the keys of `assets/tuning.toml`, where our own games' is."""
    variant_of: ClassVar[str | None] = None
    """A game with the same `encoding`, whose trained weights serve for this one too."""
    plays_for_margin: ClassVar[bool] = False
    """Whether perfect play seeks the widest margin, in `evaluation_unit`, not the quickest win."""
    opening_plies: ClassVar[int] = 8
    """The length of the random openings from which tournament games start."""
    past_forbids_moves: ClassVar[bool] = False
    """Whether equal keys can have different legal moves, as under superko."""
    record_format: ClassVar[str] = "moves"
    """The name, in `games.formats`, of the format in which games are saved."""
    vocabulary: ClassVar[str | None] = None
    """Where to find the facts that rule files may use, as `module:attribute`, if it adds any."""
    motifs: ClassVar[str | None] = None
    """Where to find what the coach may say about its moves, likewise. See `games/motifs/`."""
    move_features: ClassVar[str | None] = None
    """Where to find what people notice about a move, likewise. See `games/encoding.py`."""
    guide: ClassVar[Sequence[Page]] = ()
    """Its rules, for a person to read."""
    file: GameFile | None = None
    """The user's file that defines it. `games.load` sets this."""
    board_style: ClassVar[str] = "games.drawing.style:BoardStyle"
    """The class that draws its board as text and as SVG. This one suits any grid."""

    @property
    def spec(self) -> str:
        """The text from which `games.load` builds this game again, options included."""
        return self.name

    @property
    def source(self) -> str | GameFile:
        """What another process gives to `games.load`, to have this very game."""
        return self.file or self.spec

    @property
    def argument(self) -> str:
        """What the user types for it in a command."""
        return self.file.path + self.file.options if self.file else self.spec

    @property
    def start_texts(self) -> Sequence[str]:
        """The positions that a game may start from, if its start is drawn by lot."""
        return (self.start_text,)

    @property
    def solver(self) -> ExactSolver | None:
        """Its own exact method for endgames, if it has one."""
        return None

    @property
    def scoring(self) -> Scoring | None:
        """How it is counted, if dead stones are taken off first."""
        return None

    @property
    def protocol(self) -> EngineProtocol | None:
        """How outside engines play it, if any do."""
        return None

    @property
    def is_puzzle(self) -> bool:
        """Whether there is only one player."""
        return len(self.sides) == 1

    def tablebase(self, folders: Sequence[Path]) -> Tablebase:
        """Open the user's endgame tables, or say why they cannot be used."""
        raise InputError(f"Syzygy tables are for chess, not {self.name}")

    def require_encoding(self) -> Encoding:
        """Return the `encoding`, or say that there is none."""
        if self.encoding is None:
            raise InputError(
                f"{self.name} has no encoding, so it cannot be learned or stepped in a batch"
            )
        return self.encoding

    def start(self) -> Position:
        """Return the position in which an ordinary game starts."""
        return self.parse(self.start_text)

    def random_start(self, chance: random.Random) -> Position:
        """Draw one of `start_texts`. If there is only one, `chance` is left untouched."""
        texts = self.start_texts
        return self.parse(chance.choice(texts)) if len(texts) > 1 else self._only_start

    @cached_property
    def _only_start(self) -> Position:
        return self.start()

    def parse(self, text: str) -> Position:
        """Return the position that `text` describes, or say why there is none."""
        state = np.zeros(1, self.state_type)[0]
        try:
            self.read_state(text.strip(), state)
        except InputError as error:
            raise InputError(f"bad {self.name} position {quoted(text)}: {error}") from None
        return self.stepper.first_position(state)

    def arrange(self, cells: Cells, player: int, rights: Collection[str] = ()) -> Position:
        """Return the position with these cells, mover and `rights`, or say why there is none."""
        state = np.zeros(1, self.state_type)[0]
        self.read_state(self.position_text(cells, player, rights), state)
        return self.stepper.first_position(state)

    def position_text(self, cells: Cells, player: int, rights: Collection[str]) -> str:
        """Write what `arrange` is given as a position's text, which need not be a legal one's."""
        return layout_of(self).text(cells, player)

    def rights(self, cells: Cells, player: int) -> dict[str, bool]:
        """Name what a board leaves open, such as castling, and say whether each is usual."""
        return {}

    def batch(
        self,
        size: int,
        seed: int | None = None,
        *,
        starts: Iterable[Position | str] | None = None,
        max_plies: int | None = None,
        restarts: bool = True,
    ) -> "Batch":
        """Return `size` games that are stepped together in compiled code.

        Each begins from one of `starts`, drawn at random, and is cut short after `max_plies`.
        Without `restarts`, a finished game stays as it ended, and its action is ignored.
        """
        from games.batch import Batch

        return Batch(self, size, seed, starts, max_plies, restarts)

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

    def why_refused(self, position: Position, cells: Sequence[Cell]) -> str | None:
        """Explain clicks that neither make nor begin a legal move. None is for a stray click."""
        from games.drawing.style import style_of

        (row, column), (columns, rows) = cells[0], style_of(self).coordinates
        if self.is_puzzle:
            tile = position.board[row, column]
            return self.why_illegal(position, str(tile)) if tile else None
        if columns and len(cells) == 1:
            name = columns[column] + (rows[row] if rows else "")
            if name in position.legal_moves():
                return f"to play {name}, click its marked cell"
            return self.why_illegal(position, name.lower())
        return Game.why_illegal(self, position, "")

    def display_move(self, position: Position, move: str) -> str:
        """Return a legal move as people like to read it."""
        return move

    def display_history(self, end: Position) -> list[str]:
        """Do `display_move` for all moves that led to a position. A game may know a quicker way."""
        return list(map(self.display_move, end.trail(), end.history))

    def goal_grid(self) -> Array | None:
        """Return the board that a puzzle must reach, if there is just one."""
        return None

    def can_still_win(self, position: Position, player: int) -> bool:
        """Say whether `player` wins when the opponent's time runs out. If not, it is a draw."""
        return True

    @cached_property
    def stepper(self) -> Stepper:
        """The compiled bridge through which positions play moves."""
        return Stepper(self)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Game) and self.spec == other.spec and self.file == other.file

    def __hash__(self) -> int:
        return hash(self.spec)

    def __reduce__(self) -> tuple[Any, ...]:
        return load, (self.source,)

    def __str__(self) -> str:
        return self.spec

    def __repr__(self) -> str:
        return f"games.load({self.argument!r})"
