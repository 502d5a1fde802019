"""Best-first search: always expand the open node of the lowest priority, the newest first.

Four classic searches differ only in that priority, from the depth g and the estimate h:
breadth-first search (BFS) has g, depth-first search (DFS) 0, greedy best-first search h, and
A* g + h, or g + wh when weighted.

The *open list*, or frontier, holds the nodes that are still to be expanded. The *closed list*
is those whose `order` says that they have been. One hash index, `slots`, finds duplicates in both.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from engines.evaluation.callback import Callback
from engines.memory import reserving
from engines.puzzles import trace
from engines.puzzles.expansion import Expansion
from engines.puzzles.solver import NO_PAST, Attempt, Progress, Solver, none_within
from engines.search import Search
from engines.trace import is_recording, recording
from games.compiler import Array, Bits, Kernel, Move, Struct, inline, kernel, struct
from games.compiler.intrinsics import copy_struct
from games.compiler.spans import SPAN
from games.position import Position
from games.puzzle import Estimator, Heuristic, Onward, Puzzle
from games.rules import Rules

MEGABYTE = 2**20
MOST_NODES = 2**30
PRIORITIES = 2**14
FIRST_SLOTS = 2**14
SLICE_NODES = 8_000
SLICE_SLOTS = 2**19
SLICES_PER_REPORT = 200
NO_DEPTH_LIMIT = 2**30

NONE, ROOT = 0, 1
"""Nodes are numbered from 1, so that zeroed memory links to none."""
OPEN, SUPERSEDED = 0, -1
"""A node's `order` until it is expanded, and once a shorter way to its position is known."""

FRONTIER = struct(
    depth_weight=np.int64,
    estimate_weight=np.float64,
    depth_limit=np.int64,
    reopens=np.int64,
    generated=np.int64,
    stored=np.int64,
    expanded=np.int64,
    deepest=np.int64,
    solution=np.int64,
    is_finished=np.int64,
    lowest=np.int64,
    trace=SPAN,
    duplicate=np.int64,
    newest=(np.int32, PRIORITIES),
)
"""The open list is a bucket queue: each priority has a stack, `newest`, linked by `older`.
For the `trace`, `duplicate` is the earlier node, if any, with the latest child's position."""


@dataclass(frozen=True)
class Priority:
    """The weights of a node's depth and of its estimate."""

    depth: int
    estimate: float

    @property
    def finds_shortest(self) -> bool:
        """Whether the first solution found is a shortest one."""
        return self.depth == 1 and self.estimate <= 1


