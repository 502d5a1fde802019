"""A tapered evaluation: a middlegame and an endgame score, blended by the material left."""

from games.bits import without_lowest
from games.chance import scramble
from games.chess.activity import AttackMaps, attack_maps, king_safety, posts, threats
from games.chess.board import BISHOP, BLACK, KING, KNIGHT, PAWN, QUEEN, ROOK, WHITE
from games.chess.endings import CERTAIN, can_force_mate, mop_up, scale_factor
from games.chess.pawns import pawn_score
from games.chess.piece_square import VALUES, endgame_of, middlegame_of, pair
from games.compiler import Bits, Struct, inline, routine
from games.compiler.casts import int64
from games.compiler.intrinsics import popcount
from games.rules import bounded

TEMPO = pair(15, 12)
OPENING_PHASE = 24


@inline
def material(state: Struct) -> int:
    own, lead = state.sides[state.player], 0
    for kind in range(KING):
        pieces = state.pieces[kind]
        lead += VALUES[kind] * (popcount(pieces & own) - popcount(pieces & ~own))
    return bounded(lead)


@inline
def traits(state: Struct) -> tuple[Bits, Bits, Bits]:
    """Hash the pawns, White's pieces and Black's pieces, as keys of the correction history."""
    pawns, white, black = state.pieces[PAWN], state.sides[WHITE], state.sides[BLACK]
    return scramble(pawns + (pawns & white)), scramble(white & ~pawns), scramble(black & ~pawns)


@routine
def evaluate(state: Struct) -> int:
    mover = int64(state.player)
    for side in (WHITE, BLACK):
        if not without_lowest(state.sides[side ^ 1]) and can_force_mate(state, side):
            progress = mop_up(state, side)
            return bounded(material(state) * 3 // 2 + (progress if side == mover else -progress))
    white, black = attack_maps(state, WHITE), attack_maps(state, BLACK)
    score = state.placement + _side(state, WHITE, white, black) - _side(state, BLACK, black, white)
    score = TEMPO + (-score if mover else score)
    phase = _phase(state)
    lead = middlegame_of(score) * phase + endgame_of(score) * (OPENING_PHASE - phase)
    chances = scale_factor(state, mover ^ (lead < 0))
    return bounded(lead * chances // (OPENING_PHASE * CERTAIN))


@inline
def _side(state: Struct, side: int, ours: AttackMaps, theirs: AttackMaps) -> int:
    return (
        ours.mobility
        + posts(state, side, ours)
        + threats(state, side, ours, theirs)
        + king_safety(state, side, ours, theirs)
        + pawn_score(state, side, theirs.once & ~ours.once)
    )


@inline
def _phase(state: Struct) -> int:
    """The game phase: the pieces left, from `OPENING_PHASE` down to 0 with pawns and kings."""
    minors = popcount(state.pieces[KNIGHT] | state.pieces[BISHOP])
    majors = 2 * popcount(state.pieces[ROOK]) + 4 * popcount(state.pieces[QUEEN])
    return min(minors + majors, OPENING_PHASE)
