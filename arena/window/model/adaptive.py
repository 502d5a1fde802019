"""The adaptive opponent: it estimates a person's strength on the scale of the levels."""

import math
from collections.abc import Iterable

from arena.window.model.setup import HUMAN, LEVELS, level_of
from arena.window.model.store import SavedGame
from games.errors import InputError

FIRST_GUESS = 2.0
LOG_ODDS_PER_LEVEL = 1.3
"""Being one level stronger is taken to win about four games in five."""
FIRST_STEP, LAST_STEP = 2.4, 0.7
"""How far a wholly unexpected result moves the estimate: at first, and once it has settled."""


def strengths(results: Iterable[tuple[int, float]]) -> list[float]:
    """Rate a person at first and after each Elo update, from (level, score) pairs, oldest first."""
    estimates = [FIRST_GUESS]
    for played, (level, score) in enumerate(results):
        estimate = estimates[-1]
        expected = 1 / (1 + math.exp(LOG_ODDS_PER_LEVEL * (level - estimate)))
        step = max(FIRST_STEP / math.sqrt(1 + played / 3), LAST_STEP)
        estimates.append(min(max(estimate + step * (score - expected), LEVELS[0]), LEVELS[-1]))
    return estimates


def strength(results: Iterable[tuple[int, float]]) -> float:
    return strengths(results)[-1]


def result_of(game: SavedGame) -> tuple[int, float] | None:
    """Return the level and the person's score, if this was a whole game between the two."""
    if not (game.ending and game.is_rated and len(game.seats) == 2 and HUMAN in game.seats):
        return None
    person = game.seats.index(HUMAN)
    level = level_of(game.seats[1 - person])
    score = 0.5 if game.ending.winner is None else float(game.ending.winner == person)
    return None if level is None else (level, score)


def even_level(games: Iterable[SavedGame]) -> int:
    """Pick the level that should give an even game, from games of one kind, oldest first."""
    return round(strength(filter(None, map(result_of, games))))


class History:
    """A person's rated games of one kind, oldest first. `ratings[i + 1]` follows `games[i]`."""

    def __init__(self, games: list[SavedGame]) -> None:
        self.games, self.title = games, games[-1].title
        self.results = [*filter(None, map(result_of, games))]
        self.ratings = strengths(self.results)

    def count(self, score: float) -> int:
        return sum(each == score for _, each in self.results)


def histories(games: Iterable[SavedGame | InputError]) -> dict[str, History]:
    """Sort stored games, which come newest first, by name. The latest played is first."""
    by_name: dict[str, list[SavedGame]] = {}
    for game in games:
        if isinstance(game, SavedGame) and result_of(game):
            by_name.setdefault(game.name, []).append(game)
    return {name: History(played[::-1]) for name, played in by_name.items()}
