"""What a game gives to learning: its positions as binary features, and its moves as numbers.

A *plane* has a bit for each cell, in as many `uint64` words as that takes. A *feature* is one
of those bits, numbered `64 * word + bit`. Every learned evaluator and network reads the same
planes, so stored weights depend on them: a released encoding must not change.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from games.compiler import Array, Move, Struct, Token, inline

WORD = 64
LARGEST_DEFAULT_TABLE = 30_000


@inline
def own_number(state: Struct, move: Move) -> int:
    return int(move)


@inline
def only_stage(state: Struct) -> int:
    return 0


@inline
def every_move(state: Struct, move: Move) -> bool:
    return True


@inline
def no_owners(state: Struct, owners: Array) -> None:
    pass


@dataclass(frozen=True, kw_only=True, eq=False)
class Encoding:
    """How one game looks to a learner. Cells are numbered row by row."""

    rows: int
    columns: int
    describe: Any
    """`describe(state, side, words)`: overwrite `words` with the planes as player `side` sees
    them, whoever is to move: its own pieces first, and the board turned to face it."""
    planes: int = 2
    piece_planes: int = 2
    """How many of the first planes hold pieces. A cell is set in at most one of those."""
    action: Any = own_number
    """`action(state, move)`: `plane * cells + cell` as the mover sees it, or, for a move on no
    cell, `actions - 1`."""
    action_planes: int = 1
    spare_actions: int | None = None
    """In a batch, a move whose action a later legal move has takes the next spare one, from
    `actions` up. This is the most that a position needs. By default, the most that any could."""
    is_sensible: Any = every_move
    """`is_sensible(state, move)`: False for a legal move that a network need not consider."""
    stage: Any = only_stage
    """`stage(state)`: a number below `stages`. Each stage of the game gets weights of its own."""
    stages: int = 1
    symmetries: tuple[Array, ...] = ()
    """Where each cell goes under each turn or flip that changes nothing. Actions follow cells."""
    patterns: tuple[tuple[int, ...], ...] = ()
    """Groups of cells worth judging together. By default, every small rectangle."""
    more_patterns: tuple[tuple[int, ...], ...] = ()
    """Further groups, which pay only after very many games."""
    owners: Any = no_owners
    """`owners(state, owners)`: in a finished game, set each cell to 1 if it counts for player 0,
    -1 if for player 1, and otherwise 0."""

    @property
    def cells(self) -> int:
        return self.rows * self.columns

    @property
    def words(self) -> int:
        """The length of what `describe` fills."""
        return self.planes * -(-self.cells // WORD)

    @property
    def features(self) -> int:
        return self.words * WORD

    @property
    def actions(self) -> int:
        return self.action_planes * self.cells + 1

    def spares(self, max_moves: int) -> int:
        """Return `spare_actions`, or its default in a game with at most so many legal moves."""
        if self.spare_actions is not None:
            return self.spare_actions
        return 0 if self.action is own_number else max_moves - 1

    @cached_property
    def token(self) -> Token:
        """The compiled functions, for kernels to call."""
        names = ("describe", "action", "is_sensible", "stage", "owners")
        return Token(**{name: getattr(self, name) for name in names})

    @cached_property
    def feature_at(self) -> Array:
        """The feature for each plane and cell."""
        return np.arange(self.features).reshape(self.planes, -1)[:, : self.cells]

    @cached_property
    def cell_images(self) -> Array:
        """Where each cell goes under each symmetry, the identity first."""
        return np.unique(np.array([range(self.cells), *self.symmetries], int), axis=0)

    @cached_property
    def feature_images(self) -> Array:
        """Where each feature goes under each symmetry, the identity first."""
        images = np.tile(np.arange(self.features, dtype=np.uint16), (len(self.cell_images), 1))
        images[:, self.feature_at] = self.feature_at[:, self.cell_images].swapaxes(0, 1)
        return images

    @cached_property
    def action_images(self) -> Array:
        """Where each action goes under each symmetry, the identity first."""
        planes = [plane * self.cells + self.cell_images for plane in range(self.action_planes)]
        return np.hstack([*planes, np.full((len(self.cell_images), 1), self.actions - 1)])

    def unpack(self, words: Array) -> Array:
        """Turn what `describe` fills, or a stack of that, into 0 or 1 by plane, row and column."""
        bits = np.unpackbits(np.ascontiguousarray(words).view(np.uint8), axis=-1, bitorder="little")
        return bits[..., self.feature_at].reshape(*words.shape[:-1], -1, self.rows, self.columns)

    def cell_groups(self) -> tuple[tuple[int, ...], ...]:
        """Return `patterns`, or else every placing of the largest rectangle that a table suits."""
        if self.patterns:
            return self.patterns
        height, width = next(
            (min(height, self.rows), min(width, self.columns))
            for height, width in ((3, 3), (2, 3), (2, 2), (1, 2), (1, 1))
            if (self.piece_planes + 1) ** (height * width) <= LARGEST_DEFAULT_TABLE
        )
        grid = np.arange(self.cells).reshape(self.rows, self.columns)
        windows = np.lib.stride_tricks.sliding_window_view(grid, (height, width))
        return tuple(map(tuple, windows.reshape(-1, height * width).tolist()))


class MoveFeatures(Token):
    """What people notice about a move, which helps `clone` to learn their choices from few games.

    `describe(before, move, after, last_move, own_last_move, features)` sets some of `count` zeroed
    floats, each from about -1 to 1. An earlier move that is not known is `NO_MOVE`.
    """

    def __init__(self, *, count: int, describe: Any) -> None:
        super().__init__(count=count, describe=describe)


@inline
def put(features: Array, first: int, values: Any) -> int:
    """Store a tuple of numbers of one type, and return the place after them."""
    for place in range(len(values)):
        features[first + place] = values[place]
    return first + len(values)


def turns_and_flips(size: int) -> tuple[Array, ...]:
    """Return the eight symmetries of a square board."""
    grid = np.arange(size * size).reshape(size, size)
    return tuple(np.rot90(each, turns).ravel() for each in (grid, grid.T) for turns in range(4))


@inline
def mover_and_waiter(state: Struct, side: int, words: Array) -> None:
    """A `describe` for a state that holds its pieces as the bitboards `mover` and `waiter`."""
    is_moving = side == state.player
    words[0] = state.mover if is_moving else state.waiter
    words[1] = state.waiter if is_moving else state.mover
