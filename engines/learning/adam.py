"""The AdamW optimiser: stochastic gradient descent with momentum and decoupled weight decay.

Each weight steps by the moving average of its gradient, over the root of that of its square.
"""

import math
from typing import Any

import numpy as np

from engines.memory import aligned_zeros
from engines.weights import Arrays
from games.compiler import Array, kernel
from games.compiler.casts import float32

ONE_MINUS_BETA1, ONE_MINUS_BETA2 = np.float32(0.1), np.float32(0.001)
EPSILON = np.float32(1e-8)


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
        bias_correction = math.sqrt(1 - (1 - float(ONE_MINUS_BETA2)) ** self._steps)
        bias_correction /= 1 - (1 - float(ONE_MINUS_BETA1)) ** self._steps
        factors = map(np.float32, (scale, rate * bias_correction, 1 - rate * self._decay))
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
    first_moments: Array,
    second_moments: Array,
    scale: float,
    rate: float,
    decay_factor: float,
) -> None:
    for index in range(len(weights)):
        # The tiny addend keeps idle averages from becoming denormal, which processors are slow on.
        slope = gradient[index] * scale + EPSILON * EPSILON
        first_moments[index] += ONE_MINUS_BETA1 * (slope - first_moments[index])
        second_moments[index] += ONE_MINUS_BETA2 * (slope * slope - second_moments[index])
        step = rate * first_moments[index] / (float32(math.sqrt(second_moments[index])) + EPSILON)
        weights[index], gradient[index] = decay_factor * weights[index] - step, 0
