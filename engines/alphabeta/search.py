"""Alpha-beta with all its refinements. For the bare algorithm, read docs/examples/alphabeta.py.

Every score is from the mover's side (negamax). `alpha` is a score that the mover is already sure
of, and `beta` one that the opponent will not allow. A score outside that window is only a bound on
the true one (fail-soft). With every refinement off, steps 1, 2, 8, 11, 14 and 15 remain.
A window of width 1 (a null window) asks only whether the score is above alpha, which is cheaper.
`trace.scored` only passes its score on, after noting it if the search is being recorded.
"""

from engines.alphabeta import (
    history,
    ordering,
    proof,
    selectivity,
    static_evaluation,
    trace,
    transposition,
)
from engines.alphabeta.quiescence import enter_node, quiescence_search
from engines.alphabeta.stack import (
    generate_moves,
    key_at,
    make_move,
    make_null_move,
    node_at,
    note_last_move,
    terminal_score,
    update_pv,
)
from engines.alphabeta.state import MAX_PLY, SearchState
from engines.alphabeta.transposition import EXACT, LOWER_BOUND, NOT_FOUND, UPPER_BOUND, WAS_PV
from engines.scores import DECIDED, INFINITY, WIN
from games.compiler import inline, routine
from games.rules import NO_MOVE, UNKNOWN, Rules


