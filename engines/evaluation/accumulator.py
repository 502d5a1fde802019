"""The accumulator: the first layer of every learned evaluator, updated incrementally.

The layer is the sum of a row of weights for each feature of the position. A move changes few
features, and a search goes from one position to another a move or two away. So each side keeps an
accumulator: the planes that it saw last, and their sums. Bringing it up to date only adds and
subtracts the rows of the features that differ.
"""

from typing import Any

import numpy as np

from engines.weights import Arrays, Weights
from games.compiler import Array, Struct, inline, struct
from games.compiler.casts import uint64
from games.compiler.intrinsics import lowest_index
from games.compiler.rows import LANES, add_row
from games.encoding import WORD, Encoding
from games.rules import Rules

WORDS_PER_VECTOR = 8


def whole_vectors(width: int) -> int:
    """Round the length of a row up, so that it fills whole vectors."""
    return -(-max(width, 1) // LANES) * LANES


def evaluator_weights(
    kind: str, arrays: Arrays, constants: Array, gain: float, adds_to_handwritten: bool
) -> Weights:
    """Add what every kind has. A score is `gain` times a total, plus a stage's constant."""
    common = {
        "constants": np.array(constants, np.float32),
        "gain": np.array(gain, np.float32),
        "adds_to_handwritten": np.array(adds_to_handwritten),
    }
    return Weights(kind, arrays | common)


def accumulator_type(encoding: Encoding, width: int) -> np.dtype[Any]:
    words = (np.uint64, -(-encoding.words // WORDS_PER_VECTOR) * WORDS_PER_VECTOR)
    return struct(sums=(np.int16, width), words=words)


@inline
def updated_accumulator(rules: Rules, evaluator: Struct, state: Struct, side: int) -> Struct:
    """Return the accumulator of a state, from `side`'s perspective."""
    accumulator, words = evaluator.accumulators[uint64(side)], evaluator.words
    rules.describe(state, np.int64(side), words)
    for first in range(0, len(words), WORD):
        differing = uint64(0)
        for offset in range(min(len(words) - first, WORD)):
            differing |= (
                uint64(words[first + offset] != accumulator.words[first + offset]) << offset
            )
        # One loop over all changes is mispredicted once, where a loop for each word would be often.
        while differing:
            offset = lowest_index(differing)
            differing ^= (
                uint64(_apply_change(evaluator, accumulator, uint64(first) + offset)) << offset
            )
    return accumulator


@inline
def _apply_change(evaluator: Struct, accumulator: Struct, word: int) -> bool:
    """Take in one of a word's changed features, and say whether that was its last."""
    present = evaluator.words[word]
    bit = lowest_index(present ^ accumulator.words[word])
    accumulator.words[word] = seen = accumulator.words[word] ^ uint64(1) << bit
    row = evaluator.rows[word * uint64(WORD) + bit]
    add_row(accumulator.sums, row, np.int16(2 * np.int64(present >> bit & uint64(1)) - 1))
    return seen == present