class BestFirst(Solver):
    """Keeps every position that it meets, within `memory` megabytes."""

    estimate_type: ClassVar[type] = np.int32

    def __init__(
        self, puzzle: Puzzle, heuristic: Heuristic | Callback, priority: Priority, memory: int
    ) -> None:
        super().__init__(puzzle, heuristic)
        self.priority, self.memory = priority, memory
        links = dict.fromkeys(("parent", "older", "move", "depth", "order"), np.int32)
        self._node_type = struct(state=puzzle.state_type, estimate=self.estimate_type, **links)
        self._frontier = np.zeros(1, FRONTIER)[0]
        self._moves = np.zeros(puzzle.rules.max_moves, np.int32)
        self._nodes, self._slots = np.zeros(0, self._node_type), np.zeros(0, np.int32)
        self._expand: Callable[..., None] = self._kernel().prepare(*self._arguments(), 0)
        _index.prepare(self.rules, self._nodes, self._slots, 0, 0)

    def solve(self, position: Position, search: Search, progress: Progress) -> Attempt:
        self._begin(position, search.limits.depth)
        if search.trace is not None:
            depth, estimate = self.priority.depth, self.priority.estimate
            search.trace.steps.append(trace.Step(trace.START, g=depth, weight=estimate, node=ROOT))
        with recording(search.trace, "puzzle", self._frontier["trace"], trace.STEP):
            return self._run(search, progress)

    def _run(self, search: Search, progress: Progress) -> Attempt:
        frontier = self._frontier
        failure, slices = None, 0
        while not (frontier["is_finished"] or failure):
            generated = int(frontier["generated"])
            if not (failure := self._make_room(search) or self.interruption(search, generated)):
                self._expand(*self._arguments(), self.slice_end(search, generated, SLICE_NODES))
            if (slices := slices + 1) % SLICES_PER_REPORT == 0:
                progress(generated, int(frontier["deepest"]))
        moves = self._moves_to(int(frontier["solution"]))
        failure = failure if moves else failure or none_within(search.limits.depth)
        is_shortest = self.priority.finds_shortest and not failure and len(moves) < PRIORITIES
        depth = len(moves) or int(frontier["deepest"])
        return Attempt(int(frontier["generated"]), depth, moves, is_shortest, failure)

    def expansions(self) -> list[Expansion]:
        """List the nodes that the last search expanded, in order, and then the goal if found."""
        nodes, goal = self._nodes[: self._frontier["stored"] + 1], self._frontier["solution"]
        order = sorted(np.flatnonzero(nodes["order"] > OPEN), key=lambda n: nodes["order"][n])
        order += [goal] if goal else []
        places = {number: place for place, number in enumerate(order)}
        return [
            Expansion(
                places.get(node["parent"]),
                None if number == ROOT else self.puzzle.move_text(int(node["move"])),
                int(node["depth"]),
                node["estimate"].item(),
                bool(number == goal),
            )
            for number, node in zip(order, nodes[order], strict=True)
        ]

    def _kernel(self) -> Kernel[..., Any]:
        return _expand

    def _arguments(self) -> tuple[object, ...]:
        return (
            *(self.rules, self.puzzle.onward, self.estimator, self.tables),
            *(self._nodes, self._slots, self._frontier, self._moves),
        )

    def _node_bytes(self) -> int:
        """Count a node with its share of the index, which has two to four slots for each."""
        return self._node_type.itemsize + 4 * 4

    def _open_root(self, position: Position) -> None:
        self._nodes["estimate"][ROOT] = self.estimates(position)[0]
        self._frontier["newest"][0] = ROOT

    def _begin(self, position: Position, depth_limit: int | None) -> None:
        # The system lends pages only when they are used.
        capacity = min(self.memory * MEGABYTE // self._node_bytes(), MOST_NODES)
        self._nodes, self._slots = self._nodes[:0].copy(), np.zeros(FIRST_SLOTS, np.int32)
        with reserving(self.memory, "the positions of a search"):
            self._nodes = np.empty(capacity, self._node_type)
        self._nodes[: ROOT + 1] = 0
        self._nodes["state"][ROOT] = position.state
        _index(self.rules, self._nodes, self._slots, ROOT, ROOT + 1)
        frontier = self._frontier = np.zeros(1, FRONTIER)[0]
        frontier["depth_weight"] = self.priority.depth
        frontier["estimate_weight"] = self.priority.estimate
        frontier["depth_limit"] = min(depth_limit or NO_DEPTH_LIMIT, NO_DEPTH_LIMIT)
        frontier["reopens"] = self.priority.depth > 0 or depth_limit is not None
        frontier["generated"] = frontier["stored"] = ROOT
        self._open_root(position)

    def _make_room(self, search: Search) -> str | None:
        """Double the index when it is half full, in slices. Say why, if the search cannot go on."""
        stored, generated = int(self._frontier["stored"]), int(self._frontier["generated"])
        if stored + self.rules.max_moves >= len(self._nodes):
            return f"the memory limit of {self.memory:,} MB was reached; raise it with memory="
        if stored + self.rules.max_moves < len(self._slots) // 2:
            return None
        try:
            self._slots = np.empty(2 * len(self._slots), np.int32)
        except MemoryError:
            return "the system has no more memory to give"
        for first in range(0, len(self._slots), SLICE_SLOTS):
            self._slots[first : first + SLICE_SLOTS] = NONE
            if failure := self.interruption(search, generated):
                return failure
        for first in range(ROOT, stored + 1, SLICE_NODES):
            end = min(first + SLICE_NODES, stored + 1)
            _index(self.rules, self._nodes, self._slots, first, end)
            if failure := self.interruption(search, generated):
                return failure
        return None

    def _moves_to(self, number: int) -> list[int]:
        parents, codes, moves = self._nodes["parent"], self._nodes["move"], []
        while number > ROOT:
            moves.append(int(codes[number]))
            number = parents[number]
        return moves[::-1]


@kernel
def _expand(
    rules: Rules,
    onward: Onward,
    estimator: Estimator,
    tables: Array,
    nodes: Array,
    slots: Array,
    frontier: Struct,
    moves: Array,
    last_node: int,
) -> None:
    """Expand nodes until there is a solution, none is open, or room or `last_node` is passed."""
    room = min(len(nodes), len(slots) // 2) - rules.max_moves
    while frontier.generated <= last_node and frontier.stored < room:
        number = _pop_open_list(frontier, nodes)
        if number == NONE:
            frontier.is_finished = True
            return
        node = nodes[number]
        came_from = close_node(rules, frontier, nodes, number)
        study = estimator.study(node.state, np.int64(node.estimate), tables)
        for move in moves[: rules.legal_moves(node.state, NO_PAST, moves)]:
            child = make_child(rules, frontier, nodes, number, move)
            if rules.key(child.state) == came_from:
                continue
            frontier.generated += 1
            child.estimate = estimator.estimate_after(study, move, tables)
            is_open = _push_open_list(rules, frontier, nodes, slots)
            if is_recording(frontier.trace):
                trace.note_child(frontier, child, is_open, float(_priority(frontier, child)))
            if is_open and onward.is_solved(child.state):
                frontier.solution, frontier.is_finished = frontier.stored, True
                return


@inline
def close_node(rules: Rules, frontier: Struct, nodes: Array, number: int) -> Bits:
    """Put a node on the closed list, and return the key of its parent."""
    node = nodes[number]
    frontier.expanded += 1
    node.order = frontier.expanded
    if is_recording(frontier.trace):
        trace.note_expansion(frontier, node, number)
    return rules.key(nodes[max(node.parent, ROOT)].state)


@inline
def make_child(rules: Rules, frontier: Struct, nodes: Array, parent: int, move: Move) -> Struct:
    """Fill the first node that is not in use, all but its estimate."""
    child = nodes[frontier.stored + 1]
    copy_struct(child.state, nodes[parent].state)
    rules.play(child.state, move)
    child.parent, child.move = parent, move
    child.depth, child.order = nodes[parent].depth + 1, OPEN
    return child


@inline
def store_child(rules: Rules, frontier: Struct, nodes: Array, slots: Array) -> bool:
    """Keep the node being made, unless its position was reached as quickly before."""
    number = frontier.stored + 1
    node = nodes[number]
    slot = _slot_of(rules, nodes, slots, rules.key(node.state))
    if slots[slot] != NONE:
        duplicate, frontier.duplicate = nodes[slots[slot]], slots[slot]
        if duplicate.depth <= node.depth or not frontier.reopens:
            return False
        if duplicate.order == OPEN:
            duplicate.order = SUPERSEDED
    slots[slot] = frontier.stored = number
    frontier.deepest = max(frontier.deepest, node.depth)
    return True


@inline
def _pop_open_list(frontier: Struct, nodes: Array) -> int:
    while frontier.lowest < PRIORITIES:
        number = frontier.newest[frontier.lowest]
        if number == NONE:
            frontier.lowest += 1
            continue
        frontier.newest[frontier.lowest] = nodes[number].older
        if nodes[number].order != SUPERSEDED:
            return int(number)
    return NONE


@inline
def _push_open_list(rules: Rules, frontier: Struct, nodes: Array, slots: Array) -> bool:
    """Open the node being made, unless it is too deep or a duplicate."""
    number = frontier.stored + 1
    node = nodes[number]
    if node.depth + node.estimate > frontier.depth_limit:
        return False
    if not store_child(rules, frontier, nodes, slots):
        return False
    priority = _priority(frontier, node)
    node.older, frontier.newest[priority] = frontier.newest[priority], number
    frontier.lowest = min(frontier.lowest, priority)
    return True


@inline
def _priority(frontier: Struct, node: Struct) -> int:
    # A goal ends the search when it is made, so an open node needs at least one more move.
    estimate = int(frontier.estimate_weight * max(node.estimate, 1))
    return int(min(frontier.depth_weight * node.depth + estimate, PRIORITIES - 1))


@inline
def _slot_of(rules: Rules, nodes: Array, slots: Array, key: Bits) -> Bits:
    """Return the slot of the index that holds this position, or else the empty one that would."""
    mask = np.uint64(len(slots) - 1)
    slot = key & mask
    while slots[slot] != NONE and rules.key(nodes[slots[slot]].state) != key:
        slot = slot + np.uint64(1) & mask
    return slot


@kernel
def _index(rules: Rules, nodes: Array, slots: Array, first: int, end: int) -> None:
    for number in range(first, end):
        slots[_slot_of(rules, nodes, slots, rules.key(nodes[number].state))] = number
