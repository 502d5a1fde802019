"""PUCT: the same tree, with a policy and value function, such as a network, in place of playouts.

Leaves are evaluated a batch at a time. While one waits for its value, its path counts as a loss
for both sides (a *virtual loss*), which sends the next descent somewhere else.
"""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from engines.mcts.nodes import ROOT, add_result
from engines.mcts.settings import Settings
from engines.mcts.steps import back_up, expand, generate_moves, select_leaf
from engines.mcts.tree import Tree
from engines.mcts.workspace import PUCT, Workspace
from games.compiler import Array, Struct, inline, kernel, struct
from games.compiler.casts import float32, int64
from games.compiler.intrinsics import copy_struct
from games.game import Game
from games.position import Position
from games.rules import Rules, sign

VISITS_PER_LEAF = 8

PolicyValueFunction: TypeAlias = Callable[[Array], tuple[Array, Array]]
"""Takes leaves, which are records with a `state`, its `moves` and their `count`. Returns each
one's value for its mover, from -1 to 1, and for each a row of priors laid out like `moves`."""


@inline
def add_virtual_loss(nodes: Array, index: int) -> None:
    while index != ROOT:
        add_result(nodes[index], -1.0)
        index = int64(nodes[index].parent)


@inline
def remove_virtual_loss(nodes: Array, index: int) -> None:
    while index != ROOT:
        node = nodes[index]
        node.visits -= 1
        node.value = node.value + (node.value + 1) / node.visits if node.visits else 0.0
        index = int64(node.parent)


@inline
def expand_and_back_up(
    nodes: Array, work: Workspace, index: int, moves: Array, priors: Array, value: float
) -> None:
    """Give a leaf its children with their priors, and back up its value for its mover."""
    node = nodes[index]
    if node.child_count == 0 and expand(nodes, work, index, moves):
        for place in range(len(moves)):
            nodes[node.first_child + place].prior = priors[place]
    back_up(nodes, index, -value)


def new_leaves(game: Game, count: int) -> Array:
    """Allocate records for leaves that wait for their `value` and `priors`."""
    width = game.rules.max_moves
    leaf_type = struct(
        state=game.state_type,
        node=np.int64,
        count=np.int64,
        value=np.float32,
        moves=(np.int32, width),
        priors=(np.float32, width),
    )
    return np.zeros(count, leaf_type)


@inline
def start_simulation(
    rules: Rules, nodes: Array, work: Workspace, keys: Array, index: int, leaf: Struct
) -> bool:
    """Make the node just selected wait as `leaf`, or say False if it ends the game and need not."""
    work.simulations += 1
    work.deepest = max(work.deepest, work.depth)
    leaf.node, leaf.count = index, generate_moves(rules, nodes[index], work, keys)
    if leaf.count == 0:
        back_up(nodes, index, float32(sign(nodes[index].proven_value)))
        return False
    copy_struct(leaf.state, work.state)
    for place in range(leaf.count):
        leaf.moves[place] = work.moves[place]
    add_virtual_loss(nodes, index)
    return True


@inline
def finish_simulation(nodes: Array, work: Workspace, leaf: Struct) -> None:
    remove_virtual_loss(nodes, leaf.node)
    expand_and_back_up(nodes, work, leaf.node, leaf.moves[: leaf.count], leaf.priors, leaf.value)


@kernel
def _select_leaves(rules: Rules, nodes: Array, work: Workspace, keys: Array, leaves: Array) -> int:
    found = 0
    for _ in range(len(leaves)):
        index = select_leaf(rules, nodes, work, keys)
        for waiting in leaves[:found]:
            if waiting.node == index:
                return found
        found += start_simulation(rules, nodes, work, keys, index, leaves[found])
        if nodes[ROOT].is_proven:
            break
    return found


@kernel
def _back_up_leaves(nodes: Array, work: Workspace, leaves: Array) -> None:
    for leaf in leaves:
        finish_simulation(nodes, work, leaf)


class GuidedTree(Tree):
    """A tree that grows by asking a function. Of the settings, it ignores those of playouts.

    To share one batch among many games, call `select_leaves` and `back_up` on each one's tree.
    """

    def __init__(
        self,
        game: Game,
        settings: Settings,
        policy_value: PolicyValueFunction,
        batch_size: int = 16,
    ) -> None:
        self._policy_value = policy_value
        self._leaves = new_leaves(game, batch_size)
        self._waiting = self._leaves[:0]
        super().__init__(game, settings, seed=0)
        self.work.policy = PUCT

    def prepare(self) -> None:
        _select_leaves.prepare(self.game.rules, self.nodes, self.work, self.keys, self._leaves)
        _back_up_leaves.prepare(self.nodes, self.work, self._leaves)

    def move_to(self, position: Position, depth_limit: int | None, stop_flag: Array) -> None:
        if len(self._waiting):  # The function failed, and left virtual losses in the tree.
            self._waiting = self._leaves[:0]
            self.forget()
        super().move_to(position, depth_limit, stop_flag)

    def select_leaves(self, most: int) -> Array:
        """Start up to `most` simulations, and return the leaves that wait for `back_up`."""
        if self.position is None or len(self._waiting):
            raise RuntimeError("select leaves after move_to, and back them up before the next")
        leaves = self._leaves[:most]
        found = _select_leaves(self.game.rules, self.nodes, self.work, self.keys, leaves)
        self._waiting = leaves[:found]
        return self._waiting.copy()

    def back_up(self, values: Array, priors: Array) -> None:
        """Finish those simulations with what a `PolicyValueFunction` returns."""
        leaves = self._waiting
        if not (np.isfinite(values).all() and np.isfinite(priors).all()):
            raise ValueError("the evaluator returned something that is not a number")
        leaves["value"], leaves["priors"] = np.clip(values, -1, 1), priors
        _back_up_leaves(self.nodes, self.work, leaves)
        self._waiting = self._leaves[:0]

    def grow(self, count: int, stop_flag: Array) -> None:
        goal = self.simulations + count
        while self.simulations < goal:
            if len(leaves := self.select_leaves(self._batch_size(goal))):
                self.back_up(*self._policy_value(leaves))
            if self.is_proven or stop_flag[0]:
                break

    def _batch_size(self, goal: int) -> int:
        """A batch is chosen blind, so it may only be a small part of the tree."""
        return min(goal - self.simulations, 1 + int(self.nodes[ROOT].visits) // VISITS_PER_LEAF)
