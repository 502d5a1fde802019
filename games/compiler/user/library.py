"""What searches commonly take from Python's library, and numba lacks."""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

import numpy as np
from numba import types

from games.compiler.user.kinds import overload

_helperlib: Any = import_module("numba._helperlib")


@overload(random.choice)
def _choice(items: Any) -> Any:
    return lambda items: items[random.randrange(len(items))]


@overload(random.shuffle)
def _shuffle(items: Any) -> Any:
    def shuffle(items: Any) -> None:
        for last in range(len(items) - 1, 0, -1):
            other = random.randrange(last + 1)
            items[last], items[other] = items[other], items[last]

    return shuffle if isinstance(items, types.List) else None


@overload(any)
def _any(items: Any) -> Any:
    return lambda items: len([1 for each in items if each]) > 0


@overload(all)
def _all(items: Any) -> Any:
    return lambda items: len([1 for each in items if not each]) == 0


def seed_this_thread() -> None:
    """Seed this thread's compiled random numbers from Python's, so that a seeded game repeats."""
    for state in (_helperlib.rnd_get_py_state_ptr(), _helperlib.rnd_get_np_state_ptr()):
        _helperlib.rnd_seed(state, random.getrandbits(32))


@contextmanager
def pythons_random_numbers() -> Iterator[None]:
    """Have this thread's compiled code go on with the numbers of `random` and `np.random`.

    numba has the same generator as they do, but a state of its own.
    """
    ours, numpys = _helperlib.rnd_get_py_state_ptr(), _helperlib.rnd_get_np_state_ptr()
    version, (*words, index), spare = random.getstate()
    name, numpy_words, numpy_index, *numpy_spare = np.random.get_state(legacy=True)
    _helperlib.rnd_set_state(ours, (index, words))
    _helperlib.rnd_set_state(numpys, (int(numpy_index), np.asarray(numpy_words).tolist()))
    yield
    index, words = _helperlib.rnd_get_state(ours)
    random.setstate((version, (*words, index), spare))
    index, words = _helperlib.rnd_get_state(numpys)
    state: Any = (name, words, index, *numpy_spare)
    np.random.set_state(state)
