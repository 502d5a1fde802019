"""Small games as Markov decision processes (MDPs), and the two classic ways to solve one.

By the Bellman equation, a move's value is its reward plus the values of the states that it may
lead to, each times its probability. Value iteration applies that to the best move of every state
until nothing changes. Policy iteration fixes one move for each state, works out what they are
worth, and picks again. Both are dynamic programming.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from engines.learning.tabular.graph import Graph
from games.compiler import Array

TOLERANCE = 1e-6
INITIAL_VALUE = -1000.0
"""What a state is worth before policy iteration has a move for it: less than any real plan."""
UNDECIDED = -1


@dataclass(frozen=True, eq=False)
class MarkovDecisionProcess:
    graph: Graph
    rewards: Array
    """By edge."""
    transitions: Array
    """Sparse transition probabilities, by edge and by the state of the next decision."""

    def edge_values(self, values: Array) -> Array:
        """Return the Q-values that these state values imply."""
        return self.rewards + self.transitions @ values

    def sweep(self, values: Array) -> Array:
        """Take one step of value iteration: a Bellman update of every state."""
        return self.graph.best_values(self.edge_values(values))

    def solve(self) -> Array:
        """Return every state's value, by value iteration."""
        values = np.zeros(len(self.graph.states))
        while True:
            earlier, values = values, self.sweep(values)
            if abs(values - earlier).max() < TOLERANCE:
                return values

    def evaluate(self, policy: Array, values: Array) -> Array:
        """Policy evaluation: refine `values` to those of a policy, an edge for each open state."""
        deciding, edges = self.graph.open_states[policy != UNDECIDED], policy[policy != UNDECIDED]
        rewards, transitions, values = self.rewards[edges], self.transitions[edges], values.copy()
        while len(edges):
            earlier, values[deciding] = values[deciding], rewards + transitions @ values
            if abs(values[deciding] - earlier).max() < TOLERANCE:
                break
        return values

    def improve(self, policy: Array, values: Array) -> Array:
        """Policy improvement: switch each state to its best move, if that is really better."""
        edge_values = self.edge_values(values)
        best = self.graph.best_edges(edge_values)
        present = np.where(policy == UNDECIDED, INITIAL_VALUE, edge_values[policy])
        return np.where(edge_values[best] > present + 10 * TOLERANCE, best, policy)


def puzzle_process(graph: Graph, slip: float) -> MarkovDecisionProcess:
    """Each move costs 1. With the chance `slip`, a random move is made in its place."""
    random_moves = _by_edge(graph, graph.sources) @ _replies(graph, 1 / graph.counts[graph.sources])
    transitions = (1 - slip) * _by_edge(graph, graph.targets) + slip * random_moves
    transitions.eliminate_zeros()
    return MarkovDecisionProcess(graph, np.full(len(graph.moves), -1.0), transitions)


def perfect_process(graph: Graph) -> MarkovDecisionProcess:
    """Against a perfect opponent, whatever the next state is worth to it, it costs us."""
    return MarkovDecisionProcess(
        graph, -graph.results[graph.targets], -_by_edge(graph, graph.targets)
    )


def opposed_process(graph: Graph, opponent_policy: Array) -> MarkovDecisionProcess:
    """The opponent is part of the environment. Its policy is the chance that it takes each edge."""
    transitions = _by_edge(graph, graph.targets) @ _replies(graph, opponent_policy)
    return MarkovDecisionProcess(
        graph, transitions @ graph.results - graph.results[graph.targets], transitions
    )


def _by_edge(graph: Graph, states: Array) -> Array:
    """Return the matrix that takes each edge, for certain, to its one of `states`."""
    edges = np.arange(len(states))
    return sparse.csr_array((np.ones(len(edges)), (edges, states)), (len(edges), len(graph.states)))


def _replies(graph: Graph, chances: Array) -> Array:
    """Return the matrix that takes each state to the targets of its edges, with these chances."""
    size = len(graph.states)
    return sparse.csr_array((chances, (graph.sources, graph.targets)), (size, size))
