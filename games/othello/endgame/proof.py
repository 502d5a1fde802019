"""The null-window search that proves a margin to be above or below a bar.

It can also search selectively, by ProbCut: where a shallow search ends far from the bar, the exact
one is taken to agree. That soon finds the likely margin, and the moves that a proof will need.
"""

import numpy as np

from games.bits import ONE, bit
from games.compiler import Array, Bits, Struct, inline, kernel, routine
from games.compiler.intrinsics import popcount, prefetch
from games.othello.board import CELLS, final_margin, open_cells
from games.othello.endgame.last_cells import QUADRANTS, WORST, odd_quadrants, search_last_cells
from games.othello.endgame.ordering import (
    FIRST,
    TAKEN,
    UNBOUNDED,
    Guide,
    estimate,
    list_children,
    look_ahead,
    must_stop,
    take_best,
)
from games.othello.endgame.table import NEAR_EMPTIES, first_slot, probe, store
from games.othello.evaluation import DISC
from games.othello.rules import PASS
from games.othello.stability import stable_discs
from games.rules import NO_MOVE

# Each refinement pays only from some number of empty cells.
TABLE_EMPTIES = 7

CHILD_PROBE_EMPTIES = 11
PROBCUT_EMPTIES = 10
LOOK_AHEAD_EMPTIES = 13
EMPTIES_FOR_A_PLY = 3
"""A shallow search looks a ply further for so many more empty cells."""

PROBCUT_MARGINS = np.array([3, 6, 10]) * DISC
"""By level: how far from the bar a shallow search must end. Its usual error is about 5 discs."""
EXACT = len(PROBCUT_MARGINS)
"""The level that cuts nothing."""

UNSTABLE_ALLOWANCE = 16
"""Stable discs are counted only if a cut-off would survive eight discs not being stable."""
LOOK_WINDOW = 18 * DISC
"""Moves that look further than this from the bar need not be told apart."""


@inline
def _stability_bound(mover: Bits, waiter: Bits, bar: int) -> int:
    """For the stability cut-off: the mover will never own the waiter's stable discs."""
    if CELLS - 2 * popcount(waiter) + UNSTABLE_ALLOWANCE > bar:
        return CELLS
    return CELLS - 2 * popcount(stable_discs(waiter, ~(mover | waiter)))


@inline
def _transposition_cutoff(
    solver: Struct, table: Array, children: Array, empties: int, bar: int
) -> int:
    """Enhanced transposition cut-off (ETC): the table may show that some move beats the bar."""
    if empties > NEAR_EMPTIES + 1:
        for child in children:
            prefetch(table, first_slot(table, child.mover, child.waiter))
    if empties >= CHILD_PROBE_EMPTIES:
        for child in children:
            _, upper, _ = probe(table, child.mover, child.waiter, solver.level)
            if -upper > bar:
                solver.move = child.cell
                return -upper
    return WORST


@routine
def _probcut(
    solver: Struct, guide: Guide, stop_flag: Array, mover: Bits, waiter: Bits, moves: Bits, bar: int
) -> int:
    """Return the margin next to the bar on the side where it very likely lies, or else `bar`."""
    depth = (popcount(~(mover | waiter)) - PROBCUT_EMPTIES + 1) // EMPTIES_FOR_A_PLY
    side = 1 if estimate(solver, guide, mover, waiter, moves) > DISC * bar else -1
    needed = DISC * bar + side * PROBCUT_MARGINS[solver.level]
    score = look_ahead(
        solver, guide, stop_flag, mover, waiter, moves, depth, needed - 1, needed + 1
    )
    return bar + side if side * score > side * needed else bar


