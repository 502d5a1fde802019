"""Iterative-deepening A* (IDA*): depth-first searches under a rising bound on the length.

A node is cut off when f = g + h, its depth plus its estimate, exceeds the bound, and the least
such f is the next bound. With an admissible heuristic the first solution is therefore a shortest
one, and memory grows only with its length.
"""

from abc import abstractmethod
from dataclasses import replace

import numpy as np

from engines.puzzles.solver import Attempt, Progress, Solver, none_within
from engines.puzzles.trace import IterationRecorder
from engines.search import Search
from games.bits import ONE
from games.compiler import Array, Struct, inline, kernel, struct
from games.position import Position
from games.puzzle import Estimator, Heuristic, Onward, Puzzle

LONGEST_SOLUTION = 2000
SLICE_NODES = 40_000
NO_BOUND = 2**30

BRANCH = struct(move=np.uint32, depth=np.uint16, estimate=np.uint16)
"""A move that is within the bound and still to be played."""
ITERATION = struct(
    nodes=np.int64, bound=np.int64, next_bound=np.int64, waiting=np.uint64, solved_at=np.int64
)


class Deepening(Solver):
    """A search that finds a shortest solution, if its heuristic is admissible."""

    @abstractmethod
    def _deepen(
        self, position: Position, search: Search, progress: Progress, nodes: int, known: int | None
    ) -> Attempt:
        """Count on from `nodes`. If a solution's length is `known`, seek only a shorter one."""

    def solve(self, position: Position, search: Search, progress: Progress) -> Attempt:
        return self._deepen(position, search, progress, nodes=1, known=None)

    def improve(
        self, quick: Solver, position: Position, search: Search, progress: Progress
    ) -> Attempt:
        """Let a quicker search find some solution, then look for a shorter one."""
        first = quick.solve(position, search, progress)
        second = self._deepen(position, search, progress, first.nodes, len(first.moves) or None)
        if second.moves or not first.moves:
            return second
        if second.failure == none_within(len(first.moves) - 1):
            return replace(first, nodes=second.nodes, is_shortest=True)
        return replace(first, nodes=second.nodes, failure=second.failure)


def longest_allowed(search: Search, known: int | None, room: int) -> int:
    """Return the length of the longest solution that is worth seeking, and has room."""
    return min(room, search.limits.depth or room, room if known is None else known - 1)


