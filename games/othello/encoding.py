"""Othello for learning: a plane of discs for each side, and the lines and corners that matter."""

from games.compiler import Array, Struct, inline
from games.compiler.intrinsics import popcount
from games.encoding import Encoding, mover_and_waiter, turns_and_flips
from games.othello.board import CELLS, SIZE

STAGES = 15
DISCS_PER_STAGE = 4


@inline
def stage(state: Struct) -> int:
    return min(max(popcount(state.mover | state.waiter) - 4, 0) // DISCS_PER_STAGE, STAGES - 1)


@inline
def owners(state: Struct, owners: Array) -> None:
    for cell in range(CELLS):
        held = int(state.mover >> cell & 1 != 0) - int(state.waiter >> cell & 1 != 0)
        owners[cell] = -held if state.player else held


def _block(height: int, width: int, top: int = 0) -> tuple[int, ...]:
    return tuple(SIZE * row + column for row in range(top, top + height) for column in range(width))


def _diagonal(length: int) -> tuple[int, ...]:
    return tuple(SIZE - length + (SIZE + 1) * step for step in range(length))


CORNER_NEIGHBOURS = (SIZE + 1, 2 * SIZE - 2)
PATTERNS = (
    _block(3, 3),
    _block(2, 5),
    _block(1, SIZE) + CORNER_NEIGHBOURS,
    *(_block(1, SIZE, row) for row in (1, 2, 3)),
    *(_diagonal(length) for length in range(4, SIZE + 1)),
)
MORE_PATTERNS = tuple(
    tuple(SIZE * (int(name[1]) - 1) + "abcdefgh".index(name[0]) for name in cells.split())
    for cells in (
        "a1 c1 d1 e1 f1 h1 c2 d2 e2 f2",  # The middle of an edge, with its corners.
        "c1 d1 e1 f1 c2 d2 e2 f2 d3 e3",  # The same, reaching inwards.
        "a1 b1 c1 d1 a2 b2 c2 a3 b3 a4",  # A corner's triangle.
        "a1 b1 a2 b2 c2 b3 c3 d3 c4 d4",  # From a corner to the centre.
    )
)

ENCODING = Encoding(
    rows=SIZE,
    columns=SIZE,
    describe=mover_and_waiter,
    stage=stage,
    stages=STAGES,
    symmetries=turns_and_flips(SIZE),
    patterns=PATTERNS,
    more_patterns=MORE_PATTERNS,
    owners=owners,
)
