"""Arithmetic on a whole row of `int16`, up to 32 lanes at a time, as LLVM's portable vectors.

A plain loop would not do: LLVM unrolls a short one first, and then leaves it as single steps.
The first row must be a record's field, so that its length is known. The other is as long.
"""

import math
from collections.abc import Iterator
from functools import reduce
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from games.compiler.lanes import broadcast

LANES = 16
"""A row's length is a multiple of this."""


def _are_rows(first: Any, second: Any) -> bool:
    is_whole = isinstance(first, types.NestedArray) and first.shape[0] % LANES == 0
    return is_whole and second.layout == "C" and first.dtype == second.dtype == types.int16


def _vector_type(signature: Any, bits: int = 16) -> Any:
    """Take twice the lanes if they divide the row. LLVM splits what the processor cannot hold."""
    return ir.VectorType(ir.IntType(bits), math.gcd(signature.args[0].shape[0], 2 * LANES))


def _vectors(context: Any, builder: Any, signature: Any, values: Any) -> Iterator[tuple[Any, ...]]:
    """Go through both rows, yielding the address in the first and the vectors of both."""
    narrow = _vector_type(signature)
    starts = [
        builder.bitcast(context.make_array(kind)(context, builder, row).data, narrow.as_pointer())
        for kind, row in zip(signature.args[:2], values, strict=False)
    ]
    for number in range(signature.args[0].shape[0] // narrow.count):
        addresses = [builder.gep(start, [cgutils.int32_t(number)]) for start in starts]
        yield addresses[0], *(builder.load(address, align=2) for address in addresses)


def _lanes(builder: Any, vector: Any, places: list[int]) -> Any:
    chosen = ir.Constant(ir.VectorType(cgutils.int32_t, len(places)), places)
    return builder.shuffle_vector(vector, vector, chosen)


@intrinsic
def add_row(typing_context: Any, sums: Any, row: Any, factor: Any) -> Any:
    """Do `sums += factor * row`."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        factors = broadcast(builder, _vector_type(signature), values[2])
        for address, totals, terms in _vectors(context, builder, signature, values):
            builder.store(builder.add(totals, builder.mul(terms, factors)), address, align=2)
        return context.get_dummy_value()

    return (types.void(sums, row, types.int16), generate) if _are_rows(sums, row) else None


@intrinsic
def weigh_squares(typing_context: Any, sums: Any, weights: Any, limit: Any) -> Any:
    """Return `sum(weights * sums.clip(0, limit) ** 2)`. A weight times `limit` must fit `int16`."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        narrow, wide = _vector_type(signature), _vector_type(signature, 32)
        bounds, pairs = {"<": narrow(None), ">": broadcast(builder, narrow, values[2])}, []
        for _, levels, factors in _vectors(context, builder, signature, values):
            for beyond, bound in bounds.items():
                levels = builder.select(builder.icmp_signed(beyond, levels, bound), bound, levels)
            weighted = builder.sext(builder.mul(levels, factors), wide)
            terms = builder.mul(weighted, builder.sext(levels, wide))
            # Processors multiply and add neighbouring lanes in one instruction.
            pairs.append(
                builder.add(
                    *(_lanes(builder, terms, [*range(odd, wide.count, 2)]) for odd in (0, 1))
                )
            )
        total = reduce(builder.add, pairs)
        kind = ir.FunctionType(wide.element, [total.type])
        name = f"llvm.vector.reduce.add.v{total.type.count}i32"
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), [total])

    return (types.int32(sums, weights, types.int16), generate) if _are_rows(sums, weights) else None
