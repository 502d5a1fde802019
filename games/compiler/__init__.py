"""Everything that turns our Python into machine code, and all use of numba's internals."""

from games.compiler.jit import (
    Array,
    Bits,
    Kernel,
    Move,
    Struct,
    inline,
    kernel,
    record_type,
    routine,
    spliced,
    struct,
)
from games.compiler.token import Token

__all__ = [
    "Array",
    "Bits",
    "Kernel",
    "Move",
    "Struct",
    "Token",
    "inline",
    "kernel",
    "record_type",
    "routine",
    "spliced",
    "struct",
]
