"""The search beyond the horizon. It plays out captures, so that no exchange is cut in half."""

from engines.alphabeta.correction import corrected
from engines.alphabeta.ordering import LOSING_CAPTURE, begin_moves, next_move
from engines.alphabeta.selectivity import is_hopeless_capture
from engines.alphabeta.table import evaluation, further
from engines.alphabeta.workspace import Shared
from engines.scores import DECIDED, INFINITY
from engines.walk import (
    MAX_PLY,
    adopt_line,
    final_score,
    frame_at,
    horizon_score,
    is_draw,
    list_moves,
    step,
    visit,
)
from games.compiler import Struct, inline, routine
from games.rules import NO_MOVE, UNKNOWN, Rules


@routine
def quiesce(rules: Rules, walk: Struct, shared: Shared, ply: int, alpha: int, beta: int) -> int:
    known = enter(rules, walk, shared, ply)
    if known != UNKNOWN:
        return known
    if not walk.use.quiescence or ply >= MAX_PLY:
        return horizon_score(rules, walk, ply)
    frame = frame_at(walk, ply)
    is_forced = rules.is_forced(frame.state)
    if is_forced:
        best, count = -INFINITY, list_moves(rules, walk, ply)
        if count == 0:
            return final_score(rules, walk, ply)
    else:
        # The mover may decline every capture, so it is worth at least its evaluation.
        walk.guesses += 1
        best = frame.evaluation = corrected(rules, walk, frame, evaluation(rules, walk, ply))
        count = rules.tactical_moves(frame.state, frame.moves) if best < beta else 0
    begin_moves(frame, count, NO_MOVE)
    for number in range(count):
        alpha = max(alpha, best)
        move, rating = next_move(rules, walk, frame, number)
        if best > -DECIDED and (rating < LOSING_CAPTURE // 2 or rules.gain(frame.state, move) <= 0):
            walk.guesses += 1
            if walk.use.captures:
                break  # The moves come in order, so no better one is left.
            continue
        if not is_forced and is_hopeless_capture(rules, walk, frame, move, alpha):
            continue
        step(rules, walk, ply, move)
        best = max(best, -quiesce(rules, walk, shared, ply + 1, -beta, -alpha))
        if walk.stopped or best >= beta:
            break
        if best > alpha:
            adopt_line(walk, ply, move, best)
    return best


@inline
def enter(rules: Rules, walk: Struct, shared: Shared, ply: int) -> int:
    """Count a node. Return its score if that needs no search, and otherwise `UNKNOWN`."""
    if not visit(walk, ply, shared.stop_flag):
        return 0
    if ply == 0:
        return UNKNOWN
    state = frame_at(walk, ply).state
    if is_draw(rules, walk, ply):
        walk.draws += rules.reversible_plies(state) > 0
        return 0
    known = rules.exact_value(state, shared.endgames) if walk.use.endgames else UNKNOWN
    return UNKNOWN if known == UNKNOWN else further(known, ply)
