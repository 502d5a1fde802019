"""Finds where a board might lie: wherever straight edges recur at even steps, across and down.

Adding up the upright edges in each column of pixels gives a *projection profile*, in which a board
is a comb of peaks. A comb across says which columns to add up for a comb down, and that says
which rows to add up for a better comb across. Each level of an image pyramid looks for cells twice
as large as the last. Tables and boxes are found too: the network tells a board from those.
"""

from collections.abc import Callable, Iterator
from functools import cache, partial, reduce
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image, ImageChops

from arena.pictures.network import Grid
from games.compiler import Array

LEAST_PITCH, MOST_PITCH = 11, 32
"""The cells that the first level looks for, in pixels. Each later level has the upper half."""
RUN = 3
"""An edge must run straight for this many of a level's pixels."""
FAINTEST, CLEAR = 4, 80
"""A step in colour, of 255, is no edge below the first, and a whole one from the second."""
WIDEST_GAP = 0.22
"""Between tiles, as a share of the pitch."""
MOST_STRETCH = 1.45
SEEDS, BRANCHES = 3, 2
"""The combs that are tried for the first axis, and for each of those at each later step."""
PAD = 3
"""Empty pixels at both ends of a profile, since a board may reach the picture's edge."""
LEAST_SCORE = 0.15


class Comb(NamedTuple):
    """Evenly spaced cells along one axis. `score` is about 1 if all their sides are edges."""

    score: float
    start: float
    pitch: float


