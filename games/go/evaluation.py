"""A static estimate of a Go position, for searches that cannot play it out."""

from games.compiler import Move, Struct, inline, routine
from games.compiler.casts import int64
from games.go.board import (
    ALL_AROUND,
    EDGE,
    EMPTY,
    PASS,
    POINTS,
    SIDE_BITS,
    SIDES,
    WIDTH,
    beside,
    empty_around,
    in_atari,
    mover,
    pseudo_liberties,
    stone_count,
)
from games.go.scoring import colours_touching, sign_of
from games.go.tactics import is_eye, stones_at_risk, stones_captured
from games.rules import bounded

POINT = 100
NEAR_INFLUENCE, FAR_INFLUENCE = 60, 25
LIBERTY_VALUE, ENOUGH_LIBERTIES = 25, 6


@inline
def influence(state: Struct, point: int) -> int:
    """Value an empty point for Black by the stones that are one step away, or else two."""
    colours = colours_touching(state, point, ALL_AROUND)
    if colours:
        is_enclosed = not empty_around(state, point) & SIDE_BITS
        return sign_of(colours) * (POINT if is_enclosed else NEAR_INFLUENCE)
    for step in SIDES:
        neighbour = beside(point, step)
        if state.colour[neighbour] != EDGE:
            colours |= colours_touching(state, neighbour, ALL_AROUND)
    return sign_of(colours) * FAR_INFLUENCE


@inline
def weakness(tally: int, is_movers: bool) -> int:
    """Estimate what a group's shortage of liberties costs. A capture swings each point by two."""
    if in_atari(tally):
        return stone_count(tally) * (POINT // 2 if is_movers else 2 * POINT) + POINT
    return LIBERTY_VALUE * max(ENOUGH_LIBERTIES - pseudo_liberties(tally), 0) // 2


@inline
def material(state: Struct) -> int:
    lead = POINT * state.stone_lead - POINT // 2 * state.half_komi
    return bounded(-lead if state.player else lead)


@routine
def evaluate(state: Struct) -> int:
    """Add to the stones the area that each side's are nearest to, less their weaknesses."""
    lead = 0
    for index in range(WIDTH, WIDTH * (state.lines + 1)):
        point = index & (POINTS - 1)
        colour = int64(state.colour[point])
        if colour == EMPTY:
            lead += influence(state, point)
        elif state.group[point] == point:
            lead -= sign_of(colour) * weakness(state.tally[point], colour == mover(state))
    return bounded(material(state) + (-lead if state.player else lead))


@inline
def move_promise(state: Struct, move: Move) -> int:
    """Try captures first, and moves that throw stones or eyes away last."""
    point, colour = move & (POINTS - 1), mover(state)
    if point == PASS:
        return 0
    if is_eye(state, point) or stones_at_risk(state, point, colour):
        return -8_000
    return 8_000 * min(stones_captured(state, point, colour), 2)
