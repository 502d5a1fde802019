"""An array that a record refers to. A recursion then passes the record alone, which is quicker."""

from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from games.compiler.intrinsics import array_view
from games.compiler.jit import Array, Struct, struct

SPAN = struct(address=np.int64, length=np.int64)


def point_at(span: Struct, array: Array) -> None:
    """Make a `SPAN` refer to an array, which the caller must keep alive."""
    span["address"], span["length"] = array.ctypes.data, len(array)


@intrinsic
def items(typing_context: Any, span: Any, item_type: Any) -> Any:
    """Return the array that a `SPAN` refers to."""
    array_type = types.Array(item_type.dtype, 1, "C")

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        fields = builder.bitcast(values[0], cgutils.intp_t.as_pointer())
        address, length = (builder.load(cgutils.gep(builder, fields, each)) for each in (0, 1))
        return array_view(context, builder, array_type, address, length)

    return array_type(span, item_type), generate
