"""What a training run is asked to do, and how large each generation should be."""

import math
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, field

import bots
import games
from engines.learning.method import Method, registry
from games.errors import InputError
from games.plumbing.spec import parse

DEFAULT_MINUTES = 5.0
STRETCH = 1.4
"""A generation grows by up to this factor, rather than leave a scrap of a last one."""
SCRAP = 0.25
"""No generation is worth playing with less than this share of the games of the one before."""
SHARDS_WANTED = 16


@dataclass(frozen=True)
class Generation:
    """One line of a run's history. `seconds` and `games` count from the run's start."""

    number: int
    seconds: float
    games: int
    loss: float | None = None
    figures: dict[str, float] = field(default_factory=dict)
    lead: float | None = None
    """The Elo by which it beat the best before it, with a 95% interval from `low` to `high`."""
    low: float | None = None
    high: float | None = None
    elo: float | None = None
    """Its lead over the generation before, plus all such leads since the run began."""
    is_promoted: bool = True
    is_last: bool = False
    """Whether the method has nothing left to learn."""


@dataclass(frozen=True)
class Plan:
    """A game and a method, as specs, and the limits on the whole run."""

    game: str
    method: str
    minutes: float | None = None
    games: int | None = None
    reuse: tuple[str, ...] = ()
    """The folders of other runs, whose games become the first generation."""
    sizes: tuple[tuple[str, float], ...] = ()
    """The method's `sizes` on the machine where the run began, for every other machine to use."""

    def __post_init__(self) -> None:
        for name in ("minutes", "games"):
            if (limit := getattr(self, name)) is not None and not 0 < limit < math.inf:
                raise InputError(f"--{name} must be above 0, not {limit:g}")

    @property
    def seconds(self) -> float:
        return 60 * (self.minutes or (math.inf if self.games else DEFAULT_MINUTES))

    @property
    def about_game(self) -> dict[str, str]:
        """What a checkpoint or a shard must say of its game, to belong to this run."""
        file = games.load(self.game).file
        return {"game": self.game} | ({"game_file_version": file.version} if file else {})

    def build(self) -> Method:
        """Make the method, for the game."""
        game, spec = games.load(self.game), parse(self.method)
        method: Method = registry.build(spec)
        vars(method).update(self.sizes)
        method.attach(game)
        if (opponent := method.opponent_wanted()) is not None:
            method.opponent_bot = bots.load(opponent)
        if self.reuse and not method.shard_arrays:
            raise InputError(f"{spec.name} does not learn from stored games, so it cannot --reuse")
        return method

    def command(self, seed: int) -> str:
        limits = [f"--minutes {self.minutes:g}"] if self.minutes else []
        limits += [f"--games {self.games}"] if self.games else []
        limits += [f"--reuse {shlex.quote(folder)}" for folder in self.reuse]
        specs = shlex.join([games.load(self.game).argument, self.method])
        return " ".join(["arena train", specs, *limits, f"--seed {seed}"])

    def next_size(self, method: Method, history: Sequence[Generation]) -> int:
        """Return how many games the next generation should have, or 0 if the run is over."""
        growth = math.exp(min(len(history) * math.log(method.growth), 50))
        wanted = round(min(method.first_games * growth, max(method.most_games, method.first_games)))
        *_, before, last = [Generation(0, 0, 0)] * 2 + [*history]
        left: float = self.games - last.games if self.games else math.inf
        if history:
            size, spent = last.games - before.games, max(last.seconds - before.seconds, 1e-3)
            affordable = (self.seconds - last.seconds) * size / spent
            if last.is_last or affordable < max(SCRAP * min(size, wanted), 1):
                return 0
            left = min(left, affordable)
        return max(int(left), 0) if left < STRETCH * wanted else wanted

    def share_done(self, seconds: float, games: int) -> float:
        return min(max(seconds / self.seconds, games / (self.games or math.inf)), 1)


def shard_sizes(method: Method, count: int, games_each: int = 1) -> list[int]:
    """Split games, or pairs of them, into jobs. That ignores the cores, so that seeds repeat."""
    fewest, most = (max(games // games_each, 1) for games in method.games_in_shard)
    jobs = math.ceil(count / min(max(count / SHARDS_WANTED, fewest), most))
    return [(count + number) // jobs for number in range(jobs)]
