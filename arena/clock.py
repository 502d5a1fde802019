"""How long the players may think: the time control, and the clock that keeps it."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from arena.wording.numbers import counted
from bots.tc import check_clock, read_tc
from engines.search import Limits, move_budget
from games.errors import InputError


@dataclass(frozen=True)
class TimeControl:
    """Limits on each move, a clock for the whole game, or both. Without any, bots take a second."""

    seconds: float | None = None
    nodes: int | None = None
    depth: int | None = None
    clock: float | None = None
    """The seconds for the game, or for each period. At 0, a clock starts with one increment."""
    increment: float = 0.0
    period: int | None = None
    """After each so many moves a player gets `clock` more seconds: 40 in `40/60`."""

    def __post_init__(self) -> None:
        Limits(self.seconds, self.nodes, self.depth)
        if self.seconds == math.inf:
            raise InputError("the limit on seconds must be finite")
        if self.clock is not None:
            check_clock(self.clock, self.increment, self.period)

    @classmethod
    def parse(
        cls,
        movetime: float | None = None,
        tc: str | float | None = None,
        nodes: int | None = None,
        depth: int | None = None,
    ) -> "TimeControl":
        """Build it from the options of a command. `tc` is `10+0.1`, `5:00` or `40/60`."""
        if tc is None:
            return cls(movetime, nodes, depth)
        if movetime is not None:
            raise InputError("give either a time for each move or a clock, not both")
        return cls(None, nodes, depth, *read_tc(tc))

    @property
    def starting_seconds(self) -> float | None:
        """What the clock shows before the first move, if there is a clock."""
        return None if self.clock is None else self.clock or self.increment

    @property
    def tc(self) -> str | None:
        """The clock as `parse` reads it and PGN writes it, if there is one."""
        if self.clock is None:
            return None
        period = f"{self.period}/" if self.period else ""
        increment = f"+{self.increment:g}" if self.increment or not period else ""
        return f"{period}{self.clock:g}{increment}"

    def moves_to_go(self, moves_made: int) -> int | None:
        """Count a player's moves until the period ends, the next one included."""
        return self.period and self.period - moves_made % self.period

    def added_seconds(self, moves_made: int) -> float:
        """Return what a player gains by the next move: the increment, and any new period."""
        return self.increment + (self.clock or 0) * (self.moves_to_go(moves_made) == 1)

    def limits(
        self,
        remaining: float | None = None,
        moves_made: int = 0,
        opponent_clock: float | None = None,
        opponent_increment: float | None = None,
    ) -> Limits:
        """Return the limits for one move, given the seconds left on the mover's clock."""
        if remaining is None:
            return self._each_move
        moves_to_go = self.moves_to_go(moves_made)
        budget = move_budget(remaining, self.increment, moves_to_go)
        return Limits(
            min(budget, self.seconds or budget),
            self.nodes,
            self.depth,
            remaining,
            self.increment,
            moves_to_go=moves_to_go,
            opponent_clock=opponent_clock,
            opponent_increment=opponent_increment,
        )

    @cached_property
    def _each_move(self) -> Limits:
        return Limits(self.seconds, self.nodes, self.depth)

    def __str__(self) -> str:
        parts = [
            self.tc and f"{self.tc} s{'' if self.period else ' a game'}",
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
        """Each player's seconds when the current turn began: infinite for one with no clock."""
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
