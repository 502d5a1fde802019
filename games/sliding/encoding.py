"""The sliding puzzles for learning: a plane for each tile and for the blank, in the goal's order.

At the goal, plane `n` has cell `n`. An action is the cell of the tile to slide.
"""

from games.bits import bit
from games.compiler import Array, Bits, Move, Struct, inline
from games.compiler.casts import int64
from games.encoding import Encoding
from games.sliding.rules import GRID, field


@inline
def _cell(state: Struct, grid_cell: Bits) -> int:
    """Number a cell of the 4x4 grid within the puzzle's own frame."""
    return int64(grid_cell) // GRID * int64(state.width) + int64(grid_cell) % GRID


@inline
def describe(state: Struct, side: int, words: Array) -> None:
    width = int64(state.width)
    for row in range(width):
        for column in range(width):
            home = field(state.tiles, row * GRID + column)
            words[_cell(state, home)] = bit(row * width + column)


@inline
def action(state: Struct, move: Move) -> int:
    return _cell(state, field(move, 1))


def encoding(width: int) -> Encoding:
    return Encoding(
        rows=width,
        columns=width,
        describe=describe,
        planes=width**2,
        piece_planes=width**2,
        action=action,
        spare_actions=0,
    )
