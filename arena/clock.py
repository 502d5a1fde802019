"""How long the players may think: the time control, and the clock that keeps it."""

import math
import re
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from arena.wording.numbers import counted
from engines.search import Limits
from games.errors import InputError, quoted

_NUMBER = r"(\d+\.?\d*|\.\d+)"
_CLOCK = re.compile(rf"(?:(\d+):)?{_NUMBER}(?:\+{_NUMBER})?")


@dataclass(frozen=True)
class TimeControl:
    """Limits on each move, a clock for the whole game, or both. Without any, bots take a second."""

    seconds: float | None = None
    nodes: int | None = None
    depth: int | None = None
    clock: float | None = None
    increment: float = 0.0

    def __post_init__(self) -> None:
        Limits(self.seconds, self.nodes, self.depth)
        if self.seconds == math.inf:
            raise InputError("the limit on seconds must be finite")
        if self.clock is not None and not 0 < self.clock < math.inf:
            raise InputError(f"a clock must start above 0 seconds, not at {self.clock:g}")

    @classmethod
    def parse(
        cls,
        movetime: float | None = None,
        tc: str | None = None,
        nodes: int | None = None,
        depth: int | None = None,
    ) -> "TimeControl":
        """Build it from the options of a command. `tc` is `10+0.1`, `60` or `5:00+3`."""
        if tc is None:
            return cls(movetime, nodes, depth)
        if movetime is not None:
            raise InputError("give either a time for each move or a clock, not both")
        if not (parts := _CLOCK.fullmatch("".join(tc.split()))):
            raise InputError(f"cannot read the clock {quoted(tc)}: write seconds, as in 10+0.1")
        minutes, seconds, increment = (float(part or 0) for part in parts.groups())
        return cls(None, nodes, depth, 60 * minutes + seconds, increment)

    def limits(self, remaining: float | None = None) -> Limits:
        """Return the limits for one move, given the seconds left on the mover's clock."""
        if remaining is None:
            return self._each_move
        budget = Limits.on_clock(remaining, self.increment).seconds or 0
        seconds = min(budget, self.seconds or budget)
        return Limits(seconds, self.nodes, self.depth, remaining, self.increment)

    @cached_property
    def _each_move(self) -> Limits:
        return Limits(self.seconds, self.nodes, self.depth)

    def __str__(self) -> str:
        parts = [
            self.clock and f"{self.clock:g}+{self.increment:g} s a game",
            self.seconds and f"{self.seconds:g} s a move",
            self.nodes and f"{counted(self.nodes, 'node')} a move",
            self.depth and f"depth {self.depth}",
        ]
        return ", ".join(part for part in parts if part) or "1 s a move"


class Clock:
    """A chess clock. Without times to count down, it still measures how long each turn takes."""

    def __init__(
        self, times: Sequence[float] | None, now: Callable[[], float] = time.perf_counter
    ) -> None:
        self.times = None if times is None else list(times)
        """Each player's seconds when the current turn began."""
        self._now = now
        self._spent = 0.0
        self._since: float | None = None

    @property
    def elapsed(self) -> float:
        """The seconds for which it has run in this turn."""
        since = self._since
        return self._spent + (0 if since is None else self._now() - since)

    def start(self) -> None:
        """Run, if it is not running already."""
        if self._since is None:
            self._since = self._now()

    def stop(self) -> None:
        """Stand still, keeping the time spent in this turn."""
        self._spent, self._since = self.elapsed, None

    def refund(self, seconds: float) -> None:
        """Take time off this turn."""
        self._spent -= seconds

    def end_turn(self, player: int, increment: float = 0) -> float:
        """Stop, charge the turn to `player`, and return how long it took."""
        spent = self.elapsed
        self._spent, self._since = 0.0, None
        if self.times is not None:
            self.times[player] = max(self.times[player] - spent, 0) + increment
        return spent
