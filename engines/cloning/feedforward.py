"""A multilayer perceptron that scores each move from its features, with two hidden layers."""

from collections.abc import Iterator

import numpy as np

from engines.cloning.examples import Batch, Examples
from engines.cloning.features import Features
from engines.cloning.model import FEWEST_STEPS, Backward, Model, embedded, gather, scatter
from engines.weights import Arrays
from games.compiler import Array
from games.game import Game

POSITIONS_IN_BATCH = 256
DAMPING = 0.2
"""Embeddings count this much, so that they learn slowly: or they would learn the games by heart."""
FORGETTING = 0.03
"""This share of positions is learned without the moves before, as a set-up position has none."""


class Feedforward(Model):
    looks_ahead = True

    def __init__(self, game: Game, width: int) -> None:
        super().__init__(game, width)
        self._features = Features(game)

    def layers(self) -> dict[str, tuple[tuple[int, ...], float]]:
        numbers, first, second = self._features.numbers, self.width, self.width // 2
        return {
            "embeddings": ((self._features.embeddings, first), 0),
            "first": ((numbers, first), (2 / numbers) ** 0.5),
            "first_bias": ((first,), 0),
            "second": ((first, second), (2 / first) ** 0.5),
            "second_bias": ((second,), 0),
            "output": ((second,), second**-0.5),
        }

    def groups(
        self, examples: Examples, positions: Array, random: np.random.Generator
    ) -> Iterator[Array]:
        count = max(len(positions) // POSITIONS_IN_BATCH, min(FEWEST_STEPS, len(positions)))
        yield from np.array_split(random.permutation(positions), count)

    def scores(
        self, weights: Arrays, batch: Batch, noise: np.random.Generator | None = None
    ) -> tuple[Array, Backward]:
        size = len(batch.positions)
        forgets = noise.random(size) < FORGETTING if noise else np.zeros(size, bool)
        inputs = self._features.of(batch, forgets)
        table = DAMPING * weights["embeddings"]
        boards = embedded(table, inputs.boards) + weights["first_bias"]
        first = inputs.numbers @ weights["first"]
        gather(table, inputs.embeddings, first)
        gather(boards, inputs.board_of, first)
        np.maximum(first, 0, out=first)
        second = np.maximum(first @ weights["second"] + weights["second_bias"], 0)

        def backward(slopes: Array, gradient: Arrays) -> None:
            gradient["output"] += slopes @ second
            by_second = np.outer(slopes, weights["output"]) * (second > 0)
            gradient["second"] += first.T @ by_second
            gradient["second_bias"] += by_second.sum(0)
            by_first = by_second @ weights["second"].T
            by_first *= first > 0
            gradient["first"] += inputs.numbers.T @ by_first
            gradient["first_bias"] += by_first.sum(0)
            by_first *= DAMPING
            scatter(gradient["embeddings"], inputs.embeddings, by_first)
            by_board = np.zeros_like(boards)
            scatter(by_board, inputs.board_of, by_first)
            scatter(gradient["embeddings"], inputs.boards, by_board)

        return second @ weights["output"], backward
