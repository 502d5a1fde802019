"""Pruning, reductions and extensions: which lines get less than the full depth, and which more.

Unlike the beta cut-off, each of these can be wrong. They pay because they seldom are. In all of
them, `number` is how many moves were tried before this one, and `lead` is how far the mover's
evaluation is above beta.
"""

import numpy as np

from engines.alphabeta import proof
from engines.alphabeta.ordering import is_by_history
from engines.alphabeta.stack import node_at
from engines.alphabeta.state import SearchState, StackEntry
from engines.alphabeta.transposition import LOWER_BOUND, bound_of, depth_of
from engines.evaluation.callback import has_function
from engines.scores import DECIDED
from games.compiler import Move, inline
from games.rules import NO_MOVE, Rules

PRUNING_DEPTH = 7
"""Evaluations and move counts may prune only within this many plies of the horizon."""
UNVERIFIED_DEPTH = 4
"""Further away a null move, where allowed, tests a lead, which may be the bait of a sacrifice."""
PROBCUT_DEPTH = 4
SINGULAR_DEPTH = 6

_LOGS = np.log(np.maximum(np.arange(64), 1))
PLY = 256
"""Reductions are added up in fractions, of which a ply has this many."""
REDUCTIONS = (PLY * (0.9 + np.outer(_LOGS, _LOGS) / 2.5)).astype(np.int16)
"""What to take off, by depth and by how many moves came before."""
AT_A_CUT_NODE, WHEN_NOT_IMPROVING, AFTER_MANY_CUT_OFFS = 160, 170, 220
MANY_CUT_OFFS = 3
HISTORY_PRUNING_DEPTH, HISTORY_PER_PLY = 4, 3000
RATING_PER_FRACTION = 64


@inline
def reverse_futility_pruning(
    rules: Rules, thread: SearchState, node: StackEntry, depth: int, lead: int
) -> bool:
    """Say whether the opponent could not catch up in the plies that remain."""
    if depth > UNVERIFIED_DEPTH and thread.use.null_move and rules.may_skip(node.state):
        return False
    is_enough = 32 * lead >= 11 * thread.margin * (2 * depth - node.is_improving)
    return proof.unproven(thread, thread.use.futility and depth <= PRUNING_DEPTH and is_enough)


