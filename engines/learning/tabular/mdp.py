"""Small games as Markov decision processes, and the two classic ways to solve one.

A move's value is its reward, plus the values of the states it may lead to, each times its chance.
Value iteration applies that equation to the best move of every state until nothing changes.
Policy iteration fixes one move for each state, works out what they are worth, and picks again.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from engines.learning.tabular.graph import Graph
from games.compiler import Array

SETTLED = 1e-6
GIVING_UP = -1000.0
"""What a state is worth before policy iteration has a move for it: less than any real plan."""
UNDECIDED = -1


@dataclass(frozen=True, eq=False)
class Process:
    graph: Graph
    rewards: Array
    """By edge."""
    chances: Array
    """A sparse matrix, by edge and by the state in which the next decision falls."""

    def edge_values(self, values: Array) -> Array:
        return self.rewards + self.chances @ values

    def sweep(self, values: Array) -> Array:
        """Take one step of value iteration."""
        return self.graph.best_values(self.edge_values(values))

    def solve(self) -> Array:
        """Return every state's value, by value iteration."""
        values = np.zeros(len(self.graph.states))
        while True:
            earlier, values = values, self.sweep(values)
            if abs(values - earlier).max() < SETTLED:
                return values

    def evaluate(self, policy: Array, values: Array) -> Array:
        """Refine `values` to what following a policy, an edge for each open state, is worth."""
        deciding, edges = self.graph.open_states[policy != UNDECIDED], policy[policy != UNDECIDED]
        rewards, chances, values = self.rewards[edges], self.chances[edges], values.copy()
        while len(edges):
            earlier, values[deciding] = values[deciding], rewards + chances @ values
            if abs(values[deciding] - earlier).max() < SETTLED:
                break
        return values

    def improve(self, policy: Array, values: Array) -> Array:
        """Switch each state to its best move, if that is really better than its present one."""
        edge_values = self.edge_values(values)
        best = self.graph.best_edges(edge_values)
        present = np.where(policy == UNDECIDED, GIVING_UP, edge_values[policy])
        return np.where(edge_values[best] > present + 10 * SETTLED, best, policy)


def puzzle_process(graph: Graph, slip: float) -> Process:
    """Each move costs 1. With the chance `slip`, a random move is made in its place."""
    slips = _by_edge(graph, graph.sources) @ _replies(graph, 1 / graph.counts[graph.sources])
    chances = (1 - slip) * _by_edge(graph, graph.targets) + slip * slips
    chances.eliminate_zeros()
    return Process(graph, np.full(len(graph.moves), -1.0), chances)


def perfect_process(graph: Graph) -> Process:
    """Against a perfect opponent, whatever the next state is worth to it, it costs us."""
    return Process(graph, -graph.results[graph.targets], -_by_edge(graph, graph.targets))


def opposed_process(graph: Graph, habits: Array) -> Process:
    """The opponent is part of the world: it takes each edge with the chance that `habits` gives."""
    chances = _by_edge(graph, graph.targets) @ _replies(graph, habits)
    return Process(graph, chances @ graph.results - graph.results[graph.targets], chances)


def _by_edge(graph: Graph, states: Array) -> Array:
    """Return the matrix that takes each edge, for certain, to its one of `states`."""
    edges = np.arange(len(states))
    return sparse.csr_array((np.ones(len(edges)), (edges, states)), (len(edges), len(graph.states)))


def _replies(graph: Graph, chances: Array) -> Array:
    """Return the matrix that takes each state to the targets of its edges, with these chances."""
    size = len(graph.states)
    return sparse.csr_array((chances, (graph.sources, graph.targets)), (size, size))
