"""A record of all that one search did, step by step, which the search lab and `--tree` replay.

Give a `Trace` to `Bot.choose`. The engine that does the thinking fills it, and searches exactly as
it would without one. Each family of searches declares its steps in its own `trace.py`.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from engines.search import Limits
from games.compiler import Struct, inline
from games.compiler.intrinsics import seldom
from games.compiler.spans import point_at

STEP_TYPES = {
    **dict.fromkeys(("minimax", "alphabeta"), "engines.alphabeta.trace:STEP"),
    "mcts": "engines.mcts.trace:STEP",
    **dict.fromkeys(("puzzle", "ants"), "engines.puzzles.trace:STEP"),
}
"""The fields of each kind of search's steps."""
STEPS_FOR_A_NODE = 4
"""No kernel notes more than this many steps for each node that it counts."""


@dataclass
class Trace:
    most_nodes: int
    """The search is cut off here, whatever its own limits."""
    search: str = ""
    """One of `STEP_TYPES`, once a search has recorded anything."""
    steps: list[tuple[Any, ...]] = field(default_factory=list)
    settings: dict[str, float] = field(default_factory=dict)
    """Whatever else is needed to read the steps."""

    def limits_under(self, limits: Limits) -> Limits:
        """Recording takes time, so a limit on time gives way to one on nodes."""
        if limits.seconds is None:
            return limits
        return replace(limits, seconds=None, clock=None, nodes=limits.nodes or self.most_nodes)


@contextmanager
def recording(
    trace: Trace | None, search: str, span: Struct, step_type: np.dtype[Any], **settings: float
) -> Iterator[None]:
    """Enclose a kernel that notes its steps in a `SPAN`, which at other times is empty."""
    if trace is None:
        yield
        return
    trace.search = search
    trace.settings |= settings
    steps = np.zeros(STEPS_FOR_A_NODE * (trace.most_nodes + 1), step_type)
    point_at(span, steps)
    try:
        yield
        trace.steps += steps[span["length"] :][::-1].tolist()
    finally:
        span["length"] = 0


@inline
def is_recording(span: Struct) -> bool:
    """This one test is all that a search pays when nobody traces it."""
    return seldom(span.length != 0)


@inline
def next_place(span: Struct) -> int:
    """Claim the place for a step. The span shrinks, so the steps fill it from its end."""
    span.length -= 1
    return int(span.length)
