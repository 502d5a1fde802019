"""A `Position` in a user's compiled code: a counted reference to a block of `operations.py`."""

import ctypes
import operator
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.errors import TypingError
from numba.core.imputils import impl_ret_borrowed
from numba.cpython.listobj import ListInstance
from numba.extending import (
    NativeValue,
    box,
    intrinsic,
    models,
    register_model,
    unbox,
)

from games.compiler.intrinsics import array_at
from games.compiler.user.kinds import (
    GameType,
    call_python,
    operations_named,
    overload,
    overload_attribute,
    overload_method,
)
from games.compiler.user.moves import MoveType, known
from games.position import KEY_BYTES, Position
from games.rules import cell as no_cell

STACK_BYTES = 2**19
"""How much stack a user's recursion may take. The smallest that a thread has is twice this."""
BYTES = types.Array(types.uint8, 1, "C")


class PositionType(GameType):
    prefix = "position"

    @property
    def block(self) -> Any:
        return numba.from_dtype(self.operations.block_type)


@register_model(PositionType)
class _PositionModel(models.StructModel):
    def __init__(self, manager: Any, position: PositionType) -> None:
        members = [("owner", types.MemInfoPointer(types.voidptr)), ("block", types.voidptr)]
        super().__init__(manager, position, members)


@intrinsic
def block_of(typing_context: Any, position: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = builder.extract_value(values[0], 1)
        return builder.bitcast(address, context.get_value_type(position.block))

    return position.block(position), generate


def _assembled(context: Any, builder: Any, kind: Any, owner: Any, address: Any) -> Any:
    position = cgutils.create_struct_proxy(kind)(context, builder)
    position.owner = builder.bitcast(owner, cgutils.voidptr_t)
    position.block = builder.bitcast(address, cgutils.voidptr_t)
    return position._getvalue()


# Between Python and compiled code.


def _new_block(game_name: str, position: Position) -> Any:
    block_type, past = operations_named(game_name).block_type, position.past
    memory = np.concatenate([np.zeros(block_type.itemsize, np.uint8), past.view(np.uint8)])
    address = memory.ctypes.data + block_type.itemsize
    memory[: block_type.itemsize].view(block_type)[0] = (
        position.key,
        address,
        len(past),
        0,
        False,
        position.state,
        0,
    )
    return memory


@unbox(PositionType)
def _unbox(kind: PositionType, position: Any, unboxer: Any) -> Any:
    context, builder = unboxer.context, unboxer.builder
    unboxer.pyapi.incref(position)
    memory = call_python(unboxer, _new_block, kind.game_name, position)
    array = context.make_array(BYTES)(context, builder, unboxer.unbox(BYTES, memory).value)
    unboxer.pyapi.decref(memory)
    return NativeValue(_assembled(context, builder, kind, array.meminfo, array.data))


def _position_of(game_name: str, address: int) -> Position:
    operations = operations_named(game_name)
    block = ctypes.string_at(address, operations.block_type.itemsize)
    fields = np.frombuffer(block, operations.block_type)[0]
    past = ctypes.string_at(int(fields["past_address"]), KEY_BYTES * int(fields["past_length"]))
    return operations.game.stepper.position_of(fields["state"].tobytes(), past)


@box(PositionType)
def _box(kind: PositionType, value: Any, boxer: Any) -> Any:
    address = boxer.builder.ptrtoint(boxer.builder.extract_value(value, 1), cgutils.intp_t)
    position = call_python(boxer, _position_of, kind.game_name, boxer.box(types.intp, address))
    boxer.context.nrt.decref(boxer.builder, kind, value)
    return position


# Memory.


@intrinsic
def _allocate(typing_context: Any, like: Any, keys: Any) -> Any:
    """Return a new position, and the address at which it has room for so many keys."""
    size = like.block.size

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        total = builder.add(builder.mul(values[1], values[1].type(KEY_BYTES)), values[1].type(size))
        owner = context.nrt.meminfo_alloc(builder, total)
        data = context.nrt.meminfo_data(builder, owner)
        end = builder.add(builder.ptrtoint(data, cgutils.intp_t), cgutils.intp_t(size))
        position = _assembled(context, builder, like, owner, data)
        return context.make_tuple(builder, signature.return_type, (position, end))

    return types.Tuple((like, types.intp))(like, types.intp), generate


@intrinsic
def unowned_position(typing_context: Any, reference: Any, block: Any) -> Any:
    """Return a position of the given type, in a block that somebody else keeps alive."""
    kind = reference.instance_type

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _assembled(context, builder, kind, cgutils.voidptr_t(None), values[1])

    return kind(reference, block), generate


@intrinsic
def room_for_moves(typing_context: Any, position: Any) -> Any:
    """Return the address of an array, on the stack, that can hold any list of moves."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        room = cgutils.alloca_once(
            builder, cgutils.int32_t, position.operations.game.rules.max_moves
        )
        return builder.ptrtoint(room, cgutils.intp_t)

    return types.intp(position), generate


@intrinsic
def _stack_pointer(typing_context: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind = ir.FunctionType(cgutils.voidptr_t, [cgutils.int32_t])
        frame = cgutils.get_or_insert_function(builder.module, kind, "llvm.frameaddress.p0")
        return builder.ptrtoint(builder.call(frame, [cgutils.int32_t(0)]), cgutils.intp_t)

    return types.intp(), generate


@intrinsic
def rules_of(typing_context: Any, position: Any) -> Any:
    token = numba.typeof(position.operations.game.rules)
    return token(position), lambda context, *_: context.get_dummy_value()


@intrinsic
def _grid_view(typing_context: Any, position: Any) -> Any:
    """Return the block's grid as an array that keeps the block alive."""
    grid_type = types.Array(types.int64, 2, "C", readonly=True)
    rows, columns = position.operations.game.start().board.shape

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        owner, block = cgutils.unpack_tuple(builder, values[0], 2)
        grid, number = context.make_array(grid_type)(context, builder), cgutils.intp_t
        start = builder.gep(block, [number(position.block.offset("grid"))])
        data = builder.bitcast(start, grid.data.type)
        shape, strides = [number(rows), number(columns)], [number(8 * columns), number(8)]
        context.populate_array(
            grid, data=data, shape=shape, strides=strides, itemsize=number(8), meminfo=owner
        )
        return impl_ret_borrowed(context, builder, grid_type, grid._getvalue())

    return grid_type(position), generate


@intrinsic
def _list_of_moves(typing_context: Any, position: Any, address: Any, count: Any, key: Any) -> Any:
    list_type = types.List(MoveType(position.game_name))

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        _, address, count, key = values
        codes = builder.inttoptr(address, cgutils.int32_t.as_pointer())
        moves = ListInstance.allocate(context, builder, list_type, count)
        moves.size = count
        with cgutils.for_range(builder, count) as loop:
            code = builder.sext(builder.load(builder.gep(codes, [loop.index])), ir.IntType(64))
            moves.inititem(loop.index, cgutils.make_anonymous_struct(builder, (code, key)))
        return moves.value

    return list_type(position, types.intp, types.intp, types.uint64), generate


# What a user's code can do with a position.


@overload_attribute(PositionType, "player")
def _player(position: Any) -> Any:
    return lambda position: np.int64(block_of(position).state.player)


@overload_attribute(PositionType, "key")
def _key(position: Any) -> Any:
    return lambda position: block_of(position).key


@overload_attribute(PositionType, "goal")
def _goal(position: Any) -> Any:
    goal = position.operations.goal
    return lambda position: goal


@overload_attribute(PositionType, "grid")
def _grid(position: Any) -> Any:
    game, fill_grid = position.operations.game, position.operations.fill_grid
    if game.rules.cell is no_cell:
        raise TypingError(
            f"compiled code has no grid for {game.name}: its rules need a `cell` hook"
        )

    def grid(position: Any) -> Any:
        block = block_of(position)
        if not block.has_grid:
            fill_grid(rules_of(position), block)
            block.has_grid = True
        return _grid_view(position)

    return grid


@overload_method(PositionType, "legal_moves")
def _legal_moves(position: Any) -> Any:
    list_moves = position.operations.legal_moves

    def legal_moves(position: Any) -> Any:
        room, block = room_for_moves(position), block_of(position)
        return _list_of_moves(
            position, room, list_moves(rules_of(position), block, room), block.key
        )

    return legal_moves


@overload_method(PositionType, "play")
def _play(position: Any, move: Any) -> Any:
    play_into, list_moves = position.operations.play, position.operations.legal_moves

    def play(position: Any, move: Any) -> Any:
        block = block_of(position)
        if move._origin != block.key:
            room = room_for_moves(position)
            is_legal = False
            for code in array_at(room, list_moves(rules_of(position), block, room), np.int32):
                is_legal |= code == move._code
            if not is_legal:
                raise ValueError("illegal move")
        floor = block.stack_floor or _stack_pointer() - STACK_BYTES
        if _stack_pointer() < floor:
            raise RecursionError("maximum recursion depth exceeded")
        after, past_address = _allocate(position, block.past_length + 1)
        child = block_of(after)
        child.past_address, child.stack_floor, child.has_grid = past_address, floor, False
        play_into(rules_of(position), block, move._code, child)
        return after

    def play_text(position: Any, move: Any) -> Any:
        for legal in position.legal_moves():
            if legal == move:
                return position.play(legal)
        raise ValueError("illegal move")

    if isinstance(move, types.Optional):
        return lambda position, move: position.play(known(move))
    return play if move == MoveType(position.game_name) else play_text


@overload(operator.eq)
def _equal(one: Any, other: Any) -> Any:
    if isinstance(one, PositionType) and one == other:
        return lambda one, other: one.key == other.key
    return None


@overload(operator.ne)
def _unequal(one: Any, other: Any) -> Any:
    if isinstance(one, PositionType) and one == other:
        return lambda one, other: one.key != other.key
    return None


@overload_method(PositionType, "__hash__")
def _hash(position: Any) -> Any:
    return lambda position: np.int64(position.key >> np.uint64(1))
