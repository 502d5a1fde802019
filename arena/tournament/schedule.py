"""Who plays whom in each format. Bots are known by their places in the field."""

import math
import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from typing import NamedTuple

from arena.tournament.options import Options
from arena.tournament.tally import Tally
from games.errors import InputError

PAIRS_IN_A_ROW = 5
"""Enough to be worth starting two bots' processes, and few enough to keep the standings even."""
TIEBREAK_PAIRS = 3
MOST_PAIRING_STEPS = 20_000


@dataclass(frozen=True)
class Pair:
    """Two bots play an opening from both sides, or from one if `games` is 1. A puzzle has one."""

    bots: tuple[int, ...]
    opening: int
    games: int = 2
    options: tuple[tuple[tuple[str, float], ...], ...] = ()
    """For each bot, any values that replace its own in these games."""


@dataclass(frozen=True)
class Meeting:
    """Two bots' games in one round, or one bot's bye."""

    bots: tuple[int, ...]
    points: tuple[float, ...] = ()
    advances: int | None = None


class _Draw(NamedTuple):
    """A Swiss round that is partly paired."""

    pairings: list[tuple[int, ...]]
    unpaired: list[int]
    rematches_left: int


class Schedule:
    """A round robin, and the base of the other formats."""

    title = "Round robin"
    has_standings = True
    ranks_by_rating = False
    order = "Ranked by points, then by Elo."

    def __init__(self, options: Options, seats: Sequence[int], seed: int, tally: Tally) -> None:
        """`seats` number the bots in a way that adding a bot does not change."""
        self.size = len(seats)
        self.games = options.games_each
        self.tally = tally
        self.rounds: list[list[Meeting]] = []
        """The rounds played, in formats that have them."""
        self._options = options
        self._seats = seats
        self._seed = seed

    @property
    def total(self) -> int:
        """How many games are planned."""
        return len(self.pairings()) * self.games

    def pairings(self) -> list[tuple[int, ...]]:
        """List who meets whom, in formats where that is known from the start."""
        return list(combinations(range(self.size), 2))

    def stages(self) -> Iterator[Iterable[Pair]]:
        """Yield the games, in lots. Each lot must be in the tally before the next is asked for."""
        yield self._pairs(self.pairings())

    def note(self, pair: Pair, winners: Sequence[int | None]) -> None:
        """Hear who won each game of a pair, if the tally does not tell enough."""

    def status(self) -> str:
        """Return anything to add to the line of progress."""
        return ""

    def merit(self, bot: int) -> tuple[float, ...]:
        """Return what ranks a bot, the greater the better."""
        return (self.points(bot),)

    def victory(self, winner: int, runner_up: int) -> str:
        """Say how the first in the standings got there."""
        return "wins" if self.points(winner) > self.points(runner_up) else "is first on a tiebreak"

    def points(self, bot: int) -> float:
        """Return a bot's points, byes included."""
        total = self.tally.totals[bot]
        return total.points + total.byes

    def _pairs(self, pairings: Sequence[tuple[int, ...]]) -> Iterator[Pair]:
        count = math.ceil(self.games / 2)
        # Bots that meet again go on with new openings.
        used = [math.ceil(self.tally.between(*bots).games / self.games) for bots in pairings]
        for block in range(0, count, PAIRS_IN_A_ROW):
            for bots, meetings in zip(pairings, used, strict=True):
                for number in range(block, min(block + PAIRS_IN_A_ROW, count)):
                    games = min(self.games - 2 * number, 2)
                    yield Pair(self._seated(bots, games), meetings * count + number, games)

    def _seated(self, bots: tuple[int, ...], games: int) -> tuple[int, ...]:
        """Share out the first move of lone games evenly."""
        if games == 2:
            return bots
        early, late = sorted(bots, key=self._seats.__getitem__)
        return (early, late) if (self._seats[early] + self._seats[late]) % 2 else (late, early)


class Match(Schedule):
    """Two bots."""

    title = "Match"


class Gauntlet(Schedule):
    """The first bot plays each of the others."""

    title = "Gauntlet"
    ranks_by_rating = True
    order = "Ranked by Elo, because the first bot plays more games than the others."

    def pairings(self) -> list[tuple[int, ...]]:
        return [(0, other) for other in range(1, self.size)]

    def victory(self, winner: int, runner_up: int) -> str:
        return "is rated highest"


class Against(Schedule):
    """Each entrant plays each of the baselines, which come first in the field."""

    title = "Grading"
    ranks_by_rating = True
    order = "Ranked by Elo, because the baselines play more games than the entrants."

    def pairings(self) -> list[tuple[int, ...]]:
        baselines = len(self._options.against)
        return [*product(range(baselines, self.size), range(baselines))]

    def victory(self, winner: int, runner_up: int) -> str:
        return "is rated highest"

    def _seated(self, bots: tuple[int, ...], games: int) -> tuple[int, ...]:
        """All entrants have the same side in a lone game, so that their scores compare."""
        return bots


