"""Between the bits of a word and a row of bytes, 64 at a time, as LLVM's portable vectors."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

BITS, BYTES = (ir.VectorType(ir.IntType(width), 64) for width in (1, 8))


def _row(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """Point at `array[start : start + 64]`, given the two as the first arguments."""
    array = context.make_array(signature.args[0])(context, builder, values[0])
    return builder.bitcast(builder.gep(array.data, [values[1]]), BYTES.as_pointer())


def _is_bytes(array: Any) -> bool:
    return bool(array.dtype == types.uint8 and array.layout == "C")


@intrinsic
def unpack_bits(typing_context: Any, array: Any, start: Any, bits: Any) -> Any:
    """Set the 64 bytes from `array[start]` to 0 or 1, by a word's bits from the lowest."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        unpacked = builder.zext(builder.bitcast(values[2], BITS), BYTES)
        builder.store(unpacked, _row(context, builder, signature, values), align=1)
        return context.get_dummy_value()

    return (types.void(array, types.intp, types.uint64), generate) if _is_bytes(array) else None