class IdaStar(Deepening):
    """Follows one of the puzzle's own heuristics."""

    def __init__(self, puzzle: Puzzle, heuristic: Heuristic) -> None:
        super().__init__(puzzle, heuristic)
        self._path = np.zeros(LONGEST_SOLUTION + 1, struct(state=puzzle.state_type, move=np.uint64))
        self._stack = np.zeros((LONGEST_SOLUTION + 1) * puzzle.rules.max_moves, BRANCH)
        self._iteration = np.zeros(1, ITERATION)[0]
        self._arguments = (
            *(puzzle.onward, self.estimator, self.tables),
            *(self._path, self._stack, self._iteration),
        )
        self._bounded_search = _bounded_search.prepare(*self._arguments, 0)

    def _deepen(
        self, position: Position, search: Search, progress: Progress, nodes: int, known: int | None
    ) -> Attempt:
        iteration = self._iteration
        self._path["state"][0] = position.state
        least, estimates = self.estimates(position)
        bound, deepest = least, longest_allowed(search, known, LONGEST_SOLUTION)
        iteration["nodes"], iteration["solved_at"] = nodes, 0
        while bound <= deepest:
            iteration["bound"], iteration["next_bound"] = bound, NO_BOUND
            recorder = IterationRecorder(search.trace, bound, least) if search.trace else None
            for move, estimate in zip(position.move_codes(), estimates, strict=True):
                failure = self._try_first_move(move, estimate, search, recorder)
                if recorder and not iteration["solved_at"]:
                    recorder.ended_unsolved()
                nodes = int(iteration["nodes"])
                if length := int(iteration["solved_at"]):
                    moves = self._path["move"][1 : length + 1].tolist()
                    return Attempt(nodes, length, moves, is_shortest=True)
                if failure:
                    return Attempt(nodes, bound, failure=failure)
            progress(nodes, bound)
            bound = int(iteration["next_bound"])
        return Attempt(nodes, deepest, failure=none_within(deepest))

    def _try_first_move(
        self, move: int, estimate: int, search: Search, recorder: IterationRecorder | None
    ) -> str | None:
        """Search all that lies within the bound below one move, or say what interrupted it."""
        iteration = self._iteration
        if failure := self.interruption(search, int(iteration["nodes"])):
            return failure
        iteration["nodes"] += 1
        if recorder:
            recorder.weighed(1, [(move, estimate)])
        if 1 + estimate > iteration["bound"]:
            iteration["next_bound"] = min(iteration["next_bound"], 1 + estimate)
            return None
        self._stack[0], iteration["waiting"] = (move, 1, estimate), 1
        while not failure:
            end = self.slice_end(search, int(iteration["nodes"]), 0 if recorder else SLICE_NODES)
            if recorder:
                self._record_one_move(recorder, end)
            else:
                self._bounded_search(*self._arguments, end)
            if iteration["solved_at"] or not iteration["waiting"]:
                break
            failure = self.interruption(search, int(iteration["nodes"]))
        return failure

    def _record_one_move(self, recorder: IterationRecorder, last_node: int) -> None:
        """Have the kernel play the move on top of its stack, and note what it weighed there."""
        iteration = self._iteration
        if iteration["nodes"] > last_node:
            return
        move, depth, _ = self._stack[int(iteration["waiting"]) - 1].item()
        self._bounded_search(*self._arguments, last_node)
        recorder.visited(depth, move)
        if iteration["solved_at"]:
            return
        states = self._path["state"][depth - 1 : depth + 1]
        parent, node = (self.puzzle.stepper.position_of(each.tobytes(), b"") for each in states)
        moves = zip(node.legal_moves(), node.move_codes(), self.estimates(node)[1], strict=True)
        onward = [(code, h) for text, code, h in moves if node.play(text).key != parent.key]
        recorder.weighed(depth + 1, onward)


@kernel
def _bounded_search(
    onward: Onward,
    estimator: Estimator,
    tables: Array,
    path: Array,
    stack: Array,
    iteration: Struct,
    last_node: int,
) -> None:
    """Work through the stack until it is empty, the puzzle is solved or `last_node` is passed.

    Whether a child is within the bound is a coin toss to the processor, so nothing branches on
    it: every child is written to the stack, and only those within the bound raise its top.
    """
    nodes, waiting, bound = iteration.nodes, iteration.waiting, iteration.bound
    least_excess = np.uint64(iteration.next_bound - bound - 1)
    while waiting and nodes <= last_node:
        waiting -= ONE
        branch = stack[waiting]
        last, depth = np.uint64(branch.move), np.uint64(branch.depth)
        step = path[depth]
        onward.step(path[depth - ONE].state, last, step.state)
        step.move = last
        if onward.is_solved(step.state):
            iteration.solved_at = depth
            nodes -= _never_reached(onward, path, iteration.solved_at)
            break
        moves, count = onward.moves(step.state, last)
        study = estimator.study(step.state, np.int64(branch.estimate), tables)
        allowance = bound - np.int64(depth)
        for index in range(len(moves) - 1, -1, -1):
            move = moves[index]
            estimate = estimator.estimate_after(study, move, tables)
            child = stack[waiting]
            child.move, child.depth, child.estimate = move, depth + ONE, estimate
            waiting += np.uint64((estimate < allowance) & (index < count))
            # Within the bound this is negative, which as an unsigned number is never the least.
            least_excess = min(least_excess, np.uint64(estimate - allowance))
        nodes += count
    iteration.nodes, iteration.waiting = nodes, waiting
    iteration.next_bound = bound + 1 + np.int64(least_excess)


@inline
def _never_reached(onward: Onward, path: Array, length: int) -> int:
    """Count the solution's younger siblings, which a recursive search would not have made."""
    siblings = 0
    for depth in range(1, length):
        moves, count = onward.moves(path[depth].state, path[depth].move)
        for index in range(count):
            if moves[index] == path[depth + 1].move:
                siblings += count - 1 - index
    return siblings
