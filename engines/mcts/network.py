"""PUCT with a residual network, all in compiled code: AlphaZero's search.

Threads share one tree (tree parallelisation). They take turns to select a leaf or to back one up,
and evaluate their leaves side by side, which takes far longer. Each leaf is evaluated under a
random symmetry of the board, so that the network's errors tend to cancel.
"""

from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import numpy as np

from engines.evaluation.guide import fill_priors
from engines.evaluation.inference import Activations, Parameters, ResidualNetwork, forward
from engines.mcts.guided import finish_simulation, new_leaves, start_simulation
from engines.mcts.nodes import ROOT
from engines.mcts.settings import Settings
from engines.mcts.steps import select_leaf
from engines.mcts.tree import Tree
from engines.mcts.workspace import PUCT, Workspace
from games.chance import roll
from games.compiler import Array, Struct, Token, inline, kernel
from games.compiler.casts import int64
from games.compiler.intrinsics import atomic_load
from games.compiler.locks import acquire, release
from games.game import Game
from games.rules import Rules


class ThreadState(NamedTuple):
    """What one thread evaluates a leaf in."""

    leaf: Struct
    words: Array
    activations: Activations


@kernel
def _simulate(
    rules: Rules,
    encoding: Token,
    parameters: Parameters,
    thread: ThreadState,
    nodes: Array,
    work: Workspace,
    keys: Array,
    lock: Array,
    goal: int,
    stop_flag: Array,
) -> None:
    """Run simulations until the tree has had `goal`, or is proven, or a stop is asked for."""
    acquire(lock)
    while work.simulations < goal and not nodes[ROOT].is_proven:
        index = select_leaf(rules, nodes, work, keys)
        if start_simulation(rules, nodes, work, keys, index, thread.leaf):
            symmetry = roll(work.dice, len(parameters.images))
            release(lock)
            _evaluate(encoding, parameters, thread, symmetry, work.temperature)
            acquire(lock)
            finish_simulation(nodes, work, thread.leaf)
        if atomic_load(stop_flag, 0) or thread.activations.has_overflowed:
            break
    release(lock)


@inline
def _evaluate(
    encoding: Token, parameters: Parameters, thread: ThreadState, symmetry: int, temperature: float
) -> None:
    leaf, activations = thread.leaf, thread.activations
    encoding.describe(leaf.state, int64(leaf.state.player), thread.words)
    leaf.value = forward(parameters, activations, thread.words, symmetry)
    moves = leaf.moves[: leaf.count]
    fill_priors(encoding, leaf.state, moves, activations.logits, temperature, leaf.priors)


class NetworkTree(Tree):
    """A tree that a network guides. Of the settings, it ignores those of playouts."""

    def __init__(
        self, game: Game, settings: Settings, seed: int, network: ResidualNetwork, threads: int = 1
    ) -> None:
        self._network, self._lock = network, np.zeros(1, np.int64)
        self._threads = [
            ThreadState(
                leaf, np.zeros(network.encoding.words, np.uint64), network.new_activations()
            )
            for leaf in new_leaves(game, threads)
        ]
        super().__init__(game, settings, seed)
        self.work.policy = PUCT
        arguments = self._arguments(self._threads[0], 0, self._lock)
        self._simulate = _simulate.prepare(*arguments)

    def prepare(self) -> None:
        """This runs only once for a game, whereas each shape of network has its own kernel."""

    def grow(self, count: int, stop_flag: Array) -> None:
        goal = self.simulations + count

        def run(thread: ThreadState) -> None:
            self._simulate(*self._arguments(thread, goal, stop_flag))
            self._network.check_overflow(thread.activations)

        first, *others = self._threads[:count]
        with ThreadPoolExecutor(len(self._threads), "search") as pool:
            helpers = pool.map(run, others)
            run(first)
            list(helpers)

    def _arguments(self, thread: ThreadState, goal: int, stop_flag: Array) -> tuple[Any, ...]:
        network = self._network.encoding.token, self._network.parameters
        tree = self.nodes, self.work, self.keys, self._lock
        return self.game.rules, *network, thread, *tree, goal, stop_flag
