"""Monte Carlo tree search with playouts: selection, expansion, playout, backpropagation."""

from engines.evaluation.evaluator import EvaluatorState
from engines.mcts.nodes import ROOT, Node, children
from engines.mcts.playout import play_out
from engines.mcts.steps import EVEN_VISITS, back_up, enter, expand, generate_moves, select_leaf
from engines.mcts.workspace import RAVE, Workspace
from games.chance import roll
from games.compiler import Array, inline, kernel
from games.compiler.casts import float32, int64
from games.compiler.intrinsics import atomic_load
from games.rules import Rules, sign


@kernel
def simulate(
    rules: Rules,
    evaluator: EvaluatorState,
    nodes: Array,
    work: Workspace,
    keys: Array,
    count: int,
    stop_flag: Array,
) -> None:
    """Run up to `count` simulations, and at least one. A proven root needs no more."""
    for _ in range(count):
        # Step 1. Selection: follow the best-looking moves to the edge of the tree.
        leaf = select_leaf(rules, nodes, work, keys)

        # Step 2. Expansion: give that leaf its children, and step into one of them.
        is_over = False
        if should_expand(nodes[leaf], work):
            moves = work.moves[: generate_moves(rules, nodes[leaf], work, keys)]
            is_over = len(moves) == 0
            shuffle(moves, work.dice)
            if not is_over and expand(nodes, work, leaf, moves):
                apply_priors(rules, nodes[nodes[leaf].first_child : work.used], moves, work)
                leaf = enter(rules, nodes, work, keys, leaf)

        # Step 3. Playout (also called rollout or simulation): play on quickly, to get a result.
        # A node's value is for the player who moved into it, so the playout's changes sign.
        if is_over:
            value, work.playout_length = float32(sign(nodes[leaf].proven_value)), 0
        else:
            value = float32(-play_out(rules, evaluator, work, keys[: work.root_ply + work.depth]))

        # Step 4. Backpropagation: add the result to every node on the path.
        if work.rave:
            update_rave(nodes, work, leaf, value)
        back_up(nodes, leaf, value)
        work.simulations += 1
        work.deepest = max(work.deepest, work.depth)
        if nodes[ROOT].is_proven or atomic_load(stop_flag, 0):
            break


@inline
def should_expand(leaf: Node, work: Workspace) -> bool:
    """Say whether a leaf has earned children."""
    return work.depth == 0 or (leaf.visits >= work.expand_after and work.depth < work.depth_limit)


@inline
def shuffle(moves: Array, dice: Array) -> None:
    """Ties go to the first child, and should not favour one side of the board."""
    for last in range(1, len(moves)):
        other = roll(dice, last + 1)
        moves[last], moves[other] = moves[other], moves[last]


@inline
def apply_priors(rules: Rules, new_children: Array, moves: Array, work: Workspace) -> None:
    """Start new children off with what the game thinks of their moves."""
    if work.policy != RAVE:
        return
    ratings = work.ratings[: len(moves)]
    for index in range(len(moves)):
        ratings[index] = 0
    if work.priors:
        rules.rate_moves(work.state, moves, ratings, work.spare_state)
    for index, child in enumerate(new_children):
        child.slot = rules.move_slot(work.state, child.move)
        child.prior = ratings[index]
        child.rave_visits = EVEN_VISITS + abs(child.prior)
        child.rave_value = child.prior / child.rave_visits


@inline
def update_rave(nodes: Array, work: Workspace, index: int, value: float) -> None:
    """Rapid action value estimation: at each node, credit the moves that its player made later.

    Going backwards through the simulation leaves in `first_player` who made each move first. The
    simulation's number is part of each entry, so that the table never needs clearing.
    """
    work.stamp += 2
    first_player, stamp, depth = work.first_player, work.stamp, work.depth
    for ply in range(work.playout_length - 1, -1, -1):
        first_player[work.played[ply]] = stamp + (depth + ply & 1)
    while index != ROOT:
        depth -= 1
        player = stamp + (depth & 1)
        first_player[nodes[index].slot] = player
        index = int64(nodes[index].parent)
        for sibling in children(nodes[index]):
            child = nodes[sibling]
            was_played = float32(first_player[child.slot] == player)
            child.rave_visits += was_played
            child.rave_value += was_played * (value - child.rave_value) / child.rave_visits
        value = -value
