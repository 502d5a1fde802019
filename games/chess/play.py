"""Changing a state: playing a move, and keeping the key, the checks and the pins up to date.

The key is made by Zobrist hashing: it is the XOR of a random number for each piece on its square,
so a move updates it incrementally.
"""

import numpy as np

from games.bits import NOTHING, bit, without_lowest
from games.chance import random_keys, scramble
from games.chess.attacks import (
    BETWEEN,
    BISHOP_LINES,
    PAWN_ATTACKS,
    ROOK_LINES,
    attackers,
    close_attackers,
    diagonal_sliders,
    straight_sliders,
)
from games.chess.board import (
    BLACK,
    EMPTY,
    EN_PASSANT,
    KING,
    PAWN,
    RANKS,
    ROOK,
    WHITE,
    forward,
    kind_of,
    occupied,
    origin_of,
    promotion_of,
    target_of,
)
from games.chess.castling import is_onto_rook, king_landing, rook_landing
from games.chess.moves import en_passant_capturers, king_square
from games.chess.piece_square import PIECE_SQUARE_TABLES
from games.compiler import Bits, Move, Struct, inline, kernel, routine
from games.compiler.casts import int64, uint64
from games.compiler.intrinsics import lowest_index

ZOBRIST_PIECES = random_keys(1, 2, 6, 64)
ZOBRIST_EN_PASSANT = random_keys(2, 64) * (np.arange(64) > 0)
ZOBRIST_TURN = random_keys(3, 1)[0]


@routine
def play(state: Struct, move: Move) -> None:
    side, origin, target = int64(state.player), origin_of(move), target_of(move)
    kind, victim = kind_of(move), int64(state.kinds[target])
    lost_rights = bit(origin) | bit(target)
    if is_onto_rook(move):
        _lift(state, side, ROOK, target)
        target, victim = king_landing(origin, target), EMPTY
    state.clock = 0 if kind == PAWN or victim != EMPTY else state.clock + 1
    state.plies += 1
    if victim != EMPTY:
        _lift(state, side ^ 1, victim, target)
    _lift(state, side, kind, origin)
    _put(state, side, promotion_of(move) or kind, target)
    if move & EN_PASSANT:
        _lift(state, side ^ 1, PAWN, target ^ 8)
    elif kind == KING:
        lost_rights |= RANKS[7 * side]
        if is_onto_rook(move):
            _put(state, side, ROOK, rook_landing(target))
        elif abs(target - origin) == 2:
            _lift(state, side, ROOK, target + 1 if target > origin else target - 2)
            _put(state, side, ROOK, origin + target >> 1)
    if state.castling & lost_rights:
        state.key ^= scramble(state.castling) ^ scramble(state.castling & ~lost_rights)
        state.castling &= ~lost_rights
    _hand_over(state)
    if kind == PAWN and origin ^ target == 16:
        _offer_en_passant(state, uint64(target - forward(side)))


@inline
def skip_turn(state: Struct) -> None:
    """Make a null move."""
    state.clock = 0  # Nothing that stood before a null move counts as repeated after it.
    _hand_over(state)


@kernel
def settle(state: Struct) -> Bits:
    """Work out the rest of a state from its kinds, sides, player, castling and en passant square.

    Return the pieces that could capture the waiting king, of which a real position has none.
    """
    black, passed, player = state.sides[BLACK], uint64(state.en_passant), state.player
    state.sides[WHITE] = state.sides[BLACK] = state.en_passant = 0
    for square in range(64):
        if state.kinds[square] != EMPTY:
            _put(state, int64(black >> square & 1), int64(state.kinds[square]), square)
    state.key ^= scramble(state.castling) ^ (ZOBRIST_TURN if player else NOTHING)
    _find_checks_and_pins(state)
    if passed:
        _offer_en_passant(state, passed)
    return attackers(state, king_square(state, player ^ 1), player, occupied(state))


@inline
def _lift(state: Struct, side: int, kind: int, square: int) -> None:
    _toggle(state, side, kind, square)
    state.placement -= PIECE_SQUARE_TABLES[side, kind, square]
    state.kinds[square] = EMPTY


@inline
def _put(state: Struct, side: int, kind: int, square: int) -> None:
    _toggle(state, side, kind, square)
    state.placement += PIECE_SQUARE_TABLES[side, kind, square]
    state.kinds[square] = kind


@inline
def _toggle(state: Struct, side: int, kind: int, square: int) -> None:
    state.pieces[kind] ^= bit(square)
    state.sides[side] ^= bit(square)
    state.key ^= ZOBRIST_PIECES[side, kind, square]


@inline
def _hand_over(state: Struct) -> None:
    state.key ^= ZOBRIST_TURN ^ ZOBRIST_EN_PASSANT[state.en_passant]
    state.en_passant = 0
    state.player ^= 1
    _find_checks_and_pins(state)


@inline
def _offer_en_passant(state: Struct, target: int) -> None:
    """Keep the square only if the capture is legal, since only then is the position different."""
    neighbours = PAWN_ATTACKS[state.player ^ 1, target] & state.sides[state.player]
    if neighbours & state.pieces[PAWN] and en_passant_capturers(state, target):
        state.en_passant = target
        state.key ^= ZOBRIST_EN_PASSANT[target]


@inline
def _find_checks_and_pins(state: Struct) -> None:
    king, enemy = king_square(state, state.player), state.player ^ 1
    checkers, pinned = close_attackers(state, king, enemy), NOTHING
    snipers = state.sides[enemy] & (
        BISHOP_LINES[king] & diagonal_sliders(state) | ROOK_LINES[king] & straight_sliders(state)
    )
    while snipers:
        sniper = lowest_index(snipers)
        shields = BETWEEN[king, sniper] & occupied(state)
        checkers |= NOTHING if shields else bit(sniper)
        pinned |= NOTHING if without_lowest(shields) else shields
        snipers = without_lowest(snipers)
    state.checkers, state.pinned = checkers, pinned & ~state.sides[enemy]
