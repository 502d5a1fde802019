"""Floating-point sums that may be added up in any order, and so become vector instructions."""

from typing import Any

from numba import types
from numba.extending import intrinsic


@intrinsic
def loose_add(typing_context: Any, total: Any, term: Any) -> Any:
    """Add two `float32` numbers, as one step of a sum whose order does not matter."""
    return (
        types.float32(types.float32, types.float32),
        lambda _, builder, __, values: builder.fadd(*values, flags=("reassoc", "nsz")),
    )
