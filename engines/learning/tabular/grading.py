"""Grades a Q-table against the exact values that value iteration gives for a small game."""

import numpy as np

from engines.evaluation.qtable import MoveHasher, QTable
from engines.learning.tabular import mdp
from engines.learning.tabular.graph import Graph
from engines.weights import Weights
from games.game import Game


class Grader:
    """Knows every optimal move of a game."""

    def __init__(self, game: Game, graph: Graph, hasher: MoveHasher) -> None:
        process = mdp.puzzle_process(graph, 0) if game.is_puzzle else mdp.perfect_process(graph)
        self._game, self._graph, self._values = game, graph, process.solve()
        self._is_optimal = process.edge_values(self._values) == self._values[graph.sources]
        self._keys = hasher.keys(graph.states, graph.first_edges, graph.moves)

    def grade(self, weights: Weights) -> dict[str, float]:
        """Give percentages of all positions. A tie counts only if every tied move is optimal."""
        graph, learned = self._graph, QTable(self._game, weights).look_up(self._keys)
        is_chosen = learned == graph.best_values(learned)[graph.sources]
        is_right = graph.best_values(is_chosen & ~self._is_optimal) == 0
        figures = {"Optimal moves, %": 100 * is_right[graph.open_states].mean()}
        if self._game.is_puzzle:
            following = np.arange(len(graph.states))
            following[graph.open_states] = graph.targets[graph.best_edges(learned)]
            for _ in range(round(-self._values.min())):
                is_right &= is_right[following]
            figures["Solved optimally, %"] = 100 * is_right[graph.open_states].mean()
        return figures
