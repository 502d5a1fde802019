"""The compiled rules of Othello. A move is a cell from 0 (a1) to 63 (h8), or `PASS`."""

import numpy as np

from games.bits import ONE, without_lowest
from games.chance import STEP, roll, scramble
from games.compiler import Array, Bits, Move, Struct, inline, struct
from games.compiler.casts import int64
from games.compiler.intrinsics import lowest_index, popcount
from games.othello.board import CELLS, after_move, final_margin, open_cells
from games.rules import NO_MOVE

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
            cells = without_lowest(cells)
        first += BATCH
    return count


@inline
def count_moves(state: Struct, past: Array, moves: Array) -> int:
    count = popcount(open_cells(state.mover, state.waiter))
    return count if count else int(open_cells(state.waiter, state.mover) != 0)


@inline
def random_move(state: Struct, dice: Array) -> int:
    cells = open_cells(state.mover, state.waiter)
    if not cells:
        return PASS if open_cells(state.waiter, state.mover) else NO_MOVE
    # Halve the board six times, each time towards the half that holds the chosen move.
    rank, cell = np.int64(roll(dice, popcount(cells))), 0
    for width in (32, 16, 8, 4, 2, 1):
        half = cell + width
        is_higher = popcount(cells << np.uint64(CELLS - half)) <= rank
        cell += width * is_higher
    return cell


@inline
def play(state: Struct, move: Move) -> None:
    if move == PASS:
        state.mover, state.waiter = state.waiter, state.mover
    else:
        state.mover, state.waiter = after_move(state.mover, state.waiter, np.uint64(move))
    state.player ^= ONE


@inline
def result(state: Struct) -> int:
    return final_margin(state.mover, state.waiter)


@inline
def key(state: Struct) -> Bits:
    return scramble((scramble(state.mover + STEP) + state.player) ^ state.waiter)


@inline
def cell(state: Struct, index: int, columns: int) -> int:
    return (int64(state.mover) >> index & 1) - (int64(state.waiter) >> index & 1)
