"""Replays the best-first searches and IDA*, or one and then the other."""

from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, Generic, TypeVar

import numpy as np

from arena.trees.replay import DONE, NEVER, Look, Node, Replay, Table
from arena.wording.numbers import counted
from engines.puzzles import trace

PuzzleNode = TypeVar("PuzzleNode", bound=Node)
DROPPED = (trace.DUPLICATE, trace.TOO_DEEP, trace.CUT_OFF, trace.REVISIT)


class SolutionReplay(Replay[PuzzleNode], Generic[PuzzleNode]):
    """What all the puzzle searches share: they end with a solution, or with why there is none."""

    @cached_property
    def _solution(self) -> dict[PuzzleNode, PuzzleNode]:
        """The next node of the solution, from each that is on it."""
        goals = (each.node for each in reversed(self.steps) if self._ends_solution(each.node))
        path = goal.path() if self.choice.value == 1 and (goal := next(goals, None)) else []
        return dict(pairwise(path))

    def _ends_solution(self, node: PuzzleNode) -> bool:
        return node.ply == len(self.choice.line) and self.is_goal(node)

    def is_goal(self, node: PuzzleNode) -> bool:
        return not self.position_of(node).legal_moves()

    def best_child(self, node: PuzzleNode, at: int) -> PuzzleNode | None:
        return self._solution.get(node) if at == self.last else None

    def ending(self) -> tuple[str, str]:
        choice, work = self.choice, counted(self.nodes, self.unit)
        if choice.value != 1:
            return "Unsolved", f"After {work}, the search stops. {choice.explanation or ''}"
        proof = "None is shorter." if choice.exact else "There may be a shorter one."
        length = counted(len(choice.line), "move")
        return (
            "Solved",
            f"After {work}, it has a solution of {length}. {choice.explanation or proof}",
        )


@dataclass(slots=True, eq=False)
class EstimatedNode(Node):
    """Its g is its ply."""

    kind: int = trace.OPEN
    h: float = 0.0
    priority: float = 0.0
    start: trace.Step = trace.Step(trace.START)  # noqa: RUF009  It is immutable.
    """The step that began its tree, with the weights or the bound."""
    closed: int = NEVER
    """When it leaves the frontier."""
    turn: int = 0
    """Its place in the order of expansion."""
    twin: "EstimatedNode | None" = None
    """An earlier node with the same position."""

    @property
    def is_informed(self) -> bool:
        return self.start.kind == trace.ITERATION or self.start.weight > 0

    @property
    def cost(self) -> str:
        """Its g + h = f, or as much of that as its search goes by."""
        g, h, start = self.ply, self.h, self.start
        if not self.is_informed:
            return f"g {g}"
        if start.kind == trace.START and not start.g:
            return f"h {h:.4g}"
        weighted = f"{start.weight:g}×" if start.kind == trace.START and start.weight != 1 else ""
        return f"{g} + {weighted}{h:.4g} = {self.f:.4g}"

    @property
    def f(self) -> float:
        start = self.start
        return (
            self.ply + self.h
            if start.kind == trace.ITERATION
            else start.g * self.ply + start.weight * self.h
        )


