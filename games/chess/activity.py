"""What the pieces do: mobility, outposts and open files, threats and king safety."""

from typing import NamedTuple

import numpy as np

from games.bits import NOTHING, without_lowest
from games.chess.attacks import (
    DISTANCE,
    KING_ATTACKS,
    KNIGHT_ATTACKS,
    beside,
    bishop_attacks,
    pawn_attacks,
    piece_attacks,
    rook_attacks,
)
from games.chess.board import (
    BISHOP,
    DARK_SQUARES,
    FILE,
    KING,
    KNIGHT,
    PAWN,
    QUEEN,
    RANK,
    RANKS,
    ROOK,
    forward,
    occupied,
    rotate,
)
from games.chess.moves import king_square
from games.chess.pawns import KING_FILES, below, seen_by, whole_files
from games.chess.piece_square import pair
from games.compiler import Array, Bits, Struct, inline
from games.compiler.intrinsics import lowest_index, popcount


def _mobility(usual: int, middlegame: float, endgame: float) -> Array:
    """Tabulate the worth of each number of moves. The first few count most."""
    freedom = np.log((np.arange(28) + 2) / (usual + 2))
    return pair(middlegame * freedom, endgame * freedom)


MOBILITY = np.array(
    [
        _mobility(0, 0, 0),
        _mobility(4, 29, 53),
        _mobility(6, 29, 61),
        _mobility(7, 17, 54),
        _mobility(12, 15, 56),
    ]
)
"""By kind and number of moves."""

BISHOP_PAIR = pair(24, 60)
PAWN_ON_BISHOPS_COLOUR = pair(-1, -5)
KNIGHT_OUTPOST = pair(29, 17)
BISHOP_OUTPOST = pair(18, 8)
MINOR_BEHIND_PAWN = pair(4, 9)
ROOK_ON_HALF_OPEN_FILE = pair(13, 13)
ROOK_ON_OPEN_FILE = pair(17, -5)
KNIGHT_PER_PAWN = pair(0, 5)
SPACE = pair(4, -3)
CASTLING_RIGHT = pair(17, 0)
USUAL_PAWNS = 10
OWN_CENTRE = np.uint64(0x3C3C3C00)
OUTPOST_RANKS = RANKS[3] | RANKS[4] | RANKS[5]

THREAT_BY_PAWN = pair(42, 35)
THREAT_BY_PUSH = pair(13, 12)
MINOR_THREATENS_MINOR = pair(20, 30)
THREAT_BY_LESSER_PIECE = pair(38, 23)
HANGING_PIECE = pair(17, 18)
HANGING_PAWN = pair(8, 28)

# Danger to a king is counted in points, and costs their square.
ATTACKER_DANGER = np.array([0, 24, 15, 19, 20])
ZONE_ATTACK_DANGER = 5
WEAK_SQUARE_DANGER = 20
KNIGHT_CHECK_DANGER = 77
BISHOP_CHECK_DANGER = 43
ROOK_CHECK_DANGER = 77
QUEEN_CHECK_DANGER = 55
UNSHIELDED_DANGER = 19
OPEN_LINE_DANGER = 8
FLANK_ATTACK_DANGER = 4
FLANK_DEFENCE_DANGER = -2
QUEENLESS_DANGER = -114
HARMLESS_DANGER = 25
GREATEST_DANGER = 500
DANGER_COST = pair(np.arange(GREATEST_DANGER + 1) ** 2 / 256, np.arange(GREATEST_DANGER + 1) / 8)

_ZONE_CENTRES = 8 * RANK.clip(1, 6) + FILE.clip(1, 6)
KING_ZONES = KING_ATTACKS[_ZONE_CENTRES] | np.uint64(1) << _ZONE_CENTRES.astype(np.uint64)
"""Nine squares around a king, moved in from the edge."""
KING_FLANKS = np.bitwise_or.reduce(KING_ZONES * (DISTANCE <= 1), axis=1)
KING_FLANKS |= KING_FLANKS << np.uint64(8) | KING_FLANKS >> np.uint64(8)
"""The wider surroundings of a king, in which an attack gathers."""


class AttackMaps(NamedTuple):
    """The squares that one side attacks, and what they add up to."""

    pawns: Bits
    knights: Bits
    bishops: Bits
    rooks: Bits
    queens: Bits
    once: Bits
    twice: Bits
    mobility: int
    danger: int


@inline
def attack_maps(state: Struct, side: int) -> AttackMaps:
    own, enemy, all_pawns = state.sides[side], state.sides[side ^ 1], state.pieces[PAWN]
    pawns, king = pawn_attacks(all_pawns & own, side), KING_ATTACKS[king_square(state, side)]
    stuck = own & (state.pieces[KING] | all_pawns & rotate(occupied(state), -forward(side)))
    room = ~(stuck | pawn_attacks(all_pawns & enemy, side ^ 1))
    sums = (pawns | king, pawns & king, 0, 0)
    knights, sums = _attacks_of_kind(state, side, KNIGHT, room, sums)
    bishops, sums = _attacks_of_kind(state, side, BISHOP, room, sums)
    rooks, sums = _attacks_of_kind(state, side, ROOK, room, sums)
    queens, sums = _attacks_of_kind(state, side, QUEEN, room, sums)
    return AttackMaps(pawns, knights, bishops, rooks, queens, *sums)


Sums = tuple[Bits, Bits, int, int]
"""The last four fields of a `AttackMaps`, while they are being added up."""


