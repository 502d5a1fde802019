"""The compiled rules of the sliding puzzles.

Cells are numbered on a 4x4 grid, of which the eight-puzzle uses the top left 3x3. Compiled code
knows each tile, and the blank, only by its *home*: the cell where the goal has it. So one piece
of code serves both sizes and every goal. `tiles` has four bits for each cell.

A move is three fields of four bits: the tile, the cell it leaves, and the cell it enters.
"""

import numpy as np

from games.chance import scramble
from games.compiler import Array, Bits, Move, Struct, inline, struct
from games.compiler.casts import int64
from games.puzzle import Onward
from games.rules import Rules

GRID = 4
CELLS = GRID * GRID
FIELD = np.uint64(4)
FIELD_MASK = np.uint64(15)
SOLVED = np.uint64(0xFEDCBA9876543210)
MAX_MOVES = 4

STATE = struct(tiles=np.uint64, blank=np.uint8, width=np.uint8, player=np.uint8)


def neighbours(cell: int, width: int) -> list[int]:
    """List the cells beside `cell` in the order of Korf's IDA*: up, left, right, down."""
    row, column = divmod(cell, GRID)
    beside = ((row - 1, column), (row, column - 1), (row, column + 1), (row + 1, column))
    return [y * GRID + x for y, x in beside if 0 <= y < width and 0 <= x < width]


def _slides() -> Array:
    """Tabulate the moves, less their tiles, by the width and the last move, less its tile.

    A row ends with its number of moves. A move from the blank's cell to itself bars nothing.
    """
    slides = np.zeros((GRID + 1, CELLS * CELLS, 2 * MAX_MOVES), np.uint16)
    for width in (3, GRID):
        for blank in range(CELLS):
            beside = neighbours(blank, width)
            for barred in (blank, *beside):
                moves = [blank << 8 | cell << 4 for cell in beside if cell != barred]
                if moves:
                    slides[width, barred << 4 | blank] = moves[-1]
                    slides[width, barred << 4 | blank, : len(moves)] = moves
                    slides[width, barred << 4 | blank, MAX_MOVES] = len(moves)
    return slides


SLIDES = _slides()


@inline
def field(word: Bits, index: Bits) -> Bits:
    """Read the tile on a cell, or one of a move's three fields."""
    return np.uint64(word) >> np.uint64(index) * FIELD & FIELD_MASK


@inline
def tiles_after(tiles: Bits, move: Move) -> Bits:
    source, target = field(move, 1), field(move, 2)
    swap = field(move, 0) ^ field(tiles, target)
    return tiles ^ (swap << source * FIELD | swap << target * FIELD)


@inline
def is_solved(state: Struct) -> bool:
    return bool(state.tiles == SOLVED)


@inline
def _move(state: Struct, last: Move, index: int) -> Move:
    slide = np.uint64(SLIDES[state.width, np.uint64(last) >> FIELD, np.uint64(index)])
    return slide | field(state.tiles, field(slide, 1))


@inline
def _count(state: Struct, last: Move) -> int:
    return int(SLIDES[state.width, np.uint64(last) >> FIELD, MAX_MOVES])


@inline
def onward_moves(state: Struct, last: Move) -> tuple[tuple[Move, Move, Move], int]:
    moves = _move(state, last, 0), _move(state, last, 1), _move(state, last, 2)
    return moves, _count(state, last)


@inline
def legal_moves(state: Struct, past: Array, moves: Array) -> int:
    standing_still = state.blank << 8 | state.blank << 4
    for index in range(MAX_MOVES):
        moves[index] = _move(state, standing_still, index)
    return 0 if is_solved(state) else _count(state, standing_still)


@inline
def step(state: Struct, move: Move, child: Struct) -> None:
    child.tiles, child.width = tiles_after(state.tiles, move), state.width
    child.blank = field(move, 1)


@inline
def play(state: Struct, move: Move) -> None:
    step(state, move, state)


@inline
def result(state: Struct) -> int:
    return 1


@inline
def key(state: Struct) -> Bits:
    return scramble(state.tiles)


@inline
def cell(state: Struct, index: int, columns: int) -> int:
    home = int64(field(state.tiles, index // columns * GRID + index % columns))
    return home // GRID * columns + home % GRID


RULES = Rules(
    max_moves=MAX_MOVES, legal_moves=legal_moves, play=play, result=result, key=key, cell=cell
)
ONWARD = Onward(step=step, moves=onward_moves, is_solved=is_solved)
