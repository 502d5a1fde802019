"""The first layer of every learned evaluator: the sum of a row of weights for each feature.

A move changes few features. So each ply keeps a *view* for each side, with its planes and their
sums, and a child's sums are its parent's plus and minus the rows of the features that differ.
"""

from typing import Any

import numpy as np

from engines.walk import frame_at, key_at
from engines.weights import Arrays, Weights
from games.compiler import Array, Struct, inline, routine, struct
from games.compiler.casts import uint64
from games.compiler.intrinsics import copy_struct, lowest_index
from games.encoding import WORD, Encoding
from games.rules import Rules

LANES = 16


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
    words = (np.uint64, encoding.words)
    padding = (np.uint64, 4 - (encoding.words + 1) % 4)
    return struct(sums=(np.int16, width), words=words, key=np.uint64, padding=padding)


@inline
def view_at(rules: Rules, walk: Struct, ply: int, side: int) -> Struct:
    """Return the view that `side` has of a ply's position."""
    views, side = walk.learned.views, uint64(side)
    view = views[uint64(ply), side]
    if ply > 0:
        parent = views[uint64(ply - 1), side]
        if parent.key != key_at(walk, ply - 1):
            _bring_up_to_date(rules, walk, ply - 1, side)
        copy_struct(view, parent)
    _bring_up_to_date(rules, walk, ply, side)
    return view


@routine
def _bring_up_to_date(rules: Rules, walk: Struct, ply: int, side: int) -> None:
    """Turn a view of any position into one of this ply's."""
    view, words = walk.learned.views[uint64(ply), side], walk.learned.words
    rules.describe(frame_at(walk, ply).state, np.int64(side), words)
    view.key = key_at(walk, ply)
    for first in range(0, len(words), WORD):
        differing = uint64(0)
        for offset in range(min(len(words) - first, WORD)):
            differing |= uint64(words[first + offset] != view.words[first + offset]) << offset
        while differing:
            _apply_word(walk.learned, view, uint64(first) + lowest_index(differing))
            differing &= differing - uint64(1)


@inline
def _apply_word(learned: Struct, view: Struct, word: int) -> None:
    present = learned.words[word]
    changed = present ^ view.words[word]
    view.words[word] = present
    while changed:
        bit = lowest_index(changed)
        row = learned.rows[word * uint64(WORD) + bit]
        sign = np.int16(1 if present >> bit & uint64(1) else -1)
        for lane in range(len(row)):
            view.sums[lane] += sign * row[lane]
        changed &= changed - uint64(1)
