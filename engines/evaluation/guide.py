"""Makes a residual network the evaluator of a `GuidedTree`."""

import math

import numpy as np

from engines.evaluation import residual
from engines.weights import Weights
from games.compiler import Array, Struct, Token, inline, kernel
from games.compiler.casts import int64
from games.encoding import Encoding
from games.errors import InputError

SMALLEST_PRIOR = 1e-8
EXPLORATION = 1.5


class PolicyValueNetwork:
    """Gives a batch of leaves their values and their moves' priors, with NumPy alone."""

    def __init__(self, encoding: Encoding, weights: Weights) -> None:
        residual.check(encoding, weights)
        self._encoding, self._arrays = encoding, weights.arrays
        self._source = weights.source

    def __call__(self, leaves: Array) -> tuple[Array, Array]:
        encoding = self._encoding
        words = np.zeros((len(leaves), encoding.words), np.uint64)
        _describe_leaves(encoding.token, leaves, words)
        with np.errstate(all="ignore"):
            outputs = residual.forward(self._arrays, residual.boards_of(encoding, words))
        if not all(np.isfinite(each).all() for each in outputs):
            raise InputError(
                f"{self._source} is damaged: its numbers are so large that they overflow"
            )
        _find_priors(encoding.token, leaves, np.ascontiguousarray(outputs.logits))
        return residual.search_values(encoding, outputs), leaves["priors"]


@kernel
def _describe_leaves(encoding: Token, leaves: Array, words: Array) -> None:
    for number in range(len(leaves)):
        state = leaves[number].state
        encoding.describe(state, int64(state.player), words[number])


@kernel
def _find_priors(encoding: Token, leaves: Array, logits: Array) -> None:
    for number in range(len(leaves)):
        leaf = leaves[number]
        fill_priors(encoding, leaf.state, leaf.moves[: leaf.count], logits[number], leaf.priors)


@inline
def fill_priors(encoding: Token, state: Struct, moves: Array, logits: Array, priors: Array) -> None:
    """Share out a probability of 1 among the sensible moves, or among all if none is sensible."""
    sensible = 0
    for move in moves:
        sensible += encoding.is_sensible(state, move)
    for place in range(len(moves)):
        is_considered = sensible == 0 or encoding.is_sensible(state, moves[place])
        priors[place] = logits[encoding.action(state, moves[place])] if is_considered else -math.inf
    softmax(priors[: len(moves)], SMALLEST_PRIOR)


@inline
def softmax(numbers: Array, least: float) -> None:
    """Turn logits into probabilities in place. Only minus infinity gives less than `least`."""
    highest, total = -math.inf, 0.0
    for number in numbers:
        highest = max(highest, number)
    for place in range(len(numbers)):
        is_out = numbers[place] == -math.inf
        numbers[place] = 0 if is_out else max(math.exp(numbers[place] - highest), least)
        total += numbers[place]
    for place in range(len(numbers)):
        numbers[place] /= total