@routine
def alphabeta(  # noqa: C901  It is meant to be read from top to bottom.
    rules: Rules, thread: SearchState, ply: int, depth: int, alpha: int, beta: int
) -> int:
    """Score the node at `ply`, looking `depth` plies ahead."""
    # Step 1. At the horizon, quiescence search takes over.
    if depth <= 0 or ply >= MAX_PLY:
        return quiescence_search(rules, thread, ply, alpha, beta)
    node, child, use = node_at(thread, ply), node_at(thread, ply + 1), thread.use

    # Steps 2 to 10 are done once for a node. Step 9 enters it again, and goes straight to step 11.
    if not node.excludes_hash_move:
        # Step 2. Count the node. A limit, a draw or the endgame database may end it here.
        score = enter_node(rules, thread, ply, depth, alpha, beta)
        if score != UNKNOWN:
            return score
        node.is_pv_node = ply == 0 or (use.pvs and alpha + 1 < beta)
        child.killers[0] = child.killers[1] = NO_MOVE
        child.cut_offs = 0

        # Step 3. Mate distance pruning: no win from here is as quick as one already found.
        if use.mate_distance and ply > 0 and (alpha >= WIN - ply or beta <= ply - WIN):
            return trace.scored(thread, ply, trace.MATE_DISTANCE, alpha if alpha > 0 else beta)

        # Step 4. Static evaluation. Meanwhile the table's entry, prefetched below, reaches the CPU.
        static_evaluation.assess(rules, thread, ply)

        # Step 5. Transposition table lookup: an earlier search may have settled this position.
        key = key_at(thread, ply)
        entry, hash_score = transposition.probe(thread, key, ply) if use.table else (NOT_FOUND, 0)
        if transposition.cuts_off(thread, node, entry, hash_score, depth, alpha, beta):
            return trace.scored(thread, ply, trace.TABLE, hash_score)
        node.was_pv_node = node.is_pv_node or entry & WAS_PV != 0
        history.note_pawns(rules, thread, node)
        history.credit_evaluation(thread, ply)

        if not node.is_pv_node and not node.is_forced and abs(beta) < DECIDED:
            lead = transposition.lead_over(thread, node, entry, hash_score, beta)

            # Step 6. Reverse futility pruning: the opponent could not catch up in time.
            if selectivity.reverse_futility_pruning(rules, thread, node, depth, lead):
                return trace.scored(thread, ply, trace.REVERSE_FUTILITY, beta + lead // 2)

            # Step 7. Null-move pruning: if even passing reaches beta, some move surely does.
            null_depth = selectivity.null_move_depth(rules, thread, node, depth, lead)
            if null_depth >= 0:
                make_null_move(rules, thread, ply)
                score = -alphabeta(rules, thread, ply + 1, null_depth, -beta, 1 - beta)
                if proof.unproven(thread, score >= beta):
                    score = beta if score >= DECIDED else score
                    return trace.scored(thread, ply, trace.NULL_MOVE, score)

            # Or Multi-ProbCut: if a shallow search ends far outside the window, so will this one.
            shallow, gap = selectivity.probcut_search(thread, depth, lead)
            if gap != 0 and alpha + 1 == beta:
                if shallow > 0:
                    node.probcut_searches += 1
                    thread.nodes -= 1  # It is the same node.
                    lead = alphabeta(rules, thread, ply, shallow, alpha + gap, beta + gap) - beta
                    node.probcut_searches -= 1
                if proof.unproven(thread, (lead >= gap) == (gap > 0)):
                    return trace.scored(thread, ply, trace.PROBCUT, beta if gap > 0 else alpha)

        # Step 8. Generate the moves. If there are none, the game is over.
        count = generate_moves(rules, thread, ply)
        if count == 0:
            return trace.scored(thread, ply, trace.GAME_OVER, terminal_score(rules, thread, ply))
        ordering.begin_moves(node, count, transposition.hash_move(thread, entry, ply))

        # Step 9. Singular extension: if a shallow search finds every other move much worse, the
        # hash move gets more depth. Multi-cut: if another reaches beta too, one of them will hold.
        node.hash_move_extension = 0
        if selectivity.tries_singular_search(thread, node, entry, hash_score, ply, depth):
            is_pv_node, bar = node.is_pv_node, hash_score - thread.margin * depth // 64
            node.is_pv_node, node.excludes_hash_move = False, True
            score = alphabeta(rules, thread, ply, (depth - 1) // 2, bar - 1, bar)
            node.is_pv_node, node.excludes_hash_move, node.pv_length = is_pv_node, False, 0
            if score >= bar >= beta and not is_pv_node:
                return trace.scored(thread, ply, trace.MULTI_CUT, bar)
            ordering.begin_moves(node, count, node.hash_move)
            node.hash_move_extension = selectivity.singular_extension(
                thread, node, bar - score, hash_score - beta
            )

        # Step 10. Internal iterative reduction: less depth for a position new to the table.
        depth -= selectivity.internal_iterative_reduction(thread, entry, ply, depth)

    # Step 11. Try the moves, the most promising first.
    best, best_move, bound = -INFINITY, node.hash_move, UPPER_BOUND
    is_shallow = ply > 0 and depth <= selectivity.PRUNING_DEPTH and not node.is_forced
    proof.begin_node(thread, node)
    for number in range(int(node.excludes_hash_move), node.move_count):
        move, rating = ordering.next_move(rules, thread, node, number)
        if move == NO_MOVE:
            break

        # Step 12. Near the horizon: late move and history pruning, then futility and SEE pruning.
        # The quiet moves come best first, so one that is late or futile speaks for the rest.
        may_prune = is_shallow and best > -DECIDED and rating < ordering.CAPTURE
        if may_prune and selectivity.late_move_pruning(thread, node, rating, number, depth):
            ordering.drop_quiet_moves(node)
            continue
        make_move(rules, thread, ply, move)
        note_last_move(rules, node, child, move)
        if may_prune and selectivity.futility_pruning(thread, ply, number, depth, alpha):
            if ordering.is_by_history(rating) and use.late_moves and use.captures:
                ordering.drop_quiet_moves(node)
            continue
        if may_prune and selectivity.see_pruning(rules, thread, ply, move, depth):
            continue
        if depth > 1 or child.is_forced or use.quiescence_table:
            transposition.prefetch_entry(thread, key_at(thread, ply + 1))
        is_quiet = child.follows_quiet_move
        if is_quiet:
            history.note_quiet_move(node, child.last_slots[0])
        new_depth = depth - 1 + selectivity.extension(thread, node, child, ply, number)

        # Step 13. Late move reductions, and principal variation search. A late move is seldom
        # the best, so first ask only whether it beats alpha: at less depth, and then at full depth.
        score = INFINITY
        reduction = selectivity.late_move_reduction(thread, ply, rating, number, depth)
        if reduction > 0:
            child.is_cut_node, less = True, new_depth - reduction
            score = -alphabeta(rules, thread, ply + 1, less, -alpha - 1, -alpha)
            if score > alpha and ply > 0:
                new_depth += selectivity.research_extension(thread, reduction, score, best)
        if score > alpha and use.pvs and number > 0 and alpha + 1 < beta:
            child.is_cut_node = not node.is_cut_node
            score = -alphabeta(rules, thread, ply + 1, new_depth, -alpha - 1, -alpha)

        # Step 14. Search the move with the full window.
        if score > alpha:
            child.is_cut_node = not (node.is_cut_node or node.is_pv_node)
            score = -alphabeta(rules, thread, ply + 1, new_depth, -beta, -alpha)
        if thread.stopped:
            return 0
        trace.report_move(thread, ply, move, score, beta)

        # Step 15. Raise alpha. At beta, cut off: the opponent will avoid this position.
        best = max(best, score)
        if score > alpha:
            alpha, best_move, bound = score, move, EXACT
            update_pv(thread, ply, move, score)
        if score >= beta:
            bound = LOWER_BOUND
            node.cut_offs += 1
            if is_quiet:
                history.credit_cut_off(thread, node, move, depth)
            break

    # Step 16. Store the result in the transposition table, and in the histories.
    if ply > 0 and not node.excludes_hash_move:
        if bound == UPPER_BOUND:
            history.credit_fail_low(thread, ply, depth)
        best = selectivity.fail_firm(thread, best, beta, depth)
        depth = proof.depth_reached(thread, node, depth)
        if use.table:
            key, score = key_at(thread, ply), transposition.further(best, -ply)
            flags = bound | WAS_PV * node.was_pv_node
            transposition.store(thread, key, depth, flags, score, best_move)
        static_evaluation.update_correction(rules, thread, node, depth, bound, best, best_move)
    return trace.scored(thread, ply, trace.SEARCHED, best)


@inline
def search_root(rules: Rules, thread: SearchState, depth: int, alpha: int, beta: int) -> int:
    """Search the root, leaving the principal variation there if a move scores above `alpha`."""
    root = node_at(thread, 0)
    root.is_forced = rules.is_forced(root.state)
    root.killers[0] = root.killers[1] = NO_MOVE
    thread.root_depth, thread.root_hash_ceiling = depth, INFINITY
    thread.estimates = 0
    return alphabeta(rules, thread, 0, depth, alpha, beta)
