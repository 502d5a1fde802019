"""The base of bots that play through another bot."""

from abc import abstractmethod
from dataclasses import dataclass, field, replace
from functools import partial

from bots.bot import Bot
from bots.outside.traffic import Traffic
from bots.spec import load, read
from engines.search import Choice, Search
from games.errors import InputError
from games.game import Game
from games.plumbing.spec import Spec
from games.position import Position

LEAST_SECONDS = 1e-4


@dataclass(kw_only=True, eq=False)
class Wrapper(Bot):
    """Builds an inner bot to suit the game, and by default lets it think."""

    inner: Bot | None = field(init=False, default=None, repr=False)

    @abstractmethod
    def inner_spec(self, game: Game) -> str | Spec:
        """Name the bot to play through."""

    def check(self, game: Game) -> None:
        super().check(game)
        inner = load(self.inner_spec(game))
        if inner.tc is not None:
            raise InputError(f"a clock is for the whole bot: give tc= to {self.spec.name} itself")
        inner.check(game)

    def claimed_rating(self, game: Game) -> float | None:
        return load(self.inner_spec(game)).claimed_rating(game)

    def set_up(self, game: Game) -> None:
        spec = read(self.inner_spec(game))
        if self.inner is None or self.inner.spec != spec:
            self.close()
            self.inner = load(spec)
        self.inner.new_game(self.seed)
        self.inner.prepare(game)

    def think(self, position: Position, search: Search) -> Choice:
        assert self.inner is not None
        choose = partial(self.inner.choose, stop=search.stop, report=search.report)
        if search.trace is None:  # Another package's bot may have a `choose` that takes none.
            return choose(position, search.limits)
        return choose(position, search.limits, trace=search.trace)

    def hand_over(self, position: Position, search: Search) -> Choice:
        """Let the inner bot think for the time that is left."""
        spent, limits = search.elapsed, search.limits
        seconds, clock = (
            None if each is None else max(each - spent, LEAST_SECONDS)
            for each in (limits.seconds, limits.clock)
        )
        search.limits = replace(limits, seconds=seconds, clock=clock)
        return Wrapper.think(self, position, search)

    @property
    def log(self) -> str:
        return "" if self.inner is None else self.inner.log

    @property
    def traffic(self) -> Traffic | None:
        return None if self.inner is None else self.inner.traffic

    def seconds_run(self) -> float:
        is_outside = self.inner is not None and self.inner.is_outside
        return super().seconds_run() + (
            self.inner.seconds_run() if self.inner and is_outside else 0
        )

    def files_used(self) -> dict[str, bool]:
        return {} if self.inner is None else self.inner.files_used()

    def built_in_used(self) -> list[str]:
        return [] if self.inner is None else self.inner.built_in_used()

    def peak_megabytes(self) -> float | None:
        return None if self.inner is None else self.inner.peak_megabytes()

    def close(self) -> None:
        if self.inner is not None:
            self.inner.close()
