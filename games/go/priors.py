"""Priors for MCTS: what a move looks worth before any search, counted in playouts won or lost."""

import numpy as np

from games.compiler import Array, Struct, inline, routine
from games.compiler.intrinsics import copy_struct
from games.go.board import (
    ALL_AROUND,
    EMPTY,
    NOWHERE,
    PASS,
    POINTS,
    SIDES,
    WIDTH,
    beside,
    in_atari,
    mover,
    play,
    stone_count,
    tally_at,
)
from games.go.patterns import is_urgent
from games.go.scoring import BOTH, colours_touching, result
from games.go.tactics import (
    is_eye,
    is_laddered,
    open_sides,
    stones_at_risk,
    stones_captured,
    two_liberties,
    vital_point,
)

HINT, GOOD, URGENT, DECISIVE = 4, 12, 24, 96
"""Every rating is one of these few steps, and its opposite for a bad move."""

WINNING_PASS, IDLE_PASS, OWN_EYE = DECISIVE, -2 * URGENT, -3 * URGENT
CAPTURE_ONE, CAPTURE_MANY, ESCAPE_ONE, ESCAPE_MANY = GOOD, URGENT, GOOD, URGENT
THROW_IN, SELF_ATARI = -GOOD, -URGENT
ATARI, LADDER, LADDERED = HINT, GOOD, -GOOD
URGENT_SHAPE, VITAL_POINT = GOOD, URGENT
NEAR_LAST_MOVE = (0, 0, GOOD, GOOD, 2 * HINT, HINT, HINT)
"""By the distance across, plus the distance up, plus the greater of the two."""
LONELY_BY_LINE = (0, -URGENT, -GOOD, HINT, 2 * HINT)
"""For a move with no stone near it, by its line from the edge."""
SMALLEST_BOARD_WITH_SIDES = 7


@routine
def rate_moves(state: Struct, moves: Array, ratings: Array, spare: Struct) -> None:
    for index in range(len(moves)):
        point = moves[index] & (POINTS - 1)
        if point == PASS:
            ratings[index] = WINNING_PASS if should_pass(state) else IDLE_PASS
        elif is_eye(state, point):
            ratings[index] = OWN_EYE
        else:
            ratings[index] = rate_tactics(state, point, spare) + rate_place(state, point)


@inline
def should_pass(state: Struct) -> bool:
    """Pass when ahead as the board stands, if that ends the game or nothing is left to settle.

    A dead stone makes the points around it neutral, so it is captured first.
    """
    if result(state) <= 0:
        return False
    neutral = 0
    for point in state.empties[: state.empty_count]:
        neutral += state.reach[point] == BOTH
    return state.passes > 0 or neutral == 0


@inline
def rate_tactics(state: Struct, point: int, spare: Struct) -> int:
    colour = mover(state)
    if open_sides(state, point) == len(SIDES):
        return 0
    risked = stones_at_risk(state, point, colour)
    if risked:
        return THROW_IN if risked == 1 else SELF_ATARI
    captured = stones_captured(state, point, colour)
    rating = CAPTURE_MANY if captured > 1 else CAPTURE_ONE * captured
    rescued = attack = 0
    for step in SIDES:
        stone = beside(point, step)
        if state.colour[stone] == colour:
            tally = tally_at(state, stone)
            rescued = max(rescued, stone_count(tally) * in_atari(tally))
        elif state.group[stone] != NOWHERE and two_liberties(state, stone)[0] != NOWHERE:
            copy_struct(spare, state)
            attack = max(attack, LADDER if is_laddered(spare, stone, point) else ATARI)
    if rescued and not captured and runs_into_ladder(state, point, spare):
        return LADDERED
    rating += ESCAPE_MANY if rescued > 1 else ESCAPE_ONE * rescued
    if open_sides(state, point) >= 2 and vital_point(state, point) == point:
        rating += VITAL_POINT
    return rating + attack + URGENT_SHAPE * is_urgent(state, point)


@inline
def runs_into_ladder(state: Struct, point: int, spare: Struct) -> bool:
    for choice in range(2):
        copy_struct(spare, state)
        play(spare, np.int32(point))
        atari = two_liberties(spare, point)[choice]
        if atari == NOWHERE:
            return False
        if is_laddered(spare, point, atari):
            return True
    return False


@inline
def rate_place(state: Struct, point: int) -> int:
    """Favour answers to the last move, and in open country the third line and above."""
    row, column = point // WIDTH, point % WIDTH
    across, up = abs(column - state.last_move % WIDTH), abs(row - state.last_move // WIDTH)
    distance = across + up + max(across, up)
    rating = 0
    if state.last_move != PASS and distance < len(NEAR_LAST_MOVE):
        rating = NEAR_LAST_MOVE[distance]
    line = min(row, column, state.lines + 1 - row, state.lines + 1 - column)
    if state.lines >= SMALLEST_BOARD_WITH_SIDES and is_lonely(state, point, line):
        rating += LONELY_BY_LINE[min(line, len(LONELY_BY_LINE) - 1)]
    return rating


@inline
def is_lonely(state: Struct, point: int, line: int) -> bool:
    """Say whether no stone is within two steps, or on the first line, within one."""
    colours = colours_touching(state, point, ALL_AROUND)
    if line > 1:
        for step in SIDES:
            colours |= colours_touching(state, beside(point, step), ALL_AROUND)
    return colours == EMPTY
