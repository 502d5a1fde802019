"""What each piece is worth on each square, whatever stands around it.

Every term of the evaluation is a *pair*: its worth in the middlegame and in the endgame, in
centipawns, packed into one integer so that one addition adds both.
"""

import numpy as np

from games.chess.board import BISHOP, FILE, KING, KNIGHT, PAWN, QUEEN, RANK, ROOK
from games.compiler import Array, inline

HALF = 1 << 16

VALUES = np.array([100, 325, 325, 500, 950, 0, 0], np.int16)
"""The textbook values by kind, for exchanges. The king and an empty square count nothing."""


def pair(middlegame: Array, endgame: Array) -> Array:
    """Pack two numbers, or two sequences of them."""
    packed = np.rint(middlegame).astype(np.int32) + np.rint(endgame).astype(np.int32) * HALF
    return packed if packed.ndim else int(packed)


@inline
def middlegame_of(score: int) -> int:
    return np.int64(np.int16(score))


@inline
def endgame_of(score: int) -> int:
    return score + HALF // 2 >> 16


INNER_FILE, INNER_RANK = np.minimum(FILE, 7 - FILE), np.minimum(RANK, 7 - RANK)
"""Steps from the nearest edge: 0 to 3."""
CENTRALITY = np.sqrt(INNER_FILE * 3) + np.sqrt(INNER_RANK * 3) - 4
"""From -4 in a corner to 2 in the centre. Leaving the edge matters most."""


def _for_white() -> Array:
    table = np.zeros((6, 64), np.int32)
    home, advance = RANK == 0, np.minimum(RANK, 5) - 2
    centre_pawn = (
        np.array([0, 0, 0.4, 1])[INNER_FILE] * np.array([0, -4, 4, 16, 18, 18, 0, 0])[RANK]
    )
    table[PAWN] = pair(
        80 + centre_pawn - 10 * (INNER_FILE == 0) + 12 * np.maximum(RANK - 4, 0),
        105 - 2 * INNER_FILE + 4 * np.maximum(RANK - 2, 0) ** 1.5,
    )
    table[KNIGHT] = pair(335 + 9 * CENTRALITY + 4 * advance, 330 + 9 * CENTRALITY)
    long_diagonal = INNER_FILE == INNER_RANK
    table[BISHOP] = pair(345 + 2 * CENTRALITY + 8 * long_diagonal - 10 * home, 345 + 4 * CENTRALITY)
    table[ROOK] = pair(460 + 4 * INNER_FILE + 15 * (RANK == 6), 590 + 3 * advance + 8 * (RANK == 6))
    table[QUEEN] = pair(1000 + CENTRALITY, 1090 + 8 * CENTRALITY + 5 * advance)
    table[KING] = pair(
        np.array([22, 32, 4, -8])[INNER_FILE] - 18 * np.minimum(RANK, 4),
        14 * CENTRALITY + 5 * advance,
    )
    return table


_WHITE = _for_white()
PLACEMENT = np.array([_WHITE, -_WHITE[:, np.arange(64) ^ 56]])
"""By side, kind and square, from White's point of view."""
