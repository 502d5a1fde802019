"""Castling, in ordinary chess and in Chess960, which share their compiled rules.

Wherever they start, the king and the rook land where they do in ordinary chess. From the ordinary
squares, the move is the king's two steps. From any others that would be ambiguous, so the move goes
*onto the rook*, and is marked as a promotion to a king.
"""

from itertools import product

import numpy as np

from games.chess.board import KING, kind_of, origin_of, promoting, promotion_of, target_of
from games.compiler import Array, Move, inline

ONTO_ROOK = promoting(0, KING)
E_FILE = 4
CORNERS = (0, 7, 56, 63)


@inline
def is_onto_rook(move: Move) -> bool:
    return promotion_of(move) == KING


@inline
def king_landing(king: int, rook: int) -> int:
    return king & 56 | (6 if rook > king else 2)


@inline
def rook_landing(king_lands: int) -> int:
    return king_lands - 1 if king_lands & 7 == 6 else king_lands + 1


def is_ordinary(king: int, rook: int) -> bool:
    """Say whether a king and a rook on their first rank stand as in ordinary chess."""
    return king & 7 == E_FILE and rook in CORNERS


def castling_rook(move: Move) -> int | None:
    """Return the square of the rook that a move castles with, or None if it is no castling."""
    origin, target = origin_of(move), target_of(move)
    if is_onto_rook(move):
        return target
    if kind_of(move) == KING and abs(target - origin) == 2:
        return target + 1 if target > origin else target - 2
    return None


def _stretch(one: int, other: int) -> int:
    return sum(1 << square for square in range(min(one, other), max(one, other) + 1))


def _tabulate() -> Array:
    table = np.zeros((2, 8, 64), np.uint64)
    for file, rook in product(range(8), (*range(8), *range(56, 64))):
        king = rook & 56 | file
        lands = king_landing(king, rook)
        path = _stretch(king, lands) & ~(1 << king)
        room = (path | _stretch(rook, rook_landing(lands))) & ~(1 << king | 1 << rook)
        table[:, file, rook] = room, path
    return table


CASTLING_ROOM, CASTLING_PATH = _tabulate()
"""By the king's file and the rook's square: what must be empty, and what must not be attacked."""
ORDINARY_ROOKS = np.array(
    [sum(1 << rook for rook in CORNERS if is_ordinary(king, rook)) for king in range(64)], np.uint64
)
"""By the king's square."""
