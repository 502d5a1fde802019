"""Endings in which counting misleads: mop-up against a bare king, and scaling of drawish leads."""

from games.chess.attacks import DISTANCE
from games.chess.board import (
    BISHOP,
    DARK_SQUARES,
    FILE,
    FILE_A,
    FILE_H,
    KNIGHT,
    PAWN,
    QUEEN,
    RANK,
    ROOK,
)
from games.chess.moves import king_square
from games.chess.piece_square import INNER_FILE, INNER_RANK
from games.compiler import Struct, inline
from games.compiler.intrinsics import popcount

MINOR_FORCE, ROOK_FORCE, QUEEN_FORCE = 3, 5, 9

WON_ENDING = 400
KINGS_APART = -20
NEAR_AN_EDGE = 20 * (6 - INNER_FILE - INNER_RANK) + 15 * (3 - INNER_FILE.clip(max=INNER_RANK))
NEAR_A_DARK_CORNER = 60 * abs(7 - FILE - RANK)

CERTAIN = 64
"""The scale on which `scale_factor` answers."""
SLIM_CHANCES = 10
CHANCES_WITHOUT_PAWNS, CHANCES_PER_PAWN = 42, 6
OPPOSITE_BISHOP_CHANCES, OPPOSITE_BISHOP_CHANCES_PER_PAWN = 18, 4


@inline
def can_force_mate(state: Struct, side: int) -> bool:
    """Say whether the pieces suffice against a bare king."""
    own = state.sides[side]
    bishops = own & state.pieces[BISHOP]
    if own & (state.pieces[ROOK] | state.pieces[QUEEN]):
        return True
    if own & state.pieces[KNIGHT]:
        return bool(bishops) or popcount(own & state.pieces[KNIGHT]) > 2
    return bool(bishops & DARK_SQUARES) and bool(bishops & ~DARK_SQUARES)


@inline
def mop_up(state: Struct, side: int) -> int:
    """Reward driving the bare king to where it can be mated, and following it there."""
    own, king, prey = state.sides[side], king_square(state, side), king_square(state, side ^ 1)
    progress = WON_ENDING + KINGS_APART * DISTANCE[king, prey]
    bishops = own & state.pieces[BISHOP]
    if own & (state.pieces[ROOK] | state.pieces[QUEEN]) or popcount(bishops) != 1:
        return progress + NEAR_AN_EDGE[prey]
    return progress + NEAR_A_DARK_CORNER[prey ^ (0 if bishops & DARK_SQUARES else 7)]


@inline
def scale_factor(state: Struct, side: int) -> int:
    """Say how much of this side's lead counts, out of `CERTAIN`."""
    own, bishops = state.sides[side], state.pieces[BISHOP]
    pawn_count = popcount(own & state.pieces[PAWN])
    ours, theirs = _force(state, side), _force(state, side ^ 1)
    if pawn_count == 0:
        if not can_force_mate(state, side):
            return 1
        if ours - theirs <= MINOR_FORCE:
            return SLIM_CHANCES
    elif ours <= MINOR_FORCE and _is_corner_held(state, side):
        return 1
    are_opposite = bool(bishops & DARK_SQUARES) and bool(bishops & ~DARK_SQUARES)
    if ours == theirs == MINOR_FORCE and are_opposite:
        return OPPOSITE_BISHOP_CHANCES + OPPOSITE_BISHOP_CHANCES_PER_PAWN * pawn_count
    return min(CHANCES_WITHOUT_PAWNS + CHANCES_PER_PAWN * pawn_count, CERTAIN)


@inline
def _force(state: Struct, side: int) -> int:
    own = state.sides[side]
    return (
        MINOR_FORCE * popcount(own & (state.pieces[KNIGHT] | state.pieces[BISHOP]))
        + ROOK_FORCE * popcount(own & state.pieces[ROOK])
        + QUEEN_FORCE * popcount(own & state.pieces[QUEEN])
    )


@inline
def _is_corner_held(state: Struct, side: int) -> bool:
    """Say whether only rook's pawns are left, bound for a corner that the defender cannot lose."""
    own = state.sides[side]
    pawns = own & state.pieces[PAWN]
    if pawns & ~FILE_A and pawns & ~FILE_H:
        return False
    corner = (0 if pawns & FILE_A else 7) + (0 if side else 56)
    colour = DARK_SQUARES if DARK_SQUARES >> corner & 1 else ~DARK_SQUARES
    can_evict = own & (state.pieces[KNIGHT] | state.pieces[BISHOP] & colour)
    return not can_evict and DISTANCE[king_square(state, side ^ 1), corner] <= 1
