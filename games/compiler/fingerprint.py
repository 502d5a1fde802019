"""A digest of all that decides the machine code of a compiled function.

numba's own cache watches only the file of the cached function, so it misses an edit to a helper
or to a table elsewhere, and cannot tell apart two functions that one factory made. This follows
the function as the compiler will: its bytecode, its closure, and each global that it names.
So an edit compiles again exactly the kernels that it can change.
"""

import functools
import hashlib
import sys
from collections.abc import Iterator
from enum import Enum
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, TypeAlias

import numpy as np
from numba.core.dispatcher import Dispatcher
from numba.extending import _Intrinsic

LIBRARIES = sys.stdlib_module_names | {"numba", "llvmlite", "numpy"}
"""Their versions are part of the cache's key, so their names say enough."""
CODE_GENERATORS = ("floats", "jit", "lanes", "linking", "token")
"""The modules of this package that shape machine code without being named in it."""
FUNCTIONS = (FunctionType, Dispatcher, _Intrinsic)

Function: TypeAlias = Any
Description = tuple[str, list[Function]]
"""A function in words, and the functions that it may call, which the words leave blank."""


def fingerprint(value: object, *, afresh: bool = False) -> str:
    """Digest a function, or any value that holds some.

    A function is described as it was when first met, as numba freezes it. `afresh` looks again.
    """
    reached: list[Function] = []
    parts = [_generators(), _text(value, reached)]
    numbers: dict[int, int] = {}
    for function in reached:  # The list grows as it is read.
        if id(function) not in numbers:
            numbers[id(function)] = len(numbers)
            text, called = _describe(function) if afresh else _as_first_met(function)
            parts.append(text)
            reached += called
    parts.append(str([numbers[id(function)] for function in reached]))
    return _digest("\0".join(parts).encode(errors="backslashreplace"))


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:24]


@functools.cache
def _generators() -> str:
    paths = (Path(__file__).with_name(f"{name}.py") for name in CODE_GENERATORS)
    return _digest(b"".join(path.read_bytes() for path in paths))


def _as_first_met(function: Function) -> Description:
    if "_description" not in vars(function):
        function._description = _describe(function)
    return function._description


def _describe(function: Any) -> Description:
    options = sorted(getattr(function, "targetoptions", {}).items())
    plain = getattr(function, "py_func", None) or getattr(function, "_defn", function)
    codes = list(nested_code(plain.__code__))
    names = list(dict.fromkeys(name for code in codes for name in code.co_names))
    facts = [
        options,
        [_instructions(code, plain.__doc__) for code in codes],
        plain.__defaults__,
        plain.__kwdefaults__,
        [_as_named(cell.cell_contents, names) for cell in plain.__closure__ or ()],
        _members(plain.__globals__, names),
    ]
    called: list[Function] = []
    return _text(facts, called), called


def nested_code(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested_code(constant)


def _instructions(code: CodeType, docstring: str | None) -> str:
    constants = [
        sorted(map(repr, each)) if isinstance(each, frozenset) else each
        for each in code.co_consts
        if not isinstance(each, CodeType) and (each is None or each is not docstring)
    ]
    return repr((code.co_code, code.co_argcount, code.co_varnames, code.co_names, constants))


def _members(
    namespace: dict[str, Any], names: list[str], within: tuple[ModuleType, ...] = ()
) -> dict[str, Any]:
    return {name: _as_named(namespace[name], names, within) for name in names if name in namespace}


def _as_named(value: Any, names: list[str], within: tuple[ModuleType, ...] = ()) -> Any:
    """Of a module, only the members that the code names can matter."""
    if not isinstance(value, ModuleType):
        return value
    if is_library(value.__name__) or value in within:
        return value.__name__
    return _members(vars(value), names, (*within, value))


def is_library(module_name: str | None) -> bool:
    return (module_name or "").partition(".")[0] in LIBRARIES


def _text(value: Any, called: list[Function]) -> str:
    """Write a value out, and add any functions in it to `called`."""
    if isinstance(value, FUNCTIONS) and not is_library(value.__module__):
        called.append(value)
        return "function"
    if isinstance(value, np.ndarray | np.void):
        return f"{value.dtype}{value.shape}{value.strides}{_digest(value.tobytes())}"
    if isinstance(value, dict):
        return _text([*value.items()], called)
    if isinstance(value, tuple | list):
        items = ",".join(_text(each, called) for each in value)
        return f"{type(value).__name__}{getattr(value, '_fields', '')}[{items}]"
    if isinstance(value, type):
        members = [*value] if issubclass(value, Enum) else getattr(value, "_fields", None)
        return f"{value.__module__}.{value.__qualname__}{members}"
    if hasattr(type(value), "_numba_type_"):
        return str(value._numba_type_)
    # A plain object's `repr` holds its address, which is no part of the code.
    return repr(value).partition(" at 0x")[0] if not isinstance(value, str) else repr(value)
