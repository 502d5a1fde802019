"""A move in a user's compiled code. It is an integer there, and becomes its text when asked to."""

import operator
from typing import Any

from numba import objmode, types
from numba.extending import (
    box,
    intrinsic,
    make_attribute_wrapper,
    models,
    register_model,
)

from games.compiler.user.kinds import (
    GameType,
    call_python,
    operations_named,
    overload,
    overload_method,
)


class MoveType(GameType):
    """The game's integer for a move, and the key of the position in which it was legal."""

    prefix = "move"


@register_model(MoveType)
class _MoveModel(models.StructModel):
    def __init__(self, manager: Any, move: MoveType) -> None:
        super().__init__(manager, move, [("code", types.int64), ("origin", types.uint64)])


make_attribute_wrapper(MoveType, "code", "_code")
make_attribute_wrapper(MoveType, "origin", "_origin")


def _move_text(game_name: str, code: int) -> str:
    return operations_named(game_name).game.stepper.move_texts[code]


@box(MoveType)
def _box(move: MoveType, value: Any, boxer: Any) -> Any:
    code = boxer.box(types.int64, boxer.builder.extract_value(value, 0))
    return call_python(boxer, _move_text, move.game_name, code)


def _is_move(kind: Any) -> bool:
    return isinstance(kind, MoveType)


@overload_method(MoveType, "__str__")
def _text(move: Any) -> Any:
    def text_from_python(move: Any) -> str:
        with objmode(text="unicode_type"):
            text = move
        return text  # noqa: RET504

    return text_from_python


@intrinsic
def known(typing_context: Any, optional: Any) -> Any:
    """Unwrap a variable that numba thinks may be None."""
    kind = getattr(optional, "type", optional)
    return kind(kind), lambda context, builder, _, values: _retained(context, builder, kind, values)


def _retained(context: Any, builder: Any, kind: Any, values: Any) -> Any:
    context.nrt.incref(builder, kind, values[0])
    return values[0]


@overload(operator.eq)
def _equal(one: Any, other: Any) -> Any:
    if _is_move(one) and _is_move(other):
        return lambda one, other: one._code == other._code
    if _is_move(one) and isinstance(other, types.UnicodeType):
        return lambda one, other: str(one) == other
    if _is_move(one) and isinstance(other, types.Optional):
        return lambda one, other: other is not None and one == known(other)
    if _is_move(one) and isinstance(other, types.NoneType):
        return lambda one, other: False
    if _is_move(other) and isinstance(one, types.UnicodeType | types.Optional | types.NoneType):
        return lambda one, other: other == one
    return None


@overload(operator.ne)
def _unequal(one: Any, other: Any) -> Any:
    return (lambda one, other: not one == other) if _is_move(one) or _is_move(other) else None  # noqa: SIM201


@overload(operator.lt)
def _less(one: Any, other: Any) -> Any:
    """Sorting (score, move) pairs comes to this on a tie, and must break it as Python does."""
    return (lambda one, other: str(one) < str(other)) if _is_move(one) and _is_move(other) else None


@overload(operator.gt)
def _greater(one: Any, other: Any) -> Any:
    return (lambda one, other: other < one) if _is_move(one) and _is_move(other) else None


@overload(operator.getitem)
def _letters(move: Any, index: Any) -> Any:
    return (lambda move, index: str(move)[index]) if _is_move(move) else None


@overload(operator.contains)
def _contains(move: Any, part: Any) -> Any:
    return (lambda move, part: part in str(move)) if _is_move(move) else None


@overload(len)
def _length(move: Any) -> Any:
    return (lambda move: len(str(move))) if _is_move(move) else None


@overload(bool)
def _truth(move: Any) -> Any:
    return (lambda move: True) if _is_move(move) else None


@overload_method(MoveType, "__hash__")
def _hash(move: Any) -> Any:
    return lambda move: move._code
