"""Tuning as an event between two copies of a bot, whose options change from pair to pair.

The course follows from the seed and the results alone, so a run resumes by going through its
stored games again.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from arena.tournament.options import Options
from arena.tournament.schedule import Pair, Schedule
from arena.tournament.tally import Tally
from arena.tune.parameters import Parameter
from arena.tune.spsa import Direction, Spsa, Values
from games.errors import InputError

FEWEST_STEPS = 30


@dataclass(frozen=True)
class TuneOptions(Options):
    """The options of a match, and what is varied."""

    parameters: tuple[Parameter, ...] = ()

    def settings(self) -> dict[str, Any]:
        # Under another name, as the steps depend on it: a run cannot be extended.
        budget = {"games": None, "tuning games": self.games_each}
        ranges = [f"{each.name}={each.low}:{each.high}" for each in self.parameters]
        return super().settings() | budget | {"format": "tune", "vary": ranges}


class Tuning(Schedule):
    """Each stage is one step of SPSA. Bot 0 has the perturbation added, and bot 1 subtracted."""

    title = "Tuning"
    has_standings = False

    def __init__(self, options: Options, seats: Sequence[int], seed: int, tally: Tally) -> None:
        super().__init__(options, seats, seed, tally)
        assert isinstance(options, TuneOptions)
        self._pair_count = math.ceil(self.games / 2)
        # A longer run has both more steps and longer ones, which keep more cores busy.
        self._steps = min(max(math.isqrt(self.games), FEWEST_STEPS), self._pair_count)
        self.spsa = Spsa(options.parameters, self._steps, seed)
        self.games_by_step = [0]
        self._directions: dict[int, Direction] = {}
        self._leads: dict[int, float] = {}

    @property
    def total(self) -> int:
        return 2 * self._pair_count

    def stages(self) -> Iterator[Iterable[Pair]]:
        for step in range(self._steps):
            first, end = (each * self._pair_count // self._steps for each in (step, step + 1))
            self._directions = {number: self.spsa.direction() for number in range(first, end)}
            yield [self._pair(number, signs) for number, signs in self._directions.items()]
            self._check_that_it_plays()
            self.spsa.step([(signs, self._leads.pop(n)) for n, signs in self._directions.items()])
            self.games_by_step.append(2 * end)

    def note(self, pair: Pair, winners: Sequence[int | None]) -> None:
        self._leads[pair.opening] = (winners.count(0) - winners.count(1)) / len(winners)

    def status(self) -> str:
        return values_text(self.spsa.values(self.spsa.course[-1]))

    def _pair(self, number: int, direction: Direction) -> Pair:
        plus, minus = self.spsa.perturbed(direction)
        return Pair((0, 1), number, options=(tuple(plus.items()), tuple(minus.items())))

    def _check_that_it_plays(self) -> None:
        """If only one side fails, its values are bad, and the step leads away from them."""
        totals = self.tally.totals
        forfeits = [total.forfeits.total() for total in totals]
        if all(forfeits) and sum(forfeits) >= self.tally.games:
            raise InputError(f"the bot has forfeited every game: {totals[0].forfeit_reason}")


def values_text(values: Values) -> str:
    """Write options as a spec has them."""
    return ", ".join(f"{name}={value}" for name, value in values.items())
