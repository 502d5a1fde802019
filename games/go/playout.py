"""Go's playout policies, light (`random_move`) and heavy. They know simple ko, but not superko.

A playout values a position well when it gives the obvious answer to each move, so that what is
alive stays alive. `playout_move` looks for such answers near the last move, most urgent first.
"""

from games.chance import roll
from games.compiler import Array, Struct, inline, routine
from games.compiler.casts import int64, uint64
from games.go.board import (
    AROUND,
    EMPTY,
    NOWHERE,
    OTHER_COLOUR,
    PASS,
    SIDES,
    WIDTH,
    beside,
    in_atari,
    is_playable,
    mover,
    pseudo_liberties,
    swap_empties,
    tally_at,
)
from games.go.patterns import is_urgent
from games.go.tactics import (
    add_counter_captures,
    is_eye,
    is_killing_shape,
    last_liberty,
    open_sides,
    stones_at_risk,
    tally_after,
    two_liberties,
    vital_point,
)
from games.rules import NO_MOVE

ATARI_PERCENT, NAKADE_PERCENT, LIBERTY_PERCENT, PATTERN_PERCENT = 92, 80, 70, 95
"""How often each kind of answer is looked for. A rule that always held would hide its faults."""
ATARI_ANSWERS = 16


@inline
def is_open_to(state: Struct, point: int) -> bool:
    """Say whether the mover may play here and fills no eye. Without that no group would live."""
    return not is_eye(state, point) and is_playable(state, point, mover(state))


@inline
def random_move(state: Struct, dice: Array) -> int:
    """Draw any move that does not fill an eye, or else pass."""
    if state.passes >= 2:
        return NO_MOVE
    for untried in range(int64(state.empty_count), 0, -1):
        point = int64(state.empties[roll(dice, untried)])
        if is_open_to(state, point):
            return point
        swap_empties(state, point, untried - 1)
    return PASS


@routine
def playout_move(state: Struct, scratch: Array, dice: Array) -> int:
    if state.passes >= 2:
        return NO_MOVE
    last, count = int64(state.last_move), 0
    if last != PASS:
        if roll(dice, 100) < ATARI_PERCENT:
            count = atari_answers(state, last, scratch)
        if count == 0 and open_sides(state, last) <= 2 and roll(dice, 100) < NAKADE_PERCENT:
            count = nakade_answers(state, last, scratch)
        if count == 0 and roll(dice, 100) < LIBERTY_PERCENT:
            count = liberty_answers(state, last, scratch)
        if count == 0 and roll(dice, 100) < PATTERN_PERCENT:
            count = pattern_answers(state, last, scratch)
    if count == 0:
        count = neglected_captures(state, int64(state.move_before), scratch)
    return int64(scratch[roll(dice, count)]) if count else careful_move(state, dice)


@routine
def add_if_safe(state: Struct, point: int, moves: Array, count: int) -> int:
    """Extend a list of moves with an empty point, unless it is illegal or self-atari."""
    moves[uint64(count)] = point
    colour = mover(state)
    return count + (is_playable(state, point, colour) and not stones_at_risk(state, point, colour))


@inline
def atari_answers(state: Struct, last: int, moves: Array) -> int:
    """Capture the last stone, or rescue the groups that it put in atari."""
    count = 0
    if in_atari(tally_at(state, last)):
        count = add_if_safe(state, last_liberty(tally_at(state, last)), moves, count)
    for step in SIDES:
        stone = beside(last, step)
        if (state.colour[stone] == mover(state)) & in_atari(tally_at(state, stone)):
            count = add_counter_captures(state, stone, moves[:ATARI_ANSWERS], count)
            count = add_if_safe(state, last_liberty(tally_at(state, stone)), moves, count)
    return count


@inline
def nakade_answers(state: Struct, last: int, moves: Array) -> int:
    """Take the vital point of a space that the last move closed, or emptied by a capture."""
    for step in SIDES:
        point = beside(last, step)
        if state.colour[point] == EMPTY and open_sides(state, point):
            moves[0] = vital_point(state, point)
            if moves[0] != NOWHERE:
                return 1
    return 0


@inline
def liberty_answers(state: Struct, last: int, moves: Array) -> int:
    """Take the point by which a group with two liberties, on either side, would get more."""
    count = 0
    for step in (0, WIDTH, 1, -WIDTH, -1):
        stone = beside(last, step)
        colour = int64(state.colour[stone])
        if step == 0 or colour == mover(state):
            before = pseudo_liberties(tally_at(state, stone))
            for point in two_liberties(state, stone):
                if (
                    point != NOWHERE
                    and pseudo_liberties(tally_after(state, point, colour)) > before
                ):
                    count = add_if_safe(state, point, moves, count)
    return count


@inline
def pattern_answers(state: Struct, last: int, moves: Array) -> int:
    count = 0
    for step in AROUND:
        point = beside(last, step)
        if (state.colour[point] == EMPTY) & is_urgent(state, point):
            count = add_if_safe(state, point, moves, count)
    return count


@inline
def neglected_captures(state: Struct, own_last: int, moves: Array) -> int:
    """Capture what the mover's previous move put in atari, if the opponent has left it so."""
    count = 0
    if own_last != PASS:
        for step in SIDES:
            stone = beside(own_last, step)
            tally = tally_at(state, stone)
            if (state.colour[stone] == mover(state) ^ OTHER_COLOUR) & in_atari(tally):
                count = add_if_safe(state, last_liberty(tally), moves, count)
    return count


@inline
def careful_move(state: Struct, dice: Array) -> int:
    """Like `random_move`, but with self-atari only where it may kill, so that seki stands."""
    colour = mover(state)
    for untried in range(int64(state.empty_count), 0, -1):
        point = int64(state.empties[roll(dice, untried)])
        if is_open_to(state, point):
            risked = stones_at_risk(state, point, colour)
            if risked <= 1:
                return point
            approach = last_liberty(tally_after(state, point, colour))
            if is_open_to(state, approach) and not stones_at_risk(state, approach, colour):
                return approach
            if is_killing_shape(state, point, colour):
                return point
        swap_empties(state, point, untried - 1)
    return PASS
