"""Checkers for learning: a plane for each side's men and for its kings.

A side sees its own men moving down the board, as Black's do.
"""

from games.checkers.board import BLACK, CELL_OF, unpack
from games.compiler import Array, Bits, Move, Struct, inline
from games.compiler.intrinsics import popcount, reverse_bits
from games.encoding import Encoding

LAST_CELL = 63
STAGES = 4
PIECES_PER_STAGE = 5


@inline
def _seen_by(side: int, pieces: Bits) -> Bits:
    return pieces if side == BLACK else reverse_bits(pieces)


@inline
def describe(state: Struct, side: int, words: Array) -> None:
    is_moving = side == state.player
    own = _seen_by(side, state.mover if is_moving else state.waiter)
    other = _seen_by(side, state.waiter if is_moving else state.mover)
    kings = _seen_by(side, state.kings)
    words[0], words[1] = own & ~kings, other & ~kings
    words[2], words[3] = own & kings, other & kings


@inline
def action(state: Struct, move: Move) -> int:
    """Number a move by its origin and by the quarter of the board, from there, in which it ends."""
    origin, target, _ = unpack(move)
    if state.player != BLACK:
        origin, target = LAST_CELL - origin, LAST_CELL - target
    return (2 * (target < origin) + (target & 7 > origin & 7)) << 6 | origin


@inline
def stage(state: Struct) -> int:
    pieces = popcount(state.mover | state.waiter)
    return min(max(pieces - 4, 0) // PIECES_PER_STAGE, STAGES - 1)


def _dark_cells(top: int, left: int) -> tuple[int, ...]:
    """List the six dark cells of a window four rows high and three columns wide."""
    window = (8 * row + column for row in range(top, top + 4) for column in range(left, left + 3))
    return tuple(cell for cell in window if cell in CELL_OF.values())


ENCODING = Encoding(
    rows=8,
    columns=8,
    describe=describe,
    planes=4,
    piece_planes=4,
    action=action,
    action_planes=4,
    stage=stage,
    stages=STAGES,
    patterns=tuple(_dark_cells(top, left) for top in range(5) for left in range(6)),
)
