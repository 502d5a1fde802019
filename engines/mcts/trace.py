"""Records a tree's simulations, by running them one at a time and looking at the tree between."""

from typing import NamedTuple

import numpy as np

from engines.mcts.nodes import ROOT, UNTRIED, children
from engines.mcts.steps import exploration_at, select_child, ucb_score
from engines.mcts.tree import Tree
from engines.mcts.workspace import PUCT, Workspace
from engines.trace import Trace
from games.compiler import Array, kernel, record_type

SIMULATION, RIVAL, SELECT, EXPAND, FIRST_CHILD, PLAY, RESULT, BACK_UP = range(8)
"""`RIVAL`s are the best moves at the `SELECT` that follows, and `PLAY`s the moves of a playout."""
RIVALS = 6
NODES_FOR_A_SIMULATION = 10
"""A simulation takes many steps, so it uses up this many of a trace's nodes."""


class Step(NamedTuple):
    """Values are for the player who made `move`."""

    kind: int
    move: int = 0
    visits: int = 0
    """For `EXPAND`, the number of new children."""
    value: float = 0.0
    """The node's mean result."""
    score: float = 0.0
    """The UCB score or, for `RESULT` and `BACK_UP`, the result that is added."""
    hint: float = 0.0
    """Under PUCT the prior, and otherwise the RAVE value."""
    is_proven: bool = False
    proven_value: int = 0


STEP = record_type(Step, **dict.fromkeys(("value", "score", "hint"), np.float64))


def grow_traced(tree: Tree, trace: Trace, count: int, stop_flag: Array) -> None:
    """Do what `tree.grow` does, and note each simulation."""
    trace.search = "mcts"
    trace.settings |= {"policy": float(tree.work.policy), "rave": float(tree.work.rave)}
    for _ in range(count):
        trace.steps += _simulate(tree, stop_flag)
        if tree.is_proven or stop_flag[0]:
            break


def _simulate(tree: Tree, stop_flag: Array) -> list[Step]:
    nodes, work = tree.nodes, tree.work
    steps, path = [Step(SIMULATION)], [ROOT]
    while nodes[path[-1]].child_count and len(path) <= work.depth_limit:
        path.append(_select(tree, path[-1], steps))
    totals = [_total(tree, index) for index in path]
    used = int(work.used)
    tree.grow(1, stop_flag)
    if work.used > used:
        steps.append(Step(EXPAND, visits=int(work.used) - used))
    if work.depth == len(path):
        path.append(used + int(tree.children(path[-1])["visits"].argmax()))
        totals.append(0.0)
        steps.append(_step(tree, FIRST_CHILD, path[-1], 0.0))
    results = [_total(tree, index) - total for index, total in zip(path, totals, strict=True)]
    steps += [Step(PLAY, move) for move in work.playout[: work.playout_length].tolist()]
    steps.append(Step(RESULT, score=results[-1]))
    return steps + [_step(tree, BACK_UP, *each) for each in zip(path, results, strict=True)][::-1]


def _select(tree: Tree, parent: int, steps: list[Step]) -> int:
    """Note the choice that the next simulation will make at a node, and return the child."""
    first, scores = int(tree.nodes[parent].first_child), np.zeros(len(tree.children(parent)))
    chosen = _weigh_children(tree.nodes, tree.work, parent, scores)
    for place in np.argsort(-scores, kind="stable")[:RIVALS].tolist():
        if scores[place] > -UNTRIED / 2:
            steps.append(_step(tree, RIVAL, first + place, scores[place]))
    steps.append(_step(tree, SELECT, chosen, scores[chosen - first]))
    return chosen


def _total(tree: Tree, index: int) -> float:
    return float(tree.nodes["value"][index]) * int(tree.nodes["visits"][index])


def _step(tree: Tree, kind: int, index: int, score: float) -> Step:
    node = dict(zip(tree.nodes.dtype.names, tree.nodes[index].item(), strict=True))
    hint = node["prior" if tree.work["policy"] == PUCT else "rave_value"]
    known = node["is_proven"], node["proven_value"]
    return Step(kind, node["move"], node["visits"], node["value"], float(score), hint, *known)


@kernel
def _weigh_children(nodes: Array, work: Workspace, index: int, scores: Array) -> int:
    parent = nodes[index]
    exploration = exploration_at(parent, work)
    for place, child in enumerate(children(parent)):
        scores[place] = ucb_score(nodes[child], parent, exploration, work)
    return select_child(nodes, parent, work)
