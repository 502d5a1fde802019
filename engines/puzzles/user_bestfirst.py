"""Best-first search with a user's heuristic, of which nothing is assumed.

Priorities are floats, so the open list is a binary heap. The depth limit prunes by depth alone.
The estimate at a goal is taken to be 0, and A* ends only when no open node comes before the goal.
"""

from typing import Any

import numpy as np

from engines.evaluation.callback import Callback, CallbackState
from engines.memory import reserving
from engines.puzzles import trace
from engines.puzzles.bestfirst import (
    NONE,
    ROOT,
    SUPERSEDED,
    BestFirst,
    Priority,
    close_node,
    make_child,
    store_child,
)
from engines.puzzles.solver import NO_PAST, Attempt, Progress
from engines.puzzles.user_heuristic import caller_of, estimate
from engines.search import Search
from engines.trace import is_recording
from games.compiler import Array, Kernel, Struct, inline, kernel, struct
from games.compiler.intrinsics import atomic_load, copy_struct
from games.position import Position
from games.puzzle import Onward, Puzzle
from games.rules import Rules

ENTRY = struct(priority=np.float64, number=np.int64)
"""The heap's entries begin at 1, and the `number` of entry 0 counts them."""


class UserBestFirst(BestFirst):
    """It must run inside `Search.run`, which sets the flag that stops it between two calls."""

    estimate_type = np.float64

    def __init__(self, puzzle: Puzzle, callback: Callback, priority: Priority, memory: int) -> None:
        self._caller, self._heap = caller_of(callback), np.zeros(0, ENTRY)
        self._stop_flag = np.zeros(1, np.int64)
        super().__init__(puzzle, callback, priority, memory)

    def solve(self, position: Position, search: Search, progress: Progress) -> Attempt:
        self._stop_flag = search.stop_flag
        return super().solve(position, search, progress)

    def _kernel(self) -> Kernel[..., Any]:
        return _expand

    def _arguments(self) -> tuple[object, ...]:
        return (
            *(self.rules, self.puzzle.onward, self._caller, self._stop_flag),
            *(self._nodes, self._slots, self._heap, self._frontier, self._moves),
        )

    def _node_bytes(self) -> int:
        return super()._node_bytes() + ENTRY.itemsize

    def _open_root(self, position: Position) -> None:
        self._heap = np.zeros(0, ENTRY)
        with reserving(self.memory, "the positions of a search"):
            self._heap = np.empty(len(self._nodes), ENTRY)
        self._heap[0], self._heap[1] = (0, 1), (0, ROOT)


@kernel
def _expand(
    rules: Rules,
    onward: Onward,
    caller: CallbackState,
    stop_flag: Array,
    nodes: Array,
    slots: Array,
    heap: Array,
    frontier: Struct,
    moves: Array,
    last_node: int,
) -> None:
    """Expand nodes until the search is finished or stopped, or room or `last_node` is passed."""
    room = min(len(nodes), len(slots) // 2) - rules.max_moves
    while frontier.generated <= last_node and frontier.stored < room:
        if atomic_load(stop_flag, 0):
            return
        number = _pop(heap) if heap[0].number else NONE
        if number == NONE or number == frontier.solution:
            frontier.is_finished = True
            return
        node = nodes[number]
        if node.order == SUPERSEDED or node.depth >= frontier.depth_limit:
            continue
        if number == ROOT:
            node.estimate = estimate(caller, node.state, stop_flag)
        came_from = close_node(rules, frontier, nodes, number)
        for move in moves[: rules.legal_moves(node.state, NO_PAST, moves)]:
            child = make_child(rules, frontier, nodes, number, move)
            if rules.key(child.state) == came_from:
                continue
            frontier.generated += 1
            if not store_child(rules, frontier, nodes, slots):
                if is_recording(frontier.trace):
                    child.estimate = nodes[frontier.duplicate].estimate
                    trace.note_child(frontier, child, False, 0.0)
                continue
            is_goal = onward.is_solved(child.state)
            child.estimate = 0.0 if is_goal else estimate(caller, child.state, stop_flag)
            _push(heap, _priority(frontier, child), frontier.stored)
            if is_recording(frontier.trace):
                trace.note_child(frontier, child, True, _priority(frontier, child))
            if is_goal:
                frontier.solution, frontier.depth_limit = frontier.stored, node.depth
                is_greedy = frontier.depth_weight == 0
                if is_greedy or _priority(frontier, child) <= _priority(frontier, node):
                    frontier.is_finished = True
                    return
                break


@inline
def _priority(frontier: Struct, node: Struct) -> float:
    return float(frontier.depth_weight * node.depth + frontier.estimate_weight * node.estimate)


@inline
def _push(heap: Array, priority: float, number: int) -> None:
    """Add the newest node, which therefore comes before any of equal priority."""
    heap[0].number += 1
    place = heap[0].number
    while place > 1 and priority <= heap[place // 2].priority:
        copy_struct(heap[place], heap[place // 2])
        place //= 2
    heap[place].priority, heap[place].number = priority, number


@inline
def _pop(heap: Array) -> int:
    first, size = heap[1].number, heap[0].number - 1
    heap[0].number, last, place = size, heap[size + 1], 1
    while 2 * place <= size:
        left = 2 * place
        child = left + int(_comes_before(heap[min(left + 1, size)], heap[left]))
        if _comes_before(last, heap[child]):
            break
        copy_struct(heap[place], heap[child])
        place = child
    heap[place].priority, heap[place].number = last.priority, last.number
    return int(first)


@inline
def _comes_before(one: Struct, other: Struct) -> bool:
    is_newer = (one.priority == other.priority) & (one.number > other.number)
    return bool((one.priority < other.priority) | is_newer)
