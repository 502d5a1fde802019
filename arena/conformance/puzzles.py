"""The laws of what a puzzle adds to its rules, in `games/puzzle.py`."""

import numpy as np

from arena.conformance.probe import Probe, require
from engines.puzzles.bestfirst import BestFirst, Priority
from engines.puzzles.solutions import steps
from engines.search import Limits, Search
from games.position import Position
from games.puzzle import BLIND, Heuristic, Puzzle

LONGEST_SHUFFLE = 10
BREADTH_FIRST, BREADTH_FIRST_LIMITS, MEGABYTES = Priority(1, 0), Limits(nodes=100_000), 64


def onward(probe: Probe) -> None:
    """Its `step`, `moves` and `is_solved` agree with the rules."""
    parent = probe.position
    for move, code in probe.each_move():
        child, state = parent.play(move), parent.state
        probe.ask("step", np.uint64(code), state)
        require(probe.call("key", state) == child.key, "step leads elsewhere than play")
        is_solved = probe.call("is_solved", state)
        require(is_solved == (child.outcome() is not None), f"is_solved then gives {is_solved}")
        if not is_solved:
            moves, count = probe.call("moves", state, np.uint64(code))
            legal = dict(zip(child.move_codes(), child.legal_moves(), strict=True))
            due = [x for x in legal if x in moves[:count] or child.play(legal[x]) != parent]
            is_sound = [*moves[:count]] == due and {*moves} <= {*legal}
            require(is_sound, f"moves then gives {count} of {moves}, where {due} lead onward")


def heuristics(probe: Probe) -> None:
    """None overestimates, each is 0 at the goal, and `estimate_after` agrees with `estimate`."""
    puzzle = probe.game
    assert isinstance(puzzle, Puzzle)
    solvers = {name: _solver(probe, puzzle.heuristic(name)) for name in puzzle.heuristics}
    for name, solver in solvers.items():
        for (move, _), after in zip(
            probe.each_move(), solver.estimates(probe.position)[1], strict=True
        ):
            afresh = solver.estimates(probe.position.play(move))[0]
            require(after == afresh, f"{name} gives {after} after the move, but {afresh} afresh")
    start = puzzle.shuffle(probe.chance.getrandbits(63), probe.chance.randint(1, LONGEST_SHUFFLE))
    way = _shortest_way(probe, start)
    for distance, probe.position in enumerate(reversed(way)):
        for name, solver in solvers.items():
            estimate = solver.estimates(probe.position)[0]
            require(0 <= estimate <= distance, f"{name} gives {estimate}, with {distance} to go")


def _solver(probe: Probe, heuristic: Heuristic) -> BestFirst:
    assert isinstance(probe.game, Puzzle)
    if (key := (heuristic.estimator, id(heuristic.tables))) not in probe.seen:
        probe.seen[key] = BestFirst(probe.game, heuristic, BREADTH_FIRST, MEGABYTES)
    solver: BestFirst = probe.seen[key]
    return solver


def _shortest_way(probe: Probe, start: Position) -> list[Position]:
    """List the positions of a shortest solution, if one is soon found without any heuristic."""
    found = _solver(probe, BLIND).solve(start, Search(BREADTH_FIRST_LIMITS), lambda *_: None)
    return [start, *steps(start, map(start.game.move_text, found.moves))] if found.moves else []


LAWS = (onward, heuristics)
