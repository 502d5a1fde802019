"""Maximum-likelihood Elo for a whole field, on one scale, with 95% intervals.

Bots that have taken points from each other, directly or through others, form a group, within
which the likelihood has a maximum. Between groups it has none: all that the games give is a
bound on one side.
"""

import math
from collections.abc import Mapping
from functools import cache, cached_property
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.ratings.likelihood import Counts, root, worths
from arena.ratings.match import ELO_PER_LOGIT, Z95

Array = NDArray[Any]

PRIOR_PAIRS = 4
"""How many pairs' worth of trust the field's variance has against one pairing's own."""
INDEPENDENT_GAMES = 0.5
"""A pair's variance, as a share of p(1 - p), if its games are independent and never drawn."""
FURTHEST_LOGITS = 30
LARGEST_LEAD = 100
"""In logits. Chances any nearer to 0 would only slow the arithmetic down."""
NEARLY_ZERO = 1e-6


class Ratings:
    """Rates `size` bots from the five pair counts of each pairing, worst for its first bot first.

    The anchor is rated 0. Without one, the largest group averages 0.
    """

    def __init__(
        self, size: int, results: Mapping[tuple[int, int], Counts], anchor: int | None = None
    ) -> None:
        from scipy.sparse.csgraph import connected_components, shortest_path

        # Entry [i, j] counts the pairs that i played against j, by i's score.
        counts = np.zeros((size, size, 5))
        for (first, second), each in results.items():
            counts[first, second] += each
            counts[second, first] += each[::-1]
        self._counts = counts
        self._points = counts @ worths(range(5))
        self._reaches = np.isfinite(shortest_path(self._points > 0, unweighted=True))
        self._groups = connected_components(self._points > 0, connection="strong")[1]
        self._together = self._groups[:, None] == self._groups
        self._logits = self._fit()
        self._origin = self._choose_origin(anchor)
        self.elo: list[float] = (
            (self._logits - self._origin @ self._logits) * ELO_PER_LOGIT
        ).tolist()

    def interval(self, bot: int) -> tuple[float | None, float | None]:
        """Return a bot's 95% interval. A side that the games do not bound is None.

        So are both sides for a bot that is the scale's zero by itself.
        """
        contrast = np.eye(len(self.elo))[bot] - self._origin
        if not contrast.any():
            return None, None
        centre = int(self._origin.argmax())
        if self._together[bot, centre]:
            margin = Z95 * self._deviation(contrast) * ELO_PER_LOGIT
            return self.elo[bot] - margin, self.elo[bot] + margin
        if self._reaches[bot, centre]:
            return self._bound(contrast), None
        if self._reaches[centre, bot] and (bound := self._bound(-contrast)) is not None:
            return None, -bound
        return None, None

    def superiority(self, bot: int, other: int) -> float:
        """Return the likelihood that `bot` is stronger than `other`."""
        contrast = np.zeros(len(self.elo))
        contrast[[bot, other]] = 1, -1
        if self._together[bot, other]:
            return NormalDist().cdf(float(contrast @ self._logits) / self._deviation(contrast))
        side = int(self._reaches[bot, other]) - int(self._reaches[other, bot])
        return NormalDist().cdf(side * math.sqrt(self._deviance(contrast, 0)))

    def _fit(self) -> Array:
        """Fit each group exactly; then place the groups as if each had drawn one more game."""
        size = len(self._groups)
        within = _maximize(self._points * self._together, np.zeros(size), np.eye(size))
        members = np.eye(self._groups.max() + 1)[self._groups]
        across = self._points * ~self._together
        pairs = across + across.T
        group_pairs = np.maximum(pairs.sum(axis=1) @ self._together, NEARLY_ZERO)
        drawn = 0.25 * pairs / np.minimum.outer(group_pairs, group_pairs)
        return _maximize(across + drawn, within, members)

    def _choose_origin(self, anchor: int | None) -> Array:
        """Return the weights of the bots whose average is the scale's zero."""
        if anchor is not None:
            return np.eye(len(self._groups))[anchor]
        sizes = self._together.sum(axis=1)
        largest = np.flatnonzero(sizes == sizes.max())
        middle = largest[np.argsort(self._logits[largest], kind="stable")[len(largest) // 2]]
        return self._together[middle] / sizes[middle]

    @cached_property
    def _pairings(self) -> tuple[Array, Array, Array]:
        """Within groups: each pairing's pairs, its p(1 - p), and the information's inverse."""
        pairs, expected = self._counts.sum(axis=2) * self._together, _expected(self._logits)
        spread = np.maximum(expected * expected.T, NEARLY_ZERO**2)
        inverse = np.linalg.pinv(_laplacian(pairs * spread), hermitian=True, rcond=1e-11)
        return pairs, spread, inverse

    @cached_property
    def _covariance(self) -> Array:
        """The sandwich estimate, with each pairing's variance drawn towards the field's."""
        counts, expected = self._counts * self._together[:, :, None], _expected(self._logits)
        pairs, spread, inverse = self._pairings
        gaps = np.add.outer(inverse.diagonal(), inverse.diagonal()) - 2 * inverse
        freedom = np.maximum(pairs - pairs * spread * gaps, 0)
        squares = (counts * (np.array(worths(range(5))) - expected[:, :, None]) ** 2).sum(axis=2)
        # Every pairing appears twice in these sums.
        prior = 2 * PRIOR_PAIRS / 4
        share = (squares.sum() + prior * INDEPENDENT_GAMES) / ((freedom * spread).sum() + prior)
        variance = (squares + PRIOR_PAIRS * share * spread) / (freedom + PRIOR_PAIRS)
        return inverse @ _laplacian(pairs * variance) @ inverse

    def _deviation(self, contrast: Array) -> float:
        """Return the standard error, allowing for a decisive pair that has yet to be seen.

        A run of draws has almost no variance, but it cannot rule out a rare win. So this adds the
        variance of one pair that is won or lost whole, in the pairing where it would matter most.
        That counts as far as the field's pairs are drawn, since otherwise they show their variance.
        """
        pairs, spread, inverse = self._pairings
        influence = inverse @ contrast
        unseen = (np.subtract.outer(influence, influence) ** 2 * spread * (pairs > 0)).max()
        drawn = self._counts[:, :, 2].sum() / pairs.sum()
        return math.sqrt(max(contrast @ self._covariance @ contrast, 0) + drawn * unseen)

    def _deviance(self, contrast: Array, value: float) -> float:
        """Return twice the log-likelihood lost by holding `contrast` of the ratings at `value`.

        Only the bots on a chain of results between those in the contrast are fitted again. Any
        other can be placed infinitely far above or below them, where it costs nothing.
        """
        ends = contrast != 0
        between = self._reaches[ends].any(axis=0) & self._reaches[:, ends].any(axis=1)
        among = np.ix_(between, between)
        points, logits, contrast = self._points[among], self._logits[between], contrast[between]
        unit = contrast / (contrast @ contrast)
        start = logits + unit * (value - contrast @ logits)
        held = _maximize(points, start, np.eye(len(unit)) - np.outer(unit, contrast))
        best = _log_likelihood(points * self._together[among], logits)
        return max(2 * (best - _log_likelihood(points, held)), 0)

    def _bound(self, contrast: Array) -> float | None:
        """Return the least Elo that `contrast` can have, by the profile likelihood."""

        @cache
        def excess(value: float) -> float:
            return self._deviance(contrast, value) - Z95**2

        fitted = contrast @ self._logits
        low, high = fitted - FURTHEST_LOGITS, fitted + FURTHEST_LOGITS / 3
        if not excess(high) < 0 < excess(low):
            return None
        return root(excess, low, high, to=1e-3) * ELO_PER_LOGIT


def _expected(logits: Array) -> Array:
    leads = np.clip(logits[:, None] - logits, -LARGEST_LEAD, LARGEST_LEAD)
    return 1 / (1 + np.exp(-leads))


def _log_likelihood(points: Array, logits: Array) -> float:
    scorers, opponents = points.nonzero()
    return -float(points[scorers, opponents] @ np.logaddexp(0, logits[opponents] - logits[scorers]))


def _laplacian(weights: Array) -> Array:
    return np.diag(weights.sum(axis=1)) - weights


def _maximize(points: Array, logits: Array, directions: Array) -> Array:
    """Climb the likelihood by Newton's method, moving only along the columns of `directions`."""
    pairs = points + points.T
    height = _log_likelihood(points, logits)
    for _ in range(200):
        expected = _expected(logits)
        slope = directions.T @ (points - pairs * expected).sum(axis=1)
        curvature = directions.T @ _laplacian(pairs * expected * expected.T) @ directions
        step = directions @ np.linalg.solve(curvature + NEARLY_ZERO * np.eye(len(slope)), slope)
        step /= max(np.abs(step).max() / 4, 1)
        while (gain := _log_likelihood(points, logits + step) - height) < -1e-9:
            step /= 2
        logits, height = logits + step, height + gain
        if gain < 1e-7:
            break
    return logits
