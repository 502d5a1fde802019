"""IDA* with a user's heuristic, of which nothing is assumed.

A solution's length is a whole number, so the bound is too. It cannot creep up by fractions, and
an admissible heuristic still never takes it past the shortest solution.

A heuristic that greatly overestimates leaves room under the bound for endless loops. So once an
estimate falls by more than 1 in a move, as no consistent one does, the search tries the most
promising move first, and skips positions that the iteration has already reached as quickly.
"""

import math

import numpy as np

from engines.evaluation.callback import Callback, CallbackState
from engines.puzzles import trace
from engines.puzzles.idastar import SLICE_NODES, Deepening, longest_allowed
from engines.puzzles.solver import NO_PAST, Attempt, Progress, none_within
from engines.puzzles.user_heuristic import ROUNDING, caller_of, estimate
from engines.search import Search
from games.compiler import Array, Struct, inline, kernel, record_type, struct
from games.compiler.intrinsics import atomic_load
from games.position import Position
from games.puzzle import Onward, Puzzle
from games.rules import Rules

LONGEST_PATH = 100_000
VISITS = 2**20
VISIT = struct(key=np.uint64, iteration=np.int32, depth=np.int32)
"""An entry of the transposition table."""
UNEXPANDED = -1


class Iteration:
    number: int
    nodes: int
    bound: float
    next_bound: float
    depth: int
    """Where the search is on its path. It is negative once the iteration is over."""
    deepest: int
    longest: int
    """No longer solution is wanted."""
    solved_at: int
    is_inconsistent: bool


class UserIdaStar(Deepening):
    """It must run inside `Search.run`, which sets the flag that stops it between two calls."""

    def __init__(self, puzzle: Puzzle, callback: Callback) -> None:
        super().__init__(puzzle, callback)
        most, self._value_of = puzzle.rules.max_moves, callback.value_of
        step_type = struct(
            state=puzzle.state_type,
            estimate=np.float64,
            **dict.fromkeys(("count", "tried"), np.int64),
            moves=(np.int32, most),
            estimates=(np.float64, most),
        )
        self._path = np.zeros(LONGEST_PATH + 1, step_type)
        self._solution = np.zeros(LONGEST_PATH, np.int32)
        iteration_type = record_type(Iteration, bound=np.float64, next_bound=np.float64)
        self._iteration = np.zeros(1, iteration_type)[0]
        self._arguments = (
            *(self.rules, puzzle.onward, caller_of(callback)),
            *(self._path, np.zeros(VISITS, VISIT), self._solution, self._iteration),
        )
        self._bounded_search = _bounded_search.prepare(*self._arguments, np.zeros(1, np.int64), 0)

    def _deepen(
        self, position: Position, search: Search, progress: Progress, nodes: int, known: int | None
    ) -> Attempt:
        iteration, root = self._iteration, self._path[0]
        iteration["nodes"], iteration["is_inconsistent"] = nodes, False
        iteration["solved_at"] = iteration["deepest"] = 0
        iteration["longest"] = longest = longest_allowed(search, known, LONGEST_PATH)
        root["state"], root["count"] = position.state, UNEXPANDED
        root["estimate"] = 0 if search.should_stop else self._value_of(position)
        bound, failure = _rounded_up(root["estimate"]), None
        while not failure and bound < (iteration["solved_at"] or known or math.inf):
            failure = self._iterate(bound, search)
            bound = iteration["next_bound"]
            progress(int(iteration["nodes"]), int(iteration["deepest"]))
        nodes, length = int(iteration["nodes"]), int(iteration["solved_at"])
        if not length:
            return Attempt(
                nodes, int(iteration["deepest"]), failure=failure or none_within(longest)
            )
        return Attempt(nodes, length, self._solution[:length].tolist(), not failure, failure)

    def _iterate(self, bound: float, search: Search) -> str | None:
        """Search all that lies within the bound, or say what interrupted it."""
        iteration = self._iteration
        iteration["number"] += 1
        iteration["bound"], iteration["next_bound"] = bound, math.inf
        iteration["depth"] = self._path["tried"][0] = 0
        least = float(self._path["estimate"][0])
        recorder = search.trace and trace.IterationRecorder(search.trace, float(bound), least)
        while iteration["depth"] >= 0:
            nodes = int(iteration["nodes"])
            if failure := self.interruption(search, nodes):
                return failure
            end = self.slice_end(search, nodes, 0 if recorder else SLICE_NODES)
            self._bounded_search(*self._arguments, search.stop_flag, end)
            if recorder and iteration["nodes"] > nodes:
                self._record_move(recorder, bound)
        return None

    def _record_move(self, recorder: trace.IterationRecorder, bound: float) -> None:
        """Note the one move that the kernel has just tried, and what came of it."""
        iteration, path = self._iteration, self._path
        depth = int(iteration["depth"])
        is_entered = depth > 0 and path["count"][depth] == UNEXPANDED
        g = int(iteration["solved_at"]) if depth < 0 else depth + (not is_entered)
        move, h = int(path["moves"][g - 1][path["tried"][g - 1] - 1]), float(path["estimate"][g])
        if is_entered or h == -math.inf:
            recorder.note(trace.VISIT, move, g, h if is_entered else 0.0)
        elif g == iteration["longest"]:
            recorder.note(trace.TOO_DEEP, move, g, h)
        else:
            recorder.note(
                trace.CUT_OFF if g + _rounded_up(h) > bound else trace.REVISIT, move, g, h
            )


