"""The kernels that Python calls to set a board up, count it, and judge its stones."""

import numpy as np

from games.compiler import Array, Struct, kernel
from games.compiler.casts import int64
from games.compiler.intrinsics import copy_struct
from games.go.board import (
    AROUND,
    BLACK,
    EDGE,
    EMPTY,
    PATTERN_BITS,
    POINTS,
    WHITE,
    ZOBRIST_STONES,
    add_empty,
    beside,
    place_stone,
    play,
)
from games.go.playout import playout_move
from games.go.scoring import count_area, sign_of


@kernel
def set_up(state: Struct, colours: Array) -> int:
    """Lay a colour on every point of a blank state, capturing nothing. Returns `count_area`."""
    state.board_key = ZOBRIST_STONES[EMPTY, state.lines]
    for point in range(POINTS):
        if colours[point] == EDGE:
            state.colour[point] = EDGE
            for bit, step in enumerate(AROUND):
                state.pattern[beside(point, -step)] |= PATTERN_BITS[EDGE] << bit
        else:
            add_empty(state, point)
    for point in range(POINTS):
        if colours[point] == BLACK or colours[point] == WHITE:
            place_stone(state, point, int64(colours[point]))
    return count_area(state)


@kernel
def add_ownership(
    start: Struct, state: Struct, playouts: int, dice: Array, scratch: Array, totals: Array
) -> None:
    """Play on from `start` many times, adding 1 to each point that Black gets and -1 for White."""
    for playout in range(playouts):
        copy_struct(state, start)
        state.passes, state.ko, state.player = 0, 0, playout & 1
        for _ in range(4 * POINTS):
            if state.passes < 2:
                play(state, np.int32(playout_move(state, scratch, dice)))
        count_area(state)
        for point in range(POINTS):
            totals[point] += sign_of(int64(state.colour[point] | state.reach[point]))
