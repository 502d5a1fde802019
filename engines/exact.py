"""Runs a game's own exact solver, such as Othello's for endgames, as a search."""

import math
from dataclasses import dataclass, replace

from engines.search import Candidate, Choice, Search
from games.capabilities import CompiledEvaluator, ExactSolver, Solution
from games.position import Position

NODES_A_SECOND = 25_000_000
"""Turns a node limit into a time, to ask whether solving is worth trying. A try that fails leaves
only a brief search's move, and this figure gave away the least in endgames at fixed nodes."""
LONGEST_SILENCE = 60
"""The solver reports nothing until it is done, so an endless analysis waits no longer for it."""


def solver_for(solver: ExactSolver, search: Search) -> ExactSolver:
    """Extend a solver, unless that would keep the search from repeating on another machine."""
    return solver if search.should_repeat else solver.extended()


@dataclass(frozen=True)
class Endgames:
    """A solver, as one bot uses it."""

    solver: ExactSolver
    evaluator: CompiledEvaluator
    is_selective: bool
    """Whether a likely answer will do, where there is no time for a proof."""

    def is_within_reach(self, position: Position, search: Search, *, at_any_cost: bool) -> bool:
        """Say whether the solver is likely to answer in time. A depth limit rules it out."""
        affordable = min(search.seconds, search.node_limit / NODES_A_SECOND, LONGEST_SILENCE)
        speedup = self.solver.selective_speedup if self.is_selective else 1
        seconds = math.inf if at_any_cost else affordable * speedup
        return search.limits.depth is None and solver_for(self.solver, search).can_solve(
            position, seconds
        )

    def solve(self, position: Position, search: Search, fallback: Choice) -> Choice:
        """Return the best move, or `fallback` if the solver is stopped before it knows one."""
        solver, node_limit = solver_for(self.solver, search), search.node_limit - fallback.nodes
        solution = search.run(
            lambda: solver.solve(position, search.stop_flag, node_limit, self.evaluator)
        )
        nodes = fallback.nodes + solution.nodes
        if solution.value is not None:
            value = float((solution.value > 0) - (solution.value < 0))
            return _choice(position, solution, solution.value, value, nodes)
        if solution.likely_value is not None and self.is_selective:
            value = math.tanh(100 * solution.likely_value / position.game.evaluation_scale)
            return _choice(position, solution, solution.likely_value, value, nodes)
        return replace(fallback, nodes=nodes)


def _choice(
    position: Position, solution: Solution, margin: int, value: float, nodes: int
) -> Choice:
    score = float(margin) if position.game.plays_for_margin else None
    best = Candidate(solution.moves[0], value, solution.moves, score)
    return Choice(
        best.move,
        value,
        best.line,
        nodes,
        depth=len(best.line) if position.play_all(best.line).outcome() else None,
        score=score,
        exact=solution.value,
        candidates=[best],
    )
