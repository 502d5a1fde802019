"""Move ordering. Alpha-beta skips the most when it tries the best move first.

The order is: the hash move, captures that do not lose material, killers, other quiet moves by
their history, and losing captures. Most nodes need only one or two moves, so none are sorted.
"""

import numpy as np

from games.compiler import Move, Struct, inline
from games.rules import NO_MOVE, Rules

CAPTURE, KILLER, LOSING_CAPTURE = 400_000, 200_000, -400_000
MAX_HISTORY = 16_384

# A rating carries its move's index in its low bits, so that one vector maximum finds both.
INDEX_BITS = 10
LAST_INDEX = (1 << INDEX_BITS) - 1
TAKEN = -(2**31)


@inline
def track_record(walk: Struct, frame: Struct, slot: int) -> int:
    """Say how well a quiet move has done: anywhere, and after each of the last two moves."""
    player, index = np.uint64(frame.state.player), np.uint64(slot)
    return (
        walk.history[player, index]
        + walk.reply_history[0, player, frame.last_slots[0], index]
        + walk.reply_history[1, player, frame.last_slots[1], index]
    )


@inline
def _rate(rules: Rules, walk: Struct, frame: Struct, move: Move) -> int:
    gain = rules.gain(frame.state, move)
    if gain > 0 and walk.use.captures:
        return CAPTURE + gain
    if move == frame.killers[0] or move == frame.killers[1]:
        return KILLER + (move == frame.killers[0])
    promise = rules.move_promise(frame.state, move) if walk.use.hints else 0
    return promise + track_record(walk, frame, rules.move_slot(frame.state, move))


@inline
def _set_rating(frame: Struct, index: int, rating: int) -> None:
    frame.ratings[np.uint64(index)] = rating << INDEX_BITS | LAST_INDEX - index


@inline
def _rate_all(rules: Rules, walk: Struct, frame: Struct) -> None:
    frame.is_rated = True
    for index in range(frame.move_count):
        move = frame.moves[np.uint64(index)]
        if move == frame.hash_move:
            frame.ratings[np.uint64(index)] = TAKEN
        else:
            _set_rating(frame, index, _rate(rules, walk, frame, move))


@inline
def _highest_rating(frame: Struct) -> int:
    highest = np.int32(TAKEN)
    for index in range(np.uint64(frame.move_count)):
        highest = max(highest, frame.ratings[index])
    return int(highest)


@inline
def _is_listed(frame: Struct, move: Move) -> bool:
    matches = 0
    for index in range(np.uint64(frame.move_count)):
        matches += frame.moves[index] == np.int32(move)
    return matches > 0


@inline
def begin_moves(frame: Struct, count: int, hash_move: Move) -> None:
    """Get ready to hand out the frame's first `count` moves."""
    frame.move_count, frame.is_rated, frame.tried_count = count, False, 0
    # Two positions can share a key, so a hash move is only played if it is legal here.
    is_legal = hash_move != NO_MOVE and _is_listed(frame, hash_move)
    frame.hash_move = hash_move if is_legal else NO_MOVE


@inline
def next_move(rules: Rules, walk: Struct, frame: Struct, number: int) -> tuple[Move, int]:
    """Hand out the most promising move left, and its rating. `number` counts from 0."""
    if number == 0 and frame.hash_move != NO_MOVE:
        return frame.hash_move, CAPTURE
    if not frame.is_rated:
        _rate_all(rules, walk, frame)
    while True:
        highest = _highest_rating(frame)
        index, rating = LAST_INDEX - (highest & LAST_INDEX), highest >> INDEX_BITS
        move = np.int64(frame.moves[np.uint64(index)])
        if rating < CAPTURE or not walk.use.exchange or rules.exchange_loss(frame.state, move) <= 0:
            frame.ratings[np.uint64(index)] = TAKEN
            return move, rating
        _set_rating(frame, index, rating - CAPTURE + LOSING_CAPTURE)


@inline
def _nudged(record: int, bonus: int) -> int:
    """Add less as a record nears its bound, so that old results fade."""
    return record + bonus - int(record * abs(bonus) / MAX_HISTORY)


@inline
def _credit(walk: Struct, frame: Struct, slot: int, bonus: int) -> None:
    player = np.uint64(frame.state.player)
    walk.history[player, slot] = _nudged(walk.history[player, slot], bonus)
    for plies_ago in range(2):
        replies = walk.reply_history[plies_ago, player, frame.last_slots[plies_ago]]
        replies[slot] = _nudged(replies[slot], bonus)


@inline
def note_quiet_move(frame: Struct, slot: int) -> None:
    frame.tried_slots[np.uint64(frame.tried_count)] = slot
    frame.tried_count += 1


@inline
def learn_from_cutoff(walk: Struct, frame: Struct, move: Move, depth: int) -> None:
    """Reward the quiet move just tried, which caused a cut-off, and blame those before it."""
    if walk.use.killers and move != frame.killers[0]:
        frame.killers[1] = frame.killers[0]
        frame.killers[0] = move
    if walk.use.history:
        bonus = min(200 * depth - 100, 2000)
        for index in range(frame.tried_count):
            is_last = index == frame.tried_count - 1
            _credit(walk, frame, frame.tried_slots[index], bonus if is_last else -bonus)
