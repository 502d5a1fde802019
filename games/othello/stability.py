"""Stable discs: those that no later move can flip."""

import numpy as np

from games.bits import EVERYWHERE, NOTHING, without_lowest
from games.compiler import Bits, inline
from games.compiler.intrinsics import lowest_index
from games.compiler.lanes import Lanes, load_lanes, union
from games.othello.board import INNER, INNER_COLUMNS, INNER_ROWS, LINES, STRIDES

BETWEEN_TWO = np.array([INNER_COLUMNS, INNER_ROWS, INNER, INNER])
"""For each direction, the cells that have a neighbour on both sides."""


@inline
def _unexposed(discs: Bits, exposed: Lanes) -> Bits:
    """Grow a stable set: a disc joins once it has a stable neighbour along each exposed line."""
    stride = load_lanes(STRIDES)
    stable, grown = NOTHING, discs & ~union(exposed)
    while grown != stable:
        stable = grown
        grown = discs & ~union(exposed & (EVERYWHERE ^ (stable << stride | stable >> stride)))
    return stable


@inline
def anchored_discs(discs: Bits) -> Bits:
    """Return those of one side's discs that a corner makes stable."""
    return _unexposed(discs, load_lanes(BETWEEN_TWO))


@inline
def stable_discs(discs: Bits, empty: Bits) -> Bits:
    """Return those of one side's discs that corners and full lines make stable."""
    unfilled = load_lanes(BETWEEN_TWO) & NOTHING
    while empty:
        unfilled = unfilled | load_lanes(LINES[lowest_index(empty)])
        empty = without_lowest(empty)
    return _unexposed(discs, unfilled & load_lanes(BETWEEN_TWO))
