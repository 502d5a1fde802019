"""How one cached kernel serves many games.

A token is an empty value whose numba *type* stands for a set of functions and constants. In a
kernel, `token.play(...)` is resolved while compiling and costs nothing at run time. The type's
name holds the members' fingerprint, so each game has its own entry in the cache.
"""

from functools import cached_property
from typing import Any

from numba import types
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import NativeValue, lower_getattr_generic, models, register_model, unbox

from games.compiler.fingerprint import fingerprint

_members_by_type: dict[str, dict[str, Any]] = {}


class Token:
    """Named compiled helpers and integer constants, to pass into a kernel as one argument."""

    def __init__(self, **members: Any) -> None:
        vars(self).update(members)

    @cached_property
    def _numba_type_(self) -> "_TokenType":
        # Not at once: the members may call functions that their module has yet to define.
        members = {name: each for name, each in sorted(vars(self).items()) if name[0] != "_"}
        name = _type_name(members)
        _members_by_type[name] = members
        return _TokenType(name)

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"this token has no member {name!r}")


class _TokenType(types.Opaque):
    pass


register_model(_TokenType)(models.OpaqueModel)


def _type_name(members: dict[str, Any], *, afresh: bool = False) -> str:
    return f"token_{fingerprint(members, afresh=afresh)}"


def is_out_of_date(numba_type: Any) -> bool:
    """Say whether this is a token's type whose members have changed since it was named."""
    if not isinstance(numba_type, _TokenType):
        return False
    return _type_name(_members_by_type[numba_type.name], afresh=True) != numba_type.name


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
