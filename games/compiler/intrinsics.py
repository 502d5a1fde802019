"""Single processor instructions that numba has no name for. LLVM provides them everywhere."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

ZERO_IS_DEFINED = ir.Constant(ir.IntType(1), 0)
CACHE_LINE = 64


@intrinsic
def popcount(typing_context: Any, bits: Any) -> Any:
    """Count the set bits."""
    return types.int64(types.uint64), lambda _, builder, __, values: builder.ctpop(values[0])


@intrinsic
def lowest_index(typing_context: Any, bits: Any) -> Any:
    """Return the index of the lowest set bit, or 64, as a `uint64`: the quickest array index."""
    return (
        types.uint64(types.uint64),
        lambda _, builder, __, values: builder.cttz(values[0], ZERO_IS_DEFINED),
    )


@intrinsic
def leading_zeros(typing_context: Any, bits: Any) -> Any:
    """Count the clear bits above the highest set bit, as a `uint64`."""
    return (
        types.uint64(types.uint64),
        lambda _, builder, __, values: builder.ctlz(values[0], ZERO_IS_DEFINED),
    )


@intrinsic
def byte_swap(typing_context: Any, bits: Any) -> Any:
    """Reverse the eight bytes, which turns a bitboard upside down."""
    return types.uint64(types.uint64), lambda _, builder, __, values: builder.bswap(values[0])


@intrinsic
def reverse_bits(typing_context: Any, bits: Any) -> Any:
    """Reverse all 64 bits, which turns a bitboard half way round."""
    return types.uint64(types.uint64), lambda _, builder, __, values: builder.bitreverse(values[0])


@intrinsic
def seldom(typing_context: Any, condition: Any) -> Any:
    """Pass on a condition, and have the code for its being true kept out of the way."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        truth = ir.IntType(1)
        kind = ir.FunctionType(truth, [truth, truth])
        expect = cgutils.get_or_insert_function(builder.module, kind, "llvm.expect.i1")
        return builder.call(expect, [values[0], truth(0)])

    return types.boolean(types.boolean), generate


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """Point at `array[index]`, given the two as the first arguments."""
    array = context.make_array(signature.args[0])(context, builder, values[0])
    return cgutils.get_item_pointer(context, builder, signature.args[0], array, [values[1]])


@intrinsic
def atomic_load(typing_context: Any, array: Any, index: Any) -> Any:
    """Read `array[index]` afresh. A plain read in a loop may never see another thread's write."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = _address(context, builder, signature, values)
        return builder.load_atomic(address, "acquire", array.dtype.bitwidth // 8)

    return array.dtype(array, types.intp), generate


def _fetch(builder: Any, address: Any) -> None:
    address = builder.bitcast(address, cgutils.voidptr_t)
    for_reading, keep_close, is_data = (cgutils.int32_t(value) for value in (0, 3, 1))
    function_type = ir.FunctionType(ir.VoidType(), [address.type, *[cgutils.int32_t] * 3])
    function = cgutils.get_or_insert_function(builder.module, function_type, "llvm.prefetch.p0")
    builder.call(function, [address, for_reading, keep_close, is_data])


@intrinsic
def prefetch(typing_context: Any, array: Any, index: Any) -> Any:
    """Start fetching `array[index]` from memory, ahead of its use."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        _fetch(builder, _address(context, builder, signature, values))
        return context.get_dummy_value()

    return types.void(array, types.intp), generate


@intrinsic
def prefetch_struct(typing_context: Any, record: Any) -> Any:
    """Start fetching a whole record."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        for offset in range(0, record.size, CACHE_LINE):
            _fetch(builder, cgutils.pointer_add(builder, values[0], offset))
        return context.get_dummy_value()

    return types.void(record), generate


@intrinsic
def copy_struct(typing_context: Any, target: Any, source: Any) -> Any:
    """Overwrite one record with another of the same type."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        cgutils.raw_memcpy(builder, values[0], values[1], cgutils.intp_t(1), target.size)
        return context.get_dummy_value()

    return (types.void(target, source), generate) if target == source else None


