"""Piece-square tables: what each piece is worth on each square, whatever stands around it.

Every term of the evaluation is a *pair*: its worth in the middlegame and in the endgame, in
centipawns, packed into one integer so that one addition adds both.
"""

import numpy as np

from games.chess.board import FILE, RANK
from games.compiler import Array, inline
from games.compiler.casts import int64

HALF = 1 << 16

VALUES = np.array([100, 325, 325, 500, 950, 0, 0], np.int16)
"""The textbook values by kind, for exchanges. The king and an empty square count nothing."""


def pair(middlegame: Array, endgame: Array) -> Array:
    """Pack two numbers, or two sequences of them."""
    packed = np.rint(middlegame).astype(np.int32) + np.rint(endgame).astype(np.int32) * HALF
    return packed if packed.ndim else int(packed)


@inline
def middlegame_of(score: int) -> int:
    return int64(np.int16(score))


@inline
def endgame_of(score: int) -> int:
    return score + HALF // 2 >> 16


INNER_FILE, INNER_RANK = np.minimum(FILE, 7 - FILE), np.minimum(RANK, 7 - RANK)
"""Steps from the nearest edge: 0 to 3."""
CENTRALITY = np.sqrt(INNER_FILE * 3) + np.sqrt(INNER_RANK * 3) - 4
"""From -4 in a corner to 2 in the centre. Leaving the edge matters most."""


def _for_white() -> Array:
    """Build each kind's table from a worth, and slopes towards the centre and up the board."""
    advance, beyond_halfway = np.minimum(RANK, 5) - 2, np.maximum(RANK - 4, 0)
    is_home, is_seventh, is_rim = RANK == 0, RANK == 6, INNER_FILE == 0
    is_long_diagonal = INNER_FILE == INNER_RANK
    centre_pawn = (INNER_FILE / 3) ** 2 * np.array([0, -4, 2, 14, 14, 13, 0, 0])[RANK]
    king_file = np.array([23, 30, 5, -9])[INNER_FILE]
    pawn = pair(
        68 + centre_pawn + is_rim * -7 + beyond_halfway * 12,
        112 + INNER_FILE + beyond_halfway * 20,
    )
    knight = pair(311 + CENTRALITY * 5 + advance * 3, 370 + CENTRALITY * 12 + advance)
    bishop = pair(315 + CENTRALITY * 2 + is_long_diagonal * 8 + is_home * -10, 395 + CENTRALITY * 4)
    rook = pair(
        408 + INNER_FILE * 4 + is_home * 9 + is_seventh * 15, 661 + advance * 5 + is_seventh * 9
    )
    queen = pair(971 + advance * -2, 1172 + CENTRALITY * 10 + advance * 9)
    king = pair(king_file + np.minimum(RANK, 4) * -21, CENTRALITY * 11 + advance * 10)
    return np.array([pawn, knight, bishop, rook, queen, king])


_WHITE = _for_white()
PIECE_SQUARE_TABLES = np.array([_WHITE, -_WHITE[:, np.arange(64) ^ 56]])
"""By side, kind and square, from White's point of view."""
