"""A spin lock, with which compiled threads take turns at something that takes microseconds."""

from typing import Any

from numba import types
from numba.extending import intrinsic

from games.compiler.intrinsics import atomic_load
from games.compiler.jit import Array, inline


@intrinsic
def _exchange(typing_context: Any, lock: Any, value: Any) -> Any:
    """Write `lock[0]`, and return what it held, as one step that no thread can come between."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = context.make_array(lock)(context, builder, values[0]).data
        return builder.atomic_rmw("xchg", address, values[1], "acq_rel")

    return (types.int64(lock, types.int64), generate) if lock.dtype == types.int64 else None


@inline
def acquire(lock: Array) -> None:
    """Wait for the lock, which is an `int64` array of one zero while it is free."""
    while _exchange(lock, 1):
        while atomic_load(lock, 0):
            pass


@inline
def release(lock: Array) -> None:
    _exchange(lock, 0)
