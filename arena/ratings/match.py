"""How much stronger one bot is than another, from the results of their games or game pairs."""

import math
from dataclasses import dataclass
from statistics import NormalDist

from arena.ratings.likelihood import Counts, log_likelihood, moments, root, with_score

Z95 = NormalDist().inv_cdf(0.975)
ELO_PER_LOGIT = 400 / math.log(10)
NEARLY_ZERO = 1e-9


def elo_of(score: float) -> float:
    """Return the logistic Elo difference at which `score` is expected."""
    return ELO_PER_LOGIT * math.log(score / (1 - score))


def score_of(elo: float) -> float:
    """Return the score expected at a logistic Elo difference."""
    return 1 / (1 + math.exp(-elo / ELO_PER_LOGIT))


def games_in_sample(counts: Counts) -> int:
    """Return 1 for the three classes of a game's result, and 2 for the five of a pair's."""
    return len(counts) // 2


def normalized_elo_per_t(counts: Counts) -> float:
    """Return the normalized Elo of a lead of one standard deviation of a sample."""
    return 2 * ELO_PER_LOGIT / math.sqrt(games_in_sample(counts))


@dataclass(frozen=True)
class Difference:
    """The first bot's lead. Every number is finite; one that does not exist is None."""

    elo: float
    """Logistic. A perfect score is rated as if one more game had been drawn."""
    low: float | None
    high: float | None
    """The 95% likelihood-ratio interval, which holds for few games and lopsided scores too."""
    error: float | None
    """Half of the 95% interval by the normal approximation, as other testing tools print it."""
    normalized: float | None
    normalized_error: float
    superiority: float
    """The likelihood that the first bot is the stronger."""

    @property
    def stronger(self) -> int | None:
        """Which bot the interval shows to be stronger: 0, 1, or None if it cannot tell."""
        if self.low is not None and self.low > 0:
            return 0
        return 1 if self.high is not None and self.high < 0 else None


def difference(counts: Counts) -> Difference:
    """Rate a match from its counts, worst result first. They may be fractions, but not all 0."""
    samples = sum(counts)
    score, variance = moments(counts)
    won_nothing, lost_nothing = not any(counts[1:]), not any(counts[:-1])
    half_game = 0.5 / (samples * games_in_sample(counts) + 1)
    rated = half_game if won_nothing else 1 - half_game if lost_nothing else score
    margin = Z95 * math.sqrt(variance / samples)
    varies = variance > NEARLY_ZERO**2
    error = None
    if varies and margin < score < 1 - margin:
        error = (elo_of(score + margin) - elo_of(score - margin)) / 2
    if varies:
        z = (score - 0.5) / math.sqrt(variance / samples)
    else:
        z = math.copysign(math.sqrt(_deviance(counts, 0.5)), score - 0.5)
    unit = normalized_elo_per_t(counts)
    return Difference(
        elo=elo_of(rated),
        low=None if won_nothing else _bound(counts, NEARLY_ZERO),
        high=None if lost_nothing else _bound(counts, 1 - NEARLY_ZERO),
        error=error,
        normalized=(score - 0.5) / math.sqrt(variance) * unit if varies else None,
        normalized_error=Z95 / math.sqrt(samples) * unit,
        superiority=NormalDist().cdf(z),
    )


def _deviance(counts: Counts, score: float) -> float:
    """Return twice the log-likelihood that is lost by supposing the true score to be `score`."""
    counts = [count or NEARLY_ZERO for count in counts]
    best = log_likelihood(counts, [count / sum(counts) for count in counts])
    return max(2 * (best - log_likelihood(counts, with_score(counts, score))), 0)


def _bound(counts: Counts, extreme: float) -> float | None:
    def excess(score: float) -> float:
        return _deviance(counts, score) - Z95**2

    score = min(max(moments(counts)[0], NEARLY_ZERO), 1 - NEARLY_ZERO)
    return elo_of(root(excess, score, extreme, to=1e-10)) if excess(extreme) > 0 else None
