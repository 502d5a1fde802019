"""The compiled side of a batch. Each game has a *slot*, with its state, moves and actions.

A game's past is its row of `keys`, and the moves that it has played are its row of `played`.
"""

from typing import Any

import numpy as np

from games.chance import roll
from games.compiler import Array, Struct, Token, inline, kernel, record_type
from games.compiler.casts import int64, uint64
from games.compiler.intrinsics import copy_struct
from games.compiler.unpacking import unpack_bits
from games.encoding import WORD
from games.rules import ONGOING, Rules, ending, reward

BAD_ENCODING = -(2**62)
"""What a kernel returns if the encoding has given an action that the mask has no room for."""
MOVER = -1
"""In place of a side: whoever is to move."""


class Slot:
    """One game of a batch."""

    state: Struct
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


class Shared:
    """What the games of a batch have in common."""

    own_actions: int
    """The encoding's `actions`. The spare ones follow."""
    all_actions: int
    restarts: bool
    dice: Array


SHARED = record_type(Shared, dice=(np.uint64, 1))


def slot_type(state_type: np.dtype[Any], max_moves: int) -> np.dtype[Any]:
    listed = (np.int32, max_moves)
    return record_type(Slot, state=state_type, actions=listed, moves=listed)


@inline
def _number_moves(encoding: Token, shared: Shared, slot: Slot, is_taken: Array) -> bool:
    """Give each move an action of its own, and say whether they all fit into the mask."""
    actions, highest = slot.actions, uint64(0)
    for place in range(slot.count):
        actions[place] = action = encoding.action(slot.state, slot.moves[place])
        highest = max(highest, uint64(action))
    if highest >= uint64(shared.own_actions):
        slot.count = 0
        return False
    if shared.all_actions == shared.own_actions:
        return True
    spare = shared.own_actions
    for place in range(slot.count - 1, -1, -1):
        if is_taken[uint64(actions[place])]:
            actions[place] = spare
            spare += 1
        else:
            is_taken[uint64(actions[place])] = True
    if spare > shared.all_actions:
        slot.count = 0
        return False
    for place in range(slot.count):
        is_taken[uint64(actions[place])] = False
    return True


@inline
def _restart(shared: Shared, slot: Slot, past: Array, starts: Array, start_keys: Array) -> None:
    number = roll(shared.dice, len(starts))
    copy_struct(slot, starts[number])
    for ply in range(slot.ply):
        past[ply] = start_keys[number, ply]


@kernel
def list_moves(
    rules: Rules, encoding: Token, shared: Shared, is_taken: Array, slots: Array, keys: Array
) -> int:
    """Fill in the moves and actions of slots that have their states."""
    for row in range(len(slots)):
        slot = slots[row]
        slot.count = rules.legal_moves(slot.state, keys[row, : slot.ply], slot.moves)
        if not _number_moves(encoding, shared, slot, is_taken):
            return BAD_ENCODING
    return 0


@kernel
def restart_all(
    shared: Shared, slots: Array, keys: Array, starts: Array, start_keys: Array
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
def step(
    rules: Rules,
    encoding: Token,
    shared: Shared,
    is_taken: Array,
    slots: Array,
    keys: Array,
    starts: Array,
    start_keys: Array,
    played: Array,
    actions: Array,
    rewards: Array,
    finished: Array,
    truncated: Array,
) -> int:
    """Play an action in each game, and return the longest past.

    If a game's action is illegal, play none, and return the complement of its number.
    """
    for row in range(len(slots)):
        if not _choose(slots[row], actions[row]):
            return ~row
    longest = 0
    for row in range(len(slots)):
        slot, past = slots[row], keys[row]
        if slot.count == 0:
            finished[row] = True
            continue
        state, ply, mover = slot.state, uint64(slot.ply), slot.state.player
        past[ply], played[row, ply] = rules.key(state), slot.chosen
        rules.play(state, np.int32(slot.chosen))
        slot.ply += 1
        slot.count = rules.legal_moves(state, past[: slot.ply], slot.moves)
        end = ending(rules, state, past[: slot.ply], slot.count)
        if end != ONGOING or slot.ply == slot.last_ply:
            rewards[row] = reward(rules, state, end) * (1 if state.player == mover else -1)
            finished[row], truncated[row], slot.count = True, end == ONGOING, 0
            if shared.restarts:
                _restart(shared, slot, past, starts, start_keys)
        elif not _number_moves(encoding, shared, slot, is_taken):
            return BAD_ENCODING
        longest = max(longest, slot.ply)
    return longest


@kernel
def observe(
    encoding: Token, slots: Array, side: int, words: Array, planes: int, cells: int, out: Array
) -> None:
    """Write every game's planes, a byte for each cell. `out` has `WORD` bytes to spare."""
    words_in_plane, start = len(words) // planes, 0
    for row in range(len(slots)):
        state = slots[row].state
        encoding.describe(state, int64(state.player) if side == MOVER else side, words)
        for plane in range(planes):
            for word in range(words_in_plane):
                # What runs over the end of one plane is overwritten by the next.
                bits = words[uint64(plane * words_in_plane + word)]
                unpack_bits(out, start + word * WORD, bits)
            start += cells


@kernel
def mark_legal(slots: Array, mask: Array) -> None:
    for row in range(len(slots)):
        slot, marks = slots[row], mask[row]
        for place in range(slot.count):
            marks[uint64(slot.actions[place])] = True


@kernel
def draw_actions(shared: Shared, slots: Array, actions: Array) -> None:
    for row in range(len(slots)):
        slot = slots[row]
        actions[row] = slot.actions[roll(shared.dice, slot.count)]
