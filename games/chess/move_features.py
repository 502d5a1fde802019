"""What people notice about a chess move: what it takes, attacks, defends and leaves hanging."""

from games.bits import NOTHING, bit, without_lowest
from games.chess.attacks import (
    DISTANCE,
    KING_ATTACKS,
    PAWN_ATTACKS,
    attackers,
    pawn_attacks,
    piece_attacks,
)
from games.chess.board import (
    BISHOP,
    EMPTY,
    FILES,
    KING,
    KNIGHT,
    PAWN,
    QUEEN,
    ROOK,
    kind_of,
    occupied,
    origin_of,
    promotion_of,
    target_of,
)
from games.chess.evaluation import material
from games.chess.moves import king_square
from games.chess.pawns import above, seen_by
from games.chess.piece_square import VALUES
from games.chess.tactics import exchange_loss, gain
from games.compiler import Array, Bits, Move, Struct, inline, routine
from games.compiler.casts import int64
from games.compiler.intrinsics import lowest_index, popcount
from games.encoding import MoveFeatures, put
from games.rules import NO_MOVE

WORTH = (VALUES / VALUES[QUEEN]) ** 0.5
"""By kind, up to 1. The root keeps a pawn from counting for almost nothing."""


@routine
def _attacks_from(state: Struct, square: int, kind: int, side: int) -> Bits:
    if kind == PAWN:
        return PAWN_ATTACKS[side, square]
    return KING_ATTACKS[square] if kind == KING else piece_attacks(kind, square, occupied(state))


@routine
def _reach(state: Struct, side: int) -> tuple[Bits, Bits, Bits, Bits]:
    """Return the squares that a side attacks with pawns; up to bishops; up to rooks; and at all."""
    pawns = minors = rooks = everything = pawn_attacks(state.pieces[PAWN] & state.sides[side], side)
    for kind in range(KNIGHT, EMPTY):
        pieces = state.pieces[kind] & state.sides[side]
        while pieces:
            everything |= _attacks_from(state, int64(lowest_index(pieces)), kind, side)
            pieces = without_lowest(pieces)
        minors = everything if kind == BISHOP else minors
        rooks = everything if kind == ROOK else rooks
    return pawns, minors, rooks, everything


@inline
def _hanging(state: Struct, side: int, defended: Bits, enemy: tuple[Bits, ...]) -> Bits:
    """Return a side's pieces that a lesser one attacks, or that are attacked and not defended."""
    pieces = state.pieces
    by_lesser = enemy[0] & ~pieces[PAWN] | enemy[1] & pieces[ROOK] | enemy[2] & pieces[QUEEN]
    return (by_lesser | enemy[3] & ~defended) & state.sides[side] & ~pieces[KING]


@routine
def _dearest_kind(state: Struct, squares: Bits) -> int:
    for kind in range(QUEEN, -1, -1):
        if squares & state.pieces[kind]:
            return kind
    return EMPTY


@inline
def _dearest(state: Struct, squares: Bits) -> float:
    return float(WORTH[_dearest_kind(state, squares)])


@routine
def _attackers(state: Struct, square: int, side: int) -> Bits:
    return attackers(state, square, side, occupied(state))


@inline
def _few(squares: Bits) -> float:
    return min(popcount(squares), 4) / 2


@inline
def _has(squares: Bits, wanted: Bits) -> bool:
    return squares & wanted != NOTHING


@routine
def _put_danger(state: Struct, side: int, hanging: Bits, features: Array, end: int) -> int:
    """Say how plain the worst threat is: people overlook captures from afar, and backward ones."""
    if hanging:
        kind = _dearest_kind(state, hanging)
        victim = int64(lowest_index(hanging & state.pieces[kind]))
        takers = _attackers(state, victim, side ^ 1)
        taker = int64(lowest_index(takers))
        while takers:
            if DISTANCE[victim, lowest_index(takers)] < DISTANCE[victim, taker]:
                taker = int64(lowest_index(takers))
            takers = without_lowest(takers)
        up, right = (victim >> 3) - (taker >> 3), (victim & 7) - (taker & 7)
        is_backward, is_jump = up * (1 - 2 * side) > 0, state.kinds[taker] == KNIGHT
        put(features, end, (WORTH[kind], _few(hanging), DISTANCE[victim, taker] / 4))
        put(features, end + 3, (is_backward, up * right != 0, is_jump))
    return end + 6


