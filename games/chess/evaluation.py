"""The hand-written evaluation."""

from games.chess.board import KING
from games.chess.placement import VALUES, middlegame_of
from games.compiler import Struct, inline
from games.compiler.intrinsics import popcount


@inline
def material(state: Struct) -> int:
    own, lead = state.sides[state.player], 0
    for kind in range(KING):
        pieces = state.pieces[kind]
        lead += VALUES[kind] * (popcount(pieces & own) - popcount(pieces & ~own))
    return max(-9000, min(lead, 9000))


@inline
def evaluate(state: Struct) -> int:
    lead = middlegame_of(-state.placement if state.player else state.placement)
    return max(-9000, min(lead, 9000))
