"""The whole of a search as a small picture: the root on top, and a column for each leaf.

A search that starts again has its trees side by side. Each pixel holds the step at which it is
first inked, so showing any step is one comparison.
"""

from typing import Any

import numpy as np

from arena.trees.replay import Node, Replay
from games.compiler import Array

BLANK = np.iinfo(np.int32).max
LEAST_LEVEL_PIXELS = 3


class Overview:
    """Making one takes a while, so a worker does it."""

    def __init__(self, replay: Replay[Any]) -> None:
        self.levels = replay.deepest + 1
        self.across = _spread([*{step.node: 0 for step in replay.steps if not step.node.parent}])
        """Each node's place, from 0 to 1."""
        self._nodes = sorted(self.across, key=lambda node: (node.ply, self.across[node]))
        self._ply, self._born = np.array([(each.ply, each.born) for each in self._nodes]).T
        self._x = np.array([self.across[each] for each in self._nodes])
        eldest = [each.parent.children[0] if each.parent else each for each in self._nodes]
        self._eldest_x = np.array([self.across[each] for each in eldest])
        self._eldest_born = np.array([each.born for each in eldest])
        self._parent_x = np.array([self.across[each.parent or each] for each in self._nodes])
        self._stem_born = np.array(
            [n.children[0].born if n.children else BLANK for n in self._nodes]
        )

    def raster(self, width: int, height: int) -> Array:
        """Return each pixel's step, in rows. A level has a bar that joins siblings, and stems."""
        bands = max(min(self.levels, height // LEAST_LEVEL_PIXELS), 1)
        cells = self._ply * bands // self.levels * width + (self._x * width).astype(int)
        upper, lower = np.full((2, bands * width), BLANK, np.int32)
        np.minimum.at(upper, cells, self._born.astype(np.int32))
        np.minimum.at(lower, cells, self._stem_born.astype(np.int32))
        bars = upper
        if bands == self.levels:
            pixels = np.arange(bands * width)
            right = np.minimum(np.searchsorted(cells, pixels), len(cells) - 1)
            band, x = np.divmod(pixels, width)
            is_joined = (self._ply[right] == band) & (cells[right] >= pixels)
            is_joined &= (self._eldest_x[right] * width).astype(int) <= x
            is_left = x <= self._parent_x[right] * width
            steps = np.where(is_left, self._eldest_born[right], self._born[right])
            bars = np.minimum(upper, np.where(is_joined, steps, BLANK)).astype(np.int32)
        band, part = np.divmod(np.arange(height) * bands, height)
        layer = np.where(part < bands, 0, np.where(part < 0.75 * height, 1, 2))
        return np.stack([bars, upper, lower]).reshape(3, bands, width)[layer, band]

    def nearest(self, across: float, down: float, at: int) -> Node:
        """Return the node, of those that there are at a step, that is nearest to a point."""
        plies = np.abs(self._ply - int(down * self.levels))
        distances = np.abs(self._x - across) + plies / self.levels / 4
        return self._nodes[int(np.where(self._born <= at, distances, np.inf).argmin())]


def _spread(roots: list[Node]) -> dict[Node, float]:
    """Give the leaves equal shares of the width, and put each parent amid its children."""
    nodes, waiting = [], roots[::-1]
    while waiting:
        nodes.append(node := waiting.pop())
        waiting += reversed(node.children)
    leaves = [node for node in nodes if not node.children]
    across = {leaf: (place + 0.5) / len(leaves) for place, leaf in enumerate(leaves)}
    for node in reversed(nodes):
        if node.children:
            across[node] = (across[node.children[0]] + across[node.children[-1]]) / 2
    return across
