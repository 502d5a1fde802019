"""Lets a compiled search call a user's function of a position, and so needs no compiling for it.

The search holds two addresses. One is the function's machine code, if it is compiled. The other
leads back into Python, and is also tried when the first fails, for the sake of a traceback.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from engines.search import Search
from games.compiler import Array, Struct, inline
from games.compiler.intrinsics import address_of, call_compiled, seldom
from games.compiler.user.operations import machine_code, operations_of
from games.errors import InputError, quoted
from games.game import Game
from games.grid import SearchedPosition
from games.position import Position

UserFunction = Callable[[Position], Any]


class CallbackState:
    """The fields, in a search's own record, through which it calls."""

    compiled_address: int
    python_address: int
    """It is 0 if there is no user's function."""
    python_function: int


@inline
def has_function(callback: CallbackState) -> bool:
    return seldom(callback.python_address != 0)


@inline
def call_back(callback: CallbackState, state: Struct, past: Array) -> float:
    """Return the function's finite number for a state. After an error it is 0, until the stop."""
    value, arguments = math.nan, (address_of(state), address_of(past), len(past))
    if callback.compiled_address:
        value = call_compiled(callback.compiled_address, arguments)
    if not math.isfinite(value):
        value = call_compiled(callback.python_address, (*arguments, callback.python_function))
    return value


class Callback:
    """A user's function, made ready for one game. Making it compiles the function if need be."""

    def __init__(self, game: Game, function: UserFunction) -> None:
        self.game, self.function = game, getattr(function, "interpreted", function)
        is_compiled = self.function is not function
        self._program = function.for_searches(game) if is_compiled else None  # type: ignore[attr-defined]
        bridge = operations_of(game).call_python
        bridge.prepare(0, 0, 0, 0)
        self._bridge = machine_code(bridge.overloads[bridge.signatures[0]])
        self._grids, self._bound_call = game.stepper.grids, self._call
        self._error: BaseException | None = None
        self._search: Search | None = None

    def install(self, record: CallbackState) -> None:
        """Make a search's record call this. The record must not outlive it."""
        record.compiled_address = machine_code(self._program.kernel) if self._program else 0
        record.python_address, record.python_function = self._bridge, id(self._bound_call)

    @contextmanager
    def during(self, search: Search) -> Iterator[None]:
        """Enclose a search. The function's first exception stops it, and is then raised here."""
        self._error, self._search = None, search
        if self._program and self._program.uses_random:
            from games.compiler.user.library import seed_this_thread

            search.on_thread_start = seed_this_thread
            seed_this_thread()
        yield
        if self._error is not None:
            raise self._error

    def value_of(self, position: Position) -> float:
        """Call the function from Python, and check its answer."""
        value = self.function(position)
        try:
            if math.isfinite(value):
                return float(value)
        except (TypeError, OverflowError):
            pass
        name = getattr(self.function, "__name__", "the function")
        raise InputError(
            f"{name} returned {quoted(value)} for {position}: it must be a finite number"
        )

    def _call(self, block: bytes, past: bytes) -> float:
        if self._error is None:
            try:
                return self.value_of(SearchedPosition(self._grids, block, past))
            except BaseException as error:
                self._error = error
        if self._search is not None:
            self._search.stop_flag[0] = 1
        return 0.0
