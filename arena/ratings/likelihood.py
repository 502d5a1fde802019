"""The likeliest distribution of results that has a given strength.

Counts are of games worth 0, 1/2 and 1, or of pairs worth 0, 1/4, 1/2, 3/4 and 1. Intervals and
the sequential test both compare such distributions, by Michel Van den Bergh's generalized
likelihood ratio, so neither needs a model of draws.
"""

import math
from collections.abc import Callable, Sequence

Counts = Sequence[float]

EMPTY_CLASS = 1e-3
"""What a result that never happened counts as, so that every strength stays possible."""
MOST_STEPS = 200


def worths(counts: Counts) -> list[float]:
    """Return the score, from 0 to 1, of each class of result."""
    return [index / (len(counts) - 1) for index in range(len(counts))]


def moments(counts: Counts) -> tuple[float, float]:
    """Return the mean and the variance of the score."""
    total = sum(counts)
    classes = list(zip(counts, worths(counts), strict=True))
    mean = sum(count * worth for count, worth in classes) / total
    return mean, sum(count * (worth - mean) ** 2 for count, worth in classes) / total


def filled(counts: Counts) -> list[float]:
    """Return the counts with no class quite empty."""
    return [count or EMPTY_CLASS for count in counts]


def log_likelihood(counts: Counts, chances: Counts) -> float:
    """Return the log-likelihood of the counts, if each class has the given chance."""
    return sum(count * math.log(chance) for count, chance in zip(counts, chances, strict=True))


def with_score(counts: Counts, score: float) -> list[float]:
    """Return the likeliest chances whose mean is `score`. No count may be 0."""
    return _with_zero_mean(counts, [worth - score for worth in worths(counts)])


def with_t_value(counts: Counts, t: float) -> list[float]:
    """Return the likeliest chances whose mean is `t` standard deviations above one half.

    The condition is not linear, so it is linearized and solved again until it settles.
    """
    chances = _any_with_t_value(counts, t)
    for step in range(MOST_STEPS):
        mean, variance = moments(chances)
        gaps = [
            worth - 0.5 - t * (variance + (worth - mean) ** 2) / (2 * math.sqrt(variance))
            for worth in worths(counts)
        ]
        if not min(gaps) < 0 < max(gaps):
            break
        changes = [
            new - old for new, old in zip(_with_zero_mean(counts, gaps), chances, strict=True)
        ]
        # Full steps settle ordinary cases at once, but can swing for ever in lopsided ones.
        stride = 1 if step < 8 and abs(t) < 1 else 0.5
        chances = [old + stride * change for old, change in zip(chances, changes, strict=True)]
        if max(map(abs, changes)) < 1e-11:
            break
    return chances


def root(function: Callable[[float], float], low: float, high: float, to: float = 1e-14) -> float:
    """Return where `function` crosses zero between `low` and `high`, `to` a tolerance."""
    from scipy.optimize import brentq

    return float(brentq(function, low, high, xtol=to, maxiter=500))


def _with_zero_mean(counts: Counts, gaps: Sequence[float]) -> list[float]:
    """Maximize the likelihood while `gaps` average zero, by one Lagrange multiplier."""
    classes = list(zip(counts, gaps, strict=True))

    def mean_gap(multiplier: float) -> float:
        return sum(count * gap / (1 + multiplier * gap) for count, gap in classes)

    inside = 1 - 1e-15
    low, high = -inside / max(gaps), -inside / min(gaps)
    multiplier = low if mean_gap(low) <= 0 else high if mean_gap(high) >= 0 else None
    if multiplier is None:
        multiplier = root(mean_gap, low, high)
    weights = [count / (1 + multiplier * gap) for count, gap in classes]
    return [weight / sum(weights) for weight in weights]


def _any_with_t_value(counts: Counts, t: float) -> list[float]:
    def tilted(slope: float) -> list[float]:
        weights = [math.exp(slope * worth) for worth in worths(counts)]
        return [weight / sum(weights) for weight in weights]

    def excess(slope: float) -> float:
        mean, variance = moments(tilted(slope))
        return mean - 0.5 - t * math.sqrt(variance)

    return tilted(root(excess, -60, 60, to=1e-6))
