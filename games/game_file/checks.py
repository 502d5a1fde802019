"""Finds the mistakes in a game file that would otherwise show up far from their cause."""

import dis
import inspect
import linecache
import re
from itertools import pairwise
from numbers import Integral
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any, Protocol

import games
from games.compiler import Array, Move, Struct
from games.compiler.diagnosis import on_line
from games.encoding import Encoding, mover_and_waiter
from games.errors import InputError, quoted
from games.game import Game
from games.plumbing.spec import parse
from games.puzzle import Puzzle
from games.rules import OPTIONAL_HOOKS, Rules


class _Required(Protocol):
    """What the functions that have no default take and return."""

    @staticmethod
    def legal_moves(state: Struct, past: Array, moves: Array) -> int: ...
    @staticmethod
    def play(state: Struct, move: Move) -> None: ...
    @staticmethod
    def result(state: Struct) -> int: ...
    @staticmethod
    def key(state: Struct) -> int: ...


MODELS: dict[str, Any] = {
    **{name: getattr(_Required, name) for name in ("legal_moves", "play", "result", "key")},
    "count_moves": _Required.legal_moves,
    "describe": mover_and_waiter,
    **{name: hook for name, hook in vars(Encoding).items() if hasattr(hook, "py_func")},
    **{hook.__name__: hook for hook in OPTIONAL_HOOKS},
}
"""For each compiled function of a game, one with the same signature."""


def game_class(module: ModuleType) -> type[Game]:
    """Return the one game that a file defines and does not extend any further."""
    classes = [each for each in vars(module).values() if isinstance(each, type)]
    own = [each for each in dict.fromkeys(classes) if each.__module__ == module.__name__]
    bases = {base for each in own for base in each.__bases__}
    found = [each for each in own if issubclass(each, Game) and each not in bases]
    if len(found) == 1:
        if missing := sorted(found[0].__abstractmethods__):
            raise _at(found[0], f"{found[0].__name__} lacks {', '.join(missing)}")
        return found[0]
    if found:
        names = " and ".join(each.__name__ for each in found)
        raise _at(found[-1], f"a file holds one game, and this has {names}")
    name = Path(str(module.__file__)).name
    raise InputError(f"{name} defines no game: no class of its own extends games.game.Game")


def check_members(game: Game) -> None:
    """Make sure that it has all that a game needs, and a name that records can use."""
    kind = type(game)
    members = games.registry.members + ("onward", "heuristics") * isinstance(game, Puzzle)
    if missing := [name for name in members if not hasattr(game, name)]:
        raise _at(kind, f"{kind.__name__} lacks {', '.join(missing)}")
    if not isinstance(game.name, str) or not re.fullmatch("[a-z][a-z0-9_]*", game.name):
        raise _at(kind, f"its name must be one word in lower case, not {quoted(game.name)}")
    if game.name in games.registry.built_in:
        raise _at(kind, f"{game.name!r} is one of our games: give it a name of its own")
    if parse(game.spec).name != game.name:
        raise _at(kind, f"its spec must be its name and any options, not {quoted(game.spec)}")
    if not isinstance(game.sides, tuple | list) or len(game.sides) not in (1, 2):
        raise _at(kind, 'its sides must name one or two players, as in ("X", "O")')
    if not isinstance(game.rules, Rules):
        raise _at(kind, "its rules must be made by games.rules.Rules(...)")
    if "player" not in (getattr(game.state_type, "names", None) or ()):
        raise _at(kind, "its state_type must be a struct(...) with a field `player`")


def check_functions(game: Game) -> None:
    """Find the mistakes for which numba would point at our code, where the function is called."""
    members = vars(game.rules) | (vars(game.encoding.token) if game.encoding else {})
    for name, member in members.items():
        if name == "max_moves" or name.startswith("_"):
            continue
        if isinstance(member, FunctionType):
            raise _at(member, f"{member.__name__} is not compiled: put @inline above it")
        if not hasattr(member, "py_func"):
            raise _at(type(game), f"{name} must be a compiled function, not {quoted(member)}")
        function, model = member.py_func, inspect.unwrap(MODELS[name])
        wanted = inspect.signature(model).parameters
        try:
            inspect.signature(function).bind(*wanted)
        except TypeError:
            raise _at(function, f"{name} must take ({', '.join(wanted)})") from None
        if model.__annotations__["return"] is not None and _may_return_none(function):
            raise _at(function, f"{name} must return a value, whichever way it ends")
    if not isinstance(most := game.rules.max_moves, Integral) or most < 1:
        raise _at(type(game), f"max_moves must be a whole number from 1, not {quoted(most)}")


def _may_return_none(function: FunctionType) -> bool:
    steps = [(each.opname, each.argval) for each in dis.get_instructions(function)]
    returns_none = ("LOAD_CONST", None), ("RETURN_VALUE", None)
    return ("RETURN_CONST", None) in steps or returns_none in pairwise(steps)


def _at(definition: Any, reason: str) -> InputError:
    """Build an error that points at a function or a class."""
    path = inspect.getfile(definition)
    first = definition.__code__.co_firstlineno if isinstance(definition, FunctionType) else 1
    header = re.compile(rf"\s*(class|def)\s+{re.escape(definition.__name__)}\b")
    lines = enumerate(linecache.getlines(path)[first - 1 :], first)
    line = next((number for number, text in lines if header.match(text)), first)
    return InputError(on_line(path, line, reason))
