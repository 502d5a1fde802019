"""Move ordering. Alpha-beta skips the most when it tries the best move first.

The order is: the hash move; captures that do not lose material by static exchange evaluation
(SEE), the most valuable victim first (MVV-LVA, by the game's `gain`); killer moves; other quiet
moves by `history.py` and the game's hints; and losing captures. Most nodes need only one or two
moves, so none are sorted, and the quiet moves are not even rated until their turn comes.
"""

import numpy as np

from engines.alphabeta.state import RATING_BLOCK, SearchState, StackEntry
from games.compiler import Move, inline
from games.rules import NO_MOVE, Rules

CAPTURE, KILLER, QUIET, LOSING_CAPTURE = 400_000, 200_000, 150_000, -400_000

# A rating carries its move's index in its low bits, so that one vector maximum finds both.
INDEX_BITS = 10
LAST_INDEX = (1 << INDEX_BITS) - 1
TAKEN = -(2**31)

NONE_RATED, CAPTURES_RATED, ALL_RATED, NONE_LEFT = range(4)


@inline
def _packed(index: int, rating: int) -> int:
    return rating << INDEX_BITS | LAST_INDEX - index


@inline
def _rate_captures(rules: Rules, thread: SearchState, node: StackEntry) -> None:
    """Rate captures and killers. All the other moves get the stand-in `QUIET`."""
    node.stage = CAPTURES_RATED
    count, hash_move, ranks_captures = node.move_count, node.hash_move, thread.use.captures
    first_killer, second_killer = node.killers[0], node.killers[1]
    for index in range(np.uint64(count)):
        move = np.int64(node.moves[index])
        gain = rules.gain(node.state, move) * ranks_captures
        rating = KILLER + 1 if move == first_killer else KILLER if move == second_killer else QUIET
        rating = _packed(index, CAPTURE + gain if gain > 0 else rating)
        node.ratings[index] = TAKEN if move == hash_move else rating
    for spare in range(RATING_BLOCK):
        node.ratings[np.uint64(count + spare)] = TAKEN


@inline
def _rate_quiet_moves(rules: Rules, thread: SearchState, node: StackEntry) -> None:
    """Add up their history, their continuation histories, and half their pawn history."""
    node.stage = ALL_RATED
    player, takes_hints = np.uint64(node.state.player), thread.use.hints
    threats = rules.threats(node.state)
    anywhere = thread.history[player]
    as_reply = thread.continuation_history[0, player, node.last_slots[0]]
    as_sequel = thread.continuation_history[1, player, node.last_slots[1]]
    by_pawns = thread.pawn_history[player, np.uint64(node.pawn_slot)]
    for index in range(np.uint64(node.move_count)):
        if node.ratings[index] >> INDEX_BITS == QUIET:
            move = np.int64(node.moves[index])
            slot = np.uint64(rules.move_slot(node.state, move))
            promise = rules.move_promise(node.state, move) + rules.move_safety(threats, move)
            history = anywhere[slot] + as_reply[slot] + as_sequel[slot] + by_pawns[slot] // 2
            node.ratings[index] = _packed(index, takes_hints * promise + history)


@inline
def _highest_rating(node: StackEntry) -> int:
    highest = np.int32(TAKEN)
    for index in range(np.uint64(node.move_count + RATING_BLOCK - 1 & -RATING_BLOCK)):
        highest = max(highest, node.ratings[index])
    return int(highest)


@inline
def _is_listed(node: StackEntry, move: Move) -> bool:
    matches = 0
    for index in range(np.uint64(node.move_count)):
        matches += node.moves[index] == np.int32(move)
    return matches > 0


@inline
def begin_moves(node: StackEntry, count: int, hash_move: Move) -> None:
    """Get ready to hand out the node's first `count` moves."""
    node.move_count, node.stage, node.quiet_count = count, NONE_RATED, 0
    node.has_losing_captures = False
    # Two positions can share a key, so a hash move is only played if it is legal here.
    is_legal = hash_move != NO_MOVE and _is_listed(node, hash_move)
    node.hash_move = hash_move if is_legal else NO_MOVE


@inline
def next_move(rules: Rules, thread: SearchState, node: StackEntry, number: int) -> tuple[Move, int]:
    """Hand out the best move left, or `NO_MOVE`, and its rating. `number` counts from 0."""
    if number == 0 and node.hash_move != NO_MOVE:
        return node.hash_move, CAPTURE
    if node.stage == NONE_RATED:
        _rate_captures(rules, thread, node)
    elif node.stage == NONE_LEFT:
        return NO_MOVE, 0
    while True:
        highest = _highest_rating(node)
        if highest == TAKEN:
            return NO_MOVE, 0
        index, rating = LAST_INDEX - (highest & LAST_INDEX), highest >> INDEX_BITS
        move = np.int64(node.moves[np.uint64(index)])
        if rating == QUIET and node.stage != ALL_RATED:
            _rate_quiet_moves(rules, thread, node)
        elif (
            rating >= CAPTURE and thread.use.exchange and rules.exchange_loss(node.state, move) > 0
        ):
            node.ratings[np.uint64(index)] = _packed(index, rating - CAPTURE + LOSING_CAPTURE)
            node.has_losing_captures = True
        else:
            node.ratings[np.uint64(index)] = TAKEN
            return move, rating


@inline
def is_by_history(rating: int) -> bool:
    """Say whether a rating is that of a quiet move, other than the hash move and the killers."""
    return LOSING_CAPTURE // 2 < rating < KILLER


@inline
def drop_quiet_moves(node: StackEntry) -> None:
    """Hand out only the losing captures from now on."""
    if not node.has_losing_captures:
        node.stage = NONE_LEFT
        return
    for index in range(np.uint64(node.move_count)):
        if node.ratings[index] >> INDEX_BITS > LOSING_CAPTURE // 2:
            node.ratings[index] = TAKEN
