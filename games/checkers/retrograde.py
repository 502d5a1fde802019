"""Building the endgame database by retrograde analysis: working back from the end of the game.

A *slice* holds the positions in which each side has given numbers of pieces and a given stage.
Captures and men's moves lead to a lower stage, so slices are solved from the lowest up. Within
one, only kings step. A first pass settles each position that its other moves decide. Then wins
and losses spread backwards through the kings' steps, nearest first. What is left is drawn.
"""

from collections.abc import Iterator
from itertools import combinations, combinations_with_replacement
from operator import itemgetter

import numpy as np

from games.checkers.board import BLACK, DARK, QUIET_PLIES_TO_DRAW, STATE
from games.checkers.database import (
    DRAWN,
    EVENTS_LEFT,
    LOST,
    SMALL_SIZE,
    covered_pieces,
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


def build_small_database(activity: Activity) -> Array:
    """Solve every position of few pieces, and return the entries."""
    entries, done = np.zeros(SMALL_SIZE, np.uint8), 0
    for size in solve_slices(entries, 0):
        done += size
        activity.fraction = done / SMALL_SIZE
    return entries


def solve_slices(entries: Array, done: int) -> Iterator[int]:
    """Fill a database of either size, after the slices that are `done`. Yield each one's size."""
    escapes = np.zeros(len(entries), np.uint8)
    work = np.zeros(1, WORK)[0]
    for groups in _slices(covered_pieces(entries))[done:]:
        size = sum(len(movers) * len(waiters) for movers, waiters in groups)
        queue = np.empty(2 * size, STATE)
        work.head = work.tail = size
        for movers, waiters in groups:
            _first_pass(movers, waiters, entries, escapes, queue, work)
        _propagate_backwards(entries, escapes, queue, work)
        yield size


def _slices(most_pieces: int) -> list[list[tuple[Array, Array]]]:
    """List the slices in order, each as the mover's words and the waiter's, for either mover."""
    sides = [
        (count, stage, words)
        for count in range(1, most_pieces)
        for stage, words in _words_by_stage(count).items()
    ]
    slices = [
        (stage + other_stage, [(words, others), (others, words)][: 1 + (words is not others)])
        for (count, stage, words), (
            other_count,
            other_stage,
            others,
        ) in combinations_with_replacement(sides, 2)
        if count + other_count <= most_pieces
    ]
    return [groups for _, groups in sorted(slices, key=itemgetter(0))]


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
