"""The running totals of an event. Their size depends on the field, and not on the games."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from arena.tournament.job import BOTH, Played, forfeits_of

MOST_POINTS = 2000
"""Of a `Curve`: about two for each pixel of its plot."""


@dataclass
class Score:
    """Results from one side's view. A solved puzzle is a win, and any other a loss."""

    wins: int = 0
    draws: int = 0
    losses: int = 0

    @property
    def games(self) -> int:
        """How many there were."""
        return self.wins + self.draws + self.losses

    @property
    def points(self) -> float:
        """One for a win, and a half for a draw."""
        return self.wins + self.draws / 2

    def add(self, points: float) -> None:
        """Count one game."""
        self.wins += points == 1
        self.draws += points == 0.5
        self.losses += points == 0


@dataclass
class Pairing(Score):
    """One bot's results against another."""

    pairs: list[float] = field(default_factory=lambda: [0.0] * 5)
    """Pairs of games by the points scored, 0 to 2. A lone game counts as half of a pair."""
    samples: int = 0
    """The pairs and the lone games."""
    duplicates: int = 0
    void: int = 0
    """Games that neither could play, which say nothing about their strength."""

    def evidence(self) -> list[float]:
        """Return `pairs`, scaled to add up to the samples that the distinct games are worth.

        Leaving the duplicates out would bias the score, since short games repeat the most.
        """
        if not (games := self.games - self.void):
            return self.pairs
        scale = 2 * self.samples / games * max(1 - self.duplicates / games, 0)
        return [count * scale for count in self.pairs]


@dataclass
class Total(Score):
    """One bot's results against everyone."""

    forfeits: Counter[str] = field(default_factory=Counter)
    forfeit_reason: str = ""
    """One example."""
    byes: float = 0
    """The points given for rounds without an opponent."""
    length: int = 0
    seconds: float = 0
    """The moves and the time of the puzzles that it solved."""
    thinking: float = 0
    timed_games: int = 0
    """The seconds that it used, in the games for which that is known."""


class Tally:
    """Bots are known by their places in the field."""

    def __init__(self, size: int) -> None:
        self.totals = [Total() for _ in range(size)]
        self.pairings: dict[tuple[int, int], Pairing] = {}
        """Each pairing from both sides."""
        self.by_colour = Score()
        """All games from player 0's side."""
        self.duplicates = self.disturbed = 0

    @property
    def games(self) -> int:
        """How many games count."""
        return self.by_colour.games

    def between(self, bot: int, other: int) -> Pairing:
        """Return the results of `bot` against `other`, which are empty if they have not met."""
        return self.pairings.get((bot, other)) or Pairing()

    def add(self, games: Sequence[tuple[tuple[int, ...], Played]], duplicates: int) -> None:
        """Count the games of one pair, each with its bots in the order of their colours."""
        self.duplicates += duplicates
        scored: dict[tuple[int, int], float] = {}
        for seats, played in games:
            is_void = played.forfeiter == BOTH
            self.by_colour.add(_points(played, 0, len(seats)))
            self.disturbed += played.is_disturbed
            for player, kind, reason in forfeits_of(
                played.forfeiter, played.forfeit, played.forfeit_reason
            ):
                total = self.totals[seats[player]]
                total.forfeits[kind] += 1
                total.forfeit_reason = total.forfeit_reason or reason
            for player, bot in enumerate(seats):
                points = _points(played, player, len(seats))
                self.totals[bot].add(points)
                if (first := played.first_seconds) is not None:
                    self.totals[bot].thinking += played.seconds - first if player else first
                    self.totals[bot].timed_games += 1
                if len(seats) == 2:
                    side = bot, seats[1 - player]
                    self.pairings.setdefault(side, Pairing()).add(points)
                    if is_void:
                        self.pairings[side].void += 1
                    else:
                        scored[side] = scored.get(side, 0) + points
                elif points:
                    self.totals[bot].length += played.plies
                    self.totals[bot].seconds += played.seconds
        for side, points in scored.items():
            real = sum(played.forfeiter != BOTH for _, played in games)
            self.pairings[side].pairs[round(4 * points / real)] += real / 2
            self.pairings[side].samples += 1
            self.pairings[side].duplicates += duplicates


def _points(played: Played, player: int, players: int) -> float:
    if played.winner is None:
        return 0.5 if players == 2 and played.forfeiter != BOTH else 0
    return float(played.winner == player)


class Curve:
    """A figure's course through an event, thinned as it grows so that its size stays the same."""

    def __init__(self) -> None:
        self._kept = [(0, 0.0)]
        self._latest = self._kept[0]
        self._count, self._stride = 0, 1

    def add(self, games: int, value: float) -> None:
        """Note the figure after so many games."""
        self._latest = games, value
        self._count += 1
        if self._count % self._stride == 0:
            self._kept.append(self._latest)
        if len(self._kept) > MOST_POINTS:
            self._kept, self._stride = self._kept[::2], 2 * self._stride

    def points(self) -> list[tuple[int, float]]:
        """List evenly spaced points from the start, and the latest."""
        return self._kept + [self._latest] * (self._kept[-1] != self._latest)