@routine
def _rank_by_looking_ahead(
    solver: Struct, guide: Guide, stop_flag: Array, children: Array, empties: int, bar: int
) -> None:
    depth = (empties - LOOK_AHEAD_EMPTIES + 1) // EMPTIES_FOR_A_PLY
    alpha, beta = -DISC * bar - LOOK_WINDOW, -DISC * bar + LOOK_WINDOW
    for child in children:
        if child.rank != TAKEN:
            child.rank -= look_ahead(
                solver, guide, stop_flag, child.mover, child.waiter, child.moves, depth, alpha, beta
            )


@routine
def _search(
    solver: Struct,
    guide: Guide,
    table: Array,
    stop_flag: Array,
    mover: Bits,
    waiter: Bits,
    moves: Bits,
    odd: Bits,
    bar: int,
) -> int:
    if must_stop(solver, stop_flag):
        return 0
    if not moves:
        replies = open_cells(waiter, mover)
        if not replies:
            return final_margin(mover, waiter)
        margin = -_search(solver, guide, table, stop_flag, waiter, mover, replies, odd, -bar)
        solver.move = PASS
        return margin
    ceiling = _stability_bound(mover, waiter, bar)
    if ceiling < bar:
        return ceiling
    empties = popcount(~(mover | waiter))
    level = solver.level if empties >= PROBCUT_EMPTIES else EXACT
    lower, upper, move = probe(table, mover, waiter, level)
    if not lower < bar < upper:
        solver.move = move
        return lower if lower > bar else upper
    if level < EXACT and empties < solver.root_empties:
        margin = _probcut(solver, guide, stop_flag, mover, waiter, moves, bar)
        if margin != bar:
            return margin

    children = solver.children[np.uint64(empties)][: popcount(moves)]
    list_children(children, mover, waiter, moves, odd)
    solver.nodes += len(children)
    margin = _transposition_cutoff(solver, table, children, empties, bar)
    if margin > bar:
        return margin
    has_move = move != NO_MOVE
    if has_move:
        moves_before = moves & (bit(move) - ONE)
        children[popcount(moves_before)].rank = FIRST

    best = WORST
    for tried in range(len(children)):
        # The table's move often suffices, so the costly ranking waits until that has failed.
        if empties >= LOOK_AHEAD_EMPTIES and tried == has_move and tried < len(children) - 1:
            _rank_by_looking_ahead(solver, guide, stop_flag, children, empties, bar)
        child = children[take_best(children)]
        theirs, mine, still_odd = child.mover, child.waiter, odd ^ QUADRANTS[np.uint64(child.cell)]
        if empties > TABLE_EMPTIES:
            margin = -_search(
                solver, guide, table, stop_flag, theirs, mine, child.moves, still_odd, -bar
            )
        else:
            margin = -search_last_cells(solver, theirs, mine, child.moves, still_odd, -bar)
        if margin > bar:
            solver.move = child.cell
            store(table, mover, waiter, level, margin, upper, solver.move)
            return margin
        best = max(best, margin)
    store(table, mover, waiter, level, lower, best, move)
    return best


@kernel
def prove(
    solvers: Array,
    guide: Guide,
    table: Array,
    stop_flag: Array,
    mover: Bits,
    waiter: Bits,
    bar: int,
) -> int:
    """Return a bound on the margin. If it is above the bar, `solver.move` reaches it."""
    moves, odd = open_cells(mover, waiter), odd_quadrants(~(mover | waiter))
    solvers[0].root_empties = popcount(~(mover | waiter))
    return _search(solvers[0], guide, table, stop_flag, mover, waiter, moves, odd, bar)


@kernel
def guess(solvers: Array, guide: Guide, stop_flag: Array, mover: Bits, waiter: Bits) -> int:
    """Return a likely margin. Proofs near the true margin are the ones that cannot be avoided."""
    depth = popcount(~(mover | waiter)) // 4
    moves = open_cells(mover, waiter)
    score = look_ahead(
        solvers[0], guide, stop_flag, mover, waiter, moves, depth, -UNBOUNDED, UNBOUNDED
    )
    return (score + DISC) // (2 * DISC) * 2
