"""The base of bots that run in a process of their own."""

import math
import os
from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, NamedTuple

from bots.bot import Bot
from bots.fault import BotFault
from bots.outside import confinement
from bots.outside.link import Link, Log, Stopped
from bots.outside.scratch import Scratch
from engines.search import Choice, Limits, Search
from games.errors import InputError, cause
from games.game import Game
from games.position import Position

START_SECONDS = 60.0
"""How long a program may take to start, and an engine to get ready for a game."""
WARM_UP_SECONDS = 2.0
"""Added to the watchdog's patience for a game's first move, in which it may load things."""
CLOCK_MARGIN_SECONDS = 0.02
"""How far it may overstep its clock, since the pipe to it takes time too."""
OVERRUN = 1.5
"""How many times its budget a move may take when there is no clock."""
LEAST_MEGABYTES, MOST_MEGABYTES = 16, 2**30


class Launch(NamedTuple):
    """How to start a program. Confined, it may read `readable` besides its scratch folder."""

    command: list[str]
    folder: Path
    readable: Sequence[Path] = ()


@dataclass(kw_only=True, eq=False)
class OutsideBot(Bot):
    """Keeps one process from game to game, paused except on its own turn.

    A subclass holds the conversation in `handshake`, `start_game` and `ask`. Anything that breaks
    into one of them costs the process its life, and the next game starts another.
    """

    memory: int = 8192
    """The most megabytes that it may use."""
    timeout: float = 60.0
    """The seconds allowed for a move that has no time limit."""
    trusted: bool = True
    """Whether it runs with the user's own rights, or is confined."""

    is_outside = True
    grace_seconds: ClassVar[float] = 0.3
    """How long the watchdog waits past the time allowed, for a busy machine's sake."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if not LEAST_MEGABYTES <= self.memory <= MOST_MEGABYTES:
            raise InputError(f"memory is in megabytes, from {LEAST_MEGABYTES}: not {self.memory}")
        if not self.timeout > 0:
            raise InputError(f"timeout must be above 0 seconds, not {self.timeout}")
        self._link: Link | None = None
        self._log = Log()
        self._scratch: Scratch | None = None
        self._warm_up = self._seconds_run = 0.0
        self._known: Position | None = None
        self.reads: set[str] = set()
        """The files that it is known to have read: absolute paths, or from its own folder."""

    @abstractmethod
    def command_line(self) -> list[str]:
        """Return the program and its arguments, or raise `InputError` if something is missing."""

    @abstractmethod
    def prepare_launch(self, scratch: Path, game: Game) -> Launch:
        """Put what a new process needs into its scratch folder, and say how to start it."""

    def environment(self) -> Mapping[str, str]:
        """Return variables to add to the program's environment."""
        return {}

    @abstractmethod
    def handshake(self, link: Link) -> None:
        """Open the conversation with a program that has just started."""

    @abstractmethod
    def start_game(self, link: Link, game: Game) -> None:
        """Get the program ready for a new game."""

    @abstractmethod
    def ask(self, link: Link, position: Position, search: Search) -> Choice:
        """Have the program choose a move. The watchdog is already set."""

    def is_reusable(self, link: Link) -> bool:
        """Say whether a process that has played a game is fit for another."""
        return link.tree.process.poll() is None

    def survives(self, fault: BotFault) -> bool:
        """Say whether the conversation is still in order after this fault."""
        return fault.kind == "illegal move"

    def log_fault(self, link: Link, fault: BotFault) -> None:
        """Get into the log whatever explains a fault."""
        link.drain()

    @property
    def log(self) -> str:
        return str(self._log)

    def peak_megabytes(self) -> float | None:
        return None if self._link is None else self._link.peak_megabytes()

    def seconds_run(self) -> float:
        return self._seconds_run

    def files_used(self) -> dict[str, bool]:
        return dict.fromkeys(self.reads, False)

    def check(self, game: Game) -> None:
        super().check(game)
        if self._link is None:
            self.command_line()

    def set_up(self, game: Game) -> None:
        self._log, self._known = Log(), None
        if self._link is not None and not self.is_reusable(self._link):
            self.close()
        is_new = self._link is None
        link = self._link = self._link or self._launch(game)
        link.log = self._log
        try:
            link.allow(max(START_SECONDS, self.timeout))
            if is_new:
                self.handshake(link)
            self.start_game(link, game)
        except BaseException as error:
            self._recover(link, error)
            raise
        link.pause()
        self._warm_up = WARM_UP_SECONDS

    def think(self, position: Position, search: Search) -> Choice:
        link = self._link
        assert link is not None
        try:
            link.allow(self.seconds_allowed(search.limits))
            self._warm_up = 0.0
            try:
                choice = self.ask(link, position, search)
            finally:
                self._seconds_run += link.stopwatch.read()
        except Stopped:
            self.close()
            return self.when_stopped(position)
        except BaseException as error:
            self._recover(link, error)
            raise
        link.pause()
        return choice

    def when_stopped(self, position: Position) -> Choice:
        """Answer for a program that was ended in the middle of its move."""
        return Choice(position.legal_moves()[0], explanation="stopped before it had chosen")

    def seconds_allowed(self, limits: Limits) -> float:
        """Return how long the watchdog waits for a move."""
        if limits.clock is not None:
            return max(limits.clock, 0) + self.grace_seconds
        if limits.seconds is None or limits.seconds == math.inf:
            return self.timeout
        return OVERRUN * limits.seconds + self.grace_seconds + self._warm_up

    def catch_up(self, position: Position) -> tuple[Position | None, list[Position]]:
        """Return what the program has yet to learn: any new start, and each later position."""
        known, self._known = self._known, position
        unknown = []
        while position is not known and (earlier := position.previous) is not None:
            unknown.append(position)
            position = earlier
        unknown.reverse()
        if position is known:
            return None, unknown
        # The same game may come as other objects, as when a protocol sends all of it each time.
        trail = [position, *unknown]
        if known is not None and trail[: known.ply + 1] == known.trail():
            return None, trail[known.ply + 1 :]
        return position, unknown

    def close(self) -> None:
        if self._link is not None:
            self._link.tree.kill()
        if self._scratch is not None:
            self._scratch.remove()
        self._link = self._scratch = self._known = self.game = None

    def _launch(self, game: Game) -> Link:
        scratch = self._scratch = Scratch()
        try:
            command, folder, readable = self.prepare_launch(scratch.path, game)
            if self.trusted:
                variables = {**os.environ, **self.environment()}
            else:
                variables = {**self.environment(), **confinement.clean_environment(scratch.path)}
                if confinement.is_available():
                    command = confinement.confined(command, scratch.path, readable)
            variables["PWD"] = str(folder)
            return Link(command, variables, folder, self.memory, self._log, self.traffic)
        except OSError as error:
            raise InputError(f"cannot start {self.name}: {cause(error)}") from None

    def _recover(self, link: Link, error: BaseException) -> None:
        self.game = None
        if isinstance(error, BotFault):
            self.log_fault(link, error)
            error.log = self.log
            error.args = (error.kind, error.reason, error.log)
            if self.survives(error):
                link.pause()
                return
        self.close()


def legal_answer(position: Position, answer: str) -> str:
    """Return the standard text of a bot's move, which forfeits unless it is legal."""
    if answer in position.legal_moves():
        return answer
    try:
        # It is not told when only some of the moves are wanted, as by `opener`.
        return position.unrestricted().standard_move(answer)
    except InputError as error:
        raise BotFault("illegal move", str(error).removeprefix("illegal move ")) from None


def legal_line(position: Position, moves: Iterable[str]) -> list[str]:
    """Return as much of a line as can be played."""
    line = []
    try:
        for move in moves:
            position = position.play(move)
            line.append(str(position.last_move))
    except InputError:
        pass
    return line
