"""Lays out a game's pattern tables, also called an n-tuple network.

The pieces on a group of cells, read as the digits of a number, index a table of weights. Entries
that a symmetry relates share one weight.
"""

from dataclasses import dataclass

import numpy as np

from games.compiler import Array
from games.encoding import Encoding


@dataclass(frozen=True)
class Patterns:
    """Every placing of some groups of cells. Placings that a symmetry relates share a table."""

    digits: Array
    """By feature and placing: what the feature adds to the placing's index."""
    offsets: Array
    """By placing: where its table begins."""
    canonical: Array
    """By entry: the first entry that a symmetry makes equal to it."""


def lay_out(encoding: Encoding, groups: tuple[tuple[int, ...], ...]) -> Patterns:
    """Give a table to each group that is not an image of an earlier one."""
    base = encoding.piece_planes + 1
    placings: dict[frozenset[int], tuple[Array, int]] = {}
    canonical = [
        np.zeros(1, np.int64)
    ]  # A spare entry, so that there is a table without any group.
    for group in groups:
        if frozenset(group) not in placings:
            offset, images = sum(map(len, canonical)), encoding.cell_images[:, group]
            for image in images:
                placings.setdefault(frozenset(image.tolist()), (image, offset))
            canonical.append(offset + _canonical_entries(images, base))
    digits = np.zeros((encoding.features, len(placings)), np.uint16)
    for number, (cells, _) in enumerate(placings.values()):
        place_values = base ** np.arange(len(cells))[::-1]
        digits[encoding.feature_at[: base - 1, cells], number] = np.outer(
            range(1, base), place_values
        )
    offsets = np.array([offset for _, offset in placings.values()], np.uint32)
    return Patterns(digits, offsets, np.concatenate(canonical).astype(np.uint32))


def _canonical_entries(images: Array, base: int) -> Array:
    """A symmetry that maps a group onto itself only reorders the digits of its index."""
    cells = images[0].tolist()
    indices = np.arange(base ** len(cells)).reshape([base] * len(cells))
    orders = [list(map(cells.index, each)) for each in images.tolist() if set(each) == set(cells)]
    return np.min([indices.transpose(order) for order in orders], axis=0).ravel()
