"""The Go board: stones, the groups that they form, and how a move changes both.

A *point* is `row * 16 + column`, counted from 1 at the bottom left, so that a border of `EDGE`
surrounds a board of any size. A move is a point, or `PASS`.

A group does not list its liberties. Its *tally* adds up, for every side of every stone that faces
an empty point (a *pseudo-liberty*), 1, the point and the point's square. One addition keeps that
up to date, and it answers the two questions that matter: the count is 0 when the group is
captured, and the group is in atari when count * (sum of squares) = sum * sum.

`board_key` is made by Zobrist hashing: it is the XOR of a random number for each stone.
"""

import numpy as np

from games.chance import random_keys
from games.compiler import Bits, Move, Struct, inline, routine, struct
from games.compiler.casts import int64

MAX_SIZE = 13
WIDTH = 16
POINTS = 256
PASS = NOWHERE = 0
EMPTY, BLACK, WHITE, EDGE = range(4)
OTHER_COLOUR = BLACK ^ WHITE

SIDES = (WIDTH, 1, -WIDTH, -1)
AROUND = (*SIDES, WIDTH + 1, 1 - WIDTH, -WIDTH - 1, WIDTH - 1)
SIDE_BITS, CORNER_BITS, ALL_AROUND = 0x0F, 0xF0, 0xFF
PATTERN_BITS = (0, 0x001, 0x100, 0x101)
"""By colour. A point's *pattern* has a bit for each of `AROUND` in Black's byte and in White's."""

SUM_SHIFT, SQUARES_SHIFT, STONES_SHIFT = 10, 28, 54
ONE_STONE = 1 << STONES_SHIFT
LIBERTY = np.array([1 | each << SUM_SHIFT | each**2 << SQUARES_SHIFT for each in range(POINTS)])
ZOBRIST_STONES = random_keys(0x60, EDGE, POINTS)

STATE = struct(
    board_key=np.uint64,
    tally=(np.int64, POINTS),  # by group
    pattern=(np.uint16, POINTS),
    colour=(np.uint8, POINTS),
    group=(np.uint8, POINTS),  # one of the group's stones, or NOWHERE
    next_stone=(np.uint8, POINTS),  # a ring through the group, never cleared
    empties=(np.uint8, POINTS),
    empty_index=(np.uint8, POINTS),
    reach=(np.uint8, POINTS),  # scratch space for scoring
    half_komi=np.int32,
    stone_lead=np.int32,  # Black's stones less White's
    empty_count=np.uint8,
    lines=np.uint8,  # the size of the board
    player=np.uint8,
    passes=np.uint8,
    ko=np.uint8,
    last_move=np.uint8,
    move_before=np.uint8,
)


@inline
def beside(point: int, step: int) -> int:
    """Step to a neighbour. The mask shows the compiler that the index is not negative."""
    return (point + step) & (POINTS - 1)


@inline
def mover(state: Struct) -> int:
    """Return the colour of the player to move."""
    return BLACK + state.player


@inline
def tally_at(state: Struct, stone: int) -> int:
    return state.tally[state.group[stone]]


@inline
def stone_count(tally: int) -> int:
    return tally >> STONES_SHIFT


@inline
def pseudo_liberties(tally: int) -> int:
    """Count a group's liberties, each once for every stone that touches it."""
    return tally & (1 << SUM_SHIFT) - 1


@inline
def liberty_sum(tally: int) -> int:
    return (tally & (1 << SQUARES_SHIFT) - 1) >> SUM_SHIFT


@inline
def in_atari(tally: int) -> bool:
    """Say whether a group has at most one liberty."""
    squares = (tally & ONE_STONE - 1) >> SQUARES_SHIFT
    return pseudo_liberties(tally) * squares == liberty_sum(tally) * liberty_sum(tally)


@inline
def empty_around(state: Struct, point: int) -> int:
    """Return a bit for each of the eight neighbours that is empty."""
    pattern = state.pattern[point]
    return ~(pattern | pattern >> 8) & ALL_AROUND


@inline
def is_playable(state: Struct, point: int, colour: int) -> bool:
    """Say whether a stone on an empty point would be neither suicide nor the retaking of a ko."""
    if empty_around(state, point) & SIDE_BITS:
        return True
    breathes = False
    for step in SIDES:
        neighbour = beside(point, step)
        short = in_atari(tally_at(state, neighbour))
        breathes |= state.colour[neighbour] == (colour ^ OTHER_COLOUR if short else colour)
    return breathes and point != state.ko


