"""What people notice about an Othello move: mobility, the frontier, stability and parity."""

from games.bits import NOTHING, bit, without_lowest
from games.compiler import Array, Bits, Move, Struct, inline, routine
from games.compiler.intrinsics import lowest_index, popcount
from games.encoding import MoveFeatures, put
from games.othello.board import CELLS, CORNERS, INNER, flips, neighbours, open_cells
from games.othello.rules import PASS
from games.othello.stability import stable_discs


@inline
def _region(cells: Bits, empty: Bits) -> Bits:
    """Return the empty cells that are joined to these."""
    while neighbours(cells) & empty != cells:
        cells = neighbours(cells) & empty
    return cells


@routine
def _put_side(own: Bits, other: Bits, features: Array, end: int) -> int:
    """Describe one side's discs and moves. A quiet move flips no disc on the frontier."""
    empty, moves = ~(own | other), open_cells(own, other)
    risky, frontier = neighbours(empty & CORNERS) & ~CORNERS, neighbours(empty)
    left, quiet, almost_quiet, in_odd_region = moves & ~risky, 0, 0, 0
    while left:
        cell = lowest_index(left)
        exposed = popcount(flips(own, other, cell) & neighbours(empty & ~bit(cell)))
        quiet, almost_quiet = quiet + (exposed == 0), almost_quiet + (exposed == 1)
        in_odd_region += popcount(_region(bit(cell), empty)) & 1
        left = without_lowest(left)
    safe, alone = popcount(moves & ~risky), popcount(moves & ~open_cells(other, own))
    end = put(features, end, (popcount(moves) / 8, safe / 8, 1 / (1 + safe), alone / 8))
    end = put(features, end, (quiet / 2, almost_quiet / 3, in_odd_region / 8))
    end = put(features, end, (popcount(moves & CORNERS) / 1, popcount(moves & ~INNER) / 4))
    end = put(features, end, (popcount(own & frontier) / 10, popcount(own & ~frontier) / 16))
    potential = popcount(neighbours(other) & empty)
    return put(features, end, (potential / 16, popcount(stable_discs(own, empty)) / 16))


@routine
def describe(
    before: Struct, move: Move, after: Struct, last_move: Move, own_last_move: Move, features: Array
) -> None:
    if move == PASS:
        return
    end = _put_side(before.mover, before.waiter, features, 0)
    end = _put_side(before.waiter, before.mover, features, end)
    end = _put_side(after.waiter, after.mover, features, end)
    end = _put_side(after.mover, after.waiter, features, end)
    for place in range(end // 2):
        features[place] = 2 * (features[end // 2 + place] - features[place])
    cell, empty = bit(move), ~(after.mover | after.waiter)
    flipped, region = before.waiter & after.waiter, _region(cell, empty | cell)
    end = put(features, end, (popcount(flipped) / 4, popcount(flipped & neighbours(empty)) / 3))
    end = put(features, end, (popcount(neighbours(flipped) & empty) / 6, popcount(empty) / CELLS))
    end = put(features, end, (popcount(neighbours(cell) & empty) / 4, 1 / popcount(region)))
    theirs, replies = open_cells(before.waiter, before.mover), open_cells(after.mover, after.waiter)
    ours, later = open_cells(before.mover, before.waiter), open_cells(after.waiter, after.mover)
    end = put(features, end, (popcount(replies & ~theirs) / 3, popcount(theirs & ~replies) / 3))
    end = put(features, end, (popcount(later & ~ours) / 3, popcount(ours & ~later) / 3))
    end = put(features, end, (popcount(region) & 1 == 1, popcount(empty) & 1 == 1))
    put(features, end, (theirs & cell != NOTHING, replies & region != NOTHING))


FEATURES = MoveFeatures(count=66, describe=describe)
