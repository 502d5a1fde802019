"""Chess for learning: a plane for each side's pieces of each kind.

A side sees itself at the bottom with its king on the right half, so that what it learns on one
wing serves on the other.
"""

import numpy as np

from games.chess.board import EMPTY, FILES, KING, occupied, origin_of, target_of
from games.compiler import Array, Bits, Move, Struct, inline
from games.compiler.intrinsics import byte_swap, popcount, reverse_bits
from games.encoding import Encoding

KINDS = EMPTY
STAGES = 4
MOST_UNDERPROMOTIONS = 3 * (8 + 2 * 7)
"""Eight pawns have at most eight steps and fourteen captures to promote by."""
LEFT_HALF = np.bitwise_or.reduce(FILES[:4])


@inline
def _mirrored(bits: Bits) -> Bits:
    return byte_swap(reverse_bits(bits))


@inline
def _sees_mirrored(state: Struct, side: int) -> bool:
    return bool(state.pieces[KING] & state.sides[side] & LEFT_HALF)


@inline
def describe(state: Struct, side: int, words: Array) -> None:
    is_mirrored = _sees_mirrored(state, side)
    own = _mirrored(state.sides[side]) if is_mirrored else state.sides[side]
    own = byte_swap(own) if side else own
    for kind in range(KINDS):
        pieces = _mirrored(state.pieces[kind]) if is_mirrored else state.pieces[kind]
        pieces = byte_swap(pieces) if side else pieces
        words[kind], words[KINDS + kind] = pieces & own, pieces & ~own


@inline
def action(state: Struct, move: Move) -> int:
    """Number a move by its origin and target. A pawn's four promotions share one number."""
    turn = 56 * state.player + 7 * _sees_mirrored(state, state.player)
    return (origin_of(move) ^ turn) << 6 | target_of(move) ^ turn


@inline
def stage(state: Struct) -> int:
    return min((popcount(occupied(state)) - 1) * STAGES >> 5, STAGES - 1)


ENCODING = Encoding(
    rows=8,
    columns=8,
    describe=describe,
    planes=2 * KINDS,
    piece_planes=2 * KINDS,
    action=action,
    action_planes=64,
    spare_actions=MOST_UNDERPROMOTIONS,
    stage=stage,
    stages=STAGES,
)
