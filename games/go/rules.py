"""The compiled rules of Go. One set serves every size and komi, which the state carries."""

from games.compiler import Array, Bits, Struct, inline, routine
from games.compiler.bitsets import count_bits, lane, list_bits, pop_lowest, where_equal
from games.compiler.casts import int64, uint64
from games.compiler.intrinsics import popcount
from games.compiler.lanes import Lanes
from games.go.board import (
    MAX_SIZE,
    NOWHERE,
    OTHER_COLOUR,
    PASS,
    WIDTH,
    ZOBRIST_STONES,
    key_after,
    mover,
    play,
)
from games.go.evaluation import evaluate, material, move_promise
from games.go.playout import playout_move, random_move
from games.go.pointsets import by_liberties, given, only, playable_points, without
from games.go.priors import rate_moves
from games.go.scoring import result
from games.rules import Rules

SITUATION_BITS = uint64(11)
"""Keys of the same board differ only in this many low bits, for the mover, passes and ko."""


@inline
def key(state: Struct) -> Bits:
    return state.board_key ^ uint64(state.ko << 3 | state.passes << 1 | state.player)


@inline
def _has_stood(board_key: Bits, past: Array) -> bool:
    matches = 0
    for index in range(len(past)):
        matches += (past[index] ^ board_key) >> SITUATION_BITS == 0
    return matches > 0


@inline
def _repeating(state: Struct, past: Array, playable: Lanes, captures: Lanes) -> Lanes:
    """Positional superko: return the points at which a stone would bring back an earlier board."""
    have_held_stones = without(playable, where_equal(state.next_stone, NOWHERE))
    found = given(False, playable)
    quiet, capturing = without(have_held_stones, captures), have_held_stones & captures
    for _ in range(count_bits(quiet)):
        point, quiet = pop_lowest(quiet)
        if _has_stood(state.board_key ^ ZOBRIST_STONES[mover(state), point], past):
            found = found | only(point)
    for _ in range(count_bits(capturing)):
        point, capturing = pop_lowest(capturing)
        if _has_stood(key_after(state, int64(point)), past):
            found = found | only(point)
    return found


@routine
def legal_moves(state: Struct, past: Array, moves: Array) -> int:
    if state.passes >= 2:
        return 0
    playable, captures = playable_points(state, mover(state), by_liberties(state)[0])
    legal = without(playable, _repeating(state, past, playable, captures))
    count = 0
    for row in range(int64(state.lines), 0, -1):
        bits = lane(legal, row >> 2) >> uint64(WIDTH * (row & 3))
        # Five points and then eight, so that what is written never runs past the end of `moves`.
        left, right = bits >> uint64(1) & uint64(0x1F), bits >> uint64(6) & uint64(0xFF)
        list_bits(moves, count, left, row * WIDTH + 1)
        list_bits(moves, count + popcount(left), right, row * WIDTH + 6)
        count += popcount(left) + popcount(right)
    moves[count] = PASS
    return count + 1


@inline
def cell(state: Struct, index: int, columns: int) -> int:
    colour = state.colour[uint64((columns - index // columns) * WIDTH + index % columns + 1)]
    return int64(colour == mover(state)) - int64(colour == mover(state) ^ OTHER_COLOUR)


RULES = Rules(
    max_moves=MAX_SIZE**2 + 1,
    legal_moves=legal_moves,
    play=play,
    result=result,
    key=key,
    cell=cell,
    evaluate=evaluate,
    material=material,
    move_promise=move_promise,
    random_move=random_move,
    playout_move=playout_move,
    rate_moves=rate_moves,
)
