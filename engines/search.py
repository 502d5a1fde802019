"""What all searches share: their limits, their answer, and the means to stop them."""

import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, field, replace
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

import numpy as np

from games.errors import InputError, quoted

if TYPE_CHECKING:
    from engines.trace import Trace
    from games.position import Position

Result = TypeVar("Result")

DEFAULT_SECONDS = 1.0
NO_NODE_LIMIT = 2**62
LARGEST_EXACT_FLOAT = 2**53
POLL_SECONDS = 0.004
MOVES_EXPECTED = 25
CLOCK_RESERVE_SECONDS = 0.05


@dataclass(frozen=True)
class Limits:
    """When to stop thinking about one move: at the first limit reached.

    `seconds=math.inf` thinks until asked to stop. Under a clock, `seconds` is still this move's
    budget, and `clock` and `increment` tell a bot that wants to budget for itself.
    """

    seconds: float | None = None
    nodes: int | None = None
    depth: int | None = None
    clock: float | None = None
    increment: float | None = None
    mate: int | None = None
    """Asks for a forced win within this many moves. Alpha-beta then overlooks none."""
    moves_to_go: int | None = None
    """The moves, this one included, until the clock is given another period's time."""
    opponent_clock: float | None = None
    opponent_increment: float | None = None

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if value is not None:
                vars(self)[name] = _checked(name, value)

    @classmethod
    def on_clock(
        cls, clock: float, increment: float = 0, moves_to_go: int | None = None
    ) -> "Limits":
        """Budget one move from the seconds left on a clock."""
        seconds = move_budget(clock, increment, moves_to_go)
        return cls(seconds, clock=clock, increment=increment, moves_to_go=moves_to_go or None)

    @property
    def are_set(self) -> bool:
        """Whether anything limits the search."""
        return (self.seconds, self.nodes, self.depth) != (None, None, None)


def _checked(name: str, value: Any) -> float:
    """Return one of the `Limits` as the type that kernels and protocols take."""
    is_number = type(value) in (float, int) or (isinstance(value, Real) and value is not True)
    if not is_number or value != value:
        raise InputError(f"the limit on {name} must be a number above 0, not {quoted(value)}")
    if value <= 0 and not name.endswith(("clock", "increment")):
        raise InputError(f"the limit on {name} must be above 0, not {quoted(value)}")
    if name not in ("nodes", "depth", "mate", "moves_to_go"):
        return math.inf if value > NO_NODE_LIMIT else value if type(value) is int else float(value)
    if isinstance(value, Integral) or value == math.inf:
        return int(min(value, NO_NODE_LIMIT))
    if value >= LARGEST_EXACT_FLOAT or value % 1:
        raise InputError(f"the limit on {name} must be an integer, not {quoted(value)}")
    return int(value)


def move_budget(clock: float, increment: float, moves_to_go: int | None) -> float:
    """Return the seconds that one move should take, of those left on a clock."""
    share = clock / min(moves_to_go or MOVES_EXPECTED, MOVES_EXPECTED) + 0.75 * increment
    return min(share, _most_to_spend(clock)) or 1e-4


def _most_to_spend(clock: float) -> float:
    return max((clock - CLOCK_RESERVE_SECONDS) / 2, 0)


@dataclass(frozen=True)
class Candidate:
    """One of the moves that a search weighed. `visits` is set by searches that sample."""

    move: str
    value: float | None = None
    line: list[str] = field(default_factory=list)
    score: float | None = None
    mate: int | None = None
    visits: int | None = None
    is_own_scale: bool = False


@dataclass(frozen=True)
class Choice:
    """A bot's move, and what it knows about it. All values are from the mover's side."""

    move: str
    value: float | None = None
    """The expected result, from -1 to 1."""
    line: list[str] = field(default_factory=list)
    """The expected play, starting with `move`. For a solved puzzle, the whole solution."""
    nodes: int = 0
    seconds: float = 0.0
    depth: int | None = None
    score: float | None = None
    """The evaluation in the game's `evaluation_unit`."""
    mate: int | None = None
    """Moves to a forced win, or negative, to a forced loss."""
    exact: int | None = None
    """The proven value: 1, 0 or -1, a solver's margin, or the length of a shortest solution."""
    candidates: list[Candidate] = field(default_factory=list)
    """The moves weighed, best first."""
    explanation: str | None = None
    resigns: bool = False
    """The bot would rather resign than play `move`. Whoever runs the game decides."""
    ownership: list[list[float]] | None = None
    """In a game of territory, like `Position.board`: from 1 where the mover should get the cell, to
    -1 where the opponent should. `score` is then the margin that this adds up to."""
    is_own_scale: bool = False
    """`score` is what a user's evaluation returned, in units of its own."""


