"""Plain minimax: look at every move, to a fixed depth.

It is written as negamax. Every score is from the mover's side, so both players maximise.
"""

from dataclasses import replace

import numpy as np

from engines import scores
from engines.evaluation.evaluator import Evaluator
from engines.scores import INFINITY, WIDEST_MARGIN
from engines.search import Choice, Search
from engines.walk import (
    MAX_PLY,
    NO_TRACE,
    adopt_line,
    allow_last_look,
    best_line,
    final_score,
    frame_at,
    horizon_score,
    is_draw,
    list_moves,
    new_walk,
    record,
    start_walk,
    step,
    visit,
)
from games.compiler import Array, Struct, kernel, routine
from games.position import Position
from games.rules import Rules


@routine
def minimax(
    rules: Rules, walk: Struct, stop_flag: Array, trace: Array, ply: int, depth: int
) -> int:
    if not visit(walk, ply, stop_flag) or (ply > 0 and is_draw(rules, walk, ply)):
        return 0
    if depth == 0:
        return horizon_score(rules, walk, ply)
    count = list_moves(rules, walk, ply)
    if count == 0:
        return final_score(rules, walk, ply)
    best = -INFINITY
    for move in frame_at(walk, ply).moves[:count]:
        step(rules, walk, ply, move)
        score = -minimax(rules, walk, stop_flag, trace, ply + 1, depth - 1)
        if walk.stopped:
            break
        record(walk, trace, ply, move, score, -INFINITY, INFINITY)
        if score > best:
            best = score
            adopt_line(walk, ply, move, score)
    return best


@kernel
def _from_root(rules: Rules, walk: Struct, stop_flag: Array, trace: Array, depth: int) -> int:
    walk.guesses = walk.traced = 0
    return minimax(rules, walk, stop_flag, trace, 0, depth)


class Minimax:
    """Minimax for one game. Under a limit on time or nodes, it tries one depth after another."""

    def __init__(self, evaluator: Evaluator) -> None:
        self.trace = NO_TRACE
        """Set this to an array of `TRACE_STEP` to have the last depth recorded."""
        self.walk = new_walk(evaluator, {})
        self._rules = evaluator.rules
        self._run = _from_root.prepare(self._rules, self.walk, np.zeros(1, np.int64), self.trace, 0)

    def think(self, position: Position, search: Search) -> Choice:
        """Return the best move at the greatest depth that could be finished."""
        return search.run(lambda: self._deepen(position, search))

    def _deepen(self, position: Position, search: Search) -> Choice:
        game, walk = position.game, self.walk
        start_walk(walk, position, search.node_limit)
        choice = Choice(position.legal_moves()[0])
        for depth in search.depths(MAX_PLY, one_by_one=False):
            score = self._run(self._rules, walk, search.stop_flag, self.trace, depth)
            if walk["stopped"] and depth == 1:
                score = self._run(self._rules, walk, allow_last_look(walk), self.trace, depth)
            if walk["stopped"]:
                break
            is_proven = abs(score) > WIDEST_MARGIN or not walk["guesses"]
            best = scores.candidate(game, score, best_line(walk))
            choice = scores.choice([best], depth, int(walk["nodes"]), is_proven=is_proven)
            search.report(choice)
            if is_proven:
                break
        return replace(choice, nodes=int(walk["nodes"]))
