"""The ways to compile a function: `kernel` for Python to call, and three kinds of helper.

Compiled code allocates nothing, holds no interpreter lock and checks no bounds. It works on
records and arrays that Python made. A function may call itself, directly or through `spliced`.
"""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any, Generic, ParamSpec, TypeAlias, TypeVar, cast, get_type_hints

import numba
import numpy as np
from numba import types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.errors import NumbaError
from numba.core.registry import CPUDispatcher
from numba.extending import typeof_impl

from games.compiler import cache
from games.compiler.diagnosis import keep_place
from games.compiler.fingerprint import fingerprint
from games.compiler.linking import HelperPipeline, KernelPipeline
from games.compiler.token import is_out_of_date
from games.plumbing.activity import announce
from games.plumbing.folders import cache_lock
from games.plumbing.registry import blame_users_file

# numba's integer and record types follow rules that mypy cannot, so these names are for readers.
Array: TypeAlias = Any
"""A NumPy array."""
Bits: TypeAlias = Any
"""A `uint64`. Keep it so: a variable that is sometimes `int64` becomes a float."""
Move: TypeAlias = Any
"""A game's integer for one move, from 0 to 2**31 - 1."""
Struct: TypeAlias = Any
"""One NumPy structured record, passed by pointer."""

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")
Function = TypeVar("Function", bound=Callable[..., Any])

SCALARS = {bool: np.bool_, int: np.int64, float: np.float32}
OPTIONS = {
    "nopython": True,
    "nogil": True,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
    "_nrt": False,
}


def struct(**fields: Any) -> np.dtype[Any]:
    """Define a record type. A field is a dtype, or a `(dtype, shape)` pair for an array."""
    layout = [(name, *_aligned(np.dtype(field))) for name, field in fields.items()]
    return np.dtype((np.record, np.dtype(layout, align=True)))


def record_type(declaration: type, **layouts: Any) -> np.dtype[Any]:
    """Define a record type from a class that declares and explains its fields.

    A `bool`, an `int` or a `float` needs no more. Give every other field's layout as for `struct`.
    """
    fields = get_type_hints(declaration)
    scalars = {name: SCALARS[kind] for name, kind in fields.items() if name not in layouts}
    return struct(**dict.fromkeys(fields) | scalars | layouts)


def _aligned(field: np.dtype[Any]) -> tuple[np.dtype[Any], tuple[int, ...]]:
    """NumPy forgets a type's alignment on making it a record, so a nested one is laid out anew."""
    base = field.base
    if base.names:
        base = np.dtype([(name, base[name]) for name in base.names], align=True)
    return base, field.shape


_record_type = lru_cache(maxsize=256)(numba.from_dtype)


@typeof_impl.register(np.void)
def _type_of_record(record: Struct, context: object) -> Any:
    """numba would work a large record's type out again at each call, which takes milliseconds."""
    return _record_type(record.dtype)


class _Compiled(CPUDispatcher):
    """Compiles once for each argument type, never again for each literal value."""

    def fold_argument_types(self, arguments: Any, keywords: Any) -> Any:
        return super().fold_argument_types(_plain(arguments), keywords)

    def get_call_template(self, arguments: Any, keywords: Any) -> Any:
        return super().get_call_template(_plain(arguments), keywords)


def _plain(arguments: Any) -> tuple[Any, ...]:
    return tuple(types.unliteral(argument) for argument in arguments)


class _Helper(_Compiled):
    def __call__(self, *arguments: Any) -> Any:
        return self.py_func(*arguments)

    def compile(self, signature: Any) -> Any:
        try:
            return super().compile(signature)
        except NumbaError as error:
            keep_place(error)
            raise

    def add_overload(self, result: Any) -> None:
        # numba finds a compiled function by its machine code, and a helper has none of its own.
        result = result._replace(entry_point=object())
        self.targetctx.insert_user_function(result.entry_point, result.fndesc, [result.library])
        self.overloads[result.signature.args] = result


class Kernel(_Compiled, Generic[Parameters, Result]):
    """A compiled function that Python can call, cached on disk."""

    __call__: Callable[Parameters, Result]

    def prepare(self, *arguments: Any) -> Callable[..., Result]:
        """Compile or load for arguments like these, without running: do it before a clock starts.

        The returned function skips dispatch, so it is quicker to call and checks no types.
        """
        return self.compile(tuple(numba.typeof(argument) for argument in arguments))

    @global_compiler_lock
    def compile(self, signature: Any) -> Callable[..., Result]:
        signature = tuple(signature)
        if signature not in self.overloads:
            name = cache.file_name(self, signature)
            if not self._load(name):
                self._build(name, signature)
        return cast("Callable[..., Result]", self.overloads[signature].entry_point)

    def _load(self, name: str) -> bool:
        result = cache.load(name, self.targetctx)
        if result is not None:
            self.targetctx.insert_user_function(result.entry_point, result.fndesc, [result.library])
            self.add_overload(result)
        return result is not None

    def _build(self, name: str, signature: tuple[Any, ...]) -> None:
        with announce("Compiling (first use only)"), cache_lock(name):
            if self._load(name):
                return
            # Symbols are named after the function, and two versions of it may meet in a process.
            self.py_func.__qualname__ = Path(name).stem
            with _collector_paused(), _blaming_users_files():
                super().compile(signature)
            # After `importlib.reload`, an old function sees new globals: its name no longer fits.
            is_changed = fingerprint(self, afresh=True) != fingerprint(self)
            if not (is_changed or any(map(is_out_of_date, signature))):
                cache.save(name, self.overloads[signature])


@contextmanager
def _blaming_users_files() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if fault := blame_users_file(error):
            raise fault from None
        raise


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Compiling makes so many objects that looking for garbage among them slows it."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def kernel(function: Callable[Parameters, Result]) -> Kernel[Parameters, Result]:
    """Compile a function for Python to call. Compiled code should call helpers instead."""
    options = OPTIONS | {"forceinline": False}
    return Kernel(function, targetoptions=options, pipeline_class=KernelPipeline)


def routine(function: Function) -> Function:
    """Compile a large or recursive helper. Called from Python, it runs as plain Python."""
    return _helper(function, forceinline=False)


def inline(function: Function) -> Function:
    """Compile a small helper into each caller. Called from Python, it runs as plain Python."""
    return _helper(function, forceinline=True)


def spliced(function: Function) -> Function:
    """Paste a helper's source into its caller: the one way for it to call that caller back."""
    return _helper(function, inline="always")


def _helper(function: Function, **chosen: object) -> Function:
    options = OPTIONS | chosen | {"no_cpython_wrapper": True}
    return cast("Function", _Helper(function, targetoptions=options, pipeline_class=HelperPipeline))
