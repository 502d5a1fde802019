"""Reading liberties: which moves capture, which walk into atari, and which ladders work."""

import numpy as np

from games.compiler import Array, Struct, inline, routine
from games.compiler.casts import int64
from games.compiler.intrinsics import popcount
from games.go.board import (
    CORNER_BITS,
    EMPTY,
    LIBERTY,
    NOWHERE,
    ONE_STONE,
    OTHER_COLOUR,
    POINTS,
    SIDE_BITS,
    SIDES,
    WIDTH,
    beside,
    empty_around,
    in_atari,
    is_playable,
    liberty_sum,
    mover,
    play,
    pseudo_liberties,
    stone_count,
    tally_at,
)
from games.go.scoring import colours_touching

MOST_PSEUDO_LIBERTIES = 6
"""A group with more pseudo-liberties than this is taken to have more than two liberties."""
LONGEST_LADDER = 24
LARGEST_DEAD_SPACE = 6
KILLING_SPREAD = (0, 0, 1, 6, 11, 20)
"""By number of stones, the sum of their squared distances apart in the loosest killing shape."""


@inline
def last_liberty(tally: int) -> int:
    """Return the liberty of a group in atari."""
    return int64(np.uint32(liberty_sum(tally)) // np.uint32(pseudo_liberties(tally))) & (POINTS - 1)


@inline
def open_sides(state: Struct, point: int) -> int:
    return popcount(empty_around(state, point) & SIDE_BITS)


@inline
def is_eye(state: Struct, point: int) -> bool:
    """Say whether the mover's stones surround a point, with too few cuts to make it false."""
    player = int64(state.player)
    own, other = state.pattern[point] >> 8 * player, state.pattern[point] >> 8 * (1 - player)
    if own & SIDE_BITS != SIDE_BITS:
        return False
    return popcount(other & ~own & CORNER_BITS) + (own & other & SIDE_BITS != 0) < 2


@routine
def two_liberties(state: Struct, stone: int) -> tuple[int, int]:
    """Return the liberties of a group that has exactly two, or else `NOWHERE` twice."""
    tally = tally_at(state, stone)
    first = second = NOWHERE
    if pseudo_liberties(tally) > MOST_PSEUDO_LIBERTIES or in_atari(tally):
        return NOWHERE, NOWHERE
    for _ in range(stone_count(tally)):
        if empty_around(state, stone) & SIDE_BITS:
            for step in SIDES:
                point = beside(stone, step)
                if (state.colour[point] == EMPTY) & (point != first) & (point != second):
                    if second != NOWHERE:
                        return NOWHERE, NOWHERE
                    first, second = point, first
        stone = int64(state.next_stone[stone])
    return first, second


@routine
def tally_after(state: Struct, point: int, colour: int) -> int:
    """Return the tally of the group that a stone would make, without playing it.

    Of the liberties that a capture gives, only those beside the new stone are counted.
    """
    total, seen = ONE_STONE, (0, 0, 0)
    for step in SIDES:
        neighbour = beside(point, step)
        found, group = state.colour[neighbour], int64(state.group[neighbour])
        tally = state.tally[group]
        is_new = (group != seen[0]) & (group != seen[1]) & (group != seen[2])
        is_freed = (found == EMPTY) | (found == colour ^ OTHER_COLOUR) & in_atari(tally)
        total += (found == colour) * (tally * is_new - LIBERTY[point])
        total += is_freed * LIBERTY[neighbour]
        seen = (group, seen[0], seen[1])
    return total


@routine
def stones_captured(state: Struct, point: int, colour: int) -> int:
    """Return the size of the largest group that a stone would capture."""
    most = 0
    for step in SIDES:
        neighbour = beside(point, step)
        tally = tally_at(state, neighbour)
        is_taken = (state.colour[neighbour] == colour ^ OTHER_COLOUR) & in_atari(tally)
        most = max(most, stone_count(tally) * is_taken)
    return most


@routine
def stones_at_risk(state: Struct, point: int, colour: int) -> int:
    """Count the stones that a move which captures nothing would leave in atari."""
    if open_sides(state, point) >= 2:
        return 0
    tally = tally_after(state, point, colour)
    if not in_atari(tally) or stones_captured(state, point, colour):
        return 0
    return stone_count(tally)


@routine
def is_killing_shape(state: Struct, point: int, colour: int) -> bool:
    """Say whether a stone would make a group so compact that its capture leaves only one eye."""
    stones, seen = 1, (0, 0, 0)
    rows = columns = squares = 0
    for step in SIDES:
        group = stone = int64(state.group[beside(point, step)])
        if state.colour[stone] == colour and group not in seen:
            seen = (group, seen[0], seen[1])
            for _ in range(stone_count(state.tally[group])):
                up, across = stone // WIDTH - point // WIDTH, stone % WIDTH - point % WIDTH
                rows, columns = rows + up, columns + across
                stones, squares = stones + 1, squares + up * up + across * across
                stone = int64(state.next_stone[stone])
    spread = stones * squares - rows * rows - columns * columns
    return stones < len(KILLING_SPREAD) and spread <= KILLING_SPREAD[stones]


@routine
def add_counter_captures(state: Struct, stone: int, moves: Array, count: int) -> int:
    """Extend a list of moves with those that capture a neighbour of this group."""
    colour = int64(state.colour[stone])
    for _ in range(stone_count(tally_at(state, stone))):
        for step in SIDES:
            neighbour = beside(stone, step)
            tally = tally_at(state, neighbour)
            if (state.colour[neighbour] == colour ^ OTHER_COLOUR) & in_atari(tally):
                point = last_liberty(tally)
                if point != state.ko and count < len(moves):
                    moves[count] = point
                    count += 1
        stone = int64(state.next_stone[stone])
    return count


@routine
def vital_point(state: Struct, start: int) -> int:
    """Nakade: return the point that leaves a small space of the opponent's with one eye, if any."""
    space, size, done = state.reach, 1, 0
    space[0] = start
    vital, most = NOWHERE, 1
    while done < size:
        point = int64(space[done])
        done += 1
        if colours_touching(state, point, SIDE_BITS) & mover(state):
            return NOWHERE
        if open_sides(state, point) >= most:
            vital = point if open_sides(state, point) > most else NOWHERE
            most = open_sides(state, point)
        for step in SIDES:
            neighbour = beside(point, step)
            is_new = state.colour[neighbour] == EMPTY
            for index in range(size):
                is_new &= space[index] != neighbour
            space[size] = neighbour
            size += is_new
        if size > LARGEST_DEAD_SPACE:
            return NOWHERE
    return vital if most >= size - 2 else NOWHERE


@routine
def is_laddered(state: Struct, stone: int, atari: int) -> bool:
    """Say whether the mover, playing `atari`, chases a group down. This plays on the state."""
    chaser = mover(state)
    for _ in range(LONGEST_LADDER):
        if not is_playable(state, atari, chaser):
            return False
        play(state, np.int32(atari))
        tally = tally_at(state, stone)
        if not in_atari(tally) or add_counter_captures(state, stone, state.reach[:1], 0):
            return False
        escape = last_liberty(tally)
        if not is_playable(state, escape, chaser ^ OTHER_COLOUR):
            return True
        play(state, np.int32(escape))
        if in_atari(tally_at(state, stone)):
            return True
        first, second = two_liberties(state, stone)
        if first == NOWHERE:
            return False
        atari = first if open_sides(state, first) >= open_sides(state, second) else second
    return False