@routine
def describe(
    before: Struct, move: Move, after: Struct, last_move: Move, own_last_move: Move, features: Array
) -> None:
    side, other = int64(before.player), int64(after.player)
    origin, target, kind = int64(origin_of(move)), int64(target_of(move)), int64(kind_of(move))
    start, goal, enemies = bit(origin), bit(target), after.sides[other]
    victim = int64(before.kinds[target]) if before.sides[other] & goal else EMPTY
    features[kind], features[EMPTY + min(victim, KING)] = 1, 1
    won, lost = gain(before, move), exchange_loss(before, move)
    castles = popcount(before.sides[side] & ~after.sides[side]) > 1
    is_discovered, promotion = _has(after.checkers, ~goal), promotion_of(move)
    end = put(features, 2 * EMPTY, (castles, promotion == QUEEN, 0 < promotion < QUEEN))
    end = put(features, end, (is_discovered, lost > 0, won > 0 and lost == 0, victim == kind))
    end = put(features, end, (before.castling != after.castling, _has(before.pinned, start)))
    lead, rank = material(before), (target >> 3) ^ 7 * side
    ahead = rank - ((origin >> 3) ^ 7 * side)
    end = put(features, end, ((lost / 900) ** 0.5, lead / (abs(lead) + 300), rank / 7, ahead / 3))
    end = put(features, end, (DISTANCE[origin, target] / 4, 1.0 * (ahead < 0), before.clock / 50))

    # Attack and defence, of the piece that moves and of all others.
    ours, theirs = _reach(before, side), _reach(before, other)
    ours_after, theirs_after = _reach(after, side), _reach(after, other)
    hung, hangs = (
        _hanging(before, side, ours[3], theirs),
        _hanging(after, side, ours_after[3], theirs_after),
    )
    prey, prey_after = (
        _hanging(before, other, theirs[3], ours),
        _hanging(after, other, theirs_after[3], ours_after),
    )
    end = put(features, end, (_has(hung, start), _has(theirs[0], start), _has(theirs[3], start)))
    end = put(features, end, (_has(ours[3], start), _has(hangs, goal), _has(theirs_after[0], goal)))
    end = put(features, end, (_has(ours_after[0], goal), _has(prey, goal)))
    takers, guards = _attackers(after, target, other), _attackers(after, target, side)
    end = put(features, end, (_few(takers), _few(guards), _dearest(before, prey)))
    end = _put_danger(before, side, hung, features, end)
    end = _put_danger(after, side, hangs, features, end)
    rescued, exposed = hung & ~hangs & ~start, hangs & ~hung & ~goal
    end = put(features, end, (_dearest(before, rescued), _dearest(after, exposed)))
    saw, sees = _attacks_from(before, origin, kind, side), _attacks_from(after, target, kind, side)
    threatened = prey_after & ~prey
    end = put(features, end, (_dearest(after, threatened & sees), _few(threatened)))
    end = put(features, end, (_dearest(after, threatened & ~sees), _dearest(after, prey_after)))
    end = put(features, end, (_dearest(after, sees & enemies), _few(sees & enemies)))
    end = put(features, end, (_dearest(before, saw & enemies), _few(after.pinned)))
    guarded = sees & after.sides[side] & theirs_after[3]
    end = put(
        features,
        end,
        (_few(guarded), _few(guarded & hung), _few(saw & before.sides[side] & theirs[3])),
    )
    free, free_after = saw & ~before.sides[side], sees & ~after.sides[side]
    end = put(features, end, (popcount(free) / 8, popcount(free_after) / 8))
    space = popcount(ours_after[3]) - popcount(ours[3])
    end = put(features, end, (space / 6, 1.0 * _has(takers, after.pieces[kind])))

    # The kings, the pawns and the phase.
    king, their_king = king_square(before, side), king_square(before, other)
    zone, own_zone = KING_ATTACKS[their_king], KING_ATTACKS[king_square(after, side)]
    end = put(features, end, (DISTANCE[origin, their_king] / 4, DISTANCE[target, their_king] / 4))
    end = put(features, end, (DISTANCE[origin, king] / 4, DISTANCE[target, king] / 4))
    end = put(features, end, (_few(sees & zone), _few(saw & zone), _few(ours_after[3] & zone)))
    flights = zone & ~enemies & ~ours_after[3]
    end = put(
        features,
        end,
        (_few(flights), _few(theirs_after[3] & own_zone), _few(theirs[3] & KING_ATTACKS[king])),
    )
    pawns, file = after.pieces[PAWN], FILES[target & 7]
    stoppers = seen_by(side, pawns & enemies | theirs_after[0])
    is_passed = kind == PAWN and not _has(above(seen_by(side, goal)), stoppers)
    own_pawns = pawns & ~enemies & ~goal
    end = put(features, end, (is_passed, _has(own_pawns, file), _has(pawns & enemies, file)))
    end = put(
        features,
        end,
        (_has(own_pawns, FILES[origin & 7]), _has(before.castling, before.sides[side])),
    )
    officers = popcount(after.sides[side] & ~pawns) / 8, popcount(enemies & ~pawns) / 8
    end = put(features, end, (*officers, _few(after.pieces[QUEEN])))

    # People answer the last move, and go on with their own.
    if last_move != NO_MOVE:
        moved = int64(target_of(last_move))
        its_view = _attacks_from(before, moved, int64(kind_of(last_move)), other)
        put(features, end, (target == moved, _has(sees, bit(moved)), _has(its_view, start)))
        put(features, end + 3, (_has(its_view, goal), _has(its_view, hung), _has(its_view, hangs)))
        put(
            features,
            end + 6,
            (_has(threatened, bit(moved)), before.clock == 0, _has(prey, bit(moved))),
        )
        put(features, end + 9, (_has(its_view, guarded), target == origin_of(last_move)))
        put(features, end + 11, (DISTANCE[origin, moved] / 4, DISTANCE[target, moved] / 4))
    if own_last_move != NO_MOVE:
        left, moved = int64(origin_of(own_last_move)), int64(target_of(own_last_move))
        its_view = _attacks_from(before, moved, int64(kind_of(own_last_move)), side)
        put(features, end + 13, (origin == moved, target == left, _has(its_view, goal)))
        put(features, end + 16, (kind == kind_of(own_last_move), _has(sees, bit(moved))))
        put(features, end + 18, (_has(saw, bit(left)), _has(sees, its_view & enemies)))
        put(features, end + 20, (DISTANCE[origin, moved] / 4, DISTANCE[target, moved] / 4))


FEATURES = MoveFeatures(count=108, describe=describe)
