"""The compiled rules of Othello. A move is a cell from 0 (a1) to 63 (h8), or `PASS`."""

import numpy as np

from games.chance import STEP, scramble
from games.compiler import Array, Bits, Move, Struct, inline, struct
from games.compiler.intrinsics import lowest_index, popcount
from games.othello.board import CELLS, ONE, final_margin, flips, open_cells

PASS = CELLS
MAX_MOVES = 60
BATCH = 12
"""How many moves are listed between tests for the end. It divides `MAX_MOVES`."""

STATE = struct(mover=np.uint64, waiter=np.uint64, player=np.uint64)


@inline
def legal_moves(state: Struct, past: Array, moves: Array) -> int:
    cells = open_cells(state.mover, state.waiter)
    if not cells:
        moves[0] = PASS
        return int(open_cells(state.waiter, state.mover) != 0)
    count = popcount(cells)
    # Writing a few entries too many is cheaper than mispredicting where the list ends.
    first = 0
    while cells:
        for offset in range(BATCH):
            moves[np.uint64(first + offset)] = lowest_index(cells)
            cells &= cells - ONE
        first += BATCH
    return count


@inline
def count_moves(state: Struct, past: Array, moves: Array) -> int:
    count = popcount(open_cells(state.mover, state.waiter))
    return count if count else int(open_cells(state.waiter, state.mover) != 0)


@inline
def play(state: Struct, move: Move) -> None:
    mover, waiter = state.mover, state.waiter
    if move != PASS:
        cell = np.uint64(move)
        flipped = flips(mover, waiter, cell)
        mover, waiter = mover | flipped | ONE << cell, waiter ^ flipped
    state.mover, state.waiter = waiter, mover
    state.player ^= ONE


@inline
def result(state: Struct) -> int:
    return final_margin(state.mover, state.waiter)


@inline
def key(state: Struct) -> Bits:
    return scramble(scramble(state.mover + STEP) + state.player ^ state.waiter)
