"""The steps that the puzzle searches note in a trace."""

from typing import NamedTuple

import numpy as np

from engines.trace import Trace, next_place
from games.compiler import Struct, record_type, routine
from games.compiler.spans import items

START, EXPAND, OPEN, DUPLICATE, TOO_DEEP = range(5)
"""Best-first search. The last three are what becomes of a child."""
ITERATION, VISIT, CUT_OFF, REVISIT, UNREACHED = range(5, 10)
"""IDA*. An `UNREACHED` child was counted, but the search was cut short before its turn."""
ANT, MOVE, ROUND, DEPOSIT = range(10, 14)
"""Ants. A `ROUND` ends with a `DEPOSIT` on each move of its best walk."""


class Step(NamedTuple):
    kind: int
    move: int = 0
    g: int = 0
    h: float = 0.0
    rank: float = 0.0
    """A node's priority, an iteration's bound, or the chance of an ant's move."""
    weight: float = 0.0
    """For `START`, the weight of h, when `g` is that of g. For ants, the move's pheromone."""
    node: int = 0
    """The number under which a best-first search stores the node."""
    duplicate: int = 0
    """The number of an earlier node with the same position."""


STEP = record_type(Step, **dict.fromkeys(("h", "rank", "weight"), np.float64))


@routine
def note_expansion(frontier: Struct, node: Struct, number: int) -> None:
    step = items(frontier.trace, STEP)[next_place(frontier.trace)]
    step.kind, step.node, step.g, step.h = EXPAND, number, node.depth, node.estimate


@routine
def note_child(frontier: Struct, child: Struct, is_open: bool, priority: float) -> None:
    step = items(frontier.trace, STEP)[next_place(frontier.trace)]
    step.kind = OPEN if is_open else DUPLICATE if frontier.duplicate else TOO_DEEP
    step.move, step.g, step.h, step.rank = child.move, child.depth, child.estimate, priority
    step.node, step.duplicate = frontier.stored if is_open else 0, frontier.duplicate
    frontier.duplicate = 0


@routine
def note_ant(
    span: Struct, kind: int, move: int, g: int, h: int, chance: float, pheromone: float
) -> None:
    step = items(span, STEP)[next_place(span)]
    step.kind, step.move, step.g, step.h, step.rank, step.weight = (
        kind,
        move,
        g,
        h,
        chance,
        pheromone,
    )


class IterationRecorder:
    """Puts IDA*'s steps in the order of the textbook's recursion, which is how they are counted.

    The kernel weighs all of a node's children at once, and keeps only those within the bound.
    """

    def __init__(self, trace: Trace, bound: float, estimate: float) -> None:
        trace.search = "puzzle"
        self._steps, self._bound = trace.steps, bound
        self._steps.append(Step(ITERATION, h=estimate, rank=bound))
        self._waiting: list[Step] = []

    def note(self, kind: int, move: int, g: int, h: float) -> None:
        self._steps.append(Step(kind, move, g, h))

    def weighed(self, g: int, children: list[tuple[int, int]]) -> None:
        """Take the moves of the latest node, each with its estimate."""
        self._waiting += [Step(CUT_OFF, move, g, h) for move, h in reversed(children)]

    def visited(self, g: int, move: int) -> None:
        """The kernel has played a move. So it has cut off those that were waiting before it."""
        while ((step := self._waiting.pop()).g, step.move) != (g, move):
            self._steps.append(step)
        self._steps.append(step._replace(kind=VISIT))

    def ended_unsolved(self) -> None:
        for step in reversed(self._waiting):
            is_within = step.g + step.h <= self._bound
            self._steps.append(step._replace(kind=UNREACHED) if is_within else step)
        self._waiting = []