@intrinsic
def as_words(typing_context: Any, buffer: Any) -> Any:
    """View a `bytearray` as a `uint64` array."""
    words_type = types.Array(types.uint64, 1, "C")

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        source = context.make_array(buffer)(context, builder, values[0])
        words = context.make_array(words_type)(context, builder)
        width = cgutils.intp_t(8)
        data = builder.bitcast(source.data, words.data.type)
        shape = [builder.udiv(source.nitems, width)]
        context.populate_array(
            words, data=data, shape=shape, strides=[width], itemsize=width, meminfo=None
        )
        return words._getvalue()

    return words_type(buffer), generate


@intrinsic
def as_struct(typing_context: Any, buffer: Any, record_type: Any) -> Any:
    """View a `bytearray` as one record of the given type."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        source = context.make_array(buffer)(context, builder, values[0])
        return builder.bitcast(source.data, context.get_value_type(signature.return_type))

    return record_type.dtype(buffer, record_type), generate


@intrinsic
def address_of(typing_context: Any, value: Any) -> Any:
    """Return where a record, or an array's first item, lies in memory."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        is_array = isinstance(value, types.Array)
        data = (
            context.make_array(value)(context, builder, values[0]).data if is_array else values[0]
        )
        return builder.ptrtoint(data, cgutils.intp_t)

    return types.intp(value), generate


@intrinsic
def record_at(typing_context: Any, address: Any, record_type: Any) -> Any:
    """View the memory at an address as one record of the given type."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.inttoptr(values[0], context.get_value_type(signature.return_type))

    return record_type.dtype(types.intp, record_type), generate


def array_view(context: Any, builder: Any, array_type: Any, address: Any, length: Any) -> Any:
    """Emit an array of memory that somebody else owns."""
    array = context.make_array(array_type)(context, builder)
    width = cgutils.intp_t(context.get_abi_sizeof(context.get_data_type(array_type.dtype)))
    data = builder.inttoptr(address, array.data.type)
    context.populate_array(
        array, data=data, shape=[length], strides=[width], itemsize=width, meminfo=None
    )
    return array._getvalue()


@intrinsic
def array_at(typing_context: Any, address: Any, length: Any, item_type: Any) -> Any:
    """View the memory at an address as an array."""
    array_type = types.Array(item_type.dtype, 1, "C")

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return array_view(context, builder, array_type, *values[:2])

    return array_type(types.intp, types.intp, item_type), generate


@intrinsic
def call_compiled(typing_context: Any, address: Any, arguments: Any) -> Any:
    """Call a kernel that takes integers and returns a float, by its address. An error gives NaN."""
    kinds = (types.intp,) * len(arguments)

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind = context.call_conv.get_function_type(types.float64, kinds)
        callee = builder.inttoptr(values[0], kind.as_pointer())
        callee.args = [ir.Constant(each, None) for each in kind.args]
        status, result = context.call_conv.call_function(
            builder, callee, types.float64, kinds, cgutils.unpack_tuple(builder, values[1])
        )
        return builder.select(status.is_error, result.type(float("nan")), result)

    return types.float64(types.intp, types.UniTuple(types.intp, len(kinds))), generate


@intrinsic
def call_python(typing_context: Any, identity: Any, spans: Any) -> Any:
    """Call the Python function with this `id`, giving it `bytes` for each address and length.

    It must return a float, and raise nothing.
    """

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        api = context.get_python_api(builder)
        lock, copies = api.gil_ensure(), []
        for span in cgutils.unpack_tuple(builder, values[1]):
            address, length = cgutils.unpack_tuple(builder, span)
            copies.append(
                api.bytes_from_string_and_size(builder.inttoptr(address, api.cstring), length)
            )
        answer = api.call_function_objargs(builder.inttoptr(values[0], api.pyobj), copies)
        result = api.float_as_double(answer)
        api.err_clear()  # Ctrl-C can come before the function has begun to catch it.
        for each in (answer, *copies):
            api.decref(each)
        api.gil_release(lock)
        return result

    span = types.UniTuple(types.intp, 2)
    return types.float64(types.intp, types.UniTuple(span, len(spans))), generate


@intrinsic
def record_on_stack(typing_context: Any, record_type: Any) -> Any:
    """Return an unfilled record, which lasts until the caller returns."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        words = cgutils.alloca_once(builder, ir.IntType(64), -(-record_type.dtype.size // 8))
        return builder.bitcast(words, context.get_value_type(signature.return_type))

    return record_type.dtype(record_type), generate
