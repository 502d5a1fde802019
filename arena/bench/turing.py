"""A Turing test: can a classifier tell a bot's games from people's, by the moves alone?

Each game of the bot's is the twin of one between people. The two start alike, and the same number
of moves is judged in each, so neither a resignation nor a loss on time shows which is which.
"""

import random
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from arena.bench.discriminator import Moves, held_out_verdicts
from arena.bench.move_features import MoveFeatures
from arena.clock import TimeControl
from arena.referee import Referee
from bots import Bot
from bots.players import Player, build, seeded
from games import formats
from games.errors import InputError
from games.game import Game
from games.plumbing.activity import announce
from games.position import Position
from games.record import Record

GAMES, FEWEST_GAMES = 200, 10
SECONDS = 0.02
"""The time for a move, unless the user or the bot sets a limit."""
LENT_PLIES = 2
"""Twins share these, because some collections turn every game so that it starts the same way."""
DISTINCT_PLIES = 20
"""A bot that plays this many as it did before is lent more of the opening, and starts again."""
RATING_BAND = 100
"""People have a bot's rating if both players are within this of it."""
MOST_READ = 20_000
RATING_TAGS = ("WhiteElo", "BlackElo")


@dataclass(frozen=True)
class PeoplesGame:
    """All that the test keeps of a record."""

    start: Position
    moves: tuple[str, ...]
    ratings: tuple[int, ...]
    """Both players', or none."""

    @classmethod
    def of(cls, record: Record) -> "PeoplesGame":
        texts = [record.tags.get(tag, "") for tag in RATING_TAGS]
        is_rated = all(text.isdecimal() and len(text) < 5 and int(text) for text in texts)
        return cls(record.start, record.moves, tuple(map(int, texts)) if is_rated else ())

    def distance(self, rating: float) -> float:
        return max(abs(each - rating) for each in self.ratings)


@dataclass(frozen=True)
class Verdict:
    """How one bot fared. There are as many games of people's as of its own."""

    bot: str
    rating: float | None
    """What it claims."""
    peoples_rating: int | None
    """The mean of those with whom it was compared."""
    games: int
    passed: int
    """Its games that were taken for people's."""
    people_passed: int
    nodes: int
    seconds: float
    failure: str | None = None
    """Why its games came to an early end."""

    @property
    def accuracy(self) -> float | None:
        """The share of all games that the classifier got right. A guess gets half."""
        return 0.5 + (self.people_passed - self.passed) / (2 * self.games) if self.games else None

    @property
    def interval(self) -> tuple[float, float] | None:
        """Wilson's 95% interval of `accuracy`."""
        from scipy.stats import binomtest

        if not self.games:
            return None
        right = self.games - self.passed + self.people_passed
        low, high = binomtest(right, 2 * self.games).proportion_ci(method="wilson")
        return float(low), float(high)


@dataclass(frozen=True)
class TuringTest:
    """The verdicts on some bots, against the people of one file."""

    game: Game
    file: str
    verdicts: list[Verdict]

    def summaries(self) -> list[dict[str, Any]]:
        """Return the command's JSON. As in a suite, `solved` of `total` went well for the bot."""
        rows = []
        for each in self.verdicts:
            low, high = each.interval or (None, None)
            fields = dict(vars(each))
            counts = {"solved": fields.pop("passed"), "total": fields.pop("games")}
            accuracy = {"accuracy": each.accuracy, "accuracy_low": low, "accuracy_high": high}
            rows.append({"game": self.game.name, "suite": self.file} | fields | counts | accuracy)
        return rows


def read_people(path: Path, game: Game, encoding: str | None) -> list[PeoplesGame]:
    """Read the games of a file that are of this kind, legal, and long enough to judge.

    A game that is there twice is read once, or else the classifier would know it by its copy.
    """
    if game.is_puzzle:
        raise InputError(f"--people needs a game for two, and {game.name} is a puzzle")
    people: dict[object, PeoplesGame] = {}
    with announce(f"Reading {path.name}"):
        for record in formats.read(path, game, encoding):
            if isinstance(record, InputError) or record.flagged:
                continue
            if record.start.game.name == game.name and len(record.moves) > LENT_PLIES:
                people[record.start, record.moves] = PeoplesGame.of(record)
            if len(people) == MOST_READ:
                break
    if len(people) < FEWEST_GAMES:
        raise InputError(
            f"{path} has {len(people)} usable games of {game.name}: "
            f"the Turing test needs at least {FEWEST_GAMES}"
        )
    return [*people.values()]


