"""The compiled rules of chess, gathered with all that the game knows about playing well."""

from games.bits import without_lowest
from games.chess import evaluation, moves, play, tactics
from games.chess.board import BISHOP, DARK_SQUARES, KNIGHT, PAWN, QUEEN, ROOK
from games.compiler import Bits, Struct, inline
from games.compiler.casts import int64, uint64
from games.rules import Rules

FIFTY_MOVES = 100


@inline
def result(state: Struct) -> int:
    return -1 if state.checkers else 0


@inline
def key(state: Struct) -> Bits:
    return state.key


@inline
def lacks_material(state: Struct) -> bool:
    """Say whether no mate can be set up: one knight at most, or only bishops of one colour."""
    if state.pieces[PAWN] | state.pieces[ROOK] | state.pieces[QUEEN]:
        return False
    knights, bishops = state.pieces[KNIGHT], state.pieces[BISHOP]
    if knights:
        return not without_lowest(knights | bishops)
    return not (bishops & DARK_SQUARES and bishops & ~DARK_SQUARES)


@inline
def is_drawn(state: Struct) -> bool:
    return state.clock >= FIFTY_MOVES or lacks_material(state)


@inline
def reversible_plies(state: Struct) -> int:
    return int64(state.clock)


@inline
def is_forced(state: Struct) -> bool:
    return bool(state.checkers)


@inline
def cell(state: Struct, index: int, columns: int) -> int:
    square = uint64(index ^ 56)
    own, other = (int64(state.sides[state.player]), int64(state.sides[state.player ^ 1]))
    return ((own >> int64(square) & 1) - (other >> int64(square) & 1)) * (
        int64(state.kinds[square]) + 1
    )


RULES = Rules(
    max_moves=moves.MAX_MOVES,
    legal_moves=moves.legal_moves,
    count_moves=moves.count_moves,
    play=play.play,
    result=result,
    key=key,
    cell=cell,
    is_drawn=is_drawn,
    reversible_plies=reversible_plies,
    evaluate=evaluation.evaluate,
    material=evaluation.material,
    traits=evaluation.traits,
    is_forced=is_forced,
    tactical_moves=moves.tactical_moves,
    gain=tactics.gain,
    exchange_loss=tactics.exchange_loss,
    move_promise=tactics.move_promise,
    threats=tactics.threats,
    move_safety=tactics.move_safety,
    move_slot=tactics.move_slot,
    may_skip=tactics.may_skip,
    skip_turn=play.skip_turn,
)