class Swiss(Schedule):
    """Each round pairs bots with like scores that have not met. A bye wins all its games."""

    title = "Swiss tournament"
    order = "Ranked by points, byes included, then by the opponents' points, then by Elo."

    @property
    def round_count(self) -> int:
        """By default, two more than it takes to leave a single winner."""
        most = self.size - 1 + self.size % 2
        return self._options.rounds or min(math.ceil(math.log2(self.size)) + 2, most)

    @property
    def total(self) -> int:
        return self.round_count * (self.size // 2) * self.games

    def stages(self) -> Iterator[Iterable[Pair]]:
        lots = [random.Random(f"{self._seed} lot {seat}").random() for seat in self._seats]
        for _ in range(self.round_count):
            ranked = sorted(range(self.size), key=lambda bot: (-self.points(bot), lots[bot]))
            byes = []
            if self.size % 2:
                byes = [min(reversed(ranked), key=lambda bot: self.tally.totals[bot].byes)]
                ranked.remove(byes[0])
            pairings = self._pair_off(ranked)
            before = [self.points(bot) for bot in range(self.size)]
            yield self._pairs(pairings)
            for bot in byes:
                self.tally.totals[bot].byes += self.games
            self.rounds.append(
                [
                    Meeting(bots, tuple(self.points(bot) - before[bot] for bot in bots))
                    for bots in (*pairings, *zip(byes))
                ]
            )

    def merit(self, bot: int) -> tuple[float, ...]:
        met = (other for other in range(self.size) if (bot, other) in self.tally.pairings)
        return self.points(bot), sum(map(self.points, met))

    def _pair_off(self, ranked: list[int]) -> list[tuple[int, ...]]:
        """Pair from the top, backtracking to avoid rematches, or else to have the fewest."""
        allowed = 0
        while True:
            choices: list[Iterator[_Draw]] = [iter([_Draw([], ranked, allowed)])]
            steps = 0
            while choices and steps < MOST_PAIRING_STEPS:
                if (draw := next(choices[-1], None)) is None:
                    choices.pop()
                elif not draw.unpaired:
                    return draw.pairings
                else:
                    choices.append(self._with_next_pairing(draw))
                    steps += 1
            allowed += 1

    def _with_next_pairing(self, draw: _Draw) -> Iterator[_Draw]:
        top, *others = draw.unpaired
        for place, other in enumerate(others):
            left = draw.rematches_left - ((top, other) in self.tally.pairings)
            if left >= 0:
                unpaired = others[:place] + others[place + 1 :]
                yield _Draw([*draw.pairings, (top, other)], unpaired, left)


class Knockout(Schedule):
    """A bracket seeded in the order of the field. A tie plays on, then goes to the higher seed."""

    title = "Knockout"
    order = "Ranked by the round reached, then by points."

    @property
    def total(self) -> int:
        return (self.size - 1) * self.games

    def stages(self) -> Iterator[Iterable[Pair]]:
        bracket = [0]
        while len(bracket) < self.size:
            bracket = [bot for seed in bracket for bot in (seed, 2 * len(bracket) - 1 - seed)]
        while len(bracket) > 1:
            ties = [
                tuple(sorted(bot for bot in bracket[place : place + 2] if bot < self.size))
                for place in range(0, len(bracket), 2)
            ]
            pairings = [bots for bots in ties if len(bots) == 2]
            yield self._pairs(pairings)
            for extra in range(TIEBREAK_PAIRS):
                level = [bots for bots in pairings if len(set(self._points(bots))) == 1]
                yield [Pair(bots, math.ceil(self.games / 2) + extra) for bots in level]
            bracket = [self._winner(bots) for bots in ties]
            self.rounds.append(
                [Meeting(bots, self._points(bots), self._winner(bots)) for bots in ties]
            )

    def merit(self, bot: int) -> tuple[float, ...]:
        wins = sum(meeting.advances == bot for meetings in self.rounds for meeting in meetings)
        return wins, self.points(bot)

    def victory(self, winner: int, runner_up: int) -> str:
        return "wins" if len(set(self.rounds[-1][0].points)) > 1 else "wins as the higher seed"

    def _points(self, bots: tuple[int, ...]) -> tuple[float, ...]:
        if len(bots) == 1:
            return ()
        return self.tally.between(*bots).points, self.tally.between(*bots[::-1]).points

    def _winner(self, bots: tuple[int, ...]) -> int:
        points = self._points(bots)
        return bots[bool(points) and points[1] > points[0]]


class Puzzles(Schedule):
    """Every bot tries the same instances."""

    title = "Puzzle tournament"
    order = "Ranked by puzzles solved, then by their length, then by time."

    @property
    def total(self) -> int:
        return self.size * self.games

    def stages(self) -> Iterator[Iterable[Pair]]:
        yield (Pair((bot,), number, 1) for number in range(self.games) for bot in range(self.size))

    def merit(self, bot: int) -> tuple[float, ...]:
        total = self.tally.totals[bot]
        return total.wins, -total.length, -total.seconds


FORMATS = {
    "round-robin": Schedule,
    "match": Match,
    "gauntlet": Gauntlet,
    "swiss": Swiss,
    "knockout": Knockout,
}


def format_for(options: Options, size: int, is_puzzle: bool) -> type[Schedule]:
    """Return the format that the options name, if it suits the game and the size of the field."""
    if options.against and size == len(options.against):
        raise InputError("name the entrants too: files, or a folder or a zip of submissions")
    if is_puzzle:
        if options.format != "round-robin":
            raise InputError(f"a puzzle has no {options.format}: use plain `arena tournament`")
        if options.tc is not None or options.anchor is not None:
            raise InputError("a puzzle has no clock and no ratings: limit each with --movetime")
        if size < 1:
            raise InputError("name at least one bot, or a folder of .py files")
        return Puzzles
    if options.format == "match" and size != 2:
        raise InputError(f"a match is between two bots, not {size}")
    if size < 2:
        raise InputError("name at least two bots, or a folder of .py files")
    return Against if options.against else FORMATS[options.format]