@inline
def _attacks_of_kind(
    state: Struct, side: int, kind: int, room: Bits, sums: Sums
) -> tuple[Bits, Sums]:
    once, twice, mobility, danger = sums
    zone = KING_ZONES[king_square(state, side ^ 1)]
    pieces, reached = state.pieces[kind] & state.sides[side], NOTHING
    # A piece works on through its own queen, and a rook through its fellow.
    batteries = state.pieces[QUEEN] & state.sides[side] | (pieces if kind == ROOK else NOTHING)
    blockers = occupied(state) ^ batteries
    while pieces:
        attacks = piece_attacks(kind, lowest_index(pieces), blockers)
        twice |= once & attacks
        once |= attacks
        reached |= attacks
        mobility += MOBILITY[kind, popcount(attacks & room)]
        hits = popcount(attacks & zone)
        danger += ZONE_ATTACK_DANGER * hits + ATTACKER_DANGER[kind] * (hits > 0)
        pieces = without_lowest(pieces)
    return reached, (once, twice, mobility, danger)


@inline
def posts(state: Struct, side: int, ours: AttackMaps) -> int:
    """Score where the pieces stand among the pawns."""
    own, pawns = state.sides[side], state.pieces[PAWN]
    knights, bishops = state.pieces[KNIGHT] & own, state.pieces[BISHOP] & own
    beyond_pawns = ~below(beside(seen_by(side, pawns & ~own)))
    outposts = seen_by(side, beyond_pawns & OUTPOST_RANKS) & ours.pawns
    dark = DARK_SQUARES if bishops & DARK_SQUARES else NOTHING
    light = ~DARK_SQUARES if bishops & ~DARK_SQUARES else NOTHING
    free_rooks = state.pieces[ROOK] & own & ~whole_files(pawns & own)
    space = below(seen_by(side, pawns & own)) & OWN_CENTRE
    return (
        BISHOP_PAIR * (dark | light == ~NOTHING)
        + PAWN_ON_BISHOPS_COLOUR * popcount(pawns & own & (dark | light))
        + KNIGHT_OUTPOST * popcount(knights & outposts)
        + BISHOP_OUTPOST * popcount(bishops & outposts)
        + KNIGHT_PER_PAWN * popcount(knights) * (popcount(pawns) - USUAL_PAWNS)
        + SPACE * popcount(space)
        + CASTLING_RIGHT * bool(state.castling & own)
        + MINOR_BEHIND_PAWN * popcount((knights | bishops) & rotate(pawns, -forward(side)))
        + ROOK_ON_HALF_OPEN_FILE * popcount(free_rooks)
        + ROOK_ON_OPEN_FILE * popcount(free_rooks & ~whole_files(pawns & ~own))
    )


@inline
def threats(state: Struct, side: int, ours: AttackMaps, theirs: AttackMaps) -> int:
    enemy, pawns = state.sides[side ^ 1], state.pieces[PAWN]
    minors = enemy & (state.pieces[KNIGHT] | state.pieces[BISHOP])
    rooks, queens = enemy & state.pieces[ROOK], enemy & state.pieces[QUEEN]
    pieces, by_minors = minors | rooks | queens, ours.knights | ours.bishops
    hanging = enemy & (ours.once & ~theirs.once | ours.twice & ~theirs.twice & ~theirs.pawns)
    pushes = rotate(pawns & ~enemy, forward(side)) & ~occupied(state)
    pushes &= ~theirs.pawns & (ours.once | ~theirs.once)
    return (
        THREAT_BY_PAWN * popcount(pieces & ours.pawns)
        + THREAT_BY_PUSH * popcount(pieces & pawn_attacks(pushes, side))
        + MINOR_THREATENS_MINOR * popcount(minors & by_minors)
        + THREAT_BY_LESSER_PIECE * popcount((rooks | queens) & by_minors | queens & ours.rooks)
        + HANGING_PIECE * popcount(hanging & pieces)
        + HANGING_PAWN * popcount(hanging & pawns)
    )


@inline
def king_safety(state: Struct, side: int, ours: AttackMaps, theirs: AttackMaps) -> int:
    """Score this side's attack on the other king, which grows faster than its parts."""
    own, king = state.sides[side], king_square(state, side ^ 1)
    weak = ours.once & ~theirs.twice & (~theirs.once | KING_ATTACKS[king] | theirs.queens)
    safe = ~own & (~theirs.once | weak & ours.twice)
    diagonal = bishop_attacks(king, occupied(state)) & safe
    straight = rook_attacks(king, occupied(state)) & safe
    flank = KING_FLANKS[king]
    heavy_pieces = own & (state.pieces[ROOK] | state.pieces[QUEEN])
    open_lines = KING_FILES[king & 7] & ~whole_files(own & state.pieces[PAWN])
    danger = (
        ours.danger
        - HARMLESS_DANGER
        + WEAK_SQUARE_DANGER * popcount(weak & KING_ZONES[king])
        + KNIGHT_CHECK_DANGER * bool(ours.knights & KNIGHT_ATTACKS[king] & safe)
        + BISHOP_CHECK_DANGER * bool(ours.bishops & diagonal)
        + ROOK_CHECK_DANGER * bool(ours.rooks & straight)
        + QUEEN_CHECK_DANGER * bool(ours.queens & (diagonal | straight))
        + UNSHIELDED_DANGER * (2 - popcount(KING_ZONES[king] & state.pieces[PAWN] & ~own))
        + OPEN_LINE_DANGER * popcount(heavy_pieces & open_lines)
        + FLANK_ATTACK_DANGER * (popcount(flank & ours.once) + popcount(flank & ours.twice))
        + FLANK_DEFENCE_DANGER * popcount(flank & theirs.once)
        + QUEENLESS_DANGER * (not state.pieces[QUEEN] & own)
    )
    return DANGER_COST[max(0, min(danger, GREATEST_DANGER))]