class Edges:
    """The edges that cross one axis, at one level. A row of `strength` covers `RUN` pixels."""

    def __init__(self, strength: Array) -> None:
        wide = np.pad(strength, ((1, 0), (PAD + 1, PAD + 1)))
        # An edge counts a little on either side too, since a comb's teeth are rounded to pixels.
        spread = np.maximum(wide[:, 1:-1], np.maximum(wide[:, :-2], wide[:, 2:]) // 4 * 3)
        self._sums = spread.cumsum(0, np.float32) / 255

    def profile(self, start: float, length: float) -> Array:
        """Return how much of a stretch of each column is an edge."""
        ends = (round(each / RUN) for each in (start, start + length))
        first, last = (min(max(each, 0), len(self._sums) - 1) for each in ends)
        return (self._sums[last] - self._sums[first]) / max(length / RUN, 1)

    def best_profile(self, length: float) -> Array:
        """Return the same for each column's best stretch, wherever that lies."""
        runs = min(round(length / RUN), len(self._sums) - 1)
        return (self._sums[runs:] - self._sums[:-runs]).max(0) / runs


class Pyramid:
    def __init__(self, picture: Image.Image) -> None:
        turned = picture.transpose(Image.Transpose.TRANSPOSE)
        self.levels = [*zip(_levels(picture), _levels(turned), strict=False)]
        self.grids = cache(self._grids)

    def _grids(
        self, size: int, is_crossed: bool = False, detail: float = 1
    ) -> list[tuple[float, Grid]]:
        """List the likely places of `size` by `size` cells, with their scores.

        A board `is_crossed` if lines run through the middles of its cells, as in Go.
        With more `detail`, each level looks for cells of that many times the pixels.
        """
        found, fit = [], partial(_combs, size, is_crossed)
        most = MOST_PITCH * detail
        # Wood grain can hide the combs of one axis, so each axis takes a turn to go first.
        for (level, axes), order in product(enumerate(self.levels), (1, -1)):
            first, second = axes[::order]
            least = most / 2 if level else LEAST_PITCH
            everywhere = first.best_profile(size * most * 0.7)
            for seed in fit(everywhere, least, most, SEEDS):
                for combs in _crossings(first, second, seed, size, fit):
                    across, down = combs[::order]
                    stretch = abs(np.log(across.pitch / down.pitch))
                    score = np.sqrt(across.score * down.score) * (1 - stretch)
                    (_, left, width), (_, top, height) = np.array([across, down]) * 2**level
                    found.append((score, Grid(left, top, width, height, size)))
        return found

    def goes_on(self, grid: Grid) -> bool:
        """Say whether the lines run on beyond a grid both ways, so that it is part of a larger."""
        level = min(max(int(np.log2(grid.cell_width / MOST_PITCH * 2)), 0), len(self.levels) - 1)
        x, y, width, height = np.array(grid[:4]) / 2**level
        upright, flat = self.levels[level]
        axes = ((upright, x, width, y, height), (flat, y, height, x, width))
        for edges, start, pitch, top, step in axes:
            lines = start + PAD + pitch * np.arange(1, grid.size)
            stretches = ((0, grid.size), (-1.4, 0.8), (grid.size + 0.6, 0.8))
            profiles = np.array([edges.profile(top + at * step, n * step) for at, n in stretches])
            on, off = (profiles[:, np.rint(lines - x * pitch).astype(int)] for x in (0, 0.25))
            inside, *beyond = (on - off).mean(1)
            if max(beyond) < 0.3 * inside:
                return False
        return True


def _levels(picture: Image.Image) -> Iterator[Edges]:
    width, height = picture.size
    left, right = (picture.crop((shift, 0, width + shift, height)) for shift in (-1, 1))
    steps = reduce(ImageChops.lighter, ImageChops.difference(left, right).split())
    curve = np.sqrt(np.interp(range(256), (FAINTEST, CLEAR), (0, 1))) * 255
    strength = _pooled(np.asarray(steps.point(curve.round().tolist())), RUN, np.minimum)
    factor = 1
    while min(width, height) >= factor * MOST_PITCH:
        yield Edges(_pooled(strength.T, factor, np.maximum).T)
        strength, factor = _pooled(strength, 2, np.minimum), factor * 2


def _pooled(rows: Array, count: int, pool: np.ufunc) -> Array:
    """Merge every `count` rows into one."""
    return reduce(pool, (rows[at::count][: len(rows) // count] for at in range(count)))


def _crossings(
    upright: Edges, flat: Edges, seed: Comb, size: int, fit: Callable[..., list[Comb]]
) -> Iterator[tuple[Comb, Comb]]:
    rows = flat.profile(seed.start, size * seed.pitch)
    for down in fit(rows, seed.pitch / MOST_STRETCH, seed.pitch * MOST_STRETCH, BRANCHES):
        columns = upright.profile(down.start, size * down.pitch)
        first = max(round(seed.start - 3 * seed.pitch), 0)
        near = columns[first : round(seed.start + (size + 3) * seed.pitch) + 2 * PAD]
        for across in fit(near, seed.pitch * 0.94, seed.pitch * 1.06, BRANCHES):
            start = across.start + first
            # The comb down is fitted again, to just these columns.
            first_row = max(round(down.start - down.pitch / 3), 0)
            end = round(down.start + (size + 1 / 3) * down.pitch) + 2 * PAD
            own = flat.profile(start, size * across.pitch)[first_row:end]
            for final in fit(own, down.pitch * 0.97, down.pitch * 1.03, 1):
                yield across._replace(start=start), final._replace(start=final.start + first_row)


def _combs(
    size: int, is_crossed: bool, profile: Array, least: float, most: float, count: int
) -> list[Comb]:
    """Fit combs of every pitch, start and gap to a profile, and return the best distinct ones."""
    pitches = np.arange(least, min(most, len(profile) / size), 0.8 / size)
    if not len(pitches):
        return []
    teeth = np.rint(np.outer(pitches, np.arange(size + 1))).astype(int)
    widest, length = round(most * WIDEST_GAP / 2), len(profile)
    # Only peaks count, since text and wood grain have edges everywhere.
    around = np.convolve(profile, np.ones(2 * widest * 3 + 1) / (2 * widest * 3 + 1))
    peaks = np.maximum(profile - around[3 * widest :][:length], 0)
    padded = np.zeros(length + teeth.max() + 2 * widest + 1, np.float32)
    # The root favours a comb with some edge at every tooth over one with a few long edges.
    padded[widest : widest + length] = np.sqrt(peaks)
    shifted = sliding_window_view(padded, length + 2 * widest)
    inner = shifted[teeth[:, 1:-1]].sum(1)
    near_sides, far_sides = inner + shifted[0], inner + shifted[teeth[:, -1]]
    scores = np.zeros((len(pitches), length), np.float32)
    for inset in range(widest + 1):
        wide = np.searchsorted(pitches * WIDEST_GAP / 2, inset - 0.5)
        sides = near_sides[wide:, widest + inset :][:, :length]
        sides = sides + far_sides[wide:, widest - inset :][:, :length]
        np.maximum(scores[wide:], sides / (2 * size), out=scores[wide:])
    if is_crossed:
        middles = np.rint(np.outer(pitches, np.arange(size) + 0.5)).astype(int)
        scores = (scores + shifted[middles].mean(1)[:, widest:][:, :length]) / 2
    scores[np.arange(length) >= length - teeth[:, -1:]] = 0
    found: list[Comb] = []
    while len(found) < count and scores.max() > LEAST_SCORE:
        row, start = divmod(int(scores.argmax()), length)
        pitch = pitches[row]
        found.append(Comb(float(scores[row, start]), start - PAD + 0.5, pitch))
        for other in np.flatnonzero(abs(pitches - pitch) * size < pitch / 2):
            middle = start + (pitch - pitches[other]) * size / 2
            scores[other, max(round(middle - pitch / 4), 0) : round(middle + pitch / 4) + 1] = 0
    return found
