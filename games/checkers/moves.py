"""The compiled rules of English draughts: listing moves and playing them."""

import numpy as np

from games.bits import NOTHING, ONE, bit, without_lowest
from games.chance import STEP, scramble
from games.checkers.board import (
    DARK,
    DOWN_LEFT,
    END_ROWS,
    NO_HOPS,
    OFFSETS,
    QUIET_PLIES_TO_DRAW,
    SQUARE_OF,
    UP_LEFT,
    pack,
    unpack,
)
from games.compiler import Array, Bits, Move, Struct, inline, routine
from games.compiler.intrinsics import byte_swap, lowest_index, popcount

MAX_MOVES = 68
"""Twelve kings have at most 48 steps. Jumps stay on one of four lattices of eight squares, and
no placing of pieces gives more than 17 routes on a lattice."""

DOWNWARDS, UPWARDS = range(2)
FLIP_ROW = 56


def _move_table(distance: int) -> Array:
    """Tabulate the steps (distance 1) or single jumps (2) by their bit in a pair of fans."""
    table = np.zeros((2, 64), np.int32)
    for direction, offset in enumerate(OFFSETS.tolist()):
        heading, is_right = divmod(direction, 2)
        route = NO_HOPS << 2 | direction if distance == 2 else 0
        for target in SQUARE_OF:
            origin = (target - distance * offset) % 64
            table[heading, target ^ FLIP_ROW * is_right] = pack(origin, target, route)
    return table


STEPS, SINGLE_JUMPS = _move_table(1), _move_table(2)
JUMPED = np.array(
    [
        [bit(cell + offset) if cell + 2 * offset in SQUARE_OF else 0 for offset in OFFSETS.tolist()]
        for cell in range(64)
    ],
    np.uint64,
)
"""For a cell and a direction, the cell that a hop passes over, if it lands on the board."""


@inline
def movers(state: Struct) -> tuple[Bits, Bits, Bits]:
    """Return the mover's pieces that may go down, those that may go up, and the empty squares."""
    if_white = NOTHING - np.uint64(state.player)
    return (
        state.mover & (state.kings | ~if_white),
        state.mover & (state.kings | if_white),
        DARK ^ (state.mover | state.waiter),
    )


@inline
def jumpers(down: Bits, up: Bits, victims: Bits, empty: Bits) -> Bits:
    """Return those pieces, of the ones that may go down and up, that can jump a victim."""
    downwards = (empty >> 7 & victims) >> 7 | (empty >> 9 & victims) >> 9
    upwards = (empty << 7 & victims) << 7 | (empty << 9 & victims) << 9
    return down & downwards | up & upwards


@inline
def step_fans(down: Bits, up: Bits, empty: Bits) -> tuple[Bits, Bits]:
    """Return a fan of the steps down, and one of the steps up.

    A fan has one bit for each move: the target of a move to the left, or that of a move to the
    right turned upside down, which puts it on a light cell. One loop then lists both kinds.
    """
    return (
        down << 7 & empty | byte_swap(down << 9 & empty),
        up >> 9 & empty | byte_swap(up >> 7 & empty),
    )


@inline
def _hop_fans(down: Bits, up: Bits, victims: Bits, empty: Bits) -> tuple[Bits, Bits]:
    return (
        (down << 7 & victims) << 7 & empty | byte_swap((down << 9 & victims) << 9 & empty),
        (up >> 9 & victims) >> 9 & empty | byte_swap((up >> 7 & victims) >> 7 & empty),
    )


@inline
def _may_hop_again(state: Struct, down_fan: Bits, up_fan: Bits, empty: Bits) -> bool:
    """Rule out most multi-jumps cheaply: while the mover has a king, any piece might turn back."""
    down, up = down_fan | byte_swap(down_fan), up_fan | byte_swap(up_fan)
    turning = down | up if state.mover & state.kings else NOTHING
    return jumpers(down | turning, up | turning, state.waiter, empty) & DARK != NOTHING