class Player(Protocol):
    """What an engine may ask of a bot. See `bots.Bot`."""

    def new_game(self, seed: int) -> None: ...
    def choose(self, position: "Position", limits: Limits) -> Choice: ...
    def close(self) -> None: ...


class Search:
    """One move's thinking: its limits, its clock, and the flag that stops its kernels."""

    def __init__(
        self,
        limits: Limits,
        stop: threading.Event | None = None,
        report: Callable[[Choice], None] | None = None,
        trace: "Trace | None" = None,
    ) -> None:
        self.limits = limits = limits if trace is None else trace.limits_under(limits)
        self.node_limit = limits.nodes or NO_NODE_LIMIT
        self.trace = trace
        """Where to record each step, if anywhere. A traced search uses one thread."""
        if trace is not None:
            self.node_limit = min(self.node_limit, trace.most_nodes)
        self.seconds = limits.seconds or math.inf
        """When the search is cut off."""
        self.stop_flag = np.zeros(1, np.int64)
        """Kernels poll this with `atomic_load`, and return soon after it is set."""
        self.stop = stop
        self.on_thread_start: Callable[[], None] | None = None
        """Each of the threads of `run` calls this first."""
        self._report = report
        self._started = time.perf_counter()

    @property
    def elapsed(self) -> float:
        """Seconds since the search began."""
        return time.perf_counter() - self._started

    @property
    def should_stop(self) -> bool:
        """Whether time is up or a stop was requested, for searches written in Python."""
        requested = self.stop is not None and self.stop.is_set()
        return requested or bool(self.stop_flag[0]) or self.elapsed >= self.seconds

    @property
    def should_repeat(self) -> bool:
        """Whether nodes or depth limit it, so that any machine should find the same."""
        return (self.limits.nodes, self.limits.depth) != (None, None)

    def depths(self, deepest: int, *, one_by_one: bool = True) -> range:
        """List the depths to try. Whatever may cut the search short needs them one by one."""
        last = min(self.limits.depth or deepest, deepest)
        stop = self.stop if self.trace is None else None  # Nobody wants a stopped trace's move.
        may_be_cut = (self.limits.seconds, self.limits.nodes, stop) != (None, None, None)
        return range(1 if one_by_one or may_be_cut else last, last + 1)

    @property
    def is_watched(self) -> bool:
        """Whether anyone receives what is passed to `report`."""
        return self._report is not None

    def allow_overtime(self, factor: float) -> None:
        """Under a clock, let the search run to `factor` times its budget, if that is safe."""
        if self.limits.clock is not None:
            stretched = min(self.seconds * factor, _most_to_spend(self.limits.clock))
            self.seconds = max(self.seconds, stretched)

    def report(self, choice: Choice) -> None:
        """Pass on the best choice so far."""
        if self._report is not None:
            self._report(replace(choice, seconds=self.elapsed))

    def run(self, main: Callable[[], Result], *helpers: Callable[[], object]) -> Result:
        """Run each job on its own thread, setting `stop_flag` when time is up or `main` ends.

        The calling thread only watches, because a kernel can see neither a clock nor Ctrl-C. It
        needs a core to do so in time, so give no more jobs than there are cores.
        """
        self.stop_flag[0] = 0
        with ThreadPoolExecutor(1 + len(helpers), "search", self.on_thread_start) as threads:
            try:
                self.stop_flag[0] = self.should_stop
                answer = threads.submit(main)
                others = [threads.submit(helper) for helper in helpers if not self.should_stop]
                while not (answer.done() or self.should_stop):
                    wait([answer], min(POLL_SECONDS, self.seconds - self.elapsed))
            finally:
                self.stop_flag[0] = 1
        for other in others:
            other.result()
        return answer.result()
