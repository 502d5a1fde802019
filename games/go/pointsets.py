"""The whole board at once: sets of points as 256 bits, with a bit for each point."""

import numpy as np

from games.bits import EVERYWHERE, NOTHING
from games.compiler import Struct, inline
from games.compiler.bitsets import count_bits, lanes_beside, pop_lowest, where_equal
from games.compiler.casts import uint64
from games.compiler.lanes import Lanes, load_lanes
from games.go.board import (
    BLACK,
    EMPTY,
    NOWHERE,
    OTHER_COLOUR,
    POINTS,
    WHITE,
    WIDTH,
    pseudo_liberties,
)
from games.go.tactics import MOST_PSEUDO_LIBERTIES

EACH_POINT = np.arange(POINTS, dtype=np.uint8)
ALONE = np.packbits(np.eye(POINTS, dtype=np.uint8), axis=1, bitorder="little").view(np.uint64)


@inline
def only(point: int) -> Lanes:
    return load_lanes(ALONE[uint64(point)])


@inline
def without(points: Lanes, others: Lanes) -> Lanes:
    return points & (others ^ EVERYWHERE)


@inline
def given(condition: bool, points: Lanes) -> Lanes:
    """Return the points, or none unless the condition holds, without a branch."""
    return points & (NOTHING - uint64(condition))


@inline
def rows_beside(points: Lanes) -> tuple[Lanes, Lanes]:
    """Return the points moved one row up, and one row down."""
    lower, higher = lanes_beside(points)
    return points << WIDTH | lower >> 3 * WIDTH, points >> WIDTH | higher << 3 * WIDTH


@inline
def neighbours(points: Lanes) -> Lanes:
    above, below = rows_beside(points)
    return above | below | points << 1 | points >> 1


@inline
def beside_several(points: Lanes) -> tuple[Lanes, Lanes]:
    """Return the points beside at least two of these, and those beside at least three."""
    (above, below), right, left = rows_beside(points), points << 1, points >> 1
    both_rows, both_columns = above & below, right & left
    either_row, either_column = above | below, right | left
    two = both_rows | both_columns | either_row & either_column
    return two, both_rows & either_column | both_columns & either_row


@inline
def by_liberties(state: Struct) -> tuple[Lanes, Lanes, Lanes]:
    """Return the stones in atari, those with `two_liberties`, and those with more than two."""
    empty = where_equal(state.colour, EMPTY)
    black, white = where_equal(state.colour, BLACK), where_equal(state.colour, WHITE)
    single = without(black, neighbours(black)) | without(white, neighbours(white))
    beside_two, beside_three = beside_several(empty)
    one, two = without(single, beside_two), without(single & beside_two, beside_three)
    more = single & beside_three
    groups = without(where_equal(state.group, EACH_POINT), single | only(NOWHERE))
    for _ in range(count_bits(groups)):
        group, groups = pop_lowest(groups)
        stones = where_equal(state.group, group)
        liberties = count_bits(neighbours(stones) & empty)
        is_read = pseudo_liberties(state.tally[group]) <= MOST_PSEUDO_LIBERTIES
        one = one | given(liberties == 1, stones)
        two = two | given((liberties == 2) & is_read, stones)
        more = more | given(liberties > 2, stones)
    return one, two, more


@inline
def playable_points(state: Struct, colour: int, in_atari: Lanes) -> tuple[Lanes, Lanes]:
    """Return where `is_playable` holds, and those of the points at which a stone captures."""
    empty, own = where_equal(state.colour, EMPTY), where_equal(state.colour, colour)
    victims = where_equal(state.colour, colour ^ OTHER_COLOUR) & in_atari
    breathing = without(neighbours(without(own, in_atari) | victims), only(state.ko))
    playable = empty & (neighbours(empty) | breathing)
    return playable, playable & neighbours(victims)
