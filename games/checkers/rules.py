"""Everything that compiled search is given about checkers, and how it should order moves."""

import numpy as np

from games.bits import NOTHING, bit
from games.checkers import database, evaluation, moves
from games.checkers.board import END_ROWS, unpack
from games.checkers.evaluation import MAN_VALUE
from games.compiler import Move, Struct, inline
from games.compiler.casts import int64
from games.compiler.intrinsics import leading_zeros
from games.rules import Rules

CROWNING_PROMISE = 4_096


@inline
def gain(state: Struct, move: Move) -> int:
    _, _, route = unpack(move)
    hops = (63 - int(np.int64(leading_zeros(route | 1)))) >> 1
    return MAN_VALUE * hops


@inline
def move_promise(state: Struct, move: Move) -> int:
    origin, target, _ = unpack(move)
    crowns = (bit(target) & END_ROWS != NOTHING) & (bit(origin) & state.kings == NOTHING)
    return CROWNING_PROMISE * crowns


@inline
def move_slot(state: Struct, move: Move) -> int:
    """Number a step by the corner that it crosses, its heading and the kind of piece."""
    origin, target, _ = unpack(move)
    is_king = bit(origin) & state.kings != NOTHING
    return is_king << 7 | (target > origin) << 6 | (origin + target) >> 1


@inline
def cell(state: Struct, index: int, columns: int) -> int:
    owner = (int64(state.mover) >> index & 1) - (int64(state.waiter) >> index & 1)
    return owner << (int64(state.kings) >> index & 1)


RULES = Rules(
    max_moves=moves.MAX_MOVES,
    legal_moves=moves.legal_moves,
    count_moves=moves.count_moves,
    play=moves.play,
    result=moves.result,
    key=moves.key,
    cell=cell,
    is_drawn=moves.is_drawn,
    reversible_plies=moves.reversible_plies,
    is_forced=moves.must_jump,
    evaluate=evaluation.evaluate,
    material=evaluation.material,
    gain=gain,
    move_promise=move_promise,
    move_slot=move_slot,
    exact_value=database.exact_value,
)
