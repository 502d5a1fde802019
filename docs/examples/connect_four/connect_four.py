"""Connect Four, as a whole game in one file: `arena play connect_four.py`."""

import re

import numpy as np

from games.bits import EVERYWHERE, ONE, bit
from games.chance import scramble
from games.compiler import Array, Bits, Move, Struct, inline, struct
from games.compiler.intrinsics import popcount
from games.encoding import Encoding, mover_and_waiter
from games.errors import InputError
from games.game import Cell, Game
from games.position import Outcome, Position
from games.rules import Rules

# The compiled rules. Cells count row by row from the top left, and a move is the cell filled.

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


@inline
def cell(state: Struct, index: int, columns: int) -> int:
    """Optional: what `position.grid` holds, for users' compiled functions."""
    return popcount(state.mover & bit(index)) - popcount(state.waiter & bit(index))


RULES = Rules(
    max_moves=COLUMNS,
    legal_moves=legal_moves,
    play=play,
    result=result,
    key=key,
    evaluate=evaluate,
    cell=cell,
)


# The game for people. A move is a column from 1 to 7, and a position is its rows from the top.

GRID = np.arange(CELLS, dtype=np.uint64).reshape(ROWS, COLUMNS)


class ConnectFour(Game):
    """Drop discs to get four in a row."""

    name = "connect4"
    title = "Connect Four"
    sides = ("X", "O")
    start_text = "/".join(["." * COLUMNS] * ROWS)
    rules = RULES
    state_type = STATE
    opening_plies = 4
    encoding = Encoding(
        rows=ROWS, columns=COLUMNS, describe=mover_and_waiter, symmetries=(GRID[:, ::-1].ravel(),)
    )

    def read_state(self, text: str, state: Struct) -> None:
        marks = re.sub(r"[\s/]", "", text).upper()
        if not re.fullmatch(f"[XO.]{{{CELLS}}}", marks):
            raise InputError(f"write {ROWS} rows of {COLUMNS} cells: X, O or .")
        if any("." in marks[column::COLUMNS].lstrip(".") for column in range(COLUMNS)):
            raise InputError("a disc has nothing under it")
        if (player := marks.count("X") - marks.count("O")) not in (0, 1):
            raise InputError("X moves first, so it has as many discs as O or one more")
        discs = [sum(1 << cell for cell in range(CELLS) if marks[cell] == side) for side in "XO"]
        state.player, state.mover, state.waiter = player, discs[player], discs[1 - player]

    def write_state(self, state: Struct) -> str:
        return "/".join(map("".join, self.cells(state)))

    def move_text(self, move: int) -> str:
        return str(move % COLUMNS + 1)

    def cells(self, state: Struct) -> Array:
        marks = np.array([".", self.sides[state.player], self.sides[1 - state.player]])
        return marks[(state.mover >> GRID & 1) + 2 * (state.waiter >> GRID & 1)]

    def outcome(self, position: Position, ending: int) -> Outcome:
        if position.margin:
            return Outcome(1 - position.player, "four in a row")
        return Outcome(None, "full board")

    def clicks(self, position: Position, move: str) -> tuple[Cell, ...]:
        column = int(move) - 1
        return ((int((position.board[:, column] == ".").sum()) - 1, column),)
