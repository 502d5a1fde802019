"""Runs a game's own exact solver, such as Othello's for endgames, as a search."""

import math
from dataclasses import replace

from engines.search import Candidate, Choice, Search
from games.capabilities import ExactSolver
from games.position import Position

NODES_A_SECOND = 25_000_000
"""Turns a node limit into a time, to ask whether solving is worth trying. A try that fails leaves
only a brief search's move, and this figure gave away the least in endgames at fixed nodes."""
LONGEST_SILENCE = 60
"""The solver reports nothing until it is done, so an endless analysis waits no longer for it."""


def is_within_reach(
    solver: ExactSolver, position: Position, search: Search, *, at_any_cost: bool
) -> bool:
    """Say whether the solver is likely to finish within the limits. A depth limit rules it out."""
    affordable = min(search.seconds, search.node_limit / NODES_A_SECOND, LONGEST_SILENCE)
    seconds = math.inf if at_any_cost else affordable
    return search.limits.depth is None and solver.can_solve(position, seconds)


def solve(solver: ExactSolver, position: Position, search: Search, fallback: Choice) -> Choice:
    """Return the proven best move, or `fallback` if the solver is stopped first."""
    node_limit = search.node_limit - fallback.nodes
    solution = search.run(lambda: solver.solve(position, search.stop_flag, node_limit))
    nodes = fallback.nodes + solution.nodes
    if solution.value is None:
        return replace(fallback, nodes=nodes)
    value = float((solution.value > 0) - (solution.value < 0))
    margin = float(solution.value) if position.game.plays_for_margin else None
    best = Candidate(solution.moves[0], value, solution.moves, margin)
    return Choice(
        best.move,
        value,
        best.line,
        nodes,
        depth=len(best.line) if position.play_all(best.line).outcome() else None,
        score=best.score,
        exact=solution.value,
        candidates=[best],
    )
