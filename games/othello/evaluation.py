"""What is worth having in Othello, in hundredths of a disc at the end of the game."""

import numpy as np

from games.compiler import Bits, Move, Struct, inline
from games.compiler.intrinsics import popcount
from games.othello.board import (
    CELLS,
    CORNERS,
    INNER,
    after_move,
    final_margin,
    neighbours,
    open_cells,
)
from games.othello.rules import PASS
from games.othello.stability import anchored_discs

DISC = 100

MOBILITY = 85
OWN_CORNER_MOVE = 330
THEIR_CORNER_MOVE = 240
FRONTIER_DISC = -135
STABLE_DISC = 95
EDGE_DISC = -35
PARITY = 200
# These count once for each empty cell, because corners matter less as the board fills.
# The X cell touches its corner diagonally, and the C cells touch it along the edges.
CORNER = 28
X_CELL_OF_EMPTY_CORNER = -14
C_CELL_OF_EMPTY_CORNER = -2

# For ordering moves.
POTENTIAL_MOBILITY = 30
USUAL_MOBILITY_RANK = -1400
PROMISE_UNIT = 16


@inline
def _worth(discs: Bits, empty: Bits) -> int:
    """Rate one side's discs. Those beside an empty cell hand moves to the other side."""
    by_empty_corner = discs & neighbours(empty & CORNERS)
    corners = (
        CORNER * popcount(discs & CORNERS)
        + X_CELL_OF_EMPTY_CORNER * popcount(by_empty_corner & INNER)
        + C_CELL_OF_EMPTY_CORNER * popcount(by_empty_corner & ~INNER)
    )
    return (
        corners * popcount(empty)
        + FRONTIER_DISC * popcount(discs & INNER & neighbours(empty))
        + EDGE_DISC * popcount(discs & ~INNER)
        + (STABLE_DISC * popcount(anchored_discs(discs)) if discs & CORNERS else 0)
    )


@inline
def estimate(mover: Bits, waiter: Bits, moves: Bits) -> int:
    """Estimate the final margin of a mover who may play on `moves`."""
    empty, replies = ~(mover | waiter), open_cells(waiter, mover)
    if not moves | replies:
        return DISC * final_margin(mover, waiter)
    parity = PARITY * popcount(~empty) // CELLS
    score = (
        _worth(mover, empty)
        - _worth(waiter, empty)
        + MOBILITY * (popcount(moves) - popcount(replies))
        + OWN_CORNER_MOVE * popcount(moves & CORNERS)
        - THEIR_CORNER_MOVE * popcount(replies & CORNERS)
        + (parity if popcount(empty) & 1 else -parity)
    )
    return max(-DISC * CELLS, min(score, DISC * CELLS))


@inline
def evaluate(state: Struct) -> int:
    return estimate(state.mover, state.waiter, open_cells(state.mover, state.waiter))


@inline
def material(state: Struct) -> int:
    return DISC * (popcount(state.mover) - popcount(state.waiter))


@inline
def mobility_rank(mover: Bits, waiter: Bits, moves: Bits) -> int:
    """Rate the waiter's last move by how little mobility and potential mobility it has left."""
    choices = popcount(moves) + popcount(moves & CORNERS)
    return -DISC * choices - POTENTIAL_MOBILITY * popcount(neighbours(waiter) & ~(mover | waiter))


@inline
def move_promise(state: Struct, move: Move) -> int:
    if move == PASS:
        return 0
    theirs, mine = after_move(state.mover, state.waiter, np.uint64(move))
    return PROMISE_UNIT * (
        mobility_rank(theirs, mine, open_cells(theirs, mine)) - USUAL_MOBILITY_RANK
    )
