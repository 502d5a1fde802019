"""A game's rules as a few small kernels, which are compiled once and linked into users' code.

A compiled position is a *block*: one record, followed by as many keys of earlier positions as the
game's rules can still look at.
"""

from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np

from games.compiler import Array, Kernel, Move, Struct, Token, inline, kernel, record_type
from games.compiler.fingerprint import fingerprint
from games.compiler.intrinsics import (
    address_of,
    array_at,
    as_struct,
    as_words,
    call_python,
    copy_struct,
    record_at,
    record_on_stack,
)
from games.position import KEY_BYTES
from games.rules import NO_MOVES, ONGOING, Rules, ending

if TYPE_CHECKING:
    from games.game import Game

NOBODY, UNFINISHED = -1, -2
"""In place of a winner."""


class Block:
    """The fields of a compiled position."""

    key: Any
    past_address: int
    past_length: int
    stack_floor: int
    """A recursion that takes the stack below this address has run away."""
    has_grid: bool
    state: Struct
    grid: Array
    """It is filled when first read."""


@dataclass(frozen=True, eq=False)
class Operations:
    """What compiled code can do with the positions of one game."""

    game: "Game"
    name: str
    """It differs for any two games whose compiled positions do."""
    block_type: np.dtype[Any]
    goal: Array | None
    borrow: Kernel[..., None]
    play: Kernel[..., None]
    legal_moves: Kernel[..., int]
    winner: Kernel[..., int]
    fill_grid: Kernel[..., None]
    grid_of_node: Kernel[..., None]
    call_python: Kernel[..., float]


def machine_code(compiled: Any) -> int:
    """Return the address, for `call_compiled`, of a function that numba has compiled."""
    return compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name)


@cache
def operations_of(game: "Game") -> Operations:
    """Define a game's operations. Each is compiled when a user's code first needs it."""
    goal, (rows, columns) = game.goal_grid(), game.start().board.shape
    block_type = record_type(
        Block, key=np.uint64, state=game.state_type, grid=(np.int64, rows * columns)
    )
    keeps_whole_past, is_numbered = game.past_forbids_moves, goal is not None
    own_rules, state_type, block_size = game.rules, game.state_type, block_type.itemsize
    numbers = np.zeros(1, np.int64) if goal is None else goal.flatten()

    @inline
    def write_grid(rules: Rules, state: Struct, grid: Array) -> None:
        for index in range(np.uint64(rows * columns)):
            cell = rules.cell(state, np.int64(index), columns)
            grid[index] = numbers[np.uint64(cell)] if is_numbered else cell

    @kernel
    def fill_grid(rules: Rules, block: Struct) -> None:
        write_grid(rules, block.state, block.grid)

    @kernel
    def grid_of_node(rules: Rules, node_type: Any, node: Any, cells: Any) -> None:
        grid = array_at(address_of(as_words(cells)), rows * columns, np.int64)
        write_grid(rules, as_struct(node, node_type).state, grid)

    @kernel
    def call_with_block(state_address: int, past_address: int, length: int, function: int) -> float:
        """Call a Python function with the bytes of a state's block, and those of its past."""
        block = record_on_stack(block_type)
        copy_struct(block.state, record_at(state_address, state_type))
        write_grid(own_rules, block.state, block.grid)
        spans = (address_of(block), block_size), (past_address, KEY_BYTES * length)
        return call_python(function, spans)

    @kernel
    def play(rules: Rules, block: Struct, move: Move, child: Struct) -> None:
        """Fill `child`, whose `past_address` has room for one key more than the parent's."""
        copy_struct(child.state, block.state)
        rules.play(child.state, np.int32(move))
        child.key = rules.key(child.state)
        length = block.past_length + 1
        kept = length if keeps_whole_past else min(length, rules.reversible_plies(child.state))
        earlier, child.past_length = array_at(block.past_address, length, np.uint64), kept
        past = array_at(child.past_address, kept, np.uint64)
        for index in range(kept - 1):
            past[index] = earlier[length - kept + index]
        if kept:
            past[kept - 1] = block.key

    name = fingerprint(
        [game.spec, game.rules, block_type.descr, play, fill_grid, _legal_moves, _winner]
    )
    return Operations(
        game,
        name,
        block_type,
        goal,
        _borrow,
        play,
        _legal_moves,
        _winner,
        fill_grid,
        grid_of_node,
        call_with_block,
    )


@kernel
def _borrow(rules: Token, block: Struct, state: Struct) -> None:
    copy_struct(block.state, state)
    block.key = rules.key(state)


@kernel
def _legal_moves(rules: Rules, block: Struct, address: int) -> int:
    """List the moves at `address`, and count them. A game that is drawn by rule has none."""
    past = array_at(block.past_address, block.past_length, np.uint64)
    count: int = rules.legal_moves(block.state, past, array_at(address, rules.max_moves, np.int32))
    return count if ending(rules, block.state, past, count) == ONGOING else 0


@kernel
def _winner(rules: Rules, block: Struct, address: int) -> int:
    """Return a player, `NOBODY` or `UNFINISHED`. `address` has room to list the moves."""
    state, past = block.state, array_at(block.past_address, block.past_length, np.uint64)
    count = rules.count_moves(state, past, array_at(address, rules.max_moves, np.int32))
    end = ending(rules, state, past, count)
    if end == ONGOING:
        return UNFINISHED
    margin = rules.result(state) if end == NO_MOVES else 0
    return NOBODY if margin == 0 else int(np.int64(state.player)) ^ (margin < 0)
