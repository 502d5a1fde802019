"""Playouts value a leaf by playing on from it. They ignore repetition, for speed."""

import numpy as np

from engines.evaluation.callback import call_back, has_function
from engines.evaluation.evaluator import EvaluatorState, evaluate
from engines.mcts.workspace import Workspace
from engines.scores import squashed
from games.chance import roll
from games.compiler import Array, inline, routine
from games.compiler.casts import int64, uint64
from games.rules import NO_MOVE, ONGOING, UNDECIDED, Rules, ending, reward, sign

HALF_MARGIN = 10
"""The margin that earns half of what a margin can."""
MOST_EXCHANGES = 12


@inline
def draw_move(rules: Rules, work: Workspace, no_past: Array) -> int:
    """Return the game's own suggestion, or any move, or `NO_MOVE` at the end."""
    move = rules.playout_move(work.state, work.moves, work.dice) if work.informed else UNDECIDED
    if move == UNDECIDED:
        move = rules.random_move(work.state, work.dice)
    if move == UNDECIDED:
        count = rules.legal_moves(work.state, no_past, work.moves)
        move = work.moves[roll(work.dice, count)] if count else NO_MOVE
    return int64(move)


@inline
def final_value(rules: Rules, work: Workspace) -> float:
    margin = rules.result(work.state)
    return sign(margin) + work.margin * margin / (abs(margin) + HALF_MARGIN)


@routine
def quiet_value(rules: Rules, evaluator: EvaluatorState, work: Workspace, past: Array) -> float:
    """Make the best-looking capture until none pays, then evaluate for the present mover."""
    state, moves, side = work.state, work.moves, 1.0
    for _ in range(MOST_EXCHANGES):
        is_forced = rules.is_forced(state)
        if is_forced:
            count = rules.legal_moves(state, past[:0], moves)
            if count == 0:
                return side * sign(rules.result(state))
        else:
            count = rules.tactical_moves(state, moves)
        best, most = NO_MOVE, -np.inf if is_forced else 0.0
        for move in moves[:count]:
            loss = rules.exchange_loss(state, move)
            profit = -loss if loss else rules.gain(state, move)
            if profit > most:
                best, most = move, profit
        if best == NO_MOVE:
            break
        rules.play(state, np.int32(best))
        side = -side
    if has_function(evaluator):
        count = rules.count_moves(state, past, moves)
        end = ending(rules, state, past, count)
        if end != ONGOING:
            return side * reward(rules, state, end)
        return side * squashed(call_back(evaluator, state, past), evaluator.spread)
    return side * np.tanh(evaluate(rules, evaluator, state) / work.evaluation_scale)


@inline
def play_out(rules: Rules, evaluator: EvaluatorState, work: Workspace, past: Array) -> float:
    """Play to the end or the horizon, and return the result for the player who is to move now."""
    state, plies, value = work.state, 0, 0.0
    while not rules.is_drawn(state):
        if plies == work.horizon:
            value = quiet_value(rules, evaluator, work, past)
            break
        move = draw_move(rules, work, past[:0])
        if move == NO_MOVE:
            value = final_value(rules, work)
            break
        work.playout[uint64(plies)] = move
        if work.rave:
            work.played[plies] = rules.move_slot(state, np.int32(move))
        rules.play(state, np.int32(move))
        plies += 1
    work.playout_length = plies
    return -value if plies & 1 else value
