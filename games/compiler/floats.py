"""Vector arithmetic on `float32`, as wide as the processor's registers.

`Floats` take the operators `+ - * /`, and a plain number on either side stands for a copy in each
lane. The arrays here must be fields of a record, so that their shapes are known while compiling.
"""

import math
import operator
import platform
from typing import Any, TypeAlias

from llvmlite import ir
from numba import config, types
from numba.core import cgutils
from numba.core.codegen import get_host_cpu_features
from numba.extending import intrinsic

from games.compiler.lanes import VectorType, broadcast, define_operator

Floats: TypeAlias = Any
"""`WIDTH` numbers in one register. They exist only inside compiled code."""


def _registers() -> tuple[int, int]:
    """Return the numbers in a vector register, and how many such registers there are."""
    features = get_host_cpu_features() if config.CPU_FEATURES is None else config.CPU_FEATURES
    if "+avx512f" in features.split(","):
        return 16, 32
    if "+avx" in features.split(","):
        return 8, 16
    return 4, 32 if platform.machine().lower() in ("aarch64", "arm64") else 16


WIDTH, REGISTERS = _registers()
VECTOR = ir.VectorType(ir.FloatType(), WIDTH)
FLOATS = VectorType("floats", VECTOR)
FUSED = ("contract",)
"""Lets a multiplication and an addition become one instruction, where the processor has it."""
INSTRUCTIONS = {
    operator.add: "fadd",
    operator.sub: "fsub",
    operator.mul: "fmul",
    operator.truediv: "fdiv",
}

for _operation, _instruction in INSTRUCTIONS.items():
    define_operator(FLOATS, types.float32, _operation, _instruction, flags=FUSED)


