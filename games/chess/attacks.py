"""Which squares each piece attacks.

Sliders use kindergarten bitboards: a multiplication gathers the six inner squares of one line
into an index. The tables take 8 KB, far less than those of magic bitboards, so they stay in the
nearest cache beside a search.
"""

from collections.abc import Iterator

import numpy as np

from games.chess.board import (
    BISHOP,
    FILE,
    FILE_A,
    FILE_H,
    FILES,
    KING,
    KNIGHT,
    PAWN,
    QUEEN,
    RANK,
    RANKS,
    ROOK,
    forward,
    rotate,
)
from games.compiler import Array, Bits, Struct, inline

Step = tuple[int, int]
"""Files to the right and ranks up."""

STRAIGHT = ((1, 0), (-1, 0), (0, 1), (0, -1))
RISING, FALLING = ((1, 1), (-1, -1)), ((-1, 1), (1, -1))
JUMPS = tuple((x, y) for x in (-2, -1, 1, 2) for y in (-2, -1, 1, 2) if abs(x) != abs(y))


def _walk(square: int, step: Step, limit: int = 7) -> Iterator[int]:
    for distance in range(1, limit + 1):
        file, rank = square % 8 + distance * step[0], square // 8 + distance * step[1]
        if not (0 <= file < 8 and 0 <= rank < 8):
            return
        yield 8 * rank + file


def _reach(steps: tuple[Step, ...], limit: int = 7) -> Array:
    """Tabulate, for each square, where these steps lead on an empty board."""
    return np.array(
        [sum(1 << to for step in steps for to in _walk(at, step, limit)) for at in range(64)],
        np.uint64,
    )


def _rays() -> tuple[Array, Array]:
    """Tabulate the squares between two others, and the whole ray from one through the other."""
    between, rays = np.zeros((2, 64, 64), np.uint64)
    for origin in range(64):
        for step in STRAIGHT + RISING + FALLING:
            squares = list(_walk(origin, step))
            ray, passed = sum(1 << square for square in squares), 0
            for square in squares:
                between[origin, square], rays[origin, square] = passed, ray
                passed |= 1 << square
    return between, rays


def _along_lines(spacing: int) -> Array:
    """Tabulate a slider's attacks by its place on a line and the line's six inner squares."""
    places = np.arange(8) * spacing
    stretches = BETWEEN[places][:, places]
    blockers = (np.arange(64)[:, None] >> np.arange(6) & 1) << places[1:7]
    is_open = stretches[:, None, :] & blockers.sum(1).astype(np.uint64)[:, None] == 0
    is_open &= ~np.eye(8, dtype=bool)[:, None, :]
    return (is_open * (np.uint64(1) << places.astype(np.uint64))).sum(2)


PAWN_ATTACKS = np.array([_reach(((-1, ahead), (1, ahead)), 1) for ahead in (1, -1)])
KNIGHT_ATTACKS = _reach(JUMPS, 1)
KING_ATTACKS = _reach(STRAIGHT + RISING + FALLING, 1)
RISING_LINES, FALLING_LINES = _reach(RISING), _reach(FALLING)
BISHOP_LINES, ROOK_LINES = RISING_LINES | FALLING_LINES, _reach(STRAIGHT)
BETWEEN, RAYS = _rays()
DISTANCE = np.maximum(abs(FILE - FILE[:, None]), abs(RANK - RANK[:, None])).astype(np.int8)
"""A king's steps from one square to another."""

ACROSS_FILES = _along_lines(1) * FILE_A
UP_FILE_A = _along_lines(8)
GATHER_FILES = FILES[1]
GATHER_RANKS = np.uint64(0x0004081020408000)


@inline
def _across(square: int, line: Bits, blockers: Bits) -> Bits:
    """Return the attacks along a line that has at most one square on each file."""
    return ACROSS_FILES[square & 7, (blockers & line) * GATHER_FILES >> 58] & line


@inline
def bishop_attacks(square: int, blockers: Bits) -> Bits:
    rising = _across(square, RISING_LINES[square], blockers)
    return rising | _across(square, FALLING_LINES[square], blockers)


@inline
def rook_attacks(square: int, blockers: Bits) -> Bits:
    file, rank = square & 7, square >> 3
    along_file = UP_FILE_A[rank, (blockers >> file & FILE_A) * GATHER_RANKS >> 58] << file
    return along_file | _across(square, RANKS[rank], blockers)


@inline
def piece_attacks(kind: int, square: int, blockers: Bits) -> Bits:
    """Return the attacks of a knight, a bishop, a rook or a queen."""
    if kind == KNIGHT:
        return KNIGHT_ATTACKS[square]
    if kind == BISHOP:
        return bishop_attacks(square, blockers)
    if kind == ROOK:
        return rook_attacks(square, blockers)
    return bishop_attacks(square, blockers) | rook_attacks(square, blockers)


@inline
def beside(bits: Bits) -> Bits:
    """Return the squares to the left and to the right."""
    return (bits & ~FILE_A) >> 1 | (bits & ~FILE_H) << 1


@inline
def pawn_attacks(pawns: Bits, side: int) -> Bits:
    return rotate(beside(pawns), forward(side))


@inline
def diagonal_sliders(state: Struct) -> Bits:
    return state.pieces[BISHOP] | state.pieces[QUEEN]


@inline
def straight_sliders(state: Struct) -> Bits:
    return state.pieces[ROOK] | state.pieces[QUEEN]


@inline
def close_attackers(state: Struct, square: int, side: int) -> Bits:
    """Return the pawns, knights and king of `side` that attack a square."""
    return state.sides[side] & (
        PAWN_ATTACKS[side ^ 1, square] & state.pieces[PAWN]
        | KNIGHT_ATTACKS[square] & state.pieces[KNIGHT]
        | KING_ATTACKS[square] & state.pieces[KING]
    )


@inline
def sliding_attackers(state: Struct, square: int, blockers: Bits) -> Bits:
    """Return the bishops, rooks and queens of both sides that attack a square."""
    diagonal = bishop_attacks(square, blockers) & diagonal_sliders(state)
    return diagonal | rook_attacks(square, blockers) & straight_sliders(state)


@inline
def attackers(state: Struct, square: int, side: int, blockers: Bits) -> Bits:
    """Return the pieces of `side` that attack a square, were only `blockers` in the way."""
    sliding = sliding_attackers(state, square, blockers) & state.sides[side]
    return sliding | close_attackers(state, square, side)