@inline
def null_move_depth(
    rules: Rules, thread: SearchState, node: StackEntry, depth: int, lead: int
) -> int:
    """Return how deep to search after a null move, or -1 if none is worth trying."""
    if not thread.use.null_move or node.follows_null_move or depth < 3 or lead < 0:
        return -1
    if not rules.may_skip(node.state):
        return -1
    return max(depth - 4 - depth // 4 - min(lead // (3 * thread.margin), 2), 0)


@inline
def probcut_search(thread: SearchState, depth: int, lead: int) -> tuple[int, int]:
    """Return the depth of a search that can predict this one, and how far from beta it must end.

    That gap is to the side on which the evaluation lies, and is 0 if no search is worth trying.
    """
    if not thread.use.probcut or depth < PROBCUT_DEPTH:
        return 0, 0
    shallow = (depth - PROBCUT_DEPTH) // 4 * 2 + depth % 2  # The same side moves last in both.
    gap = thread.margin * (25 + 2 * (depth - shallow)) // 32
    return shallow, 0 if 4 * abs(lead) < gap else gap if lead >= 0 else -gap


@inline
def late_move_pruning(
    thread: SearchState, node: StackEntry, rating: int, number: int, depth: int
) -> bool:
    """Say whether the quiet moves that are left are not worth a look.

    Either many have failed, or the best of the rest has seldom done well (history pruning).
    """
    is_late = number >= (8 + depth * depth) >> (not node.is_improving)
    is_poor = depth <= HISTORY_PRUNING_DEPTH and rating < -HISTORY_PER_PLY * (depth + 1)
    may_stop = thread.use.late_moves and thread.use.captures and not node.is_pv_node
    return proof.unproven(thread, may_stop and is_by_history(rating) and (is_late or is_poor))


@inline
def futility_pruning(thread: SearchState, ply: int, number: int, depth: int, alpha: int) -> bool:
    """Say whether the move just made is a quiet one, which cannot reach alpha in so few plies."""
    node, child = node_at(thread, ply), node_at(thread, ply + 1)
    is_idle = thread.use.futility and child.follows_quiet_move and not child.is_forced
    reach = thread.margin * (max(depth - _usual_reduction(depth, number) // PLY, 0) + 2)
    return proof.unproven(thread, is_idle and node.static_evaluation + reach <= alpha < DECIDED)


@inline
def see_pruning(rules: Rules, thread: SearchState, ply: int, move: Move, depth: int) -> bool:
    """Say whether the move just made loses too much, by static exchange evaluation (SEE)."""
    if not thread.use.late_moves:
        return False
    loss = rules.exchange_loss(node_at(thread, ply).state, move)
    sixths = depth * (depth if node_at(thread, ply + 1).follows_quiet_move else 8)
    return proof.unproven(thread, 6 * loss > sixths * thread.margin)


@inline
def delta_pruning(
    rules: Rules, thread: SearchState, node: StackEntry, move: Move, alpha: int
) -> bool:
    """Delta pruning: even the material that a capture wins would not reach alpha."""
    reach = rules.gain(node.state, move) + 4 * thread.margin
    return thread.use.futility and node.static_evaluation + reach <= alpha


@inline
def internal_iterative_reduction(thread: SearchState, entry: int, ply: int, depth: int) -> bool:
    """A position that the last depth never reached is unlikely to matter, so it gets a ply less."""
    is_on = thread.use.reductions and thread.use.hash_move
    return is_on and depth_of(entry) == 0 and depth > 3 and ply > 0


@inline
def tries_singular_search(
    thread: SearchState, node: StackEntry, entry: int, score: int, ply: int, depth: int
) -> bool:
    """Say whether the hash move is well enough tried to test whether it stands alone."""
    if not thread.use.singular or depth < SINGULAR_DEPTH or not 0 < ply < 2 * thread.root_depth:
        return False
    is_tried = bound_of(entry) & LOWER_BOUND != 0 and depth_of(entry) >= depth - 3
    is_open = node.hash_move != NO_MOVE and abs(score) < DECIDED
    return proof.unproven(thread, is_tried and is_open)


@inline
def singular_extension(thread: SearchState, node: StackEntry, gap: int, over_beta: int) -> int:
    """Give more depth to a move with a `gap` to all others, and less to one of several."""
    if gap <= 0:
        return -2 * int(over_beta >= 0 or node.is_cut_node)
    return 1 + (gap > thread.margin // 4 and not node.is_pv_node)


@inline
def extension(
    thread: SearchState, node: StackEntry, child: StackEntry, ply: int, number: int
) -> int:
    """Return the singular extension, or a check extension unless the line is already very long."""
    if number == 0 and node.hash_move_extension != 0:
        return node.hash_move_extension
    return int(thread.use.extensions and child.is_forced and ply < 2 * thread.root_depth)


@inline
def _usual_reduction(depth: int, number: int) -> int:
    return REDUCTIONS[np.uint64(min(depth, 63)), np.uint64(min(number + 1, 63))]


@inline
def late_move_reduction(thread: SearchState, ply: int, rating: int, number: int, depth: int) -> int:
    """Late move reductions (LMR): say how many plies shallower to search a move at first."""
    node = node_at(thread, ply)
    if not thread.use.reductions or depth < 3 or number <= node.is_pv_node:
        return 0
    less = _usual_reduction(depth, number) - PLY * node.was_pv_node
    less += AT_A_CUT_NODE * node.is_cut_node + WHEN_NOT_IMPROVING * (not node.is_improving)
    less += AFTER_MANY_CUT_OFFS * (node_at(thread, ply + 1).cut_offs >= MANY_CUT_OFFS)
    less -= rating // RATING_PER_FRACTION if is_by_history(rating) else PLY
    return max(min(less // PLY, depth - 2), 0)


@inline
def research_extension(thread: SearchState, reduction: int, score: int, best: int) -> int:
    """A reduced move that beat alpha gets a ply more if it did so clearly, and less if barely."""
    if has_function(thread.evaluator):
        return 0
    is_barely = reduction > 1 and score < best + thread.margin // 8
    return int(score > best + thread.margin // 2) - int(is_barely)


@inline
def fail_firm(thread: SearchState, score: int, beta: int, depth: int) -> int:
    """Pull a score above beta towards it. The first move to cut off is often overrated."""
    if thread.use.fail_firm and -DECIDED < beta < score < DECIDED:
        return score - int((score - beta) / (depth + 1))
    return score
