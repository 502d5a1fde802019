"""The compiled rules of tic-tac-toe. A move is a cell from 0 to 8, top row first.

A set of cells is a bitboard, with one bit for each. games/rules.py says what each function must do.
"""

import numpy as np

from games.chance import scramble
from games.compiler import Array, Bits, Move, Struct, inline, struct
from games.compiler.casts import int64
from games.compiler.intrinsics import popcount
from games.rules import Rules

CELLS = 9
FULL = (1 << CELLS) - 1
LINES = (0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124)
"""The rows, columns and diagonals. In octal, each digit is one row of the board."""
HAS_LINE = np.array([any(marks & line == line for line in LINES) for marks in range(FULL + 1)])

STATE = struct(mover=np.uint16, waiter=np.uint16, player=np.uint16)
"""The marks of the player to move and of the other, who swap places at every move."""


@inline
def legal_moves(state: Struct, past: Array, moves: Array) -> int:
    if HAS_LINE[state.waiter]:
        return 0
    empty = FULL ^ (state.mover | state.waiter)
    count = 0
    # Every cell is written, but only an empty one is kept, which is quicker than a branch.
    for cell in range(CELLS):
        moves[np.uint64(count)] = cell
        count += empty >> cell & 1
    return count


@inline
def play(state: Struct, cell: Move) -> None:
    state.mover, state.waiter = state.waiter, state.mover | 1 << cell
    state.player ^= 1


@inline
def result(state: Struct) -> int:
    return -1 if HAS_LINE[state.waiter] else 0


@inline
def key(state: Struct) -> Bits:
    return scramble(np.uint64(~(state.mover << CELLS | state.waiter)))


@inline
def evaluate(state: Struct) -> int:
    """Count each side's marks in the lines that it could still complete."""
    score = 0
    for line in LINES:
        mine, theirs = popcount(state.mover & line), popcount(state.waiter & line)
        if mine == 0 or theirs == 0:
            score += 10 * (mine * mine - theirs * theirs)
    return score


@inline
def cell(state: Struct, index: int, columns: int) -> int:
    return (int64(state.mover) >> index & 1) - (int64(state.waiter) >> index & 1)


RULES = Rules(
    max_moves=CELLS,
    legal_moves=legal_moves,
    play=play,
    result=result,
    key=key,
    cell=cell,
    evaluate=evaluate,
)
