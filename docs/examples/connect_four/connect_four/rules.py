"""The compiled rules. Cells count row by row from the top left, and a move is the cell filled."""

import numpy as np

from games.bits import EVERYWHERE, ONE, bit
from games.chance import scramble
from games.compiler import Array, Bits, Move, Struct, inline, struct
from games.compiler.intrinsics import popcount
from games.rules import Rules

ROWS, COLUMNS = 6, 7
CELLS = ROWS * COLUMNS
CENTRE_FIRST = (3, 2, 4, 1, 5, 0, 6)

STATE = struct(mover=np.uint64, waiter=np.uint64, player=np.uint64)


def _columns(*numbers: int) -> Bits:
    return np.uint64(sum(1 << cell for cell in range(CELLS) if cell % COLUMNS in numbers))


COLUMN_CELLS = np.array([_columns(column) for column in range(COLUMNS)])
STRIDES = np.array([1, COLUMNS, COLUMNS + 1, COLUMNS - 1], np.uint64)
LINE_STARTS = np.array(
    [_columns(0, 1, 2, 3), EVERYWHERE, _columns(0, 1, 2, 3), _columns(3, 4, 5, 6)]
)
"""For each stride, the cells from which a line does not run off the side."""


@inline
def count_lines(discs: Bits) -> int:
    """Count the lines of four that lie wholly in these cells."""
    count = 0
    for direction in range(len(STRIDES)):
        stride = STRIDES[direction]
        pairs = discs & discs >> stride
        count += popcount(pairs & pairs >> (stride + stride) & LINE_STARTS[direction])
    return count


@inline
def legal_moves(state: Struct, past: Array, moves: Array) -> int:
    if count_lines(state.waiter):
        return 0
    count = 0
    for column in CENTRE_FIRST:
        room = popcount(COLUMN_CELLS[column] & ~(state.mover | state.waiter))
        if room:
            moves[count] = (room - 1) * COLUMNS + column
            count += 1
    return count


@inline
def play(state: Struct, move: Move) -> None:
    state.mover, state.waiter = state.waiter, state.mover | bit(move)
    state.player ^= ONE


@inline
def result(state: Struct) -> int:
    return -1 if count_lines(state.waiter) else 0


@inline
def key(state: Struct) -> Bits:
    return scramble(scramble(state.mover + ONE) ^ state.waiter)


@inline
def evaluate(state: Struct) -> int:
    """Optional: compare the lines that each side could still complete."""
    board = bit(CELLS) - ONE
    return 20 * (count_lines(board & ~state.waiter) - count_lines(board & ~state.mover))


RULES = Rules(
    max_moves=COLUMNS, legal_moves=legal_moves, play=play, result=result, key=key, evaluate=evaluate
)
