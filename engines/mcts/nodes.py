"""The tree: one array of small records, in which each node's children lie side by side."""

import numpy as np

from games.compiler import Array, inline, kernel, record_type
from games.compiler.casts import float32, uint64
from games.compiler.intrinsics import atomic_load, copy_struct
from games.rules import sign

ROOT = 0
UNTRIED = float32(1e9)
WON = 30_000
"""The proven value of a move that wins on the spot. It is one nearer to 0 for each ply of delay."""


class Node:
    """The fields of a node: a position, and the move that led to it."""

    value: float
    """The mean result for the player who made `move`."""
    visits: int
    uncertainty: float
    """1 / sqrt(visits), the node's own part of the UCB exploration term. It is read far more often
    than it changes."""
    rave_value: float
    """The mean result wherever that player made the move later on (all moves as first, AMAF)."""
    rave_visits: float
    prior: float
    move: int
    parent: int
    first_child: int
    child_count: int
    slot: int
    """The game's `move_slot`."""
    proven_value: int
    """0 for a draw, and about `WON` or `-WON` for a win or a loss."""
    is_proven: bool
    has_drawn_child: bool


NODE = record_type(
    Node,
    **dict.fromkeys(("visits", "move", "parent"), np.int32),
    first_child=np.uint32,
    child_count=np.uint16,
    slot=np.uint16,
    proven_value=np.int16,
)


@inline
def children(node: Node) -> range:
    return range(uint64(node.first_child), node.first_child + node.child_count)


@inline
def clear(node: Node, parent: int, move: int) -> None:
    node.parent, node.move, node.uncertainty = parent, move, UNTRIED
    node.value = node.rave_value = node.rave_visits = node.prior = 0.0
    node.visits = node.first_child = node.child_count = node.slot = node.proven_value = 0
    node.is_proven = node.has_drawn_child = False


@inline
def add_result(node: Node, value: float) -> None:
    node.visits += 1
    share = float32(1) / float32(node.visits)
    node.value += (float32(value) - node.value) * share
    node.uncertainty = np.sqrt(share)


@inline
def mark_proven(node: Node, proven_value: int) -> None:
    node.is_proven, node.proven_value = True, proven_value


@inline
def prove(nodes: Array, node: Node) -> None:
    """MCTS-Solver: a node is proven if one reply wins, or if every reply is proven."""
    best, all_proven = -WON, True
    for index in children(node):
        child = nodes[index]
        all_proven &= child.is_proven
        if child.is_proven:
            best = max(best, child.proven_value)
    node.has_drawn_child = best == 0
    if best > 0 or all_proven:
        mark_proven(node, sign(best) - best)


@kernel
def keep_subtree(nodes: Array, used: int, root: int, stop_flag: Array) -> int:
    """Tree reuse: slide a subtree to the front of the array. Return its size, or 0 if stopped.

    Children always lie after their parent, so one pass does it: each node that is kept marks its
    children by writing the complement of its new place into their `parent`.
    """
    kept = 0
    nodes[root].parent = ~ROOT
    for index in range(root, used):
        if atomic_load(stop_flag, 0):
            return 0
        node = nodes[index]
        if node.parent < 0:
            node.parent = ~node.parent
            if kept != ROOT and nodes[node.parent].first_child == index:
                nodes[node.parent].first_child = kept
            for child in children(node):
                nodes[child].parent = ~kept
            if kept != index:
                copy_struct(nodes[kept], node)
            kept += 1
    return kept
