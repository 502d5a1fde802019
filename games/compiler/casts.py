"""NumPy's casts, for compiled code that treats their results as plain `int` and `float`."""

from typing import Any

import numpy as np

int64: Any = np.int64
uint64: Any = np.uint64
float32: Any = np.float32
