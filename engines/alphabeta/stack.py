"""Moving through the game tree on the search stack: the steps that minimax and alpha-beta share."""

import numpy as np

from engines.alphabeta.state import USERS_CACHE_SIZE, SearchState, StackEntry
from engines.evaluation.callback import call_back, has_function
from engines.evaluation.evaluator import evaluate
from engines.scores import DECIDED, WIN, from_float
from games.compiler import Bits, Move, inline, routine
from games.compiler.intrinsics import atomic_load, copy_struct, seldom
from games.compiler.spans import items
from games.rules import NO_MOVE, Rules, repetitions


@inline
def node_at(thread: SearchState, ply: int) -> StackEntry:
    return thread.stack[np.uint64(ply)]


@inline
def key_at(thread: SearchState, ply: int) -> Bits:
    return thread.keys[np.uint64(thread.root_key_index + ply)]


@inline
def is_told_to_stop(thread: SearchState) -> bool:
    return seldom(atomic_load(items(thread.stop_flag, np.int64), 0) != 0)


@inline
def visit(thread: SearchState, ply: int) -> bool:
    """Count a node, unless the search must stop."""
    node_at(thread, ply).pv_length = 0
    if seldom(thread.nodes >= thread.node_limit) or is_told_to_stop(thread):
        thread.stopped = True
        return False
    thread.nodes += 1
    return True


@inline
def generate_moves(rules: Rules, thread: SearchState, ply: int) -> int:
    """Fill the node's moves, and count them."""
    node = node_at(thread, ply)
    if ply > 0:
        past = thread.keys[: thread.root_key_index + ply]
        return rules.legal_moves(node.state, past, node.moves)
    for index in range(thread.root_move_count):
        node.moves[index] = thread.root_moves[index]
    return thread.root_move_count


@inline
def make_move(rules: Rules, thread: SearchState, ply: int, move: Move) -> None:
    """Copy-make: set up the next ply's node as the position after `move`."""
    node_at(thread, ply + 1).move = move
    state = node_at(thread, ply + 1).state
    copy_struct(state, node_at(thread, ply).state)
    rules.play(state, move)
    thread.keys[np.uint64(thread.root_key_index + ply + 1)] = rules.key(state)


@inline
def make_null_move(rules: Rules, thread: SearchState, ply: int) -> None:
    """Set up the next ply's node as the same position, with the other side to move."""
    node, child = node_at(thread, ply), node_at(thread, ply + 1)
    copy_struct(child.state, node.state)
    rules.skip_turn(child.state)
    thread.keys[thread.root_key_index + ply + 1] = rules.key(child.state)
    child.move, child.is_forced, child.follows_null_move = NO_MOVE, False, True
    child.is_cut_node, child.follows_quiet_move = not node.is_cut_node, False
    child.last_slots[0], child.last_slots[1] = 0, node.last_slots[0]


@inline
def note_last_move(rules: Rules, node: StackEntry, child: StackEntry, move: Move) -> None:
    """Tell a child what the refinements need to know of the move that made it."""
    child.last_slots[0], child.last_slots[1] = rules.move_slot(node.state, move), node.last_slots[0]
    child.is_forced, child.follows_null_move = rules.is_forced(child.state), False
    child.follows_quiet_move = rules.gain(node.state, move) <= 0


@inline
def _has_moves(rules: Rules, thread: SearchState, ply: int) -> bool:
    node = node_at(thread, ply)
    return rules.count_moves(node.state, thread.keys[: thread.root_key_index + ply], node.moves) > 0


@inline
def is_draw(rules: Rules, thread: SearchState, ply: int) -> bool:
    """Apply the draw rules. A repetition within the search counts at once: it could be repeated."""
    state = node_at(thread, ply).state
    if rules.is_drawn(state):
        return _has_moves(rules, thread, ply)
    past = thread.keys[: thread.root_key_index + ply]
    count = repetitions(rules, state, past)
    in_search = past[thread.root_key_index :]
    return count > 1 or (count == 1 and repetitions(rules, state, in_search) > 0)


@inline
def terminal_score(rules: Rules, thread: SearchState, ply: int) -> int:
    """Score a position that has no legal move."""
    margin = rules.result(node_at(thread, ply).state)
    size = DECIDED + abs(margin) if thread.plays_for_margin else WIN - ply
    return size if margin > 0 else -size if margin < 0 else 0


@inline
def leaf_score(rules: Rules, thread: SearchState, ply: int) -> int:
    """Score a position without looking further."""
    if not _has_moves(rules, thread, ply):
        return terminal_score(rules, thread, ply)
    thread.estimates += 1
    if has_function(thread.evaluator):
        return users_evaluation(rules, thread, ply, True)
    return evaluate(rules, thread.evaluator, node_at(thread, ply).state)


@routine
def users_evaluation(rules: Rules, thread: SearchState, ply: int, has_moves: bool) -> int:
    """Call a user's function, though never for a finished game, nor twice in a short while."""
    key = np.int64(key_at(thread, ply))
    cached = thread.users_cache[key & USERS_CACHE_SIZE - 1]
    if cached[0] != key or not thread.use.eval_cache or not key:
        if not (has_moves or _has_moves(rules, thread, ply)):
            return terminal_score(rules, thread, ply)
        past = thread.keys[: thread.root_key_index + ply]
        value = call_back(thread.evaluator, node_at(thread, ply).state, past)
        cached[0], cached[1] = key, from_float(value)
    return cached[1]


@inline
def update_pv(thread: SearchState, ply: int, move: Move, score: int) -> None:
    """Make `move`, followed by the next ply's principal variation, that of this ply."""
    node, child = node_at(thread, ply), node_at(thread, ply + 1)
    node.pv[0] = move
    for index in range(child.pv_length):
        node.pv[index + 1] = child.pv[index]
    node.pv_length = child.pv_length + 1
    if ply == 0:
        thread.root_score = score
