"""Go for learning: the stones, and the facts about liberties that a small network finds hard."""

import numpy as np

from games.compiler import Array, Bits, Move, Struct, inline, routine
from games.compiler.bitsets import count_bits, pop_lowest, where_equal
from games.compiler.casts import int64, uint64
from games.compiler.lanes import WIDTH as WORDS
from games.compiler.lanes import Lanes, load_lanes, union
from games.encoding import WORD, Encoding, turns_and_flips
from games.go.board import BLACK, EMPTY, MAX_SIZE, OTHER_COLOUR, PASS, POINTS, WIDTH
from games.go.board import in_atari as is_in_atari
from games.go.pointsets import (
    beside_several,
    by_liberties,
    given,
    neighbours,
    only,
    playable_points,
    rows_beside,
    without,
)
from games.go.scoring import count_area, sign_of
from games.go.tactics import is_eye, tally_after

PLANES = 10

ALTERNATE_ROWS, FIRST_TWO_ROWS = uint64(0x0000FFFF0000FFFF), uint64(0x00000000FFFFFFFF)
"""Of the four rows in a word."""


def _shifts() -> Array:
    """By size and word of a plane: how far left and right to shift each four rows, and a mask."""
    size, word, four = np.ogrid[: MAX_SIZE + 1, : -(-(MAX_SIZE**2) // WORD), :WORDS]
    left = 4 * size * four - WORD * word
    mask = np.where(abs(left) < WORD, -1, 0)
    return np.stack([left.clip(0) & mask, (-left).clip(0) & mask, mask], axis=2).astype(np.uint64)


def _cell_table() -> Array:
    """By size and move: the point's cell, or the number after the last cell for a pass."""
    size, move = np.ogrid[: MAX_SIZE + 1, :POINTS]
    cell = (move // WIDTH - 1) * size + move % WIDTH - 1
    return np.where(move == PASS, size * size, cell).astype(np.uint8)


SHIFTS, CELL_OF = _shifts(), _cell_table()


@inline
def _point(state: Struct, cell: int) -> int:
    return (cell // state.lines + 1) * WIDTH + cell % state.lines + 1


@inline
def _cells(state: Struct) -> int:
    return int64(state.lines) * int64(state.lines)


@inline
def _closed_up(points: Lanes, size: Bits) -> Lanes:
    """Drop the border, so that each word begins with the cells of four rows, one after another."""
    rows = rows_beside(points)[1] >> 1
    pairs = rows & ALTERNATE_ROWS | (rows >> WIDTH & ALTERNATE_ROWS) << size
    return pairs & FIRST_TWO_ROWS | pairs >> 2 * WIDTH << size + size


@inline
def _self_ataris(state: Struct, colour: int, quiet: Lanes, in_atari: Lanes, roomy: Lanes) -> Lanes:
    """Return those of the points that capture nothing at which `stones_at_risk` is above 0."""
    own = where_equal(state.colour, colour)
    is_safe = beside_several(where_equal(state.colour, EMPTY))[0] | neighbours(own & roomy)
    found = without(quiet, is_safe)
    doubtful = found & neighbours(without(own, in_atari))
    for _ in range(count_bits(doubtful)):
        point, doubtful = pop_lowest(doubtful)
        breathes = not is_in_atari(tally_after(state, int64(point), colour))
        found = without(found, given(breathes, only(point)))
    return found


@routine
def describe(state: Struct, side: int, words: Array) -> None:
    colour, size, length = BLACK + side, uint64(state.lines), len(words) // PLANES
    empty, own = where_equal(state.colour, EMPTY), where_equal(state.colour, colour)
    other = where_equal(state.colour, colour ^ OTHER_COLOUR)
    in_atari, two_liberties, roomy = by_liberties(state)
    playable, captures = playable_points(state, colour, in_atari)
    last_move, forbidden = only(state.last_move) & (own | other), without(empty, playable)
    self_ataris = _self_ataris(state, colour, without(playable, captures), in_atari, roomy)
    plays_black = given(side == 0, empty | own | other)
    after_pass = given(state.passes > 0, empty | own | other)
    planes = (
        own, other, in_atari, two_liberties, last_move,
        forbidden, captures, self_ataris, plays_black, after_pass,
    )  # fmt: skip
    for word in range(length):
        shifts = SHIFTS[size, word]
        left, right, mask = load_lanes(shifts[0]), load_lanes(shifts[1]), load_lanes(shifts[2])
        for plane, points in enumerate(planes):
            part = _closed_up(points, size) >> right << left & mask
            words[uint64(plane * length + word)] = union(part)


@inline
def action(state: Struct, move: Move) -> int:
    return int64(CELL_OF[state.lines, uint64(move)])


@inline
def is_sensible(state: Struct, move: Move) -> bool:
    """Fill no eye, and be the first to pass only once the board is half full."""
    if move == PASS:
        return state.passes > 0 or 2 * state.empty_count <= _cells(state)
    return not is_eye(state, int64(move))


@inline
def owners(state: Struct, owners: Array) -> None:
    count_area(state)
    for cell in range(_cells(state)):
        point = _point(state, cell)
        owners[cell] = sign_of(int64(state.colour[point] | state.reach[point]))


def encoding(size: int) -> Encoding:
    return Encoding(
        rows=size,
        columns=size,
        describe=describe,
        planes=PLANES,
        action=action,
        spare_actions=0,
        is_sensible=is_sensible,
        symmetries=turns_and_flips(size),
        owners=owners,
    )
