"""Compiles a user's function, with all that it calls, into one kernel that is cached on disk."""

import builtins
import dis
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from types import CellType, FunctionType, ModuleType
from typing import Any

import numpy as np
from numba.core.runtime import rtsys

import games.compiler.user.library
import games.compiler.user.outcome  # noqa: F401  These two teach numba, and export nothing.
from games.compiler.cache import UncachableError
from games.compiler.diagnosis import explain
from games.compiler.fingerprint import fingerprint, is_library, nested_code
from games.compiler.jit import Kernel, _Helper
from games.compiler.user.optimising import EntryPipeline
from games.compiler.user.recursion import ReturnTypes, UserPipeline
from games.compiler.user.rewriting import ADDED_GLOBALS, rewritten
from games.errors import CompileError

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
    """A frozen copy of a function and of the globals that it reaches, compiled for one signature.

    `wrap` is given the copy, and returns the function that the kernel is to be.
    """

    def __init__(
        self, function: FunctionType, wrap: Callable[[Any], Any], signature: tuple[Any, ...]
    ) -> None:
        self.uses_random = False
        self._returns = ReturnTypes()
        while True:
            self._copies: dict[FunctionType, Any] = {}
            self._seen: list[tuple[Callable[[], Any], Any, Any]] = []
            corrected, self._returns.first_error = dict(self._returns.corrected), None
            try:
                entry = wrap(self._frozen_function(function))
                self.kernel = _compiled(entry, self._copies.values(), signature)
                """numba's result, with the kernel's `entry_point` and `library`."""
                return
            except OSError:
                raise
            except Exception as error:  # numba fails in many ways on code that it does not know.
                if self._returns.corrected == corrected:
                    reason = explain(self._returns.first_error or error)
                    raise CompileError(f"cannot compile {function.__name__}: {reason}") from None

    def is_current(self) -> bool:
        """Say whether the globals still have the values that were frozen, as in a notebook."""
        for read, value, contents in self._seen:
            if read() is not value or (contents is not None and _contents(value) != contents):
                return False
        return True

    def _frozen_function(self, function: FunctionType) -> Any:
        if function in self._copies:
            return self._copies[function]
        code, namespace = rewritten(function), function.__globals__
        cells = tuple(CellType() for _ in code.co_freevars)
        # Loading a kernel imports its functions' modules by name, which the user's may not have.
        scope: dict[str, Any] = {"__name__": __name__, "__builtins__": vars(builtins)}
        copy = FunctionType(code, scope, None, function.__defaults__, cells)
        copy.__kwdefaults__ = function.__kwdefaults__
        options = OPTIONS | {"no_cpython_wrapper": True}
        pipeline = partial(UserPipeline, self._returns)
        helper = _Helper(copy, targetoptions=options, pipeline_class=pipeline)
        self._copies[function] = helper
        names = {name for each in nested_code(code) for name in each.co_names}
        self.uses_random |= "random" in names
        scope |= {
            name: self._frozen(ADDED_GLOBALS[name], names) for name in names & ADDED_GLOBALS.keys()
        }
        for name, line in _globals_read(code):
            if name in namespace and name not in scope:
                scope[name] = self._watched(lambda name=name: namespace.get(name), names)
            elif name not in scope and not hasattr(builtins, name):
                place = f'File "{code.co_filename}", line {line}'
                raise NameError(f"NameError: name {name!r} is not defined\n{place}")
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
            return value if is_library(plain.__module__) else self._frozen_function(plain)
        if isinstance(value, ModuleType) and not is_library(value.__name__):
            module = ModuleType(value.__name__)
            for name in names & vars(value).keys():
                member = self._watched(lambda name=name: getattr(value, name), names - {name})
                setattr(module, name, member)
            return module
        if type(value) in (list, tuple):
            return tuple(self._frozen(each, names) for each in value)
        self.uses_random |= "random" in str(getattr(value, "__qualname__", "")).lower()
        return value.copy() if isinstance(value, np.ndarray) else value


def _globals_read(code: Any) -> Iterator[tuple[str, int | None]]:
    for each in nested_code(code):
        for step in dis.get_instructions(each):
            if step.opname == "LOAD_GLOBAL":
                yield step.argval, step.positions and step.positions.lineno


def _compiled(entry: Any, helpers: Iterable[Any], signature: tuple[Any, ...]) -> Any:
    entry.__kwdefaults__ = {"compiler": _compiler_digest()}  # This is for the fingerprint.
    kernel = _Entry(entry, targetoptions=OPTIONS, pipeline_class=EntryPipeline)
    key = fingerprint(kernel), signature
    if key not in _kernels:
        for helper in helpers:  # Symbols are named after these, and two users' may meet.
            helper.py_func.__qualname__ += key[0]
        kernel.compile(signature)
        _kernels[key] = kernel.overloads[signature]
    return _kernels[key]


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
