"""Four `uint64` words that one instruction works on together.

These are LLVM's portable vectors: one register with AVX2, two with SSE or NEON. They take the
operators `& | ^ + - << >>`, and a plain integer on either side stands for four copies of itself.
"""

import operator
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

Lanes: TypeAlias = Any
"""Four `uint64` words. They exist only inside compiled code."""

WIDTH = 4
VECTOR = ir.VectorType(ir.IntType(64), WIDTH)
INSTRUCTIONS = {
    operator.and_: "and_",
    operator.or_: "or_",
    operator.xor: "xor",
    operator.add: "add",
    operator.sub: "sub",
    operator.lshift: "shl",
    operator.rshift: "lshr",
}


class VectorType(types.Type):
    """numba's type for one of LLVM's vectors."""

    def __init__(self, name: str, vector: Any) -> None:
        super().__init__(name)
        self.vector = vector


register_model(VectorType)(lambda manager, kind: models.PrimitiveModel(manager, kind, kind.vector))
LANES = VectorType("lanes", VECTOR)


def broadcast(builder: Any, vector_type: Any, number: Any) -> Any:
    """Emit a vector that has `number` in every lane."""
    first = builder.insert_element(vector_type(None), number, cgutils.int32_t(0))
    return builder.shuffle_vector(
        first, first, ir.VectorType(cgutils.int32_t, vector_type.count)(None)
    )


def define_operator(
    kind: VectorType, scalar: Any, operation: Any, instruction: str, **options: Any
) -> None:
    """Let `operation` take two vectors, or a vector and a `scalar` that stands for every lane."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        operands = (
            value
            if given == kind
            else broadcast(builder, kind.vector, context.cast(builder, value, given, scalar))
            for value, given in zip(values, signature.args, strict=True)
        )
        return getattr(builder, instruction)(*operands, **options)

    @type_callable(operation)
    def _(typing_context: Any) -> Any:
        return lambda left, right: kind if kind in (left, right) else None

    for operands in ((kind, kind), (kind, types.Number), (types.Number, kind)):
        lower_builtin(operation, *operands)(generate)


@intrinsic
def load_lanes(typing_context: Any, row: Any) -> Any:
    """Read the first four words of a contiguous `uint64` array."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        data = context.make_array(row)(context, builder, values[0]).data
        return builder.load(builder.bitcast(data, VECTOR.as_pointer()), align=8)

    return (LANES(row), generate) if (row.dtype, row.layout) == (types.uint64, "C") else None


@intrinsic
def union(typing_context: Any, lanes: Any) -> Any:
    """Return the bits that are set in any lane."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        function_type = ir.FunctionType(VECTOR.element, [VECTOR])
        name = f"llvm.vector.reduce.or.v{WIDTH}i64"
        return builder.call(
            cgutils.get_or_insert_function(builder.module, function_type, name), values
        )

    return types.uint64(LANES), generate


for _operation, _instruction in INSTRUCTIONS.items():
    define_operator(LANES, types.uint64, _operation, _instruction)
