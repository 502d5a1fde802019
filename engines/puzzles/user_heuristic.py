"""How compiled code calls a user's heuristic, which may give any finite number and may be slow."""

from typing import Any

import numpy as np

from engines.evaluation.callback import Callback, CallbackState, call_back
from engines.puzzles.solver import NO_PAST
from engines.search import Limits, Search
from games.compiler import Array, Struct, inline, kernel, record_type
from games.compiler.intrinsics import atomic_load

CALLER = record_type(CallbackState, end=np.bool_)
"""Without `end` an evaluator's record would begin with this one, and numba would warn of that."""
ROUNDING = 1e-4
"""How far out an estimate may be: a dozen roundings of a `float32` of about a hundred moves."""


def caller_of(callback: Callback) -> Struct:
    """Return the record through which a kernel calls. It must not outlive `callback`."""
    caller: Any = np.zeros(1, CALLER)[0]
    callback.install(caller)
    return caller


@inline
def estimate(caller: CallbackState, state: Struct, stop_flag: Array) -> float:
    """Call the function, unless the search has been stopped and no longer needs the answer."""
    return 0.0 if atomic_load(stop_flag, 0) else call_back(caller, state, NO_PAST)


def estimate_all(callback: Callback, states: Array) -> Array:
    """Return the function's number for each state, or raise its first exception."""
    search, estimates = Search(Limits()), np.zeros(len(states))
    arguments = caller_of(callback), states.copy(), estimates, search.stop_flag
    prepared = _estimate_all.prepare(*arguments)
    with callback.during(search):
        search.run(lambda: prepared(*arguments))
    return estimates


@kernel
def _estimate_all(caller: CallbackState, states: Array, estimates: Array, stop_flag: Array) -> None:
    for index in range(len(states)):
        estimates[index] = estimate(caller, states[index], stop_flag)
