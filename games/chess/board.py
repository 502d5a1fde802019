"""The state of a chess game, its moves, and the bitboards that both are made of.

Squares run from a1 (0) through h1 (7) to h8 (63), and bit n of a bitboard stands for square n.
A move packs, from its lowest bit: its origin, its target, the kind that moves, and the kind that
a pawn becomes, which is 0 if it stays a pawn. `castling.py` says how castling is packed.
"""

import numpy as np

from games.compiler import Bits, Move, Struct, inline, struct

WHITE, BLACK = range(2)
PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING, EMPTY = range(7)
EN_PASSANT = 1 << 18
"""The flag on a move that captures en passant."""

RANK, FILE = np.divmod(np.arange(64), 8)
"""By square, from 0 to 7."""

FILES = np.array([0x0101010101010101 << file for file in range(8)], np.uint64)
RANKS = np.array([0xFF << 8 * rank for rank in range(8)], np.uint64)
FILE_A, FILE_H = FILES[0], FILES[7]
BACK_RANKS = RANKS[0] | RANKS[7]
DARK_SQUARES = np.uint64(0xAA55AA55AA55AA55)

STATE = struct(
    pieces=(np.uint64, 6),  # by kind, of both sides
    sides=(np.uint64, 2),
    kinds=(np.uint8, 64),  # by square
    key=np.uint64,
    checkers=np.uint64,  # the pieces that attack the mover's king
    pinned=np.uint64,  # the mover's pieces that shield their king
    placement=np.int32,  # White's lead in material and piece-square terms, as a score pair
    plies=np.uint32,  # since White's first move
    castling=np.uint64,  # the rooks that may still castle
    clock=np.uint16,  # plies since a capture or a pawn's move
    en_passant=np.uint8,  # the target of a legal capture, or 0
    player=np.uint8,
)


@inline
def rotate(bits: Bits, step: int) -> Bits:
    """Move every square by `step`, which may be negative, with a single instruction."""
    return bits << (step & 63) | bits >> (-step & 63)


@inline
def forward(side: int) -> int:
    """Return the step that takes one of this side's pawns ahead."""
    return 8 - 16 * side


@inline
def occupied(state: Struct) -> Bits:
    return state.sides[WHITE] | state.sides[BLACK]


@inline
def new_move(kind: int, origin: int, target: int) -> Move:
    return origin | target << 6 | kind << 12


@inline
def promoting(move: Move, kind: int) -> Move:
    return move | kind << 15


@inline
def origin_of(move: Move) -> int:
    return move & 63


@inline
def target_of(move: Move) -> int:
    return move >> 6 & 63


@inline
def kind_of(move: Move) -> int:
    return move >> 12 & 7


@inline
def promotion_of(move: Move) -> int:
    return move >> 15 & 7


@inline
def nature_of(move: Move) -> int:
    """Return all but the squares: the kind, the promotion and the en passant flag."""
    return move >> 12 & 127
