"""Building the endgame database by retrograde analysis: working back from the end of the game.

Captures and men's moves lead to a lower stage, so stages are solved from the lowest up. Within
one, only kings step. A first pass settles each position that its other moves decide. Then wins
and losses spread backwards through the kings' steps, nearest first. What is left is drawn.
"""

from collections import defaultdict
from itertools import combinations

import numpy as np

from games.checkers.board import BLACK, DARK, QUIET_PLIES_TO_DRAW, STATE
from games.checkers.database import (
    COUNTS,
    DATABASE_PIECES,
    DRAWN,
    EVENTS_LEFT,
    LOST,
    SIZE,
    index_of,
)
from games.checkers.moves import (
    MAX_MOVES,
    STEPS,
    legal_moves,
    list_fans,
    must_jump,
    play,
    step_fans,
)
from games.compiler import Array, Bits, Struct, inline, kernel, struct
from games.compiler.intrinsics import byte_swap, copy_struct, reverse_bits
from games.plumbing.activity import Activity

WORK = struct(state=STATE, other=STATE, head=np.int64, tail=np.int64, moves=(np.int32, MAX_MOVES))
"""Scratch space, and the two ends of the queue of settled positions."""


def build_database(activity: Activity) -> Array:
    """Solve every position, and return the entries."""
    entries = np.full(SIZE, DRAWN, np.uint8)
    escapes = np.zeros(SIZE, np.uint8)
    work = np.zeros(1, WORK)[0]
    done = 0
    for groups in _stages():
        size = sum(len(movers) * len(waiters) for movers, waiters in groups)
        queue = np.empty(2 * size, STATE)
        work.head = work.tail = size
        for movers, waiters in groups:
            _first_pass(movers, waiters, entries, escapes, queue, work)
        _propagate_backwards(entries, escapes, queue, work)
        done += size
        activity.fraction = done / SIZE
    return entries


def _stages() -> list[list[tuple[Array, Array]]]:
    """List each stage's positions, in groups of the mover's words and the waiter's."""
    words = {count: _words_by_stage(count) for count in range(1, DATABASE_PIECES)}
    stages = defaultdict(list)
    for mine, theirs in COUNTS:
        for my_stage, movers in words[mine].items():
            for their_stage, waiters in words[theirs].items():
                stages[my_stage + their_stage].append((movers, waiters))
    return [stages[stage] for stage in sorted(stages)]


def _words_by_stage(count: int) -> dict[int, Array]:
    cells = np.array(list(combinations(range(64), count)), np.uint64)
    words, stages = (1 << cells).sum(axis=1), EVENTS_LEFT[cells].sum(axis=1)
    return {stage: np.sort(words[stages == stage]) for stage in np.unique(stages)}


@kernel
def _first_pass(
    movers: Array, waiters: Array, entries: Array, escapes: Array, queue: Array, work: Struct
) -> None:
    """Queue the positions that need no king's step to decide them, those that are over first."""
    state = work.state
    for mover in movers:
        for waiter in waiters:
            if not _set_up(state, mover, reverse_bits(waiter)):
                continue
            index = index_of(state)
            entries[index], escapes[index] = _first_entry(entries, work)
            if entries[index] == LOST:
                work.head -= 1
                copy_struct(queue[work.head], state)
            elif entries[index] != DRAWN:
                copy_struct(queue[work.tail], state)
                work.tail += 1


@inline
def _set_up(state: Struct, black: Bits, white: Bits) -> bool:
    """Place two words' pieces, and say whether each has a square to itself."""
    state.mover = (black | byte_swap(black)) & DARK
    state.waiter = (white | byte_swap(white)) & DARK
    state.kings = byte_swap(black | white) & DARK
    state.player = BLACK
    return not (black & white or (black | white) & state.kings)


@inline
def _first_entry(entries: Array, work: Struct) -> tuple[int, int]:
    """Return an entry as far as lower stages tell, and how many moves may yet avoid a loss."""
    child = work.other
    count = legal_moves(work.state, entries[:0], work.moves)
    escapes = 0
    for move in work.moves[:count]:
        copy_struct(child, work.state)
        play(child, move)
        if child.quiet_plies:
            escapes += 1
            continue
        entry = entries[index_of(child)] if child.mover else LOST
        if entry >= LOST:
            return 1, 0
        escapes += entry == DRAWN
    return (DRAWN if escapes else LOST + min(count, 1)), escapes


@kernel
def _propagate_backwards(entries: Array, escapes: Array, queue: Array, work: Struct) -> None:
    """Settle the positions one king's step before each settled one, until there are no more."""
    while work.head < work.tail:
        state, parent = queue[work.head], work.other
        work.head += 1
        entry = entries[index_of(state)]
        distance = entry % LOST + 1
        if distance > QUIET_PLIES_TO_DRAW:
            return
        _hand_over(state)
        kings = state.mover & state.kings
        down_fan, up_fan = step_fans(kings, kings, DARK ^ (state.mover | state.waiter))
        for step_back in work.moves[: list_fans(down_fan, up_fan, STEPS, work.moves)]:
            copy_struct(parent, state)
            play(parent, step_back)
            _hand_over(parent)
            index = index_of(parent)
            if escapes[index] == 0 or must_jump(parent):
                continue
            escapes[index] = 0 if entry >= LOST else escapes[index] - 1
            if escapes[index] == 0:
                entries[index] = distance if entry >= LOST else LOST + distance
                copy_struct(queue[work.tail], parent)
                work.tail += 1


@inline
def _hand_over(state: Struct) -> None:
    state.mover, state.waiter = state.waiter, state.mover
    state.player ^= 1