def examine(
    name: str,
    player: Player,
    people: Sequence[PeoplesGame],
    control: TimeControl,
    count: int,
    seed: int,
) -> Verdict:
    """Have a bot play twins of `count` of people's games, and the classifier judge them all."""
    game, chance = people[0].start.game, random.Random(seed)
    with build(player) as bot, announce(f"Turing test of {name}") as activity:
        rating = bot.claimed_rating(game)
        chosen, others = _choose(people, rating, count, chance)
        features = MoveFeatures((each.start, each.moves) for each in others)
        twins = _Twins(bot, control, chance)
        pairs: list[tuple[Moves, Moves]] = []
        for theirs in chosen:
            activity.update(len(pairs) / len(chosen), f"{len(pairs)} of {len(chosen)} games")
            lent, its = twins.play(theirs)
            if twins.failure:
                break
            pair = [features.of(theirs.start, moves, lent) for moves in (theirs.moves, its)]
            if judged := min(map(len, pair)):
                pairs.append((pair[0][:judged], pair[1][:judged]))
    taken_for_people = held_out_verdicts(pairs) if len(pairs) > 1 else []
    ratings = [rating for each in chosen for rating in each.ratings]
    return Verdict(
        name,
        rating,
        round(statistics.mean(ratings)) if ratings else None,
        games=len(taken_for_people),
        passed=sum(its for _, its in taken_for_people),
        people_passed=sum(theirs for theirs, _ in taken_for_people),
        nodes=twins.nodes,
        seconds=twins.seconds,
        failure=twins.failure,
    )


def _choose(
    people: Sequence[PeoplesGame], rating: float | None, count: int, chance: random.Random
) -> tuple[list[PeoplesGame], list[PeoplesGame]]:
    """Draw games from the band round a rating, or else the nearest. Return the others too."""
    order = chance.sample(people, len(people))
    if rating is not None and (rated := [each for each in order if each.ratings]):
        rated.sort(key=lambda each: max(each.distance(rating), RATING_BAND))
        count = min(
            count, max(sum(each.distance(rating) <= RATING_BAND for each in rated), FEWEST_GAMES)
        )
        order = rated + [each for each in order if not each.ratings]
    return order[:count], order[count:]


class _Twins:
    """Has a bot play both sides of games, no two of them the same."""

    def __init__(self, bot: Bot, control: TimeControl, chance: random.Random) -> None:
        self._bot, self._control, self._chance = bot, control, chance
        self._played: set[tuple[object, ...]] = set()
        self.nodes, self.seconds = 0, 0.0
        self.failure: str | None = None

    def play(self, theirs: PeoplesGame) -> tuple[int, tuple[str, ...]]:
        """Return how many moves were lent, and the whole game, which is no longer than theirs."""
        for lent in range(LENT_PLIES, len(theirs.moves), LENT_PLIES):
            seed = self._chance.getrandbits(63)
            self._bot.new_game(seed)
            position = theirs.start
            for move in theirs.moves[:lent]:
                position = position.play_on().play(move)
            referee = Referee(position, [self._bot] * 2, self._control)
            with seeded(seed):
                self._play_to(min(DISTINCT_PLIES, len(theirs.moves)), referee)
                if (beginning := (theirs.start, referee.position.history)) not in self._played:
                    self._played.add(beginning)
                    self._play_to(len(theirs.moves), referee)
                    break
        return lent, referee.position.history

    def _play_to(self, ply: int, referee: Referee) -> None:
        while referee.position.ply < ply and not referee.result:
            referee.accept(answer := referee.ask())
            if answer.choice:
                self.nodes += answer.choice.nodes
                self.seconds += answer.choice.seconds
        if referee.result and (forfeit := referee.result.forfeit):
            self.failure = f"{forfeit.kind}: {forfeit.reason}"
