"""What the models of people's moves share: their interface, and tables of embeddings."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import ClassVar, TypeAlias

import numpy as np

from engines.cloning.examples import Batch, Examples
from engines.weights import Arrays
from games.compiler import Array, kernel
from games.compiler.casts import uint64
from games.game import Game

Backward: TypeAlias = Callable[[Array, Arrays], None]
"""Given the loss's slope by each score, adds its slope by each weight to a gradient."""
FEWEST_STEPS = 100
"""Few games are learned in smaller batches, so that an epoch still has about this many."""


class Model(ABC):
    """Scores moves, so that the softmax of the scores is the chance that a person plays each."""

    looks_ahead: ClassVar[bool]
    """Whether it reads `Examples.foresight`."""

    def __init__(self, game: Game, width: int) -> None:
        self.encoding, self.width = game.require_encoding(), width

    @abstractmethod
    def layers(self) -> dict[str, tuple[tuple[int, ...], float]]:
        """Return the shape of each array of weights, and the spread of its first random values."""

    @abstractmethod
    def groups(
        self, examples: Examples, positions: Array, random: np.random.Generator
    ) -> Iterator[Array]:
        """Split positions, at random, into those of one batch after another."""

    @abstractmethod
    def scores(
        self, weights: Arrays, batch: Batch, noise: np.random.Generator | None = None
    ) -> tuple[Array, Backward]:
        """Score a batch's moves. In training, `noise` varies the inputs."""


def embedded(table: Array, lists: Array) -> Array:
    """Add up the rows of `table` that each list names. A list may end early, with a negative."""
    sums = np.zeros((len(lists), table.shape[1]), table.dtype)
    gather(table, lists, sums)
    return sums


@kernel
def gather(table: Array, lists: Array, sums: Array) -> None:
    """Add the result of `embedded` to `sums`."""
    for number in range(len(lists)):
        for row in lists[number]:
            if row < 0:
                break
            for unit in range(uint64(table.shape[1])):
                sums[number, unit] += table[uint64(row), unit]


@kernel
def scatter(table: Array, lists: Array, slopes: Array) -> None:
    """Backpropagate through `gather`: add each list's slopes to the rows that it names."""
    for number in range(len(lists)):
        for row in lists[number]:
            if row < 0:
                break
            for unit in range(uint64(table.shape[1])):
                table[uint64(row), unit] += slopes[number, unit]
