"""How one cached kernel serves many games.

A token is an empty value whose numba *type* stands for a set of functions and constants. In a
kernel, `token.play(...)` is resolved while compiling and costs nothing at run time. The type's
name holds a digest of the members' source, so each game has its own entry in the cache.
"""

import hashlib
from typing import Any

from numba import types
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import NativeValue, lower_getattr_generic, models, register_model, unbox

from games.compiler import sources

_members_by_type: dict[str, dict[str, Any]] = {}


class Token:
    """Named compiled helpers and integer constants, to pass into a kernel as one argument."""

    def __init__(self, **members: Any) -> None:
        functions = {name: member for name, member in members.items() if callable(member)}
        named = {name: f"{each.__module__}.{each.__qualname__}" for name, each in functions.items()}
        source = sources.digest(*(each.__module__ for each in functions.values()))
        identity = repr((sorted((members | named).items()), source))
        self._numba_type_ = _TokenType(
            f"token_{hashlib.sha256(identity.encode()).hexdigest()[:16]}"
        )
        _members_by_type[self._numba_type_.name] = members
        vars(self).update(members)

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"this token has no member {name!r}")


class _TokenType(types.Opaque):
    pass


register_model(_TokenType)(models.OpaqueModel)


@unbox(_TokenType)
def _unbox(token: Any, python_object: Any, unboxer: Any) -> Any:
    return NativeValue(unboxer.context.get_dummy_value())


@infer_getattr
class _MemberTypes(AttributeTemplate):
    key = _TokenType

    def generic_resolve(self, token: Any, name: str) -> Any:
        member = _members_by_type[token.name].get(name)
        return None if member is None else self.context.resolve_value_type(member)


@lower_getattr_generic(_TokenType)
def _member_value(context: Any, builder: Any, token: Any, value: Any, name: str) -> Any:
    member = _members_by_type[token.name][name]
    if callable(member):
        return context.get_dummy_value()
    return context.get_constant(context.typing_context.resolve_value_type(member), member)
