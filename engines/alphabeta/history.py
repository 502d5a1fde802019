"""Killer moves and the history heuristic: what move ordering learns about the quiet moves.

A move that refutes one position is likely to refute its neighbours. The history totals how each
move has done anywhere, and the continuation history, how it has done after a given move.
"""

import numpy as np

from engines.alphabeta.stack import node_at
from engines.alphabeta.state import PAWN_HISTORY_SIZE, SearchState, StackEntry
from games.compiler import Move, inline
from games.rules import Rules

MAX_HISTORY = 16_384
BONUS_PER_PLY, LARGEST_BONUS = 400, 4000
LARGEST_EVALUATION_BONUS = 1200


@inline
def with_gravity(history: int, bonus: int, bound: int) -> int:
    """History gravity: add less as a total nears its bound, so that old results fade."""
    return history + bonus - int(history * abs(bonus) / bound)


@inline
def _bonus(depth: int) -> int:
    return min(BONUS_PER_PLY * depth - BONUS_PER_PLY // 2, LARGEST_BONUS)


@inline
def _update_history(thread: SearchState, node: StackEntry, slot: int, bonus: int) -> None:
    totals = thread.history[np.uint64(node.state.player)]
    totals[slot] = with_gravity(totals[slot], bonus, MAX_HISTORY)


@inline
def _update_histories(thread: SearchState, node: StackEntry, slot: int, bonus: int) -> None:
    _update_history(thread, node, slot, bonus)
    player = np.uint64(node.state.player)
    for plies_ago in range(2):
        replies = thread.continuation_history[plies_ago, player, node.last_slots[plies_ago]]
        replies[slot] = with_gravity(replies[slot], bonus, MAX_HISTORY)
    if thread.use.pawn_history:
        totals = thread.pawn_history[player, np.uint64(node.pawn_slot)]
        totals[slot] = with_gravity(totals[slot], bonus, MAX_HISTORY)


@inline
def note_pawns(rules: Rules, thread: SearchState, node: StackEntry) -> None:
    if thread.use.pawn_history:
        node.pawn_slot = rules.traits(node.state)[0] & np.uint64(PAWN_HISTORY_SIZE - 1)


@inline
def note_quiet_move(node: StackEntry, slot: int) -> None:
    node.quiet_slots[np.uint64(node.quiet_count)] = slot
    node.quiet_count += 1


@inline
def credit_cut_off(thread: SearchState, node: StackEntry, move: Move, depth: int) -> None:
    """Reward the quiet move just tried, which caused a cut-off, and blame those before it."""
    if thread.use.killers and move != node.killers[0]:
        node.killers[1] = node.killers[0]
        node.killers[0] = move
    if thread.use.history:
        bonus, malus = _bonus(depth), -5 * _bonus(depth) // 4
        for index in range(node.quiet_count):
            is_last = index == node.quiet_count - 1
            _update_histories(thread, node, node.quiet_slots[index], bonus if is_last else malus)


@inline
def credit_evaluation(thread: SearchState, ply: int) -> None:
    """Judge the quiet move that led here by how it changed the static evaluation."""
    node = node_at(thread, ply)
    if thread.use.parent_history and node.follows_quiet_move and not node.is_forced:
        parent, most = node_at(thread, ply - 1), LARGEST_EVALUATION_BONUS
        if not parent.is_forced:
            # Each evaluation includes the worth of being the one to move, which is no gain.
            gain = 2 * thread.margin // 5 - node.static_evaluation - parent.static_evaluation
            bonus = max(-most, min(int(most * gain / (2 * thread.margin)), most))
            _update_history(thread, parent, node.last_slots[0], bonus)


@inline
def credit_fail_low(thread: SearchState, ply: int, depth: int) -> None:
    """Reward the quiet move that led here, if a good reply was expected and there was none."""
    node = node_at(thread, ply)
    is_surprise = node.is_cut_node or node.is_pv_node
    if thread.use.parent_history and node.follows_quiet_move and is_surprise:
        _update_histories(thread, node_at(thread, ply - 1), node.last_slots[0], _bonus(depth))
