"""What thinking time is worth: bots at several times a move play each other, and are rated."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product

from arena.tournament.options import Options
from arena.tournament.runner import open_event, play
from arena.tournament.schedule import Schedule
from arena.tournament.summary import summarize
from bots.players import Player, varied
from games.game import Game

LONGEST_GAME = 240


@dataclass(frozen=True)
class Rated:
    """One bot at one thinking time. `low` and `high` bound its Elo at 95%, where the games do."""

    bot: str
    seconds: float
    games: int
    points: float
    elo: float
    low: float | None
    high: float | None


@dataclass(frozen=True)
class Strength:
    """Ratings on one scale, by bot and then by time."""

    game: Game
    ratings: list[Rated]


def rate(
    game: Game, specs: Mapping[str, Player], times: Sequence[float], games: int, seed: int
) -> Strength:
    """Hold a tournament in which each bot meets all at its own time and the next."""

    class Neighbours(Schedule):
        def pairings(self) -> list[tuple[int, ...]]:
            steps = len(times)
            return [(a, b) for a, b in super().pairings() if abs(a % steps - b % steps) <= 1]

    entrants = list(product(specs, times))
    field = tuple(_timed(specs[name], name, seconds) for name, seconds in entrants)
    whole_pairs = games + games % 2
    options = Options(
        game.spec, field, games=whole_pairs, seed=seed, max_plies=LONGEST_GAME, jobs=1
    )
    with open_event(options, schedule=Neighbours, keep=False) as event:
        play(event)
        rows = sorted(summarize(event).standings, key=lambda row: row.place)
    rated = (
        Rated(*entrant, row.games, row.points, row.elo or 0.0, row.elo_low, row.elo_high)
        for entrant, row in zip(entrants, rows, strict=True)
    )
    return Strength(game, list(rated))


def _timed(player: Player, name: str, seconds: float) -> Player:
    return varied(player, {"seconds": seconds, "name": f"{name}, {1000 * seconds:g} ms"})
