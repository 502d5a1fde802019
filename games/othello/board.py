"""Othello's geometry on bitboards. Bit 0 is a1, at the top left, and bit 63 is h8."""

import numpy as np

from games.bits import EVERYWHERE, NOTHING, ONE, bit
from games.compiler import Bits, inline
from games.compiler.intrinsics import leading_zeros, popcount
from games.compiler.lanes import load_lanes, union

SIZE = 8
CELLS = SIZE * SIZE
LAST_CELL = np.uint64(1 << CELLS - 1)
ROW = np.uint64(SIZE)
FIRST_COLUMN = np.uint64(0x0101010101010101)
INNER_COLUMNS = np.uint64(0x7E7E7E7E7E7E7E7E)
INNER_ROWS = np.uint64(0x00FFFFFFFFFFFF00)
INNER = INNER_ROWS & INNER_COLUMNS
CORNERS = np.uint64(0x8100000000000081)

DIRECTIONS = ((0, 1), (1, 0), (1, 1), (1, -1))
"""Along a row, a column and the two diagonals, towards higher cells. Each takes one lane."""
STRIDES = np.array([SIZE * down + right for down, right in DIRECTIONS], np.uint64)
FLIPPABLE = np.array([INNER_COLUMNS if right else EVERYWHERE for _, right in DIRECTIONS])
"""Leaving out the side columns also keeps shifts from wrapping round the board."""


def _ray(cell: int, down: int, right: int) -> int:
    row, column = divmod(cell, SIZE)
    steps = ((row + step * down, column + step * right) for step in range(1, SIZE))
    return sum(1 << SIZE * y + x for y, x in steps if 0 <= y < SIZE and 0 <= x < SIZE)


RAYS_UP, RAYS_DOWN = (
    np.array(
        [[_ray(cell, sign * y, sign * x) for y, x in DIRECTIONS] for cell in range(CELLS)],
        np.uint64,
    )
    for sign in (1, -1)
)
"""For each cell and direction, the higher cells and the lower cells in line with it."""
LINES = RAYS_UP | RAYS_DOWN
"""For each cell and direction, all other cells in line with it."""


@inline
def neighbours(cells: Bits) -> Bits:
    """Return these cells and all that touch them."""
    wide = cells | (cells << ONE) & ~FIRST_COLUMN | (cells & ~FIRST_COLUMN) >> ONE
    return wide | wide << ROW | wide >> ROW


@inline
def open_cells(mover: Bits, waiter: Bits) -> Bits:
    """Return the cells on which the mover may place a disc."""
    stride = load_lanes(STRIDES)
    discs = load_lanes(FLIPPABLE) & waiter
    # A parallel-prefix fill. A run is at most six discs long: grow it by one, one, two and two.
    pairs_up = discs & discs << stride
    pairs_down = pairs_up >> stride
    up, down = discs & mover << stride, discs & mover >> stride
    up, down = up | discs & up << stride, down | discs & down >> stride
    for _ in range(2):
        up = up | pairs_up & (up << (stride + stride))
        down = down | pairs_down & (down >> (stride + stride))
    return union(up << stride | down >> stride) & ~(mover | waiter)


@inline
def flips(mover: Bits, waiter: Bits, cell: Bits) -> Bits:
    """Return the discs that the mover turns over by playing on an empty cell."""
    # A run ends at the nearest cell of its ray that is not the waiter's, and is flipped if that
    # cell is the mover's. Subtraction finds the nearest higher cell in all four lanes at once.
    rays = load_lanes(RAYS_UP[cell])
    ends = rays & ~waiter
    before_end = (ends & (0 - ends) & mover) - 1
    # A lane with no such end is now all ones, and adding its top bit clears it.
    flipped = union(rays & (before_end + (before_end >> (CELLS - 1))))
    for direction in range(len(DIRECTIONS)):
        ray = RAYS_DOWN[cell, direction]
        end = (LAST_CELL >> leading_zeros(ray & ~waiter | ONE)) & mover & ray
        above_end = NOTHING - (end << ONE)
        flipped |= ray & above_end
    return flipped


@inline
def after_move(mover: Bits, waiter: Bits, cell: Bits) -> tuple[Bits, Bits]:
    """Return the next mover's discs and the next waiter's."""
    flipped = flips(mover, waiter, cell)
    return waiter ^ flipped, mover | flipped | bit(cell)


@inline
def final_margin(mover: Bits, waiter: Bits) -> int:
    """Return the mover's lead in a finished game. The empty cells go to the winner."""
    mine, theirs = popcount(mover), popcount(waiter)
    if mine == theirs:
        return 0
    return CELLS - 2 * theirs if mine > theirs else 2 * mine - CELLS
