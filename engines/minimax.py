"""Plain minimax: look at every move, to a fixed depth.

It is written as negamax. Every score is from the mover's side, so both players maximise.
`thread` holds all that the search remembers, with a node for each ply (see alphabeta/state.py).
`trace` records the steps for the search lab, and can be ignored: `scored` passes its score on.
"""

from dataclasses import replace

from engines import scores
from engines.alphabeta import trace
from engines.alphabeta.stack import (
    generate_moves,
    is_draw,
    leaf_score,
    make_move,
    node_at,
    terminal_score,
    update_pv,
    visit,
)
from engines.alphabeta.state import (
    MAX_PLY,
    SearchState,
    allow_last_look,
    new_search_state,
    principal_variation,
    set_root,
)
from engines.evaluation.evaluator import Evaluator
from engines.scores import INFINITY, WIDEST_MARGIN
from engines.search import Choice, Search
from games.compiler import kernel, routine
from games.position import Position
from games.rules import Rules


@routine
def minimax(rules: Rules, thread: SearchState, ply: int, depth: int) -> int:
    if not visit(thread, ply):
        return 0
    trace.enter(thread, ply, depth, -INFINITY, INFINITY)
    if ply > 0 and is_draw(rules, thread, ply):
        return trace.scored(thread, ply, trace.DRAW, 0)
    if depth == 0:
        return trace.scored(thread, ply, trace.EVALUATED, leaf_score(rules, thread, ply))
    count = generate_moves(rules, thread, ply)
    if count == 0:
        return trace.scored(thread, ply, trace.GAME_OVER, terminal_score(rules, thread, ply))
    best = -INFINITY
    for move in node_at(thread, ply).moves[:count]:
        make_move(rules, thread, ply, move)
        score = -minimax(rules, thread, ply + 1, depth - 1)
        if thread.stopped:
            break
        if score > best:
            best = score
            update_pv(thread, ply, move, score)
    return trace.scored(thread, ply, trace.SEARCHED, best)


@kernel
def _from_root(rules: Rules, thread: SearchState, depth: int) -> int:
    thread.estimates = 0
    return minimax(rules, thread, 0, depth)


class Minimax:
    """Minimax for one game. Under a limit on time or nodes, it tries one depth after another."""

    def __init__(self, evaluator: Evaluator) -> None:
        self.thread = new_search_state(evaluator)
        self._evaluator, self._rules = evaluator, evaluator.rules
        self._run = _from_root.prepare(self._rules, self.thread, 0)

    def think(self, position: Position, search: Search) -> Choice:
        """Return the best move at the greatest depth that could be finished."""
        with self._evaluator.during(search), trace.recorded(search, "minimax", self.thread):
            return search.run(lambda: self._deepen(position, search))

    def _deepen(self, position: Position, search: Search) -> Choice:
        game, thread = position.game, self.thread
        set_root(thread, position, search.node_limit, search.stop_flag)
        choice = Choice(position.legal_moves()[0])
        for depth in search.depths(MAX_PLY, one_by_one=False):
            score = self._run(self._rules, thread, depth)
            if thread.stopped and depth == 1:
                allow_last_look(thread)
                score = self._run(self._rules, thread, depth)
            if thread.stopped:
                break
            is_proven = abs(score) > WIDEST_MARGIN or not thread.estimates
            best = scores.candidate(
                game, score, principal_variation(thread), self._evaluator.spread
            )
            choice = scores.choice([best], depth, int(thread.nodes), is_proven=is_proven)
            search.report(choice)
            if is_proven:
                break
        return replace(choice, nodes=int(thread.nodes))
