"""The sequential probability ratio test: stop a match as soon as its games decide it."""

import math
from dataclasses import dataclass
from typing import Literal

from arena.ratings.likelihood import Counts, filled, log_likelihood, with_score, with_t_value
from arena.ratings.match import normalized_elo_per_t, score_of
from games.errors import InputError

Model = Literal["logistic", "normalized"]
LARGEST_ELO = 2000


@dataclass(frozen=True)
class Sprt:
    """Tests H0, that the first bot leads by `elo0`, against H1, that it leads by `elo1`.

    `alpha` is the chance of accepting H1 when H0 is true, and `beta` that of the reverse.
    """

    elo0: float
    elo1: float
    model: Model = "logistic"
    alpha: float = 0.05
    beta: float = 0.05

    def __post_init__(self) -> None:
        if not -LARGEST_ELO <= self.elo0 < self.elo1 <= LARGEST_ELO:
            raise InputError(
                f"the SPRT needs ELO0 below ELO1, both within {LARGEST_ELO} of 0, "
                f"not {self.elo0:g} and {self.elo1:g}"
            )
        if not (0 < self.alpha < 0.5 and 0 < self.beta < 0.5):
            raise InputError("the SPRT's alpha and beta must lie between 0 and 0.5")

    @property
    def bounds(self) -> tuple[float, float]:
        """The log-likelihood ratios at which H0 and H1 are accepted."""
        return math.log(self.beta / (1 - self.alpha)), math.log((1 - self.beta) / self.alpha)

    def ratio(self, counts: Counts) -> float:
        """Return the log-likelihood ratio of H1 to H0, from counts with the worst result first."""
        if not any(counts):
            return 0.0
        counts = filled(counts)
        return self._fit(counts, self.elo1) - self._fit(counts, self.elo0)

    def accepted(self, ratio: float) -> Literal["H0", "H1"] | None:
        """Name the hypothesis that a log-likelihood ratio accepts, if any."""
        lower, upper = self.bounds
        return "H0" if ratio <= lower else "H1" if ratio >= upper else None

    def _fit(self, counts: Counts, elo: float) -> float:
        if self.model == "logistic":
            return log_likelihood(counts, with_score(counts, score_of(elo)))
        return log_likelihood(counts, with_t_value(counts, elo / normalized_elo_per_t(counts)))
