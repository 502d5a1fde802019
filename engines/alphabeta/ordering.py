"""Move ordering. Alpha-beta skips the most when it tries the best move first.

The order is: the hash move, captures that do not lose material, killers, other quiet moves by
their history, and losing captures. Most nodes need only one or two moves, so none are sorted,
and the quiet moves are not even rated until their turn comes.
"""

import numpy as np

from games.compiler import Move, Struct, inline
from games.rules import NO_MOVE, Rules

CAPTURE, KILLER, QUIET, LOSING_CAPTURE = 400_000, 200_000, 150_000, -400_000
MAX_HISTORY = 16_384

# A rating carries its move's index in its low bits, so that one vector maximum finds both.
INDEX_BITS = 10
LAST_INDEX = (1 << INDEX_BITS) - 1
TAKEN = -(2**31)
BLOCK = 32
"""Ratings are scanned in whole blocks, so their array has this many places to spare."""

NONE_RATED, CAPTURES_RATED, ALL_RATED = range(3)


@inline
def _packed(index: int, rating: int) -> int:
    return rating << INDEX_BITS | LAST_INDEX - index


@inline
def _rate_captures(rules: Rules, walk: Struct, frame: Struct) -> None:
    """Rate captures and killers. All the other moves get the stand-in `QUIET`."""
    frame.stage = CAPTURES_RATED
    count, hash_move, ranks_captures = frame.move_count, frame.hash_move, walk.use.captures
    first_killer, second_killer = frame.killers[0], frame.killers[1]
    for index in range(np.uint64(count)):
        move = np.int64(frame.moves[index])
        gain = rules.gain(frame.state, move) * ranks_captures
        rating = KILLER + 1 if move == first_killer else KILLER if move == second_killer else QUIET
        rating = _packed(index, CAPTURE + gain if gain > 0 else rating)
        frame.ratings[index] = TAKEN if move == hash_move else rating
    for spare in range(BLOCK):
        frame.ratings[np.uint64(count + spare)] = TAKEN


@inline
def _rate_quiet_moves(rules: Rules, walk: Struct, frame: Struct) -> None:
    """Say how well each has done: anywhere, and after each of the last two moves."""
    frame.stage = ALL_RATED
    player, takes_hints = np.uint64(frame.state.player), walk.use.hints
    anywhere = walk.history[player]
    as_reply = walk.reply_history[0, player, frame.last_slots[0]]
    as_sequel = walk.reply_history[1, player, frame.last_slots[1]]
    for index in range(np.uint64(frame.move_count)):
        if frame.ratings[index] >> INDEX_BITS == QUIET:
            move = np.int64(frame.moves[index])
            slot = np.uint64(rules.move_slot(frame.state, move))
            promise = rules.move_promise(frame.state, move) if takes_hints else 0
            record = anywhere[slot] + as_reply[slot] + as_sequel[slot]
            frame.ratings[index] = _packed(index, promise + record)


@inline
def _highest_rating(frame: Struct) -> int:
    highest = np.int32(TAKEN)
    for index in range(np.uint64(frame.move_count + BLOCK - 1 & -BLOCK)):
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
    frame.move_count, frame.stage, frame.tried_count = count, NONE_RATED, 0
    # Two positions can share a key, so a hash move is only played if it is legal here.
    is_legal = hash_move != NO_MOVE and _is_listed(frame, hash_move)
    frame.hash_move = hash_move if is_legal else NO_MOVE


@inline
def next_move(rules: Rules, walk: Struct, frame: Struct, number: int) -> tuple[Move, int]:
    """Hand out the most promising move left, and its rating. `number` counts from 0."""
    if number == 0 and frame.hash_move != NO_MOVE:
        return frame.hash_move, CAPTURE
    if frame.stage == NONE_RATED:
        _rate_captures(rules, walk, frame)
    while True:
        highest = _highest_rating(frame)
        index, rating = LAST_INDEX - (highest & LAST_INDEX), highest >> INDEX_BITS
        move = np.int64(frame.moves[np.uint64(index)])
        if rating == QUIET and frame.stage != ALL_RATED:
            _rate_quiet_moves(rules, walk, frame)
        elif rating >= CAPTURE and walk.use.exchange and rules.exchange_loss(frame.state, move) > 0:
            frame.ratings[np.uint64(index)] = _packed(index, rating - CAPTURE + LOSING_CAPTURE)
        else:
            frame.ratings[np.uint64(index)] = TAKEN
            return move, rating


@inline
def nudged(record: int, bonus: int, bound: int) -> int:
    """Add less as a record nears its bound, so that old results fade."""
    return record + bonus - int(record * abs(bonus) / bound)


@inline
def _credit(walk: Struct, frame: Struct, slot: int, bonus: int) -> None:
    player = np.uint64(frame.state.player)
    walk.history[player, slot] = nudged(walk.history[player, slot], bonus, MAX_HISTORY)
    for plies_ago in range(2):
        replies = walk.reply_history[plies_ago, player, frame.last_slots[plies_ago]]
        replies[slot] = nudged(replies[slot], bonus, MAX_HISTORY)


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
