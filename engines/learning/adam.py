"""Adam with weight decay: each weight steps by its recent gradient, over that gradient's size."""

import math
from typing import Any

import numpy as np

from engines.walk import aligned_zeros
from engines.weights import Arrays
from games.compiler import Array, kernel
from games.compiler.casts import float32

MEAN_RATE, SQUARE_RATE = np.float32(0.1), np.float32(0.001)
NEGLIGIBLE = np.float32(1e-8)


class Adam:
    """Holds a record of `float32` parameters, and moves them against their gradient."""

    def __init__(self, layers: np.dtype[Any], decay: float) -> None:
        record = aligned_zeros(1, layers)
        self.parameters = record[0]
        self._flat = record.view(np.float32)
        self._moments = np.zeros((2, len(self._flat)), np.float32)
        self._steps, self._decay = 0, decay

    def step(self, gradient: Array, scale: float, rate: float) -> None:
        """Use up `scale` times a flat gradient, which is left at zero for the next batch."""
        self._steps += 1
        # The averages start from zero, so at first they are too small.
        warmth = math.sqrt(1 - (1 - float(SQUARE_RATE)) ** self._steps)
        warmth /= 1 - (1 - float(MEAN_RATE)) ** self._steps
        factors = map(np.float32, (scale, rate * warmth, 1 - rate * self._decay))
        _step(self._flat, gradient, *self._moments, *factors)

    def checkpoint(self) -> Arrays:
        return {"parameters": self._flat, "moments": self._moments, "steps": np.array(self._steps)}

    def restore(self, checkpoint: Arrays) -> None:
        self._flat[:], self._moments[:] = checkpoint["parameters"], checkpoint["moments"]
        self._steps = int(checkpoint["steps"])


@kernel
def _step(
    weights: Array,
    gradient: Array,
    means: Array,
    squares: Array,
    scale: float,
    rate: float,
    kept: float,
) -> None:
    for index in range(len(weights)):
        # Adding a speck keeps idle averages out of the tiny numbers that processors are slow on.
        slope = gradient[index] * scale + NEGLIGIBLE * NEGLIGIBLE
        means[index] += MEAN_RATE * (slope - means[index])
        squares[index] += SQUARE_RATE * (slope * slope - squares[index])
        step = rate * means[index] / (float32(math.sqrt(squares[index])) + NEGLIGIBLE)
        weights[index], gradient[index] = kept * weights[index] - step, 0
