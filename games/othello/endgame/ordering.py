"""The order in which the solver tries moves, which decides the size of its tree.

A proof needs only one good move at each turn, so it is cheapest through the move that leaves the
fewest replies: "fastest first". Far from the end, a shallow search also says which moves are good.
"""

import numpy as np

from games.bits import NOTHING, ONE, without_lowest
from games.compiler import Array, Bits, Struct, Token, inline, routine, struct
from games.compiler.intrinsics import atomic_load, lowest_index, popcount
from games.othello.board import CELLS, after_move, final_margin, open_cells
from games.othello.evaluation import DISC, mobility_rank
from games.othello.rules import MAX_MOVES, STATE

CHILD = struct(mover=np.uint64, waiter=np.uint64, moves=np.uint64, cell=np.int32, rank=np.int32)
"""The position after a move on `cell`."""
SOLVER = struct(
    nodes=np.int64,
    node_limit=np.int64,
    stopped=np.int64,
    move=np.int64,
    level=np.int64,
    root_empties=np.int64,
    leaf=STATE,
    children=(CHILD, (CELLS, MAX_MOVES)),
)
"""`move` is the last one found to beat its bar. `children` has a row for each number of empties.

`level` indexes the margins of ProbCut, and `leaf` is the position being evaluated."""

Guide = tuple[Token, Struct]
"""The parts of a `CompiledEvaluator`."""

TAKEN, FIRST = -(2**20), 2**20
INDEX_BITS = 6
ODD_QUADRANT = 40
UNBOUNDED = DISC * (CELLS + 1)


@inline
def must_stop(solver: Struct, stop_flag: Array) -> bool:
    """Once this is true, results are meaningless, and so is the table."""
    if atomic_load(stop_flag, 0) or solver.nodes >= solver.node_limit:
        solver.stopped = True
    return solver.stopped != 0


@routine
def list_children(children: Array, mover: Bits, waiter: Bits, moves: Bits, odd: Bits) -> None:
    """Play each of the `moves`, and rank it."""
    for child in children:
        cell = lowest_index(moves)
        moves = without_lowest(moves)
        theirs, mine = after_move(mover, waiter, cell)
        replies = open_cells(theirs, mine)
        child.mover, child.waiter, child.moves, child.cell = theirs, mine, replies, cell
        child.rank = mobility_rank(theirs, mine, replies) + ODD_QUADRANT * np.int64(
            odd >> cell & ONE
        )


@inline
def take_best(children: Array) -> Bits:
    """Return the index of the highest-ranked child not yet taken."""
    best = 0
    for index, child in enumerate(children):
        best = max(best, (child.rank - TAKEN) << INDEX_BITS | index)
    chosen = np.uint64(best & ((1 << INDEX_BITS) - 1))
    children[chosen].rank = TAKEN
    return chosen


@inline
def estimate(solver: Struct, guide: Guide, mover: Bits, waiter: Bits, moves: Bits) -> int:
    """Estimate the margin of a mover who may play on `moves`, in hundredths of a disc."""
    if not moves and not open_cells(waiter, mover):
        return DISC * final_margin(mover, waiter)
    (token, record), leaf = guide, solver.leaf
    leaf.mover, leaf.waiter, leaf.player = mover, waiter, popcount(mover | waiter) & 1
    return max(-DISC * CELLS, min(token.score(token, record, leaf), DISC * CELLS))


@routine
def look_ahead(
    solver: Struct,
    guide: Guide,
    stop_flag: Array,
    mover: Bits,
    waiter: Bits,
    moves: Bits,
    depth: int,
    alpha: int,
    beta: int,
) -> int:
    """Estimate the mover's margin, in hundredths of a disc, by a plain shallow search."""
    if depth == 0 or must_stop(solver, stop_flag):
        return estimate(solver, guide, mover, waiter, moves)
    if not moves:
        replies = open_cells(waiter, mover)
        return -look_ahead(
            solver, guide, stop_flag, waiter, mover, replies, depth - 1, -beta, -alpha
        )
    children = solver.children[popcount(~(mover | waiter))][: popcount(moves)]
    list_children(children, mover, waiter, moves, NOTHING)
    solver.nodes += len(children)
    if depth > 2:
        for child in children:
            child.rank = child.rank // 2 - estimate(
                solver, guide, child.mover, child.waiter, child.moves
            )
    best = -UNBOUNDED
    for _ in range(len(children)):
        child = children[take_best(children)]
        floor = max(alpha, best)
        score = -look_ahead(
            solver,
            guide,
            stop_flag,
            child.mover,
            child.waiter,
            child.moves,
            depth - 1,
            -beta,
            -floor,
        )
        best = max(best, score)
        if best >= beta:
            break
    return best
