"""Simultaneous perturbation stochastic approximation (Spall, 1992), as engine authors use it.

Each step perturbs every parameter at once, in a random direction. The bot with the perturbation
added plays the bot with it subtracted, and the parameters move towards the winner.
"""

import random
from collections.abc import Sequence
from statistics import fmean

from arena.tune.parameters import Parameter

PERTURBATION = 0.2
"""The first perturbation, as a share of each range. A wide one shows a slope through the noise."""
GAIN = 0.2
"""How far the first step goes if one side wins every game: just as far as that side stood."""
GAIN_DECAY, PERTURBATION_DECAY = 0.602, 0.101
STABILITY = 0.1
"""Spall's recommended exponents, and the share of the steps that is added to a step's number."""
AVERAGED = 0.25
"""The share of the steps, at the end, whose mean is the answer. One step alone is noisier."""

Values = dict[str, float]
Direction = tuple[int, ...]


class Spsa:
    """The optimiser. It knows nothing of games: it asks for comparisons, and is told who led."""

    def __init__(self, parameters: Sequence[Parameter], steps: int, seed: int) -> None:
        self.parameters = parameters
        self.course = [[each.first_place for each in parameters]]
        """The parameters' places at the start, and after each step."""
        self._steps = steps
        self._random = random.Random(f"{seed} spsa")

    @property
    def perturbation(self) -> float:
        """How far each side stands from the present place."""
        return PERTURBATION / len(self.course) ** PERTURBATION_DECAY

    def direction(self) -> Direction:
        """Draw a sign for each parameter. Its opposite is the same comparison, so one is fixed."""
        return 1, *(self._random.choice((-1, 1)) for _ in self.parameters[1:])

    def perturbed(self, direction: Direction) -> tuple[Values, Values]:
        """Return the values with the perturbation added, and with it subtracted."""
        plus, minus = {}, {}
        for each, place, sign in zip(self.parameters, self.course[-1], direction, strict=True):
            values = each.values_around(place, self.perturbation)
            minus[each.name], plus[each.name] = values[::sign]
        return plus, minus

    def step(self, leads: Sequence[tuple[Direction, float]]) -> None:
        """Move, given for each comparison its direction and the lead of plus, from -1 to 1."""
        offset = STABILITY * self._steps
        gain = GAIN * ((1 + offset) / (len(self.course) + offset)) ** GAIN_DECAY
        gain *= PERTURBATION / self.perturbation
        slopes = zip(*([lead * sign for sign in signs] for signs, lead in leads), strict=True)
        moved = (at + gain * fmean(s) for at, s in zip(self.course[-1], slopes, strict=True))
        self.course.append([min(max(place, 0), 1) for place in moved])

    def values(self, places: Sequence[float]) -> Values:
        """Name the values at some places."""
        return {each.name: each.value(at) for each, at in zip(self.parameters, places, strict=True)}

    def best(self) -> Values:
        """Return the answer so far."""
        recent = self.course[-max(round(AVERAGED * len(self.course)), 1) :]
        return self.values([*map(fmean, zip(*recent, strict=True))])
