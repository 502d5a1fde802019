"""The steps that every simulation takes in the tree: descend, expand and back up.

`work` is the record that `Tree` lays out: the settings, the state being played on, and scratch.
"""

import numpy as np

from engines.mcts.nodes import ROOT, UNTRIED, WON, add_result, children, clear, prove, settle
from games.compiler import Array, Struct, inline
from games.compiler.casts import float32, int64, uint64
from games.compiler.intrinsics import copy_struct
from games.rules import ONGOING, Rules, ending, reward, sign

UCT, RAVE, PUCT = range(3)
"""The ways to select a child. `RAVE` also serves for priors alone."""

BITS_OF_ONE, LOG_PER_BIT = 127 << 23, float32(np.log(2) / 2**23)
EVEN_VISITS = 10
"""A move starts as if it had drawn this often, so that its first few results do not decide."""
UNTRIED_DISCOUNT = float32(0.2)
"""Under PUCT, an untried move is taken to be this much worse than the position it is made in."""


@inline
def quick_log(number: float) -> float:
    """The natural logarithm to within 0.06, read off the bits of the number as a `float32`."""
    return float32(float32(number).view(np.int32) - BITS_OF_ONE) * LOG_PER_BIT


@inline
def uct_urgency(child: Struct, curiosity: float) -> float:
    """The mean result, plus a bonus that shrinks as the move is tried."""
    return child.value + curiosity * child.doubt


@inline
def rave_urgency(child: Struct, curiosity: float, work: Struct) -> float:
    """The same with the RAVE results blended in, which are plentiful but biased."""
    visits = float32(child.visits)
    weight = child.rave_visits * work.rave_equivalence / (child.rave_visits + work.rave_equivalence)
    value = (visits * child.value + weight * child.rave_value) / (visits + weight)
    return value + (curiosity + work.bias * child.prior) * min(child.doubt, float32(1))


@inline
def puct_urgency(child: Struct, curiosity: float, parent: Struct) -> float:
    """AlphaZero's rule: explore in proportion to the prior, and never where that is 0."""
    value = child.value if child.visits else -parent.value - UNTRIED_DISCOUNT
    urgency = value + curiosity * child.prior / float32(child.visits + 1)
    return urgency if child.prior > 0 else -UNTRIED / 2


@inline
def select(nodes: Array, parent: Struct, work: Struct) -> int:
    """Return the most urgent child of which something is still to be learnt."""
    policy, visits = work.policy, float32(parent.visits + 1)
    curiosity = work.exploration * np.sqrt(visits if policy == PUCT else quick_log(visits))
    best, highest = uint64(parent.first_child), -UNTRIED
    for index in children(parent):
        child = nodes[index]
        if policy == UCT:
            urgency = uct_urgency(child, curiosity)
        elif policy == RAVE:
            urgency = rave_urgency(child, curiosity, work)
        else:
            urgency = puct_urgency(child, curiosity, parent)
        urgency = -UNTRIED if child.is_proven else urgency
        best, highest = index if urgency > highest else best, max(urgency, highest)
    return int64(np.uint32(best))


@inline
def enter(rules: Rules, nodes: Array, work: Struct, keys: Array, parent: int) -> int:
    """Select one of a node's children, play its move, and return it."""
    return step_into(rules, nodes, work, keys, select(nodes, nodes[parent], work))


@inline
def step_into(rules: Rules, nodes: Array, work: Struct, keys: Array, index: int) -> int:
    keys[uint64(work.root_ply + work.depth)] = rules.key(work.state)
    rules.play(work.state, nodes[index].move)
    work.depth += 1
    return index


@inline
def descend(rules: Rules, nodes: Array, work: Struct, keys: Array) -> int:
    """Follow the most urgent moves from the root, and return the leaf that they reach."""
    copy_struct(work.state, work.root_state)
    work.depth = 0
    return descend_from(rules, nodes, work, keys, int64(ROOT))


@inline
def descend_from(rules: Rules, nodes: Array, work: Struct, keys: Array, index: int) -> int:
    while nodes[index].child_count and work.depth < work.depth_limit:
        index = enter(rules, nodes, work, keys, index)
    return index


@inline
def list_moves(rules: Rules, leaf: Struct, work: Struct, keys: Array) -> int:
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
    leaf.verdict = -WON * reward(rules, work.state, end)
    if work.solver:
        settle(leaf, leaf.verdict)
    return 0


@inline
def expand(nodes: Array, work: Struct, index: int, moves: Array) -> bool:
    """Give a leaf a child for each move, unless memory is full."""
    if work.used + len(moves) > len(nodes):
        return False
    nodes[index].first_child, nodes[index].child_count = work.used, len(moves)
    for move in moves:
        clear(nodes[work.used], index, move)
        work.used += 1
    return True


@inline
def back_up(nodes: Array, index: int, value: float) -> None:
    """Credit a result, for the player who moved into this node, to it and all its ancestors."""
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
            value = float32(sign(parent.verdict))
        elif parent.has_drawn_child and node.value < 0:
            value = float32(0)  # The move is only being looked into: the draw is better.
