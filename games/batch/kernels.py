"""The compiled side of a batch. Each game has a *slot*, with its state, moves and actions.

A game's past is its row of `keys`, and the moves that it has played are its row of `played`.
"""

from typing import Any

import numpy as np

from games.bits import ONE
from games.chance import roll
from games.compiler import Array, Struct, Token, inline, kernel, record_type
from games.compiler.bitsets import unpack_bits
from games.compiler.casts import int64, uint64
from games.compiler.intrinsics import copy_struct, prefetch, prefetch_struct
from games.encoding import WORD
from games.rules import ONGOING, Rules, ending, reward

MOVER = -1
"""In place of a side: whoever is to move."""


class Slot:
    """One game of a batch."""

    count: int
    """How many legal moves there are: 0 in a finished game that does not start again."""
    ply: int
    """The length of its past, the start's own included."""
    last_ply: int
    """The `ply` at which it is cut short."""
    start: int
    """Which of the batch's starts it began from."""
    chosen: int
    """The move that is about to be played."""
    actions: Array
    moves: Array
    state: Struct


class BatchState:
    """What the games of a batch have in common."""

    own_actions: int
    """The encoding's `actions`. The spare ones follow."""
    planes: int
    cells: int
    restarts: bool
    has_bad_action: bool
    """Whether the encoding has given an action that the mask has no room for."""
    dice: Array


BATCH_STATE = record_type(BatchState, dice=(np.uint64, 1))


def slot_type(state_type: np.dtype[Any], max_moves: int) -> np.dtype[Any]:
    listed = (np.int32, max_moves)
    return record_type(Slot, state=state_type, actions=listed, moves=listed)


@inline
def _mark_actions(encoding: Token, shared: BatchState, slot: Slot, mask: Array) -> None:
    """Give each move an action of its own, and set that in a clear mask."""
    spare = own_actions = uint64(shared.own_actions)
    for place in range(slot.count - 1, -1, -1):
        action = uint64(encoding.action(slot.state, slot.moves[uint64(place)]))
        if action >= own_actions or mask[action]:
            if action >= own_actions or spare == len(mask):
                shared.has_bad_action, slot.count = True, 0
                return
            action, spare = spare, spare + ONE
        slot.actions[uint64(place)], mask[action] = action, True


@inline
def _write_planes(shared: BatchState, words: Array, planes: Array, row: int) -> None:
    """Unpack one game's planes. What runs over the end of each is overwritten by the next."""
    count, cells = shared.planes, shared.cells
    length = (cells + WORD - 1) // WORD
    for plane in range(count):
        for word in range(length):
            start = (row * count + plane) * cells + word * WORD
            unpack_bits(planes, start, words[uint64(plane * length + word)])


@inline
def _restart(shared: BatchState, slot: Slot, past: Array, starts: Array, start_keys: Array) -> None:
    number = roll(shared.dice, len(starts))
    copy_struct(slot, starts[number])
    for ply in range(slot.ply):
        past[ply] = start_keys[number, ply]


@kernel
def list_moves(rules: Rules, slots: Array, keys: Array) -> None:
    for row in range(len(slots)):
        slot = slots[row]
        slot.count = rules.legal_moves(slot.state, keys[row, : slot.ply], slot.moves)


@kernel
def restart_all(
    shared: BatchState, slots: Array, keys: Array, starts: Array, start_keys: Array
) -> None:
    for row in range(len(slots)):
        _restart(shared, slots[row], keys[row], starts, start_keys)


@inline
def _choose(slot: Slot, action: int) -> bool:
    """Note the move that an action stands for, and say whether there is one."""
    for place in range(slot.count):
        if slot.actions[place] == action:
            slot.chosen = slot.moves[place]
            return True
    return slot.count == 0


@kernel
def show(
    encoding: Token,
    shared: BatchState,
    slots: Array,
    words: Array,
    planes: Array,
    mask: Array,
    side: int,
) -> None:
    """Fill `planes`, which has a byte for each cell and `WORD` to spare, and the clear `mask`."""
    for row in range(len(slots)):
        _show(encoding, shared, slots[row], words, planes, mask, row, side)


@inline
def _show(
    encoding: Token,
    shared: BatchState,
    slot: Slot,
    words: Array,
    planes: Array,
    mask: Array,
    row: int,
    side: int,
) -> None:
    encoding.describe(slot.state, int64(slot.state.player) if side == MOVER else side, words)
    _mark_actions(encoding, shared, slot, mask[row])
    _write_planes(shared, words, planes, row)


@kernel
def step(
    rules: Rules,
    encoding: Token,
    shared: BatchState,
    slots: Array,
    words: Array,
    planes: Array,
    mask: Array,
    keys: Array,
    starts: Array,
    start_keys: Array,
    played: Array,
    actions: Array,
    rewards: Array,
    finished: Array,
    truncated: Array,
) -> int:
    """Play an action in each game, `show` it while it is at hand, and return the longest past.

    If a game's action is illegal, play none, and return the complement of its number.
    """
    for row in range(len(slots)):
        if not _choose(slots[row], actions[row]):
            return ~row
    longest = 0
    for row in range(len(slots)):
        slot, past = slots[row], keys[row]
        _prefetch(slots, keys, played, min(row + 1, len(slots) - 1))
        if slot.count:
            state, ply, mover = slot.state, uint64(slot.ply), slot.state.player
            past[ply], played[row, ply] = rules.key(state), slot.chosen
            rules.play(state, np.int32(slot.chosen))
            slot.ply += 1
            slot.count = rules.legal_moves(state, past[: slot.ply], slot.moves)
            end = ending(rules, state, past[: slot.ply], slot.count)
            if end != ONGOING or slot.ply == slot.last_ply:
                rewards[row] = reward(rules, state, end) * (1 if state.player == mover else -1)
                truncated[row], slot.count = end == ONGOING, 0
        if slot.count == 0:
            finished[row] = True
            if shared.restarts:
                _restart(shared, slot, past, starts, start_keys)
        _show(encoding, shared, slot, words, planes, mask, row, MOVER)
        longest = max(longest, slot.ply)
    return longest


@inline
def _prefetch(slots: Array, keys: Array, played: Array, row: int) -> None:
    """A large batch does not fit into the processor's cache, so fetch a game before its turn."""
    prefetch_struct(slots[row].state)
    prefetch(keys[row], slots[row].ply)
    prefetch(played[row], slots[row].ply)


@kernel
def draw_actions(shared: BatchState, slots: Array, actions: Array) -> None:
    for row in range(len(slots)):
        slot = slots[row]
        actions[row] = slot.actions[roll(shared.dice, slot.count)]
