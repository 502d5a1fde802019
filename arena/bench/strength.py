"""What thinking time is worth: bots at several times a move play each other, and are rated."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations, islice

import bots
from arena.bench.generate import RANDOM_OPENING_PLIES, sample_games
from arena.ratings.field import Ratings
from arena.referee import Referee
from bots.spec import read
from games.game import Game
from games.plumbing.activity import announce
from games.position import Position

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
    game: Game, specs: dict[str, str], times: Sequence[float], games: int, seed: int
) -> Strength:
    """Let each bot meet all at its own time and the next, with both colours from each opening."""
    entrants = [(name, step) for name in specs for step in range(len(times))]
    players = [_timed(specs[name], times[step]) for name, step in entrants]
    pairings = [
        (first, second)
        for first, second in combinations(range(len(entrants)), 2)
        if abs(entrants[first][1] - entrants[second][1]) <= 1
    ]
    schedule = pairings * ((games + 1) // 2)
    results = {pairing: [0.0] * 5 for pairing in pairings}
    points = [0.0] * len(entrants)
    trails = islice(sample_games(game, seed, RANDOM_OPENING_PLIES), len(schedule))
    try:
        with announce(f"Playing {2 * len(schedule)} games of {game}") as activity:
            for number, ((first, second), trail) in enumerate(zip(schedule, trails, strict=True)):
                score = _play_pair(trail[-1], players[first], players[second], seed + number)
                results[first, second][round(2 * score)] += 1
                points[first] += score
                points[second] += 2 - score
                activity.fraction = (number + 1) / len(schedule)
    finally:
        for player in players:
            player.close()
    ratings, rated = Ratings(len(entrants), results), []
    for index, (name, step) in enumerate(entrants):
        played = 2 * sum(index in pairing for pairing in schedule)
        elo, interval = ratings.elo[index], ratings.interval(index)
        rated.append(Rated(name, times[step], played, points[index], elo, *interval))
    return Strength(game, rated)


def _timed(text: str, seconds: float) -> bots.Bot:
    spec = read(text)
    return bots.load(replace(spec, options={**spec.options, "seconds": seconds}))


def _play_pair(opening: Position, first: bots.Bot, second: bots.Bot, seed: int) -> float:
    """Return the first bot's points from two games."""
    points = 0.0
    for players in ([first, second], [second, first]):
        for colour, player in enumerate(players):
            player.new_game(2 * seed + colour)
        winner = Referee(opening, players).play_out(LONGEST_GAME).winner
        points += 0.5 if winner is None else players[winner] is first
    return points
