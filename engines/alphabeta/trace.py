"""Reports each searched move to those who watch the search. Nothing here changes its course."""

import numpy as np

from engines.alphabeta.state import SearchState
from games.compiler import Move, inline, struct
from games.compiler.intrinsics import seldom
from games.compiler.spans import items

TRACE_STEP = struct(ply=np.int32, move=np.int32, score=np.int64, alpha=np.int64, beta=np.int64)
"""A searched move, with its score and the window it was searched in, from its player's side."""
NO_TRACE = np.zeros(0, TRACE_STEP)


@inline
def report_move(
    thread: SearchState, ply: int, move: Move, score: int, alpha: int, beta: int
) -> None:
    """Note a move for drawing the tree, while the trace has room. Children come before parents.

    Iterative deepening also learns here how its last best move has fared.
    """
    trace = items(thread.traced_moves, TRACE_STEP)
    if seldom(thread.traced < len(trace)):
        step = trace[thread.traced]
        step.ply, step.move, step.score, step.alpha, step.beta = ply, move, score, alpha, beta
        thread.traced += 1
    if seldom(ply == 0) and move == thread.root_hash_move and score < beta:
        thread.root_hash_ceiling = score