class PuzzleReplay(SolutionReplay[EstimatedNode]):
    def read(self, steps: list[tuple[Any, ...]]) -> None:
        self._expansions: list[int] = []
        stored: dict[int, EstimatedNode] = {}
        path: list[EstimatedNode] = []
        for step in map(trace.Step._make, steps):
            now = len(self.steps)
            if step.kind in (trace.START, trace.ITERATION):
                self.nodes += not now  # The start is counted once.
                node = EstimatedNode(None, 0, now, h=step.h, start=step)
                path = [node]
                self.landmarks += [now] * (step.kind == trace.ITERATION)
            elif step.kind == trace.EXPAND:
                node = stored[step.node]
                self._expansions.append(now)
                node.h, node.closed, node.turn, path = step.h, now, len(self._expansions), [node]
            else:
                is_best_first = path[0].start.kind == trace.START
                parent = path[0] if is_best_first else path[step.g - 1]
                node = EstimatedNode(parent, step.move, now, kind=step.kind, start=parent.start)
                node.h, node.priority, node.twin = step.h, step.rank, stored.get(step.duplicate)
                if node.twin and step.kind == trace.OPEN:
                    node.twin.closed = min(node.twin.closed, now)
                path[max(step.g, 1) :] = [] if is_best_first else [node]
                self.nodes += 1
            if step.kind in (trace.START, trace.OPEN):
                stored[step.node] = node
            self.add(step.kind, node)
        self.landmark = "iteration" if self.landmarks else "expansion"
        self.landmarks = self.landmarks or self._expansions
        self._queue = sorted(stored.values(), key=lambda node: (node.priority, -node.born))
        """Every node that was ever open, in the order in which the frontier gives them out."""
        self._spans = np.array([(each.born, each.closed) for each in self._queue]).reshape(-1, 2).T

    def frontier(self, at: int) -> Any:
        """Return the places in `_queue` of the nodes that are open after a step."""
        return np.flatnonzero((self._spans[0] <= at) & (at < self._spans[1]))

    def look(self, node: EstimatedNode, at: int) -> Look:
        name, style = self.name_of(node), "first"
        if node.kind in DROPPED or (node.closed <= at and not node.turn):
            style = "skipped"
        elif self.is_goal(node):
            style = "goal"
        elif node.turn and node.closed <= at:
            name = f"{name}  #{node.turn}"
        elif node.start.kind == trace.START or node.kind == trace.UNREACHED:
            style = "open"
        return Look(name, "seen" if node.kind == trace.DUPLICATE else node.cost, style)  # type: ignore[arg-type]

    def tally(self, at: int) -> str:
        start = self.steps[at].node.start
        if start.kind == trace.ITERATION:
            return f"bound {start.rank:g}"
        return f"{bisect_right(self._expansions, at):,} expanded, {len(self.frontier(at)):,} open"

    def legend(self) -> tuple[str, str]:
        first = "Each box has the tile that slides. g is the moves so far"
        first += (
            ", h the estimate of those left, and f their sum." if self.root.is_informed else "."
        )
        if self.root.start.kind == trace.ITERATION:
            return first, "A faint node is beyond the bound. A solution is bold."
        return (
            first,
            "# is a node's turn to be expanded, and a grey one is open. A solution is bold.",
        )

    def table(self, at: int, most: int) -> Table:
        kind, current, *_ = self.steps[at]
        if current.start.kind == trace.ITERATION:
            title, nodes = f"The path, under a bound of {current.start.rank:g}", current.path(most)
        else:
            places = self.frontier(at - (kind == trace.EXPAND))
            title = f"Frontier: {len(places):,} open, the next on top"
            nodes = [self._queue[place] for place in places[:most]]
        rows: list[tuple[Node | None, tuple[str, ...]]] = []
        for node in nodes:
            moves = " ".join(self.name_of(each) for each in node.path(4) if each.parent) or "start"
            numbers = (f"{node.h:.4g}", f"{node.f:.4g}") * node.is_informed
            rows.append((node, ("… " * (node.ply > 4) + moves, f"{node.ply}", *numbers)))
        headings = ("Moves", "g", *("h", "f") * current.is_informed)
        return Table(title, headings, rows, nodes.index(current) if current in nodes else None)

    def describe(self, node: EstimatedNode, at: int) -> str:
        text = self._arrival(node)[1]
        if node.closed > at:
            return text
        fate = f"It was number {node.turn:,} to be expanded."
        return f"{text} {fate if node.turn else 'A shorter way to it has since been found.'}"

    def explain(self, at: int) -> tuple[str, str]:
        kind, node, *_ = self.steps[at]
        if kind == DONE:
            return self.ending()
        if kind != trace.EXPAND:
            return self._arrival(node)
        if node.parent is None:
            return "Expand", "The start is the only open node, so its moves are generated first."
        others = self.frontier(at)
        is_tie = len(others) and self._queue[others[0]].priority == node.priority
        why = (
            f"has the lowest f ({node.cost})"
            if node.start.g
            else f"has the lowest h ({node.h:.4g})"
        )
        if not node.is_informed:
            why = f"is the shallowest (g = {node.ply})" if node.start.g else "is the newest"
        tie = ", and is the newest of those that tie" if is_tie else ""
        tie = tie if node.start.g or node.is_informed else ""
        return "Expand", (
            f"Of {counted(len(others) + 1, 'open node')}, this one {why}{tie}. It leaves the "
            "frontier, and its moves are generated, all but the one that goes back."
        )

    def _arrival(self, node: EstimatedNode) -> tuple[str, str]:
        if node.parent is None:
            return self._starting(node)
        move, bound = f"Sliding {self.name_of(node)}", f"the bound of {node.start.rank:g}"
        cost = f"f = {node.cost}" if "=" in node.cost else node.cost.replace(" ", " = ")
        if node.kind == trace.DUPLICATE and node.twin:
            before = f"was reached before, in {counted(node.twin.ply, 'move')}"
            return "Duplicate", f"{move} gives a position that {before}, so it is dropped."
        if node.kind not in DROPPED and self.is_goal(node):
            return "Goal", f"{move} reaches the goal, in {counted(node.ply, 'move')}."
        shorter = " It replaces a longer way to the same position." if node.twin else ""
        return {
            trace.OPEN: ("Generate", f"{move} gives {cost}. It joins the frontier.{shorter}"),
            trace.VISIT: ("Go deeper", f"{move} gives {cost}, within {bound}, so go on from here."),
            trace.CUT_OFF: ("Cut off", f"{move} gives {cost}, beyond {bound}, so turn back."),
            trace.REVISIT: ("Seen", f"{move} gives a position that this iteration has seen."),
            trace.UNREACHED: ("Unreached", f"{move} gives {cost}, but the search stops first."),
        }.get(node.kind, ("Too deep", f"{move} can lead to no solution that is short enough."))

    def _starting(self, node: EstimatedNode) -> tuple[str, str]:
        start = node.start
        if start.kind == trace.ITERATION:
            is_first = node.born == self.landmarks[0]
            why = "the start's own estimate" if is_first else "the least f that was cut off"
            return f"Bound {start.rank:g}", (
                f"IDA* searches depth first from the start, and turns back wherever f = g + h is "
                f"beyond {start.rank:g}, {why}. It remembers only its path."
            )
        if not start.weight:
            name, rule = ("Breadth-first", "shallowest") if start.g else ("Depth-first", "newest")
            return "Start", f"{name} search always expands the {rule} node of its frontier."
        estimate = "the estimate of the moves left"
        if not start.g:
            return (
                "Start",
                f"Greedy search always expands the open node of the lowest h, {estimate}.",
            )
        f = "g + h" if start.weight == 1 else f"g + {start.weight:g}h"
        return "Start", (
            f"A* always expands the open node of the lowest f = {f}: g is the moves so far, and "
            f"h {estimate}."
        )