@kernel
def _bounded_search(
    rules: Rules,
    onward: Onward,
    caller: CallbackState,
    path: Array,
    visits: Array,
    solution: Array,
    iteration: Iteration,
    stop_flag: Array,
    last_node: int,
) -> None:
    """Go on until the iteration is over or stopped, or `last_node` is passed."""
    while iteration.depth >= 0 and iteration.nodes <= last_node and not atomic_load(stop_flag, 0):
        depth = iteration.depth + 1
        step, child = path[depth - 1], path[depth]
        if step.count == UNEXPANDED:
            _expand(rules, onward, caller, path, iteration, stop_flag)
        elif step.tried == step.count or depth > iteration.longest:
            iteration.depth -= 1
        else:
            _try_next_move(onward, step, child, iteration)
            cost = depth + _rounded_up(child.estimate)
            if onward.is_solved(child.state):
                _keep_solution(path, solution, iteration)
            elif depth == iteration.longest:
                continue
            elif cost > iteration.bound:
                iteration.next_bound = min(iteration.next_bound, cost)
            elif not (iteration.is_inconsistent and _revisits(rules, visits, child, iteration)):
                child.count, child.tried = UNEXPANDED, 0
                iteration.depth, iteration.deepest = depth, max(iteration.deepest, depth)


@inline
def _rounded_up(moves: float) -> float:
    return float(np.ceil(moves - ROUNDING))


@inline
def _expand(
    rules: Rules,
    onward: Onward,
    caller: CallbackState,
    path: Array,
    iteration: Iteration,
    stop_flag: Array,
) -> None:
    """List and estimate the moves at the end of the path, but for one that takes the last back."""
    step, child = path[iteration.depth], path[iteration.depth + 1]
    came_from, step.count = rules.key(path[max(iteration.depth - 1, 0)].state), 0
    for move in step.moves[: rules.legal_moves(step.state, NO_PAST, step.moves)]:
        onward.step(step.state, np.uint64(move), child.state)
        if rules.key(child.state) == came_from:
            continue
        after = -math.inf
        if not onward.is_solved(child.state):
            after = estimate(caller, child.state, stop_flag)
            iteration.is_inconsistent |= step.estimate - after > 1 + ROUNDING
        step.moves[step.count], step.estimates[step.count] = move, after
        step.count += 1


@inline
def _try_next_move(onward: Onward, step: Struct, child: Struct, iteration: Iteration) -> None:
    moves, estimates, first = step.moves, step.estimates, step.tried
    if iteration.is_inconsistent:
        for other in range(first + 1, step.count):
            if estimates[other] < estimates[first]:
                moves[first], moves[other] = moves[other], moves[first]
                estimates[first], estimates[other] = estimates[other], estimates[first]
    onward.step(step.state, np.uint64(moves[first]), child.state)
    child.estimate = estimates[first]
    step.tried += 1
    iteration.nodes += 1


@inline
def _keep_solution(path: Array, solution: Array, iteration: Iteration) -> None:
    """End the search, unless estimates below 1 led past the bound, where a shorter one may lie."""
    iteration.solved_at, iteration.longest = iteration.depth + 1, iteration.depth
    for depth in range(iteration.solved_at):
        solution[depth] = path[depth].moves[path[depth].tried - 1]
    if iteration.solved_at <= iteration.bound:
        iteration.depth, iteration.next_bound = -1, math.inf


@inline
def _revisits(rules: Rules, visits: Array, child: Struct, iteration: Iteration) -> bool:
    """Say whether this iteration has reached the child as quickly before. If not, note it."""
    key = rules.key(child.state)
    visit = visits[key % np.uint64(VISITS)]
    if visit.key == key and visit.iteration == iteration.number and visit.depth <= iteration.depth:
        return True
    visit.key, visit.iteration, visit.depth = key, iteration.number, iteration.depth
    return False
