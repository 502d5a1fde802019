"""Sets of bits that are handled whole, as LLVM's portable vectors.

`Lanes` serve as a set of 256 bits, the first lane's lowest bit being number 0.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from games.compiler.lanes import LANES, VECTOR, WIDTH

WORD, SET = 64, 64 * WIDTH


def _vector(bits: int, length: int) -> Any:
    return ir.VectorType(ir.IntType(bits), length)


def _shuffled(builder: Any, first: Any, second: Any, places: list[int]) -> Any:
    return builder.shuffle_vector(first, second, _vector(32, len(places))(places))


def _repeated(builder: Any, kind: Any, number: Any) -> Any:
    row = builder.insert_element(kind(None), number, cgutils.int32_t(0))
    return _shuffled(builder, row, row, [0] * kind.count)


def _store(context: Any, builder: Any, signature: Any, values: Any, row: Any) -> None:
    """Write a vector from `array[start]` on, given the two as the first arguments."""
    data = context.make_array(signature.args[0])(context, builder, values[0]).data
    address = builder.bitcast(builder.gep(data, [values[1]]), row.type.as_pointer())
    builder.store(row, address, align=1)


def _is_bytes(array: Any) -> bool:
    return isinstance(array, types.Array) and (array.dtype, array.layout) == (types.uint8, "C")


@intrinsic
def unpack_bits(typing_context: Any, array: Any, start: Any, bits: Any) -> Any:
    """Set the 64 bytes from `array[start]` to 0 or 1, by a word's bits from the lowest."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        row = builder.zext(builder.bitcast(values[2], _vector(1, WORD)), _vector(8, WORD))
        _store(context, builder, signature, values, row)
        return context.get_dummy_value()

    return (types.void(array, types.intp, types.uint64), generate) if _is_bytes(array) else None


@intrinsic
def where_equal(typing_context: Any, array: Any, other: Any) -> Any:
    """Return the places at which 256 bytes equal a number, or equal 256 other bytes."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        row_type, rows = _vector(8, SET), []
        for kind, value in zip(signature.args, values, strict=True):
            if _is_bytes(kind):
                data = context.make_array(kind)(context, builder, value).data
                rows.append(builder.load(builder.bitcast(data, row_type.as_pointer()), align=1))
            else:
                rows.append(_repeated(builder, row_type, value))
        return builder.bitcast(builder.icmp_unsigned("==", *rows), VECTOR)

    signature = LANES(array, other if _is_bytes(other) else types.uint8)
    return (signature, generate) if _is_bytes(array) else None


@intrinsic
def lanes_beside(typing_context: Any, lanes: Any) -> Any:
    """Return the words moved one lane up, and one lane down, with 0 in the lane left free."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        orders = [WIDTH, *range(WIDTH - 1)], [*range(1, WIDTH + 1)]
        pair = [_shuffled(builder, values[0], VECTOR(None), order) for order in orders]
        return context.make_tuple(builder, signature.return_type, pair)

    return types.UniTuple(LANES, 2)(LANES), generate


@intrinsic
def count_bits(typing_context: Any, lanes: Any) -> Any:
    """Count the set bits of all four lanes."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        for name, kind in (("ctpop", VECTOR), ("vector.reduce.add", VECTOR.element)):
            function = cgutils.get_or_insert_function(
                builder.module, ir.FunctionType(kind, [VECTOR]), f"llvm.{name}.v{WIDTH}i64"
            )
            values = [builder.call(function, values)]
        return values[0]

    return types.int64(LANES), generate


@intrinsic
def lane(typing_context: Any, lanes: Any, index: Any) -> Any:
    """Return one of the four words."""
    return (
        types.uint64(LANES, types.intp),
        lambda _, builder, __, values: builder.extract_element(*values),
    )


@intrinsic
def pop_lowest(typing_context: Any, lanes: Any) -> Any:
    """Return the number of a set's lowest bit, as a `uint64`, and the set without it."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        bits = builder.bitcast(values[0], ir.IntType(SET))
        lowest = builder.trunc(builder.cttz(bits, cgutils.true_bit), VECTOR.element)
        rest = builder.bitcast(builder.and_(bits, builder.sub(bits, bits.type(1))), VECTOR)
        return context.make_tuple(builder, signature.return_type, [lowest, rest])

    return types.Tuple([types.uint64, LANES])(LANES), generate


@intrinsic
def list_bits(typing_context: Any, array: Any, start: Any, bits: Any, first: Any) -> Any:
    """List a byte's set bits from `array[start]`, the lowest bit counting as `first`.

    All eight entries of the `int32` array are overwritten.
    """

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind, flags = _vector(32, 8), builder.bitcast(values[2], _vector(1, 8))
        numbers = builder.add(_repeated(builder, kind, values[3]), kind([*range(8)]))
        function_type = ir.FunctionType(kind, [kind, flags.type, kind])
        name = "llvm.experimental.vector.compress.v8i32"
        compress = cgutils.get_or_insert_function(builder.module, function_type, name)
        listed = builder.call(compress, [numbers, flags, kind(ir.Undefined)])
        _store(context, builder, signature, values, listed)
        return context.get_dummy_value()

    is_fit = (array.dtype, array.layout) == (types.int32, "C")
    return (types.void(array, types.intp, types.uint8, types.int32), generate) if is_fit else None
