"""The compiled rules of Go. One set serves every size and komi, which the state carries."""

from games.compiler import Array, Bits, Struct, inline, routine
from games.compiler.casts import int64, uint64
from games.go.board import (
    EMPTY,
    MAX_SIZE,
    NOWHERE,
    OTHER_COLOUR,
    PASS,
    SIDE_BITS,
    WIDTH,
    beside,
    empty_around,
    is_playable,
    key_after,
    mover,
    play,
)
from games.go.evaluation import evaluate, material, move_promise
from games.go.playout import playout_move, random_move
from games.go.priors import rate_moves
from games.go.scoring import result
from games.rules import Rules

SITUATION_BITS = uint64(11)
"""Keys of the same board differ only in this many low bits, for the mover, passes and ko."""


@inline
def key(state: Struct) -> Bits:
    return state.board_key ^ uint64(state.ko << 3 | state.passes << 1 | state.player)


@inline
def has_held_stone(state: Struct, point: int) -> bool:
    return state.next_stone[point] != NOWHERE


@inline
def repeats_board(state: Struct, point: int, past: Array) -> bool:
    """Positional superko: say whether a stone on this point would bring back an earlier board."""
    if not has_held_stone(state, point):
        return False
    board_key, matches = key_after(state, point), 0
    for index in range(len(past)):
        matches += (past[index] ^ board_key) >> SITUATION_BITS == 0
    return matches > 0


@routine
def legal_moves(state: Struct, past: Array, moves: Array) -> int:
    if state.passes >= 2:
        return 0
    count = 0
    for row in range(int64(state.lines), 0, -1):
        for column in range(1, state.lines + 1):
            point = beside(row * WIDTH, column)
            moves[uint64(count)] = point
            is_empty = state.colour[point] == EMPTY
            is_hemmed_in = empty_around(state, point) & SIDE_BITS == 0
            # Most points need no closer look, and sorting those without a branch is quicker.
            if is_empty & (is_hemmed_in | has_held_stone(state, point)):
                is_legal = is_playable(state, point, mover(state))
                count += is_legal and not repeats_board(state, point, past)
            else:
                count += is_empty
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
