"""Lets a kernel hand Python a tuple of ready-made objects, such as the texts of its moves.

Naming each move in Python would take longer than generating them all. This calls Python's own C
interface instead, so its kernels, unlike all others, keep the interpreter lock.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic

from games.compiler.casts import uint64
from games.compiler.intrinsics import record_at
from games.compiler.jit import OPTIONS, Array, Kernel, inline, struct
from games.compiler.linking import KernelPipeline

SLOTS = 4093
"""A prime, so that keys spread over the slots whichever of their bits vary."""
CACHE = struct(table=np.int64, keys=(np.int64, SLOTS), values=(np.int64, SLOTS))
"""The address of a table, and for some recent keys the address of each one's value."""
ADDRESS = types.int64

new_tuple = types.ExternalFunction("PyTuple_New", ADDRESS(types.int64))
set_item = types.ExternalFunction("PyTuple_SetItem", types.intc(ADDRESS, types.int64, ADDRESS))
get_item = types.ExternalFunction("PyObject_GetItem", ADDRESS(ADDRESS, ADDRESS))
new_int = types.ExternalFunction("PyLong_FromLongLong", ADDRESS(types.int64))
hold = types.ExternalFunction("Py_IncRef", types.void(ADDRESS))
release = types.ExternalFunction("Py_DecRef", types.void(ADDRESS))


class Memo(dict[int, Any]):
    """A table that fills itself. It must never drop a value, since its cache may point at it."""

    def __init__(self, compute: Callable[[int], Any]) -> None:
        self.compute = compute
        self._cache = np.zeros(1, CACHE)
        self._cache["table"] = id(self)
        self.address: int = self._cache.ctypes.data

    def __missing__(self, key: int) -> Any:
        return self.setdefault(key, self.compute(key))

    def __reduce__(self) -> tuple[Any, ...]:
        return Memo, (self.compute,)


def locking_kernel(function: Callable[..., Any]) -> Kernel[..., Any]:
    """Compile a brief kernel that keeps the interpreter lock, and so may return a `look_up`."""
    options = OPTIONS | {"forceinline": False, "nogil": False}
    return Kernel(function, targetoptions=options, pipeline_class=KernelPipeline)


@inline
def look_up(address: int, keys: Array) -> Any:
    """Return a Python tuple of the values that `keys` have in the `Memo` with this `address`."""
    cache, found = record_at(address, CACHE), new_tuple(len(keys))
    for index in range(len(keys) if found else 0):
        key = keys[index]
        slot = uint64(key) % uint64(SLOTS)
        value = cache.values[slot]
        if value and cache.keys[slot] == key:
            hold(value)
        else:
            value = _fetch(cache.table, key)
            cache.keys[slot], cache.values[slot] = key, value
        if not value:
            release(found)
            return _as_object(0)
        set_item(found, index, value)
    return _as_object(found)


@inline
def _fetch(table: int, key: int) -> int:
    """Return the address of `table[key]`, held for the caller, or 0 if that raised an error."""
    number = new_int(key)
    value: int = get_item(table, number) if number else 0
    release(number)
    return value


@intrinsic
def _as_object(typing_context: Any, address: Any) -> Any:
    """Give Python the object at an address. At 0, Python raises the error that is waiting."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.inttoptr(values[0], context.get_value_type(signature.return_type))

    return types.Object(object)(ADDRESS), generate
