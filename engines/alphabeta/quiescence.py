"""Quiescence search: beyond the horizon, play out captures, so that no exchange is cut in half."""

import numpy as np

from engines.alphabeta import proof, trace, transposition
from engines.alphabeta.ordering import LOSING_CAPTURE, begin_moves, next_move
from engines.alphabeta.selectivity import delta_pruning
from engines.alphabeta.stack import (
    generate_moves,
    is_draw,
    key_at,
    leaf_score,
    make_move,
    node_at,
    terminal_score,
    update_pv,
    visit,
)
from engines.alphabeta.state import MAX_PLY, SearchState
from engines.alphabeta.static_evaluation import corrected_evaluation
from engines.alphabeta.transposition import LOWER_BOUND, NOT_FOUND, UPPER_BOUND, depth_of, further
from engines.scores import DECIDED, INFINITY, widened
from games.compiler import Move, inline, routine
from games.compiler.spans import items
from games.rules import NO_MOVE, UNKNOWN, Rules


@routine
def quiescence_search(rules: Rules, thread: SearchState, ply: int, alpha: int, beta: int) -> int:
    known = enter_node(rules, thread, ply, 0, alpha, beta)
    if known != UNKNOWN:
        return known
    if not thread.use.quiescence or ply >= MAX_PLY:
        return trace.scored(thread, ply, trace.EVALUATED, leaf_score(rules, thread, ply))
    node, key, uses_table = node_at(thread, ply), key_at(thread, ply), thread.use.quiescence_table
    is_forced, node.is_pv_node = rules.is_forced(node.state), alpha + 1 < beta
    if not is_forced:
        node.static_evaluation = corrected_evaluation(rules, thread, ply)
    entry, hash_score = transposition.probe(thread, key, ply) if uses_table else (NOT_FOUND, 0)
    if uses_table and transposition.cuts_off(thread, node, entry, hash_score, 0, alpha, beta):
        return trace.scored(thread, ply, trace.TABLE, hash_score)
    if is_forced:
        best, count = -INFINITY, generate_moves(rules, thread, ply)
        if count == 0:
            return trace.scored(thread, ply, trace.GAME_OVER, terminal_score(rules, thread, ply))
    else:
        # Stand pat: the mover may decline every capture, so it is worth at least its evaluation.
        thread.estimates += 1
        best = transposition.best_estimate(thread, node, entry, hash_score)
        trace.scored(thread, ply, trace.STAND_PAT, best)
        count = rules.tactical_moves(node.state, node.moves) if best < beta else 0
    best_move = NO_MOVE
    begin_moves(node, count, NO_MOVE)
    for number in range(count):
        alpha = max(alpha, best)
        move, rating = next_move(rules, thread, node, number)
        # Leave out losing captures, and quiet evasions once one has been found that does not lose.
        is_idle = best > -DECIDED and (
            rating < LOSING_CAPTURE // 2 or rules.gain(node.state, move) <= 0
        )
        if proof.unproven(thread, is_idle):
            if thread.use.captures:
                break  # The moves come in order, so no better one is left.
            continue
        if not is_forced and delta_pruning(rules, thread, node, move, alpha):
            continue
        make_move(rules, thread, ply, move)
        if uses_table:
            transposition.prefetch_entry(thread, key_at(thread, ply + 1))
        best = max(best, -quiescence_search(rules, thread, ply + 1, -beta, -alpha))
        best_move = move if best > alpha else best_move
        if thread.stopped or best >= beta:
            break
        if best > alpha:
            update_pv(thread, ply, move, best)
    _store(thread, ply, entry, best, beta, best_move)
    return trace.scored(thread, ply, trace.SEARCHED, best)


@inline
def _store(thread: SearchState, ply: int, entry: int, score: int, beta: int, move: Move) -> None:
    """Store a score at depth 0, unless it took no search or a deeper one is known."""
    is_worth_it = node_at(thread, ply).move_count > 0 and depth_of(entry) == 0
    if thread.use.quiescence_table and is_worth_it and not thread.stopped:
        bound = LOWER_BOUND if score >= beta else UPPER_BOUND
        transposition.store(thread, key_at(thread, ply), 0, bound, further(score, -ply), move)


@inline
def enter_node(
    rules: Rules, thread: SearchState, ply: int, depth: int, alpha: int, beta: int
) -> int:
    """Count a node. Return its score if that needs no search, and otherwise `UNKNOWN`."""
    if not visit(thread, ply):
        return 0
    trace.enter(thread, ply, depth, alpha, beta)
    if ply == 0:
        return UNKNOWN
    state = node_at(thread, ply).state
    if is_draw(rules, thread, ply):
        thread.path_draws += rules.reversible_plies(state) > 0
        return trace.scored(thread, ply, trace.DRAW, 0)
    if not thread.use.endgames:
        return UNKNOWN
    known = rules.exact_value(state, items(thread.endgame_database, np.uint8))
    if known == UNKNOWN:
        return UNKNOWN
    return trace.scored(thread, ply, trace.DATABASE, further(widened(known), ply))
