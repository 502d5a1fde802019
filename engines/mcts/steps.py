"""The steps that every simulation takes in the tree: selection, expansion and backpropagation."""

import numpy as np

from engines.mcts.nodes import (
    ROOT,
    UNTRIED,
    WON,
    Node,
    add_result,
    children,
    clear,
    mark_proven,
    prove,
)
from engines.mcts.workspace import PUCT, RAVE, UCT, Workspace
from games.compiler import Array, inline
from games.compiler.casts import float32, int64, uint64
from games.compiler.intrinsics import copy_struct
from games.rules import ONGOING, Rules, ending, reward, sign

BITS_OF_ONE, LOG_PER_BIT = 127 << 23, float32(np.log(2) / 2**23)
EVEN_VISITS = 10
"""A move starts as if it had drawn this often, so that its first few results do not decide."""


@inline
def quick_log(number: float) -> float:
    """The natural logarithm to within 0.06, read off the bits of the number as a `float32`."""
    return float32(float32(number).view(np.int32) - BITS_OF_ONE) * LOG_PER_BIT


@inline
def uct_score(child: Node, exploration: float) -> float:
    """UCB1: the mean result, plus an exploration term that shrinks as the move is tried."""
    return child.value + exploration * child.uncertainty


@inline
def rave_score(child: Node, exploration: float, work: Workspace) -> float:
    """The same with the RAVE results blended in, which are plentiful but biased.

    The move's prior adds a progressive bias, which fades like the exploration term.
    """
    visits = float32(child.visits)
    weight = child.rave_visits * work.rave_equivalence / (child.rave_visits + work.rave_equivalence)
    value = (visits * child.value + weight * child.rave_value) / (visits + weight)
    return value + (exploration + work.bias * child.prior) * min(child.uncertainty, float32(1))


@inline
def puct_score(child: Node, exploration: float, parent: Node, work: Workspace) -> float:
    """PUCT, AlphaZero's rule: explore in proportion to the prior, and never where that is 0."""
    value = child.value if child.visits else -parent.value - work.first_play_reduction
    score = value + exploration * child.prior / float32(child.visits + 1)
    return score if child.prior > 0 else -UNTRIED / 2


@inline
def exploration_at(parent: Node, work: Workspace) -> float:
    """Return the part of the exploration term that all of a node's children share."""
    visits = float32(parent.visits + 1)
    return work.exploration * np.sqrt(visits if work.policy == PUCT else quick_log(visits))


@inline
def ucb_score(child: Node, parent: Node, exploration: float, work: Workspace) -> float:
    """Score a child by the tree policy. One that is proven needs no more visits."""
    if work.policy == UCT:
        score = uct_score(child, exploration)
    elif work.policy == RAVE:
        score = rave_score(child, exploration, work)
    else:
        score = puct_score(child, exploration, parent, work)
    return -UNTRIED if child.is_proven else score


@inline
def select_child(nodes: Array, parent: Node, work: Workspace) -> int:
    """Return the child with the highest UCB score."""
    exploration = exploration_at(parent, work)
    best, highest = uint64(parent.first_child), -UNTRIED
    for index in children(parent):
        score = ucb_score(nodes[index], parent, exploration, work)
        best, highest = index if score > highest else best, max(score, highest)
    return int64(np.uint32(best))


@inline
def enter(rules: Rules, nodes: Array, work: Workspace, keys: Array, parent: int) -> int:
    """Select one of a node's children, play its move, and return it."""
    return step_into(rules, nodes, work, keys, select_child(nodes, nodes[parent], work))


@inline
def step_into(rules: Rules, nodes: Array, work: Workspace, keys: Array, index: int) -> int:
    keys[uint64(work.root_ply + work.depth)] = rules.key(work.state)
    rules.play(work.state, nodes[index].move)
    work.depth += 1
    return index


@inline
def select_leaf(rules: Rules, nodes: Array, work: Workspace, keys: Array) -> int:
    """Selection: descend from the root by the highest UCB scores, and return the leaf reached."""
    copy_struct(work.state, work.root_state)
    work.depth = 0
    return select_leaf_from(rules, nodes, work, keys, int64(ROOT))


@inline
def select_leaf_from(rules: Rules, nodes: Array, work: Workspace, keys: Array, index: int) -> int:
    while nodes[index].child_count and work.depth < work.depth_limit:
        index = enter(rules, nodes, work, keys, index)
    return index


@inline
def generate_moves(rules: Rules, leaf: Node, work: Workspace, keys: Array) -> int:
    """Put a leaf's moves in `work.moves` and count them. With none, note how the game ended."""
    if work.depth == 0:  # The caller may allow only some moves, or play on past a draw.
        for index in range(work.root_move_count):
            work.moves[index] = work.root_moves[index]
        return work.root_move_count
    past = keys[: work.root_ply + work.depth]
    count: int = rules.legal_moves(work.state, past, work.moves)
    end = ending(rules, work.state, past, count)
    if end == ONGOING:
        return count
    leaf.proven_value = -WON * reward(rules, work.state, end)
    if work.solver:
        mark_proven(leaf, leaf.proven_value)
    return 0


@inline
def expand(nodes: Array, work: Workspace, index: int, moves: Array) -> bool:
    """Expansion: give a leaf a child for each move, unless memory is full."""
    if work.used + len(moves) > len(nodes):
        return False
    nodes[index].first_child, nodes[index].child_count = work.used, len(moves)
    for move in moves:
        clear(nodes[work.used], index, move)
        work.used += 1
    return True


@inline
def back_up(nodes: Array, index: int, value: float) -> None:
    """Backpropagation: add a result, for whoever moved into this node, to it and its ancestors."""
    while True:
        node = nodes[index]
        add_result(node, value)
        if index == ROOT:
            return
        index, value = int64(node.parent), -value
        parent = nodes[index]
        if node.is_proven:
            prove(nodes, parent)
        if parent.is_proven:
            value = float32(sign(parent.proven_value))
        elif parent.has_drawn_child and node.value < 0:
            value = float32(0)  # The move is only being looked into: the draw is better.
