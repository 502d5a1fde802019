"""The adaptive opponent: it estimates a person's strength on the scale of the levels."""

import math
from collections.abc import Iterable

from arena.window.model.setup import HUMAN, LEVELS, level_of
from arena.window.model.store import SavedGame

FIRST_GUESS = 2.0
LOG_ODDS_PER_LEVEL = 1.3
"""Being one level stronger is taken to win about four games in five."""
FIRST_STEP, LAST_STEP = 2.4, 0.7
"""How far a wholly unexpected result moves the estimate: at first, and once it has settled."""


def strength(results: Iterable[tuple[int, float]]) -> float:
    """Rate a person by Elo updates, from (level, the person's score) pairs, oldest first."""
    estimate = FIRST_GUESS
    for played, (level, score) in enumerate(results):
        expected = 1 / (1 + math.exp(LOG_ODDS_PER_LEVEL * (level - estimate)))
        step = max(FIRST_STEP / math.sqrt(1 + played / 3), LAST_STEP)
        estimate = min(max(estimate + step * (score - expected), LEVELS[0]), LEVELS[-1])
    return estimate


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
