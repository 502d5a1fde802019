"""The checkers board as bits, and a move as an integer.

Bit `8 * row + column` is a cell, from the top left. Black starts at the top and moves down. Only
dark cells are used, so a diagonal shift that runs off a side lands on a light cell, where nothing
stands and nothing may go: no shift needs a mask.

A move is `origin | target << 6 | route << 12`. The route is 0 for a step. For a jump it is a 1
followed by two bits of direction for each hop, of which there are at most nine.
"""

import numpy as np

from games.compiler import Bits, Move, inline, struct

BLACK, WHITE = range(2)
STATE = struct(
    mover=np.uint64, waiter=np.uint64, kings=np.uint64, player=np.uint32, quiet_plies=np.uint32
)
MOST_PIECES = 12
QUIET_PLIES_TO_DRAW = 80

CELL_OF = {square + 1: 2 * square + 1 - square // 4 % 2 for square in range(32)}
SQUARE_OF = {cell: square for square, cell in CELL_OF.items()}

DOWN_LEFT, DOWN_RIGHT, UP_LEFT, UP_RIGHT = range(4)
OFFSETS = np.array([7, 9, -9, -7])

TARGET_SHIFT, ROUTE_SHIFT = 6, 12
CELL_MASK = 63
NO_HOPS = 1
"""The route of a jump that has yet to start."""


def squares(*numbers: int) -> Bits:
    """Return the bitboard of these numbered squares."""
    return np.uint64(sum(1 << CELL_OF[number] for number in numbers))


DARK = squares(*CELL_OF)
CROWNING_ROWS = (squares(29, 30, 31, 32), squares(1, 2, 3, 4))
END_ROWS = CROWNING_ROWS[BLACK] | CROWNING_ROWS[WHITE]


@inline
def pack(origin: int, target: int, route: int) -> Move:
    return origin | target << TARGET_SHIFT | route << ROUTE_SHIFT


@inline
def unpack(move: Move) -> tuple[int, int, int]:
    """Return a move's origin, target and route."""
    return move & CELL_MASK, move >> TARGET_SHIFT & CELL_MASK, move >> ROUTE_SHIFT


def visited_cells(move: int) -> list[int]:
    """List the cell that a move starts from, and every cell that it lands on."""
    origin, target, route = unpack(move)
    cells = [target]
    while route > NO_HOPS:
        cells.append(cells[-1] - 2 * int(OFFSETS[route & 3]))
        route >>= 2
    return cells[::-1] if route else [origin, target]
