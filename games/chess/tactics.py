"""What a search wants to know of a move before playing it."""

import numpy as np

from games.chess.attacks import close_attackers, sliding_attackers
from games.chess.board import (
    BLACK,
    EMPTY,
    KING,
    PAWN,
    QUEEN,
    WHITE,
    bit,
    occupied,
    origin_of,
    promotion_of,
    target_of,
)
from games.chess.placement import PLACEMENT, VALUES, middlegame_of
from games.compiler import Move, Struct, inline, routine
from games.compiler.intrinsics import lowest_index

PROMISE_PER_CENTIPAWN = 32


@inline
def _winnings(state: Struct, move: Move) -> int:
    """Return the worth of what a move captures, and of what it promotes to."""
    origin, target = origin_of(move), target_of(move)
    victim = state.kinds[target]
    if state.kinds[origin] != PAWN:
        return np.int64(VALUES[victim])
    is_en_passant = victim == EMPTY and (origin ^ target) & 7 != 0
    return VALUES[PAWN if is_en_passant else victim] + VALUES[promotion_of(move)] - VALUES[PAWN]


@inline
def gain(state: Struct, move: Move) -> int:
    """Rank the most valuable victim first, and for equal victims the least valuable attacker."""
    winnings = _winnings(state, move)
    return winnings - state.kinds[origin_of(move)] if winnings else 0


@routine
def exchange_loss(state: Struct, move: Move) -> int:
    """Play out the captures on the move's target, cheapest piece first. Pins are ignored.

    Either side may stop, so `floor` and `ceiling` hold what each has been able to settle for.
    """
    origin, target = origin_of(move), np.uint64(target_of(move))
    balance = _winnings(state, move)
    at_stake = np.int64(VALUES[promotion_of(move) or state.kinds[origin]])
    if balance >= at_stake:
        return 0
    floor, ceiling = balance - at_stake, min(balance, 0)
    standing = occupied(state) & ~bit(origin) & ~bit(target)
    close = close_attackers(state, target, WHITE) | close_attackers(state, target, BLACK)
    side = state.player ^ 1
    while floor < ceiling:
        everyone = (close | sliding_attackers(state, target, standing)) & standing
        capturers = everyone & state.sides[side]
        kind = PAWN
        while kind <= QUEEN and not capturers & state.pieces[kind]:
            kind += 1
        if not capturers or (kind == KING and everyone != capturers):
            break
        standing ^= bit(lowest_index(capturers & state.pieces[kind]))
        if side == state.player:
            balance += at_stake
            ceiling = min(ceiling, balance)
        else:
            balance -= at_stake
            floor = max(floor, balance)
        at_stake = np.int64(VALUES[kind])
        side ^= 1
    return -min(floor, ceiling) if side == state.player else -max(floor, ceiling)


@inline
def move_promise(state: Struct, move: Move) -> int:
    """Prefer moves to better squares."""
    side, origin = state.player, origin_of(move)
    kind = state.kinds[origin]
    change = PLACEMENT[side, kind, target_of(move)] - PLACEMENT[side, kind, origin]
    return PROMISE_PER_CENTIPAWN * middlegame_of(-change if side else change)


@inline
def move_slot(state: Struct, move: Move) -> int:
    return (state.player * 6 + state.kinds[origin_of(move)]) * 64 + target_of(move)


@inline
def may_skip(state: Struct) -> bool:
    """Zugzwang is common with only pawns to move, and rare otherwise."""
    pieces = state.sides[state.player] & ~(state.pieces[PAWN] | state.pieces[KING])
    return bool(pieces) and not state.checkers
