"""`position.outcome()` in a user's compiled code: None, or how the game ended."""

import operator
from typing import Any

from numba import objmode, types
from numba.core import cgutils
from numba.core.imputils import impl_ret_borrowed
from numba.extending import (
    box,
    intrinsic,
    lower_builtin,
    make_attribute_wrapper,
    models,
    register_model,
)

from games.compiler.user.kinds import GameType, overload, overload_attribute, overload_method
from games.compiler.user.moves import known
from games.compiler.user.operations import NOBODY, UNFINISHED
from games.compiler.user.position import PositionType, block_of, room_for_moves, rules_of


class OutcomeType(GameType):
    prefix = "outcome"


class WinnerType(types.Type):
    """A player or None. numba's own type for that refuses to compare None with a number."""


WINNER = WinnerType("winner")


@register_model(OutcomeType)
class _OutcomeModel(models.StructModel):
    def __init__(self, manager: Any, outcome: OutcomeType) -> None:
        members = [("position", PositionType(outcome.game_name)), ("winner", WINNER)]
        super().__init__(manager, outcome, members)


@register_model(WinnerType)
class _WinnerModel(models.PrimitiveModel):
    def __init__(self, manager: Any, winner: WinnerType) -> None:
        super().__init__(manager, winner, manager.lookup(types.int64).get_value_type())


make_attribute_wrapper(OutcomeType, "position", "_position")
make_attribute_wrapper(OutcomeType, "winner", "winner")


@intrinsic
def _new_outcome(typing_context: Any, position: Any, winner: Any) -> Any:
    kind = OutcomeType(position.game_name)

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        outcome = cgutils.make_anonymous_struct(builder, values)
        return impl_ret_borrowed(context, builder, kind, outcome)

    return kind(position, types.int64), generate


@overload_method(PositionType, "outcome")
def _outcome(position: Any) -> Any:
    find_winner = position.operations.winner

    def outcome(position: Any) -> Any:
        winner = find_winner(rules_of(position), block_of(position), room_for_moves(position))
        return None if winner == UNFINISHED else _new_outcome(position, winner)

    return outcome


@overload(bool)
def _truth(value: Any) -> Any:
    if isinstance(value, types.Optional):
        return lambda value: value is not None and bool(known(value))
    if value is WINNER:
        return lambda value: _number(value) > 0
    return (lambda value: True) if isinstance(value, OutcomeType) else None


@overload_attribute(OutcomeType, "score")
def _score(outcome: Any) -> Any:
    """How a game counts its score, and words its reason, is known only to Python."""

    def score(outcome: Any) -> Any:
        position = outcome._position
        with objmode(is_counted="boolean", points="float64"):
            found = position.outcome().score
            is_counted, points = found is not None, float(found or 0)
        return points if is_counted else None

    return score


@overload_attribute(OutcomeType, "reason")
def _reason(outcome: Any) -> Any:
    def reason(outcome: Any) -> Any:
        position = outcome._position
        with objmode(text="unicode_type"):
            text = position.outcome().reason
        return text  # noqa: RET504

    return reason


@intrinsic
def _number(typing_context: Any, winner: Any) -> Any:
    return types.int64(WINNER), lambda context, builder, signature, values: values[0]


@box(WinnerType)
def _box(kind: WinnerType, value: Any, boxer: Any) -> Any:
    is_known = boxer.builder.icmp_signed("!=", value, value.type(NOBODY))
    optional = cgutils.make_anonymous_struct(boxer.builder, (value, is_known))
    return boxer.box(types.Optional(types.int64), optional)


@lower_builtin(operator.is_, WinnerType, types.none)
def _is_none(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.icmp_signed("==", values[0], values[0].type(NOBODY))


@overload(operator.eq)
def _equal(one: Any, other: Any) -> Any:
    if one is WINNER and isinstance(other, types.Number):
        return lambda one, other: one is not None and _number(one) == other
    if one is WINNER and other is WINNER:
        return lambda one, other: _number(one) == _number(other)
    if one is WINNER and other is types.none:
        return lambda one, other: one is None
    return (lambda one, other: other == one) if other is WINNER else None


@overload(operator.ne)
def _unequal(one: Any, other: Any) -> Any:
    return (lambda one, other: not one == other) if WINNER in (one, other) else None  # noqa: SIM201


@overload(int)
def _as_player(winner: Any) -> Any:
    def as_player(winner: Any) -> Any:
        if winner is None:
            raise TypeError("the game was drawn, so its winner is None")
        return _number(winner)

    return as_player if winner is WINNER else None


def _allow_arithmetic(operation: Any) -> None:
    @overload(operation)
    def with_winner(one: Any, other: Any) -> Any:
        if one is WINNER:
            return lambda one, other: operation(int(one), other)
        return (lambda one, other: operation(one, int(other))) if other is WINNER else None


for _operation in (operator.add, operator.sub, operator.mul, operator.xor, operator.getitem):
    _allow_arithmetic(_operation)
