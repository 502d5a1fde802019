"""What a search wants to know of a move before playing it."""

import numpy as np

from games.bits import NOTHING, bit, without_lowest
from games.chess.attacks import (
    BETWEEN,
    BISHOP_LINES,
    KING_ATTACKS,
    KNIGHT_ATTACKS,
    PAWN_ATTACKS,
    ROOK_LINES,
    close_attackers,
    pawn_attacks,
    piece_attacks,
    sliding_attackers,
)
from games.chess.board import (
    BISHOP,
    BLACK,
    EMPTY,
    KING,
    KNIGHT,
    PAWN,
    QUEEN,
    ROOK,
    WHITE,
    kind_of,
    nature_of,
    occupied,
    origin_of,
    promotion_of,
    target_of,
)
from games.chess.moves import king_square
from games.chess.piece_square import PIECE_SQUARE_TABLES, VALUES
from games.compiler import Array, Bits, Move, Struct, inline, routine
from games.compiler.casts import int64, uint64
from games.compiler.intrinsics import lowest_index

PROMISE_PER_CENTIPAWN = 16
PROMISES = PROMISE_PER_CENTIPAWN * PIECE_SQUARE_TABLES.astype(np.int16).astype(np.int32)
PROMISES[BLACK] *= -1
CHECK_PROMISE = 10_000
LEAVING_A_CHEAPER_PIECE, MEETING_A_CHEAPER_PIECE = 11_000, -8_000
LEAVING_ANY_PIECE, MEETING_ANY_PIECE = 4_000, -3_000
"""For a move from, or to, a square that such an enemy attacks."""
_LINES = (KNIGHT_ATTACKS, BISHOP_LINES, ROOK_LINES, BISHOP_LINES | ROOK_LINES, 0 * ROOK_LINES)
CHECKING_SQUARES = np.array([(pawns, *_LINES) for pawns in PAWN_ATTACKS[::-1]])
"""By side, kind and the other king's square, on an empty board."""


def _tabulate_winnings() -> Array:
    """Tabulate what a move takes and makes, by its nature and its victim."""
    table = np.zeros((2, 8, 8, 8), np.int16)
    table[..., :EMPTY] += VALUES[:EMPTY]
    table[:, :KING] += (VALUES[:KING] - VALUES[PAWN])[:, None, None]
    table[1] += VALUES[PAWN]
    table[:, KING] = 0  # Castling onto a rook takes nothing.
    return table.reshape(-1, 8)


WINNINGS = _tabulate_winnings()
GAINS = np.where(WINNINGS > 0, WINNINGS - np.arange(len(WINNINGS))[:, None] % 8, 0).astype(np.int16)


@inline
def gain(state: Struct, move: Move) -> int:
    """MVV-LVA: rank the most valuable victim first, and then the least valuable attacker."""
    return int64(GAINS[nature_of(move), state.kinds[target_of(move)]])


@routine
def exchange_loss(state: Struct, move: Move) -> int:
    """Static exchange evaluation (SEE): play out the captures on the move's target.

    Each side captures with its cheapest piece, and pins are ignored. Either side may stop, so
    `floor` and `ceiling` hold what each has been able to settle for.
    """
    origin, target = origin_of(move), uint64(target_of(move))
    balance = int64(WINNINGS[nature_of(move), state.kinds[target]])
    at_stake = int64(VALUES[promotion_of(move) or kind_of(move)])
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
        at_stake = int64(VALUES[kind])
        side ^= 1
    return -min(floor, ceiling) if side == state.player else -max(floor, ceiling)


@inline
def move_promise(state: Struct, move: Move) -> int:
    """Prefer checks, leaving out discovered ones, and moves to better squares."""
    side, kind, target = state.player, kind_of(move), target_of(move)
    king = king_square(state, side ^ 1)
    is_aimed = CHECKING_SQUARES[side, kind, king] >> target & 1
    is_check = is_aimed & (BETWEEN[king, target] & occupied(state) == NOTHING)
    progress = PROMISES[side, kind, target] - PROMISES[side, kind, origin_of(move)]
    return progress + CHECK_PROMISE * is_check


@inline
def _attacks_of(state: Struct, side: int, kind: int) -> Bits:
    pieces, attacked = state.pieces[kind] & state.sides[side], NOTHING
    while pieces:
        attacked |= piece_attacks(kind, lowest_index(pieces), occupied(state))
        pieces = without_lowest(pieces)
    return attacked


@inline
def threats(state: Struct) -> tuple[Bits, Bits, Bits, Bits]:
    """Return what the opponent attacks with pawns, with up to minor pieces or rooks, and at all."""
    side = state.player ^ 1
    by_pawns = pawn_attacks(state.pieces[PAWN] & state.sides[side], side)
    by_minors = by_pawns | _attacks_of(state, side, KNIGHT) | _attacks_of(state, side, BISHOP)
    by_rooks = by_minors | _attacks_of(state, side, ROOK)
    by_any = by_rooks | _attacks_of(state, side, QUEEN) | KING_ATTACKS[king_square(state, side)]
    return by_pawns, by_minors, by_rooks, by_any


@inline
def move_safety(threats: tuple[Bits, Bits, Bits, Bits], move: Move) -> int:
    by_pawns, by_minors, by_rooks, by_any = threats
    kind, origin, target = kind_of(move), bit(origin_of(move)), bit(target_of(move))
    by_cheaper = by_pawns if kind <= BISHOP else by_minors if kind == ROOK else by_rooks
    by_cheaper = by_cheaper if KNIGHT <= kind <= QUEEN else NOTHING
    return (
        LEAVING_A_CHEAPER_PIECE * (by_cheaper & origin != NOTHING)
        + MEETING_A_CHEAPER_PIECE * (by_cheaper & target != NOTHING)
        + LEAVING_ANY_PIECE * (by_any & origin != NOTHING)
        + MEETING_ANY_PIECE * (by_any & target != NOTHING)
    )


@inline
def move_slot(state: Struct, move: Move) -> int:
    return kind_of(move) << 6 | target_of(move)


@inline
def may_skip(state: Struct) -> bool:
    """Zugzwang is common with only pawns to move, and rare otherwise."""
    pieces = state.sides[state.player] & ~(state.pieces[PAWN] | state.pieces[KING])
    return bool(pieces) and not state.checkers
