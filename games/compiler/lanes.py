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


class _LanesType(types.Type):
    pass


LANES = _LanesType("lanes")
register_model(_LanesType)(lambda manager, lanes: models.PrimitiveModel(manager, lanes, VECTOR))


def _vector(builder: Any, words: Any) -> Any:
    vector = ir.Constant(VECTOR, ir.Undefined)
    for lane, word in enumerate(words):
        vector = builder.insert_element(vector, word, cgutils.int32_t(lane))
    return vector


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


def _define(operation: Any, instruction: str) -> None:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        operands = (
            each if each.type == VECTOR else _vector(builder, [each] * WIDTH) for each in values
        )
        return getattr(builder, instruction)(*operands)

    @type_callable(operation)
    def _(typing_context: Any) -> Any:
        return lambda left, right: LANES if LANES in (left, right) else None

    for operands in ((LANES, LANES), (LANES, types.Integer), (types.Integer, LANES)):
        lower_builtin(operation, *operands)(generate)


for _operation, _instruction in INSTRUCTIONS.items():
    _define(_operation, _instruction)
