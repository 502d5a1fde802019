"""The last few empty cells, where nearly all nodes lie and only the cheapest ordering pays.

Every search of the solver asks whether the mover's final margin is above or below `bar`. Margins
are even and the bar is odd, so there are no ties. An answer above the bar is a lower bound on the
margin, and an answer below it is an upper bound.
"""

import numpy as np

from games.bits import NOTHING, bit, without_lowest
from games.compiler import Bits, Struct, inline, routine
from games.compiler.intrinsics import lowest_index, popcount
from games.othello.board import (
    CELLS,
    CORNERS,
    FIRST_COLUMN,
    LINES,
    ROW,
    SIZE,
    after_move,
    final_margin,
    flips,
    open_cells,
)

WORST = -CELLS - 2
"""Below every margin."""
QUADRANTS = np.array([0x0F0F0F0F << (cell & 32 | cell & 4) for cell in range(CELLS)], np.uint64)
"""For each cell, its quarter of the board."""
AWAY_FROM_CORNERS = np.uint64(0x3C3CFFFFFFFF3C3C)
ROW_MASK = np.uint64(0xFF)
LAST_ROW = np.uint64(CELLS - SIZE)
COLUMN_TO_LAST_ROW = np.uint64(0x0102040810204080)


def _flips_in_full_line(place: int, own: int) -> int:
    higher, lower = own >> place + 1, own & (1 << place) - 1
    return (higher and (higher & -higher).bit_length() - 1) + (lower and place - lower.bit_length())


FLIP_COUNTS = np.array(
    [[_flips_in_full_line(place, own) for own in range(1 << SIZE)] for place in range(SIZE)],
    np.int8,
)
"""By the place of a line's only empty cell, and the mover's discs in the line."""


@inline
def odd_quadrants(empty: Bits) -> Bits:
    """Parity: return the quarters with an odd number of empties, where the mover may play last."""
    odd = NOTHING
    while empty:
        odd ^= QUADRANTS[lowest_index(empty)]
        empty = without_lowest(empty)
    return odd


@inline
def _count_last_flips(discs: Bits, cell: Bits) -> int:
    """Count the flips on a board with one empty cell, by gathering each line into a byte."""
    row, column = cell // ROW, cell % ROW
    return (
        FLIP_COUNTS[column, discs >> row * ROW & ROW_MASK]
        + FLIP_COUNTS[row, (discs >> column & FIRST_COLUMN) * COLUMN_TO_LAST_ROW >> LAST_ROW]
        + FLIP_COUNTS[column, (discs & LINES[cell, 2]) * FIRST_COLUMN >> LAST_ROW]
        + FLIP_COUNTS[column, (discs & LINES[cell, 3]) * FIRST_COLUMN >> LAST_ROW]
    )


@inline
def _last_one(mover: Bits, cell: Bits, bar: int) -> int:
    lead = 2 * popcount(mover) - (CELLS - 1)
    flipped = _count_last_flips(mover, cell)
    if flipped:
        return lead + 1 + 2 * flipped
    unplayed = lead + 1 if lead > 0 else lead - 1
    if unplayed < bar:
        return unplayed
    flipped = _count_last_flips(~mover, cell)
    return lead - 1 - 2 * flipped if flipped else unplayed


@inline
def _last_but_one(
    solver: Struct, mover: Bits, waiter: Bits, cell: Bits, last: Bits, bar: int
) -> int:
    """Return the margin for playing on `cell`, or `WORST` if that is illegal."""
    flipped = flips(mover, waiter, cell)
    if not flipped:
        return WORST
    solver.nodes += 1
    return -_last_one(waiter ^ flipped, last, -bar)


@inline
def _last_two(solver: Struct, mover: Bits, waiter: Bits, bar: int) -> int:
    empty = ~(mover | waiter)
    first, second = lowest_index(empty), lowest_index(without_lowest(empty))
    solver.nodes += 1
    for sign in range(1, -2, -2):
        best = _last_but_one(solver, mover, waiter, first, second, bar)
        if best < bar:
            best = max(best, _last_but_one(solver, mover, waiter, second, first, bar))
        if best != WORST:
            return sign * best
        mover, waiter, bar = waiter, mover, -bar
    return final_margin(mover, waiter)


@inline
def _first_choice(cells: Bits, odd: Bits) -> Bits:
    """Prefer an odd quarter, and within that a corner, and lastly the cells beside a corner."""
    cells = cells & odd or cells
    return lowest_index(cells & CORNERS or cells & AWAY_FROM_CORNERS or cells)


@routine
def _last_three(solver: Struct, mover: Bits, waiter: Bits, odd: Bits, bar: int) -> int:
    """With so few cells, trying each one is quicker than finding the legal moves."""
    solver.nodes += 1
    for sign in range(1, -2, -2):
        best, untried = WORST, ~(mover | waiter)
        while untried and best < bar:
            cell = lowest_index(untried & odd or untried)
            untried ^= bit(cell)
            theirs, mine = after_move(mover, waiter, cell)
            if theirs != waiter:
                best = max(best, -_last_two(solver, theirs, mine, -bar))
        if best != WORST:
            return sign * best
        mover, waiter, bar = waiter, mover, -bar
    return final_margin(mover, waiter)


@routine
def search_last_cells(
    solver: Struct, mover: Bits, waiter: Bits, moves: Bits, odd: Bits, bar: int
) -> int:
    """Search with no table and no sorting, trying the `moves` in `odd` quarters first."""
    solver.nodes += 1
    if not moves:
        replies = open_cells(waiter, mover)
        if not replies:
            return final_margin(mover, waiter)
        return -search_last_cells(solver, waiter, mover, replies, odd, -bar)
    leaves_three = popcount(mover | waiter) == CELLS - 4
    best = WORST
    while moves and best < bar:
        cell = _first_choice(moves, odd)
        moves ^= bit(cell)
        theirs, mine = after_move(mover, waiter, cell)
        still_odd = odd ^ QUADRANTS[cell]
        if leaves_three:
            margin = -_last_three(solver, theirs, mine, still_odd, -bar)
        else:
            replies = open_cells(theirs, mine)
            margin = -search_last_cells(solver, theirs, mine, replies, still_odd, -bar)
        best = max(best, margin)
    return best
