"""The first layer of every learned evaluator: the sum of a row of weights for each feature.

A move changes few features, and a search goes from one position to another a move or two away.
So each side keeps a *view*: the planes that it saw last, and their sums. Bringing it up to date
only adds and subtracts the rows of the features that differ.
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

WORDS_PER_VECTOR = 4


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


def view_type(encoding: Encoding, width: int) -> np.dtype[Any]:
    words = (np.uint64, -(-encoding.words // WORDS_PER_VECTOR) * WORDS_PER_VECTOR)
    return struct(sums=(np.int16, width), words=words)


@inline
def view_of(rules: Rules, learned: Struct, state: Struct, side: int) -> Struct:
    """Return the view that `side` has of a state."""
    view, words = learned.views[uint64(side)], learned.words
    rules.describe(state, np.int64(side), words)
    for first in range(0, len(words), WORD):
        differing = uint64(0)
        for offset in range(min(len(words) - first, WORD)):
            differing |= uint64(words[first + offset] != view.words[first + offset]) << offset
        # One loop over all changes is mispredicted once, where a loop for each word would be often.
        while differing:
            offset = lowest_index(differing)
            differing ^= uint64(_apply_change(learned, view, uint64(first) + offset)) << offset
    return view


@inline
def _apply_change(learned: Struct, view: Struct, word: int) -> bool:
    """Take in one of a word's changed features, and say whether that was its last."""
    present = learned.words[word]
    bit = lowest_index(present ^ view.words[word])
    view.words[word] = seen = view.words[word] ^ uint64(1) << bit
    row = learned.rows[word * uint64(WORD) + bit]
    add_row(view.sums, row, np.int16(2 * np.int64(present >> bit & uint64(1)) - 1))
    return seen == present
