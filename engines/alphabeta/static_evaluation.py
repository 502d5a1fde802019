"""A node's static evaluation: the evaluator's score, cached, and shifted by correction history.

Positions that share a trait, such as their pawns, tend to be misjudged alike. Correction history
keeps, for each trait, a running total of how far searches came out above or below the evaluation.
"""

import numpy as np

from engines.alphabeta.history import with_gravity
from engines.alphabeta.proof import PROVEN_DEPTH
from engines.alphabeta.stack import key_at, node_at, users_evaluation
from engines.alphabeta.state import (
    CORRECTION_HISTORY_SIZE,
    EVALUATION_CACHE_SIZE,
    SearchState,
    StackEntry,
)
from engines.alphabeta.transposition import LOWER_BOUND, UPPER_BOUND
from engines.evaluation.callback import has_function
from engines.evaluation.evaluator import evaluate
from engines.scores import DECIDED, INFINITY
from games.compiler import Move, inline
from games.rules import TRAITS, Rules, bounded

HASH_MASK = np.uint64(CORRECTION_HISTORY_SIZE - 1)
LARGEST_TOTAL = 1024
TOTAL_PER_POINT = 16


@inline
def assess(rules: Rules, thread: SearchState, ply: int) -> None:
    """Fill in the node's `static_evaluation` and `is_improving`, if any refinement reads them."""
    node, use = node_at(thread, ply), thread.use
    if has_function(thread.evaluator):
        # A user's function may be slow, so it is asked only where a null move depends on it.
        node.is_improving = True
        if use.null_move and not (node.is_pv_node or node.is_forced) and rules.may_skip(node.state):
            node.static_evaluation = users_evaluation(rules, thread, ply, False)
        return
    is_needed = (
        use.correction
        or use.parent_history
        or use.futility
        or use.probcut
        or use.null_move
        or use.reductions
        or use.late_moves
    )
    earlier = node_at(thread, ply - 2).static_evaluation if ply >= 2 else int(np.int64(-INFINITY))
    node.static_evaluation = earlier
    if is_needed and not node.is_forced:
        node.static_evaluation = corrected_evaluation(rules, thread, ply)
    node.is_improving = node.static_evaluation > earlier


@inline
def _cached_evaluation(rules: Rules, thread: SearchState, ply: int) -> int:
    """Evaluate a position, unless that was done lately.

    Most evaluated positions never reach the transposition table, so each thread keeps a small
    evaluation cache of its own, which fits the processor's.
    """
    state, cache = node_at(thread, ply).state, thread.evaluation_cache
    if not thread.use.eval_cache:
        return evaluate(rules, thread.evaluator, state)
    key = np.int64(key_at(thread, ply))
    index = key & EVALUATION_CACHE_SIZE - 1
    if (cache[index] ^ key) >> 16:
        cache[index] = key & ~0xFFFF | evaluate(rules, thread.evaluator, state) & 0xFFFF
    return int(np.int16(cache[index]))


@inline
def corrected_evaluation(rules: Rules, thread: SearchState, ply: int) -> int:
    if has_function(thread.evaluator):
        return users_evaluation(rules, thread, ply, False)
    evaluation = _cached_evaluation(rules, thread, ply)
    if not thread.use.correction:
        return evaluation
    state, total = node_at(thread, ply).state, 0
    keys = rules.traits(state)
    for trait in range(TRAITS):
        total += thread.correction_history[trait, keys[trait] & HASH_MASK, state.player]
    return bounded(evaluation + total // TOTAL_PER_POINT)


@inline
def update_correction(
    rules: Rules,
    thread: SearchState,
    node: StackEntry,
    depth: int,
    bound: int,
    score: int,
    move: Move,
) -> None:
    """Note a quiet position's searched score, if it shows that the evaluation was off."""
    if not thread.use.correction or node.is_forced or depth == PROVEN_DEPTH:
        return
    if bound != UPPER_BOUND and rules.gain(node.state, move) > 0:
        return
    error = score - node.static_evaluation
    if bound == (UPPER_BOUND if error > 0 else LOWER_BOUND) or abs(score) >= DECIDED:
        return
    bonus = max(-LARGEST_TOTAL // 4, min(error * depth // 4, LARGEST_TOTAL // 4))
    keys, player = rules.traits(node.state), node.state.player
    for trait in range(TRAITS):
        totals = thread.correction_history[trait, keys[trait] & HASH_MASK]
        totals[player] = with_gravity(totals[player], bonus, LARGEST_TOTAL)
