"""Packs a player that exists only in this process, such as a notebook's function, for others.

All the user's own code travels by value, so workers play what is in memory here, import no
script, and need none of the user's modules on their disk.
"""

import hashlib
import importlib.machinery
import io
import linecache
import marshal
import pickle
import random
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from types import CodeType, ModuleType
from typing import Any

import cloudpickle
import numpy as np

from bots import Bot, load
from bots.fault import is_users_file
from bots.players import Player, as_player, seeded
from games.errors import InputError
from games.plumbing.registry import error_line
from games.plumbing.spec import Spec

GENERATORS = {
    id(vars(random)["_inst"]): "random:_inst",
    id(vars(np.random.mtrand)["_rand"]): "numpy.random.mtrand:_rand",
}
"""`from random import choice` binds one of these. A copy of it would escape the game's seed."""


@dataclass(frozen=True)
class Pickled:
    """A player's bytes, and a digest that changes with any code or value that it can reach."""

    data: bytes
    digest: str


def pickled(player: Player) -> Pickled:
    """Pack a player. This raises whatever pickle does, if it holds such a thing as a lock."""
    packer, digester = _Packer(), _Digester()
    with _users_modules_by_value():
        packer.dump(player)
        digester.dump(player)
    with seeded(0):
        pickle.loads(packer.file.getvalue())  # What cannot be rebuilt here will fail there too.
    sources = {name: linecache.getlines(name) for name in packer.filenames}
    folders = [str(Path(folder).absolute()) for folder in sys.path]
    data = pickle.dumps((folders, sources, packer.file.getvalue()))
    return Pickled(data, hashlib.sha256(digester.file.getvalue()).hexdigest())


def unpickled(path: Path) -> Player:
    """Return a new copy of the player in a file, whose globals are as they were when packed."""
    folders, sources, data = pickle.loads(path.read_bytes())
    sys.path += [folder for folder in folders if folder not in sys.path]
    for name, lines in sources.items():  # A traceback then shows the lines of a notebook's cell.
        linecache.cache[name] = (sum(map(len, lines)), None, lines, name)
    try:
        return pickle.loads(data)
    except Exception as error:
        raise InputError(f"a worker cannot rebuild a player: {error_line(error)}") from None


class _Packer(cloudpickle.Pickler):
    def __init__(self) -> None:
        self.file = io.BytesIO()
        self.filenames: set[str] = set()
        super().__init__(self.file)

    def reducer_override(self, value: Any) -> Any:
        if id(value) in GENERATORS:
            return resolve_name, (GENERATORS[id(value)],)
        if isinstance(value, CodeType):  # cloudpickle would drop the file's name.
            self.filenames.add(value.co_filename)
            return marshal.loads, (marshal.dumps(value),)
        if isinstance(value, Bot) and isinstance(spec := as_player(value), Spec):
            return load, (spec,)  # Without its tables or its process, and with the game's seed.
        return super().reducer_override(value)


class _Digester(_Packer):
    """Leaves out what differs from one run to the next. Its bytes are never loaded."""

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, CodeType):
            names = value.co_names, value.co_varnames, value.co_freevars
            counts = value.co_argcount, value.co_kwonlyargcount, value.co_flags
            steps = value.co_code, value.co_exceptiontable
            return list, ((repr((names, counts, steps)), value.co_consts),)
        reduced = super().reducer_override(value)
        if isinstance(value, type) and reduced is not NotImplemented and len(reduced) > 2:
            # cloudpickle gives each class a random number.
            return list, ((value.__qualname__, value.__bases__),), *reduced[2:]
        return reduced

    def persistent_id(self, value: Any) -> Any:
        if type(value) in (set, frozenset):  # The order of a set of texts differs in each process.
            return type(value).__name__, sorted(value, key=repr)
        return None


@contextmanager
def _users_modules_by_value() -> Iterator[None]:
    already = cloudpickle.list_registry_pickle_by_value()
    own = [each for name, each in sys.modules.copy().items() if _is_users(name, each)]
    own = [module for module in own if module.__name__ not in already]
    for module in own:
        cloudpickle.register_pickle_by_value(module)
    try:
        yield
    finally:
        for module in own:
            cloudpickle.unregister_pickle_by_value(module)


def _is_users(name: str, module: object) -> bool:
    if type(module) is not ModuleType or vars(module).get("__name__") != name:
        return False
    file = str(vars(module).get("__file__"))
    is_source = file.endswith(tuple(importlib.machinery.SOURCE_SUFFIXES))
    return is_source and Path(file).is_absolute() and is_users_file(file)