@inline
def list_fans(down_fan: Bits, up_fan: Bits, table: Array, moves: Array) -> int:
    """List the moves of two fans, from `STEPS` or `SINGLE_JUMPS`, and return how many."""
    count = NOTHING
    while down_fan:
        moves[count] = table[DOWNWARDS, lowest_index(down_fan)]
        down_fan = without_lowest(down_fan)
        count += ONE
    while up_fan:
        moves[count] = table[UPWARDS, lowest_index(up_fan)]
        up_fan = without_lowest(up_fan)
        count += ONE
    return int(np.int64(count))


@routine
def _list_routes(
    move: Move, first: int, last: int, victims: Bits, empty: Bits, moves: Array, count: int
) -> int:
    """Append every way of finishing a jump in the directions from `first` to `last`."""
    origin, cell, route = unpack(move)
    count_before = count
    for direction in range(first, last + 1):
        victim = JUMPED[np.uint64(cell), np.uint64(direction)] & victims
        landing = cell + 2 * OFFSETS[np.uint64(direction)]
        if victim and empty & bit(landing):
            longer = pack(origin, landing, route << 2 | direction)
            count = _list_routes(longer, first, last, victims ^ victim, empty, moves, count)
    if count > count_before:
        return count
    moves[np.uint64(count)] = move
    return count + 1


@routine
def _list_jumps(state: Struct, moves: Array) -> int:
    """List jumps of any length. A man's ends on the crowning row, having no way forward."""
    down, up, empty = movers(state)
    pieces = jumpers(down, up, state.waiter, empty)
    count = 0
    while pieces:
        cell = int(np.int64(lowest_index(pieces)))
        piece = bit(cell)
        first = DOWN_LEFT if down & piece else UP_LEFT
        last = (UP_LEFT if up & piece else DOWN_LEFT) + 1
        start = pack(cell, cell, NO_HOPS)
        count = _list_routes(start, first, last, state.waiter, empty | piece, moves, count)
        pieces ^= piece
    return count


@inline
def legal_moves(state: Struct, past: Array, moves: Array) -> int:
    down, up, empty = movers(state)
    down_fan, up_fan = _hop_fans(down, up, state.waiter, empty)
    if not down_fan | up_fan:
        down_fan, up_fan = step_fans(down, up, empty)
        return list_fans(down_fan, up_fan, STEPS, moves)
    if _may_hop_again(state, down_fan, up_fan, empty):
        return _list_jumps(state, moves)
    return list_fans(down_fan, up_fan, SINGLE_JUMPS, moves)


@inline
def count_moves(state: Struct, past: Array, moves: Array) -> int:
    down, up, empty = movers(state)
    down_fan, up_fan = _hop_fans(down, up, state.waiter, empty)
    if _may_hop_again(state, down_fan, up_fan, empty):
        return _list_jumps(state, moves)
    down_steps, up_steps = step_fans(down, up, empty)
    hops = popcount(down_fan) + popcount(up_fan)
    steps = popcount(down_steps) + popcount(up_steps)
    return hops if hops else steps


@inline
def play(state: Struct, move: Move) -> None:
    origin, cell, route = unpack(move)
    source, target = bit(origin), bit(cell)
    is_king = state.kings & source != NOTHING
    captured = NOTHING
    while route > NO_HOPS:
        offset = OFFSETS[np.uint64(route & 3)]
        captured |= bit(cell - offset)
        cell -= 2 * offset
        route >>= 2
    state.mover, state.waiter = state.waiter ^ captured, state.mover ^ source ^ target
    state.kings = state.kings & ~(captured | source) | target & (DARK if is_king else END_ROWS)
    state.quiet_plies = (state.quiet_plies + 1) * (is_king & (captured == NOTHING))
    state.player ^= 1


@inline
def result(state: Struct) -> int:
    return -1


@inline
def key(state: Struct) -> Bits:
    pieces = state.mover | byte_swap(state.waiter)
    return scramble(pieces) ^ scramble(state.kings + np.uint64(state.player) + STEP)


@inline
def is_drawn(state: Struct) -> bool:
    return state.quiet_plies >= QUIET_PLIES_TO_DRAW


@inline
def reversible_plies(state: Struct) -> int:
    return int(np.int64(state.quiet_plies))


@inline
def must_jump(state: Struct) -> bool:
    down, up, empty = movers(state)
    return jumpers(down, up, state.waiter, empty) != NOTHING
