"""Sets of cells as the bits of a `uint64`. A plain 0 or 1 would make numba lose that type."""

import numpy as np

from games.compiler import Bits, inline

NOTHING, ONE = np.uint64(0), np.uint64(1)
EVERYWHERE = ~NOTHING


@inline
def bit(cell: int) -> Bits:
    return ONE << np.uint64(cell)


@inline
def without_lowest(bits: Bits) -> Bits:
    return bits & bits - ONE
