"""Pawn structure, the king's shelter and passed pawns.

Each side is evaluated from its own end of the board, so here its pawns always move up.
"""

import numpy as np

from games.bits import NOTHING, bit, without_lowest
from games.chess.attacks import DISTANCE, beside
from games.chess.board import FILES, KING, PAWN, RANKS, occupied
from games.chess.piece_square import pair
from games.compiler import Bits, Struct, inline
from games.compiler.casts import uint64
from games.compiler.intrinsics import byte_swap, lowest_index, popcount

ISOLATED = pair(-5, -8)
DOUBLED = pair(-6, -24)
BACKWARD = pair(-5, -8)
WEAK_ON_OPEN_FILE = pair(-9, -10)
SUPPORTED = pair(13, 7)
ABREAST = pair(6, 2)
CONNECTED = pair([0, 0, 0, 0, 4, 17, 63, 0], [0, 0, 0, 0, 12, 35, 65, 0])
"""By rank, like the other tables of eight."""

PASSED = pair([0, 0, 0, -1, 18, 49, 96, 0], [0, 7, 13, 34, 66, 107, 151, 0])
FREE_TO_STEP = pair([0, 0, 0, 0, 5, 12, 23, 0], [0, 0, 0, 9, 22, 46, 79, 0])
FREE_TO_RUN = pair([0, 0, 0, 0, 0, 11, 23, 0], [0, 0, 0, 16, 34, 66, 90, 0])
OWN_KING_DISTANCE = pair([0] * 8, [0, 0, -5, -9, -17, -25, -27, 0])
ENEMY_KING_DISTANCE = pair([0] * 8, [0, 0, 1, 10, 24, 36, 40, 0])
USUAL_DISTANCE, FAR = 3, 5
UNSTOPPABLE = pair(0, 402)

SHIELD_NEAR = pair(12, 0)
SHIELD_FAR = pair(3, 2)
UNSHIELDED_FILE = pair(-11, 0)
OPEN_FILE_AT_KING = pair(-10, -2)
STORMING_PAWN = pair(-10, 1)
KING_FILES = np.array([np.bitwise_or.reduce(FILES[left : left + 3]) for left in range(6)])[
    [0, 0, 1, 2, 3, 4, 5, 5]
]
"""By the king's file, the three files that shelter it."""

FIRST_RANK = RANKS[0]


@inline
def seen_by(side: int, bits: Bits) -> Bits:
    """Turn a bitboard to this side's view, or back."""
    return byte_swap(bits) if side else bits


@inline
def above(bits: Bits) -> Bits:
    bits <<= 8
    bits |= bits << 8
    bits |= bits << 16
    return bits | bits << 32


@inline
def below(bits: Bits) -> Bits:
    bits >>= 8
    bits |= bits >> 8
    bits |= bits >> 16
    return bits | bits >> 32


@inline
def whole_files(bits: Bits) -> Bits:
    return ((bits | below(bits)) & FIRST_RANK) * FILES[0]


@inline
def pawn_score(state: Struct, side: int, contested: Bits) -> int:
    """Score one side's pawns. `contested` has the squares on which a pawn would be lost."""
    own = seen_by(side, state.pieces[PAWN] & state.sides[side])
    enemy = seen_by(side, state.pieces[PAWN] & state.sides[side ^ 1])
    king = lowest_index(seen_by(side, state.pieces[KING] & state.sides[side]))
    score = _structure(own, enemy) + _shelter(own, enemy, king)
    passers = own & ~below(own | enemy | beside(enemy))
    while passers:
        score += _passer(state, side, lowest_index(passers), king, seen_by(side, contested))
        passers = without_lowest(passers)
    return score


@inline
def _structure(own: Bits, enemy: Bits) -> int:
    neighbours = beside(own)
    supported, abreast = own & neighbours << 8, own & neighbours
    isolated = own & ~beside(whole_files(own))
    backward = own & ~isolated & ~(neighbours | above(neighbours)) & beside(enemy) >> 16
    score = (
        ISOLATED * popcount(isolated)
        + DOUBLED * popcount(own & below(own))
        + BACKWARD * popcount(backward)
        + WEAK_ON_OPEN_FILE * popcount((isolated | backward) & ~below(enemy))
        + SUPPORTED * popcount(supported)
        + ABREAST * popcount(abreast)
    )
    for rank in range(4, 7):
        score += CONNECTED[rank] * popcount((supported | abreast) & RANKS[rank])
    return score


@inline
def _shelter(own: Bits, enemy: Bits, king: int) -> int:
    files = KING_FILES[king & 7]
    row = files & RANKS[king >> 3]
    shield = own & files & ~below(row)
    unshielded = row & ~(shield | below(shield))
    return (
        SHIELD_NEAR * popcount(shield & (row | row << 8))
        + SHIELD_FAR * popcount(shield & row << 16)
        + UNSHIELDED_FILE * popcount(unshielded)
        + OPEN_FILE_AT_KING * popcount(row & ~below(enemy))
        + STORMING_PAWN * popcount(enemy & (row << 16 | row << 24) & ~(own << 8))
    )


@inline
def _passer(state: Struct, side: int, square: int, king: int, contested: Bits) -> int:
    rank, stop, path = square >> 3, square + uint64(8), above(bit(square))
    enemy_king = lowest_index(seen_by(side, state.pieces[KING] & state.sides[side ^ 1]))
    blockers = seen_by(side, occupied(state))
    obstacles = path & (blockers | contested)
    score = (
        PASSED[rank]
        + OWN_KING_DISTANCE[rank] * (min(DISTANCE[king, stop], FAR) - USUAL_DISTANCE)
        + ENEMY_KING_DISTANCE[rank] * (min(DISTANCE[enemy_king, stop], FAR) - USUAL_DISTANCE)
        + FREE_TO_STEP[rank] * (obstacles & bit(stop) == NOTHING)
        + FREE_TO_RUN[rank] * (obstacles == NOTHING)
    )
    if not state.sides[side ^ 1] & ~(state.pieces[PAWN] | state.pieces[KING]):
        chase = DISTANCE[enemy_king, square & 7 | 56] - (state.player != side)
        score += UNSTOPPABLE * (min(7 - rank, 5) < chase and not path & blockers)
    return score
