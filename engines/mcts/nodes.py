"""The tree: one array of small records, in which each node's children lie side by side."""

import numpy as np

from games.compiler import Array, Struct, inline, kernel, struct
from games.compiler.casts import float32, uint64
from games.compiler.intrinsics import atomic_load, copy_struct
from games.rules import sign

ROOT = 0
UNTRIED = float32(1e9)
WON = 30_000
"""The verdict on a move that wins on the spot. It is one nearer to 0 for each ply of delay."""

NODE = struct(
    value=np.float32,  # the mean result for the player who made `move`
    visits=np.int32,
    doubt=np.float32,  # 1 / sqrt(visits), which is read far more often than it changes
    rave_value=np.float32,  # likewise, wherever that player made the move later on
    rave_visits=np.float32,
    prior=np.float32,
    move=np.int32,
    parent=np.int32,
    first_child=np.uint32,
    child_count=np.uint16,
    slot=np.uint16,  # the game's `move_slot`
    verdict=np.int16,
    is_proven=np.bool_,
    has_drawn_child=np.bool_,
)


@inline
def children(node: Struct) -> range:
    return range(uint64(node.first_child), node.first_child + node.child_count)


@inline
def clear(node: Struct, parent: int, move: int) -> None:
    node.parent, node.move, node.doubt = parent, move, UNTRIED
    node.value = node.rave_value = node.rave_visits = node.prior = 0.0
    node.visits = node.first_child = node.child_count = node.slot = node.verdict = 0
    node.is_proven = node.has_drawn_child = False


@inline
def add_result(node: Struct, value: float) -> None:
    node.visits += 1
    share = float32(1) / float32(node.visits)
    node.value += (float32(value) - node.value) * share
    node.doubt = np.sqrt(share)


@inline
def settle(node: Struct, verdict: int) -> None:
    node.is_proven, node.verdict = True, verdict


@inline
def prove(nodes: Array, node: Struct) -> None:
    """Settle a node if one reply wins, or if every reply is settled."""
    best, all_proven = -WON, True
    for index in children(node):
        child = nodes[index]
        all_proven &= child.is_proven
        if child.is_proven:
            best = max(best, child.verdict)
    node.has_drawn_child = best == 0
    if best > 0 or all_proven:
        settle(node, sign(best) - best)


@kernel
def keep_subtree(nodes: Array, used: int, root: int, stop_flag: Array) -> int:
    """Slide one subtree to the front of the array, and return its size, or 0 if stopped.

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
