"""`@compiled`: the same function and the same answers, at compiled speed."""

import functools
import inspect
import weakref
from collections.abc import Callable
from contextlib import nullcontext
from types import FunctionType
from typing import TYPE_CHECKING, Any, NamedTuple

import numba
import numpy as np
from numba import types

from games.compiler.intrinsics import record_at, record_on_stack
from games.compiler.user.kinds import overload
from games.compiler.user.library import pythons_random_numbers
from games.compiler.user.moves import known
from games.compiler.user.operations import operations_of
from games.compiler.user.position import PositionType, rules_of, unowned_position
from games.compiler.user.program import Program
from games.errors import InputError, quoted
from games.position import Position

if TYPE_CHECKING:
    from games.game import Game

PLAIN_TYPES = {int: types.int64, float: types.float64, bool: types.boolean, type(None): types.none}


class Limits(NamedTuple):
    """A search's limits as compiled code sees them. Their type does not depend on which are set."""

    seconds: float | None
    nodes: int | None
    depth: int | None
    clock: float | None
    increment: float | None
    moves_to_go: int | None
    opponent_clock: float | None


REAL, WHOLE = types.Optional(types.float64), types.Optional(types.int64)
LIMITS = types.NamedTuple([REAL, WHOLE, WHOLE, REAL, REAL, WHOLE, REAL], Limits)

defined: "weakref.WeakSet[Compiled]" = weakref.WeakSet()
"""Every compiled function that still exists."""


class Compiled:
    """A user's function, compiled on its first call with each kind of arguments."""

    def __init__(self, function: Callable[..., Any]) -> None:
        function = getattr(function, "interpreted", function)
        if not isinstance(function, FunctionType):
            raise InputError(f"only a function can be compiled, not {quoted(function)}")
        functools.update_wrapper(self, function)
        self.interpreted = function
        self._signature = inspect.signature(function)
        self._programs: dict[tuple[Any, ...], Program] = {}
        defined.add(self)

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        values = self._all_arguments(arguments, options)
        program = self._prepared(values)
        try:
            with pythons_random_numbers() if program.uses_random else nullcontext():
                return program.kernel.entry_point(values)
        except Exception:
            pass
        # Compiled code knows no line numbers. Python meets the same error, and says where it is.
        return self.interpreted(*arguments, **options)

    def prepare(self, *arguments: Any, **options: Any) -> None:
        """Compile for arguments like these, without running: do it before a clock starts."""
        self._prepared(self._all_arguments(arguments, options))

    def _all_arguments(
        self, arguments: tuple[Any, ...], options: dict[str, Any]
    ) -> tuple[Any, ...]:
        if options or len(arguments) != len(self._signature.parameters):
            bound = self._signature.bind(*arguments, **options)
            bound.apply_defaults()
            arguments = (*bound.args, *bound.kwargs.values())
        return tuple(map(_for_compiled_code, arguments))

    def _prepared(self, values: tuple[Any, ...]) -> Program:
        signature = tuple(map(self._type_of, values))
        program = self._programs.get(signature)
        if program is None or not program.is_current():
            together = (types.StarArgTuple.from_types(signature),)
            program = self._programs[signature] = Program(self.interpreted, _from_python, together)
        return program

    def _type_of(self, value: Any) -> Any:
        if isinstance(value, Position):
            return position_type(value.game)
        if kind := PLAIN_TYPES.get(type(value)):
            return kind
        if isinstance(value, Limits):
            return LIMITS
        try:
            return numba.typeof(value)
        except ValueError:
            name = self.interpreted.__name__
            raise InputError(f"{name} is compiled, so it cannot take {quoted(value)}") from None

    def for_searches(self, game: "Game") -> Program:
        """Compile a function of one position, so that `call_compiled` can call it."""
        wrap = functools.partial(_from_search, position_type(game))
        return Program(self.interpreted, wrap, (types.intp,) * 3)

    def __getstate__(self) -> FunctionType:
        """As state, the function is whole before it is wrapped, even if it calls itself."""
        return self.interpreted

    def __setstate__(self, function: FunctionType) -> None:
        Compiled.__init__(self, function)

    def __repr__(self) -> str:
        return f"<compiled function {self.interpreted.__qualname__}>"


def _from_python(main: Any) -> Any:
    def entry(*arguments: Any) -> Any:
        return main(*arguments)

    return entry


def _as_number(value: Any) -> float:
    """In compiled code: return NaN for what is no number, which sends the call back to Python."""
    raise NotImplementedError


@overload(_as_number)
def _as_number_of(value: Any) -> Any:
    if isinstance(value, types.Optional):
        return lambda value: np.nan if value is None else _as_number(known(value))
    is_real = isinstance(value, types.Integer | types.Float | types.Boolean)
    return (lambda value: np.float64(value)) if is_real else (lambda value: np.nan)


def _from_search(kind: PositionType, main: Any) -> Any:
    borrow, block_type = kind.operations.borrow, kind.operations.block_type
    state_type = kind.operations.game.state_type

    def entry(state_address: int, past_address: int, past_length: int) -> float:
        block = record_on_stack(block_type)
        position = unowned_position(kind, block)
        block.past_address, block.past_length = past_address, past_length
        block.stack_floor, block.has_grid = 0, False
        borrow(rules_of(position), block, record_at(state_address, state_type))
        return _as_number(main(position))

    return entry


def _for_compiled_code(value: Any) -> Any:
    if hasattr(value, "increment"):
        return Limits(*(getattr(value, name) for name in Limits._fields))
    return value


@functools.cache
def position_type(game: "Game") -> PositionType:
    return PositionType.of(operations_of(game))
