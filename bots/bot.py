"""The interface that every player shares."""

import threading
import time
import weakref
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self

from bots.tc import read_tc
from bots.turns import Turns
from engines.search import DEFAULT_SECONDS, Choice, Limits, Search, move_budget
from games.errors import InputError
from games.plumbing.spec import Spec
from games.plumbing.system import after_fork

if TYPE_CHECKING:
    from bots.outside.traffic import Traffic
    from engines.trace import Trace
    from games.game import Game
    from games.position import Position


@dataclass(kw_only=True, eq=False)
class Bot(ABC):
    """A player. A subclass is a dataclass whose fields are its options, and implements `think`.

    The first line of its docstring is its description in `arena bots`. Building a bot is cheap;
    anything slow belongs in `set_up`. One bot thinks about one position at a time, so threads
    that share it take turns. A forked copy is a bot of its own.
    """

    name: str = ""
    seconds: float | None = None
    nodes: int | None = None
    depth: int | None = None
    tc: str | float | None = None
    """A clock of its own, such as `10+0.1`, which the referee keeps."""

    spec: Spec = field(init=False, default=Spec("bot"))
    seed: int = field(init=False, default=0)
    game: "Game | None" = field(init=False, default=None, repr=False)
    """The game that the bot is set up for."""

    player_counts: ClassVar[tuple[int, ...]] = (1, 2)
    """1 if it can solve puzzles; 2 if it can play against an opponent."""
    is_outside: ClassVar[bool] = False
    """Whether it is a user's file or an outside engine. Only those can lose on time."""

    def __post_init__(self) -> None:
        self._own_limits = Limits(self.seconds, self.nodes, self.depth)
        self._own_clock = None if self.tc is None else read_tc(self.tc)
        self._turns = Turns()
        self._unstarted: dict[str, Any] = {}
        """An outside bot's attributes before it first had a process."""

    def default_name(self) -> str:
        """Name a bot whose spec has no `name=`."""
        return str(self.spec)

    def options(self, game: "Game | None" = None) -> dict[str, Any]:
        """Return each option's value. Given a game, fill in those that depend on it."""
        return {each.name: getattr(self, each.name) for each in fields(self) if each.init}

    def claimed_rating(self, game: "Game") -> float | None:
        """Return the rating of the people whom it sets out to play like, if it has one."""
        return None

    def take_options(self, other: "Bot") -> bool:
        """Play later games with the options of another of its kind, if that saves a process."""
        return False

    def files(self) -> list[Path]:
        """List the user's files that decide how the bot plays, the main one first."""
        return []

    @property
    def log(self) -> str:
        """The end of what the bot has printed in this game."""
        return ""

    @property
    def traffic(self) -> "Traffic | None":
        """What has been said to and by the engine that it plays through, if there is one."""
        return None

    @classmethod
    def suits(cls, game: "Game") -> bool:
        """Say whether bots of this kind can play `game`."""
        return len(game.sides) in cls.player_counts

    @classmethod
    def is_ready_for(cls, game: "Game") -> bool:
        """Say whether it has all that it needs for `game`, so that it is worth listing."""
        return cls.suits(game)

    def check(self, game: "Game") -> None:
        """Raise `InputError` if this bot, with its options, does not suit `game`."""
        if not self.suits(game):
            kind = "a puzzle" if game.is_puzzle else "a two-player game"
            advice = f"see `arena bots {game.argument}`"
            raise InputError(f"{self.spec.name} does not suit {game.name}, {kind}: {advice}")

    def prepare(self, game: "Game") -> None:
        """Get ready for `game`. `choose` does this too; call it first to keep it off a clock."""
        if game is self.game or game == self.game:
            return
        if self._turns.is_mine:
            self._set_up_if_new(game)
            return
        self._turns.take()
        try:
            self._set_up_if_new(game)
        finally:
            self._turns.end()

    def _set_up_if_new(self, game: "Game") -> None:
        if game != self.game:
            _started[id(self)] = self
            if self.is_outside and not self._unstarted:
                self._unstarted = dict(vars(self))
            self.check(game)
            self.game = None  # A set-up that fails leaves it fit for no game.
            self.set_up(game)
            self.game = game

    def _part_from_parent(self) -> None:
        """In a forked child, drop the parent's process, and any search that was cut in half."""
        if self._unstarted:
            _parents_own.append(dict(vars(self)))
            names = vars(self).keys() & {each.name for each in fields(self)}
            options = {name: vars(self)[name] for name in names}
            self.__dict__ = self._unstarted | options | {"game": None}
            self._turns = Turns()
        elif self._turns.is_taken and not self._turns.is_mine:
            self._turns, self.game = Turns(), None

    def new_game(self, seed: int) -> None:
        """Become as if just built from `seed`, but keep any process that is slow to start."""
        self.seed = seed
        self.game = None

    def choose(
        self,
        position: "Position",
        limits: Limits | None = None,
        *,
        stop: threading.Event | None = None,
        report: Callable[[Choice], None] | None = None,
        trace: "Trace | None" = None,
    ) -> Choice:
        """Choose a legal move.

        Setting `stop` ends the search at once with the best move so far. `report` receives
        that move from time to time, on the search's thread. Our searches record their steps in
        `trace`.
        """
        if outcome := position.outcome():
            raise InputError(f"there is no move to choose: the game is over ({outcome.reason})")
        turns = self._turns
        if turns.is_mine:
            raise InputError(f"{self.name} cannot choose during its own search: load another bot")
        if not turns.take(stop):
            move = position.legal_moves()[0]
            return Choice(move, line=[move], explanation="stopped before its turn came")
        try:
            self.prepare(position.game)
            limits = self.limits_under(limits or Limits())
            search = Search(limits, stop, report and turns.within(report), trace)
            choice = self.think(position, search)
        finally:
            turns.end()
        # Nobody else holds it yet, and a copy would take as long as some whole searches.
        vars(choice).update(line=choice.line or [choice.move], seconds=search.elapsed)
        return choice

    def limits_under(self, given: Limits) -> Limits:
        """Return the limits that apply: the bot's own if it has any, but never past a clock."""
        own = self._own_limits
        if self._own_clock and given.clock is None:  # Nobody keeps it, so it is as at the start.
            seconds, increment, period = self._own_clock
            given = Limits.on_clock(seconds or increment, increment, period)
        if not own.are_set:
            return given if given.are_set else replace(given, seconds=DEFAULT_SECONDS)
        if given.clock is None:
            return own
        affordable = move_budget(given.clock, given.increment or 0, given.moves_to_go)
        if own.seconds is not None and own.seconds < affordable:
            return own
        return replace(given, seconds=affordable, nodes=own.nodes, depth=own.depth, mate=None)

    def set_up(self, game: "Game") -> None:  # noqa: B027 - optional
        """Forget any earlier game, and do the slow things: compile, load, start processes."""

    @abstractmethod
    def think(self, position: "Position", search: Search) -> Choice:
        """Choose a move in a position that has one, within `search.limits`."""

    def seconds_run(self) -> float:
        """Read a clock that advances while the bot thinks, unless it is kept from running."""
        return time.process_time()

    def files_used(self) -> dict[str, bool]:
        """Name the files that a bot in a process of its own has used, and whether it wrote each."""
        return {}

    def built_in_used(self) -> list[str]:
        """Name those of our bots and functions that a user's file has called on."""
        return []

    def peak_megabytes(self) -> float | None:
        """Return the most memory that a bot in a process of its own has been seen to use."""
        return None

    def close(self) -> None:  # noqa: B027 - optional
        """Release any process or file that the bot holds."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


_started: "weakref.WeakValueDictionary[int, Bot]" = weakref.WeakValueDictionary()
_parents_own: list[dict[str, Any]] = []
"""What a forked child has of its parent's processes. It is never freed, as that could end them."""


def _part_from_parent() -> None:
    for bot in [*_started.values()]:
        bot._part_from_parent()


after_fork(_part_from_parent)
