"""The adaptive opponent: it estimates a person's rating, and plays at the level that has it."""

from bisect import bisect
from collections.abc import Iterable
from itertools import accumulate

from arena.window.model.ladder import Ladder
from arena.window.model.setup import HUMAN
from arena.window.model.store import SavedGame
from games.errors import InputError

FIRST_GUESS = 2.0
"""The level of a person's first game."""
PRIOR_ELO = 400
"""The scale of the Cauchy prior round it. The long tail lets a strong player climb quickly."""
SETTLING_GAMES = 10
"""Until then a rating swings widely."""
GRID_ELO = 25
"""The gap between the ratings that are weighed. A person may drift by one of them in a game."""
BEYOND_ELO, BEYOND_WEIGHT = 400, 4
"""The grid goes this far past each end of the ladder. Those ratings stand for all further out, and
so weigh more. Without that, people at the ends would meet levels too near the middle."""
SURPRISE = 0.002
"""The chance, at each game, that all that went before says nothing of the person."""


class Estimate:
    """A Bayesian filter: the chance of each rating on a grid, given the results so far.

    Elo's own update has to be told how large a step to take. Here the steps are as large as the
    doubt, so that a few games cross the whole ladder and later ones move the rating little.
    """

    def __init__(self, ladder: Ladder) -> None:
        first, top = ladder.rating(FIRST_GUESS), round(ladder.elo[-1])
        self._ratings = range(-BEYOND_ELO, top + BEYOND_ELO, GRID_ELO)
        weights = [
            (1 if 0 <= each <= top else BEYOND_WEIGHT) / (1 + ((each - first) / PRIOR_ELO) ** 2)
            for each in self._ratings
        ]
        total = sum(weights)
        self._chances = self._prior = [weight / total for weight in weights]

    @property
    def elo(self) -> float:
        """The median."""
        sums = [*accumulate(self._chances)]
        return self._ratings[bisect(sums, sums[-1] / 2)]

    def update(self, opponent: float, score: float) -> None:
        """Take in a game against an opponent of that rating, by Bayes's rule."""
        old = self._chances
        neighbours = zip([old[0], *old[:-1]], old, [*old[1:], old[-1]], strict=True)
        drifted = ((left + 2 * own + right) / 4 for left, own, right in neighbours)
        chances = []
        for rating, chance, prior in zip(self._ratings, drifted, self._prior, strict=True):
            expected = 1 / (1 + 10 ** ((opponent - rating) / 400))
            likelihood = expected**score * (1 - expected) ** (1 - score)
            chances.append((chance + SURPRISE * prior) * likelihood)
        total = sum(chances)
        self._chances = [chance / total for chance in chances]


def result_of(game: SavedGame) -> tuple[float, float] | None:
    """Return the level's rating and the person's score, if it was a whole game between the two."""
    if not (game.ending and game.is_rated and len(game.seats) == 2 and HUMAN in game.seats):
        return None
    person = game.seats.index(HUMAN)
    opponent = Ladder.of(game.name).rating_of(game.seats[1 - person])
    score = 0.5 if game.ending.winner is None else float(game.ending.winner == person)
    return None if opponent is None else (opponent, score)


def even_level(name: str, games: Iterable[SavedGame]) -> float:
    """Pick the level that should give an even game, from games of one kind, oldest first."""
    ladder = Ladder.of(name)
    return ladder.setting(strengths(ladder, filter(None, map(result_of, games)))[-1])


def strengths(ladder: Ladder, results: Iterable[tuple[float, float]]) -> list[float]:
    """Return a person's even level at first, and after each result as `result_of` gives it."""
    estimate = Estimate(ladder)
    levels = [FIRST_GUESS]
    for result in results:
        estimate.update(*result)
        levels.append(ladder.level(estimate.elo))
    return levels


class History:
    """A person's rated games of one kind, oldest first. `ratings[i + 1]` follows `games[i]`."""

    def __init__(self, games: list[SavedGame]) -> None:
        self.games, self.title = games, games[-1].title
        self.ladder = Ladder.of(games[-1].name)
        self.results = [*filter(None, map(result_of, games))]
        self.ratings = strengths(self.ladder, self.results)
        """On the scale of the levels."""

    def count(self, score: float) -> int:
        return sum(each == score for _, each in self.results)


def histories(games: Iterable[SavedGame | InputError]) -> dict[str, History]:
    """Sort stored games, which come newest first, by name. The latest played is first."""
    by_name: dict[str, list[SavedGame]] = {}
    for game in games:
        if isinstance(game, SavedGame) and result_of(game):
            by_name.setdefault(game.name, []).append(game)
    return {name: History(played[::-1]) for name, played in by_name.items()}
