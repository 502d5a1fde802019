"""What the numba types of this package share: each belongs to one game."""

from functools import partial
from typing import Any, Self

from numba import extending, types

from games.compiler.user.operations import Operations

# `strict` would have each lambda repeat the annotations of the function that returns it.
_OPTIONS = {"strict": False, "jit_options": {"forceinline": True, "boundscheck": False}}
overload = partial(extending.overload, **_OPTIONS)
overload_attribute = partial(extending.overload_attribute, **_OPTIONS)
overload_method = partial(extending.overload_method, **_OPTIONS)

_operations: dict[str, Operations] = {}


class GameType(types.Hashable):
    """It holds only a name, so that a kernel's signature can be stored with the kernel."""

    prefix: str

    def __init__(self, game_name: str) -> None:
        self.game_name = game_name
        super().__init__(f"{self.prefix}_{game_name}")

    @classmethod
    def of(cls, operations: Operations) -> Self:
        _operations[operations.name] = operations
        return cls(operations.name)

    @property
    def operations(self) -> Operations:
        return operations_named(self.game_name)


def operations_named(game_name: str) -> Operations:
    return _operations[game_name]


def call_python(boxer: Any, function: Any, game_name: str, *objects: Any) -> Any:
    """Emit `function(game_name, *objects)`, which uses up the objects."""
    api = boxer.pyapi
    callee, name = (api.unserialize(api.serialize_object(each)) for each in (function, game_name))
    result = api.call_function_objargs(callee, (name, *objects))
    for each in (callee, name, *objects):
        api.decref(each)
    return result