def padded(count: int) -> int:
    """Round a count of numbers up to whole vectors."""
    return -(-count // WIDTH) * WIDTH


@intrinsic
def loose_add(typing_context: Any, total: Any, term: Any) -> Any:
    """Add two `float32` numbers, as one step of a sum whose order does not matter."""
    return (
        types.float32(types.float32, types.float32),
        lambda _, builder, __, values: builder.fadd(*values, flags=("reassoc", "nsz")),
    )


def _is_field(array: Any) -> bool:
    return isinstance(array, types.NestedArray) and array.dtype == types.float32


def _offset(builder: Any, address: Any, index: Any, stride: int = 1) -> Any:
    index = cgutils.intp_t(index) if isinstance(index, int) else index
    return builder.gep(address, [builder.mul(index, cgutils.intp_t(stride))], inbounds=True)


def _as_vector(builder: Any, address: Any) -> Any:
    return builder.bitcast(address, VECTOR.as_pointer())


def _vector_at(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """Point at `array[index]`, given the two as the first arguments."""
    array = signature.args[0]
    address = context.make_array(array)(context, builder, values[0]).data
    for axis, index in enumerate(cgutils.unpack_tuple(builder, values[1])):
        address = _offset(builder, address, index, math.prod(array.shape[axis + 1 :]))
    return _as_vector(builder, address)


@intrinsic
def load(typing_context: Any, array: Any, index: Any) -> Any:
    """Read the vector that starts at `array[index]`. The index is a tuple."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_vector_at(context, builder, signature, values), align=4)

    index = types.UniTuple(types.intp, array.ndim)
    return (FLOATS(array, index), generate) if _is_field(array) else None


@intrinsic
def store(typing_context: Any, array: Any, index: Any, floats: Any) -> Any:
    """Write a vector from `array[index]` on."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        builder.store(values[2], _vector_at(context, builder, signature, values), align=4)
        return context.get_dummy_value()

    index = types.UniTuple(types.intp, array.ndim)
    return (types.void(array, index, FLOATS), generate) if _is_field(array) else None


@intrinsic
def zeros(typing_context: Any) -> Any:
    """Return a vector of zeros."""
    return FLOATS(), lambda *_: VECTOR(None)


@intrinsic
def at_least(typing_context: Any, floats: Any, least: Any) -> Any:
    """Raise each lane to `least`. What is not a number stays so."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        bound = broadcast(builder, VECTOR, values[1])
        return builder.select(builder.fcmp_ordered("<", values[0], bound), bound, values[0])

    return FLOATS(FLOATS, types.float32), generate


@intrinsic
def multiply(typing_context: Any, product: Any, left: Any, right: Any) -> Any:
    """Do `product[:] = left @ right`, for two matrices or for two stacks of them.

    The rows of `right` must be whole vectors. `left` may have further columns, which are ignored.
    """

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        with cgutils.for_range(builder, cgutils.intp_t(math.prod(right.shape[:-2]))) as stack:
            starts = [
                _offset(
                    builder,
                    context.make_array(kind)(context, builder, value).data,
                    stack.index,
                    math.prod(kind.shape[-2:]),
                )
                for kind, value in zip(signature.args, values, strict=True)
            ]
            _emit_product(builder, starts, left.shape[-2:], right.shape[-2:])
        return context.get_dummy_value()

    if not all(map(_is_field, (product, left, right))):
        return None
    *stack, depth, columns = right.shape
    fits = product.shape == (*stack, left.shape[-2], columns) == (*left.shape[:-1], padded(columns))
    return (
        (types.void(product, left, right), generate) if fits and depth <= left.shape[-1] else None
    )


def block_size(rows: int, vectors: int, registers: int) -> tuple[int, int]:
    """Register blocking: choose the rows and vectors of the product that are summed at a time.

    Their sums stay in registers, beside one row of `right` and one number of `left`. Each block
    reads its rows and its columns once, and the best size is that with the fewest reads in all.
    """
    sizes = [
        (height, width)
        for height in range(1, min(rows, registers) + 1)
        for width in range(1, vectors + 1)
        if vectors % width == 0 and height * width + width + 1 <= registers
    ]
    return min(sizes, key=lambda size: -(-rows // size[0]) * vectors + vectors // size[1] * rows)


def _emit_product(builder: Any, starts: list[Any], left_shape: Any, right_shape: Any) -> None:
    (rows, left_columns), (depth, columns) = left_shape, right_shape
    usual_height, width = block_size(rows, columns // WIDTH, REGISTERS)

    def emit_block(row: Any, column: Any, height: int) -> None:
        product = _offset(builder, _offset(builder, starts[0], row, columns), column)
        left = _offset(builder, starts[1], row, left_columns)
        right = _offset(builder, starts[2], column)
        sums = [
            [cgutils.alloca_once(builder, VECTOR, zfill=True) for _ in range(width)]
            for _ in range(height)
        ]
        with cgutils.for_range(builder, cgutils.intp_t(depth)) as step:
            numbers = _offset(builder, left, step.index)
            vectors = _as_vector(builder, _offset(builder, right, step.index, columns))
            terms = [
                builder.load(_offset(builder, vectors, each), align=4) for each in range(width)
            ]
            for down, totals in enumerate(sums):
                number = builder.load(_offset(builder, numbers, down, left_columns))
                factor = broadcast(builder, VECTOR, number)
                for total, term in zip(totals, terms, strict=True):
                    added = builder.fmul(factor, term, flags=FUSED)
                    builder.store(builder.fadd(builder.load(total), added, flags=FUSED), total)
        for down, totals in enumerate(sums):
            vectors = _as_vector(builder, _offset(builder, product, down, columns))
            for across, total in enumerate(totals):
                builder.store(builder.load(total), _offset(builder, vectors, across), align=4)

    def loop(stop: int, stride: int) -> Any:
        return cgutils.for_range_slice(builder, *map(cgutils.intp_t, (0, stop, stride)))

    last_height = rows % usual_height
    with loop(columns, width * WIDTH) as (column, _):
        with loop(rows - last_height, usual_height) as (row, _):
            emit_block(row, column, usual_height)
        if last_height:
            emit_block(rows - last_height, column, last_height)