@inline
def set_colour(state: Struct, point: int, colour: int) -> None:
    """Put a colour on an empty point, or take the same colour off again."""
    state.colour[point] ^= colour
    state.board_key ^= ZOBRIST_STONES[colour & EDGE, point]
    bits = PATTERN_BITS[BLACK] if colour == BLACK else PATTERN_BITS[WHITE]
    for step in AROUND:
        state.pattern[beside(point, -step)] ^= bits
        bits <<= 1


@inline
def add_empty(state: Struct, point: int) -> None:
    state.empties[state.empty_count] = point
    state.empty_index[point] = state.empty_count
    state.empty_count += 1


@inline
def swap_empties(state: Struct, point: int, index: int) -> None:
    """Move an empty point to a given place in the list of them."""
    other, place = state.empties[np.uint8(index)], state.empty_index[point]
    state.empties[place], state.empty_index[other] = other, place
    state.empties[np.uint8(index)], state.empty_index[point] = point, index


@inline
def join(state: Struct, kept: int, absorbed: int) -> None:
    """Make two groups one, renaming the stones of the smaller."""
    if state.tally[kept] < state.tally[absorbed]:
        kept, absorbed = absorbed, kept
    state.tally[kept] += state.tally[absorbed]
    stone = absorbed
    while state.group[stone] != kept:
        state.group[stone] = kept
        stone = state.next_stone[stone]
    ring = state.next_stone
    ring[kept], ring[absorbed] = ring[absorbed], ring[kept]


@inline
def place_stone(state: Struct, point: int, colour: int) -> None:
    """Put a stone on an empty point and connect it, but capture nothing."""
    set_colour(state, point, colour)
    state.stone_lead += 1 if colour == BLACK else -1
    state.empty_count -= 1
    swap_empties(state, point, int64(state.empty_count))
    tally = ONE_STONE
    for step in SIDES:
        neighbour = beside(point, step)
        state.tally[state.group[neighbour]] -= LIBERTY[point]
        tally += LIBERTY[neighbour] * (state.colour[neighbour] == EMPTY)
    state.tally[point], state.tally[NOWHERE] = tally, 0
    state.group[point] = state.next_stone[point] = point
    for step in SIDES:
        neighbour = beside(point, step)
        if (state.colour[neighbour] == colour) & (state.group[neighbour] != state.group[point]):
            join(state, state.group[neighbour], state.group[point])


@inline
def remove_group(state: Struct, stone: int, colour: int) -> None:
    while state.colour[stone] != EMPTY:
        set_colour(state, stone, colour)
        state.stone_lead -= 1 if colour == BLACK else -1
        state.group[stone] = NOWHERE
        add_empty(state, stone)
        for step in SIDES:
            state.tally[state.group[beside(stone, step)]] += LIBERTY[stone]
        stone = int64(state.next_stone[stone])


@routine
def play(state: Struct, move: Move) -> None:
    point, colour = move & (POINTS - 1), mover(state)
    state.player ^= 1
    state.move_before, state.last_move, state.ko = state.last_move, point, NOWHERE
    if point == PASS:
        state.passes += 1
        return
    state.passes = 0
    place_stone(state, point, colour)
    empties_before, enemy = state.empty_count, colour ^ OTHER_COLOUR
    for step in SIDES:
        neighbour = beside(point, step)
        if (state.colour[neighbour] == enemy) & (pseudo_liberties(tally_at(state, neighbour)) == 0):
            remove_group(state, neighbour, enemy)
    if state.empty_count == empties_before + 1:
        captured = state.empties[empties_before]
        if tally_at(state, point) == ONE_STONE + LIBERTY[captured]:
            state.ko = captured


@inline
def key_after(state: Struct, point: int) -> Bits:
    """Return the `board_key` that the mover's stone on this point would lead to."""
    colour, enemy = mover(state), mover(state) ^ OTHER_COLOUR
    key = state.board_key ^ ZOBRIST_STONES[colour, point]
    seen = (0, 0, 0)
    for step in SIDES:
        neighbour = beside(point, step)
        group = stone = int64(state.group[neighbour])
        if state.colour[neighbour] == enemy and in_atari(state.tally[group]) and group not in seen:
            seen = (group, seen[0], seen[1])
            for _ in range(stone_count(state.tally[group])):
                key ^= ZOBRIST_STONES[enemy, stone]
                stone = int64(state.next_stone[stone])
    return key
