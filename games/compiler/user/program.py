"""Compiles a user's function, with all that it calls, into one kernel that is cached on disk."""

import dis
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import CellType, FunctionType, ModuleType
from typing import Any

import numpy as np
from numba.core import cgutils, imputils
from numba.core.errors import NumbaError, UnsupportedBytecodeError
from numba.core.runtime import rtsys

import games.compiler.user.library
import games.compiler.user.outcome  # noqa: F401  These two teach numba, and export nothing.
from games.compiler.cache import UncachableError
from games.compiler.diagnosis import explain
from games.compiler.fingerprint import LIBRARIES, fingerprint, nested_code
from games.compiler.jit import Kernel, _Helper
from games.compiler.linking import HelperPipeline, KernelPipeline
from games.errors import InputError

OPTIONS = {
    "nopython": True,
    "nogil": True,
    "boundscheck": True,
    "no_cfunc_wrapper": True,
    "forceinline": False,
}
"""Unlike our own code, a user's may allocate, and its indices and divisions are checked."""

_kernels: dict[tuple[str, tuple[Any, ...]], Any] = {}


class Program:
    """A frozen copy of a function and of the globals that it reaches, for one signature."""

    def __init__(self, function: FunctionType) -> None:
        self._copies: dict[FunctionType, Any] = {}
        self._seen: list[tuple[Callable[[], Any], Any, Any]] = []
        self._name = function.__name__
        self.uses_random = False
        self.main = self._frozen_function(function)

    def is_current(self) -> bool:
        """Say whether the globals still have the values that were frozen, as in a notebook."""
        for read, value, contents in self._seen:
            if read() is not value or (contents is not None and _contents(value) != contents):
                return False
        return True

    def compile(self, entry: Callable[..., Any], signature: tuple[Any, ...]) -> Any:
        """Compile a function that calls `main`. Return numba's result, or raise `InputError`."""
        entry.__kwdefaults__ = {"compiler": _compiler_digest()}  # This is for the fingerprint.
        compiled = _Entry(entry, targetoptions=OPTIONS, pipeline_class=KernelPipeline)
        key = fingerprint(compiled), signature
        if key not in _kernels:
            try:
                compiled.compile(signature)
            except (NumbaError, UnsupportedBytecodeError, NotImplementedError) as error:
                raise InputError(f"cannot compile {self._name}: {explain(error)}") from None
            _kernels[key] = compiled.overloads[signature]
        return _kernels[key]

    def _frozen_function(self, function: FunctionType) -> Any:
        if function in self._copies:
            return self._copies[function]
        code, namespace = function.__code__, function.__globals__
        cells = tuple(CellType() for _ in code.co_freevars)
        scope: dict[str, Any] = {
            name: namespace[name] for name in ("__name__", "__builtins__") if name in namespace
        }
        copy = FunctionType(code, scope, None, function.__defaults__, cells)
        options = OPTIONS | {"no_cpython_wrapper": True}
        helper = _Helper(copy, targetoptions=options, pipeline_class=_UserPipeline)
        self._copies[function] = helper
        names = {name for each in nested_code(code) for name in each.co_names}
        self.uses_random |= "random" in names
        for name in {*_globals_read(code)} & namespace.keys():
            scope[name] = self._watched(lambda name=name: namespace.get(name), names)
        for cell, original in zip(cells, function.__closure__ or (), strict=True):
            cell.cell_contents = self._watched(lambda cell=original: cell.cell_contents, names)
        return helper

    def _watched(self, read: Callable[..., Any], names: set[str]) -> Any:
        value = read()
        self._seen.append((read, value, _contents(value)))
        return self._frozen(value, names)

    def _frozen(self, value: Any, names: set[str]) -> Any:
        """Return a value as compiled code can use it. `names` are all that the reader mentions."""
        if isinstance(plain := getattr(value, "interpreted", value), FunctionType):
            return value if _is_library(plain.__module__) else self._frozen_function(plain)
        if isinstance(value, ModuleType) and not _is_library(value.__name__):
            module = ModuleType(value.__name__)
            for name in names & vars(value).keys():
                member = self._watched(lambda name=name: getattr(value, name), names - {name})
                setattr(module, name, member)
            return module
        if type(value) in (list, tuple):
            return tuple(self._frozen(each, names) for each in value)
        self.uses_random |= "random" in str(getattr(value, "__qualname__", "")).lower()
        return value.copy() if isinstance(value, np.ndarray) else value


def _is_library(module_name: str | None) -> bool:
    return (module_name or "").partition(".")[0] in LIBRARIES


def _globals_read(code: Any) -> Iterator[str]:
    for each in nested_code(code):
        yield from (step.argval for step in dis.get_instructions(each) if "GLOBAL" in step.opname)


def _contents(value: Any) -> Any:
    """Return what can change in a value, without its becoming another."""
    if isinstance(value, np.ndarray):
        return value.tobytes()
    return repr(value) if isinstance(value, list) else None


@cache
def _compiler_digest() -> str:
    return fingerprint([path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))])


class _Entry(Kernel[..., Any]):
    def _load(self, name: str) -> bool:
        rtsys.initialize(self.targetctx)  # numba's allocator, which our own kernels do without.
        return super()._load(name)

    def _build(self, name: str, signature: tuple[Any, ...]) -> None:
        with suppress(UncachableError):  # It reads a very large array, and works all the same.
            super()._build(name, signature)


class _UserPipeline(HelperPipeline):
    """Lets two functions call each other, as the textbook's `max_value` and `min_value` do.

    numba would look the callee up while running. Here it is in the same kernel.
    """

    def compile_extra(self, function: Any) -> Any:
        context = self.state.targetctx

        def call_by_name(builder: Any, name: str, signature: Any, values: Any) -> Any:
            returned, kinds, convention = signature.return_type, signature.args, context.call_conv
            kind = convention.get_function_type(returned, kinds)
            callee = cgutils.get_or_insert_function(builder.module, kind, name)
            status, result = convention.call_function(builder, callee, returned, kinds, values)
            with cgutils.if_unlikely(builder, status.is_error):
                convention.return_status_propagate(builder, status)
            return imputils.fix_returning_optional(context, builder, signature, status, result)

        context.call_unresolved = call_by_name
        return super().compile_extra(function)
