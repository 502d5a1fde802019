"""Lists every position of a small game, and the moves that lead between them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from games.compiler import Array, kernel
from games.game import Game
from games.rules import Rules

MOST_STATES = 250_000


@dataclass(frozen=True, eq=False)
class Graph:
    """State 0 is the start. An *edge* is a state with one of its moves."""

    states: Array
    results: Array
    """By state: for one with no move, 1, 0 or -1 for its mover. Otherwise 0."""
    first_edges: Array
    """By state, and one more: where its edges begin."""
    moves: Array
    targets: Array

    @cached_property
    def counts(self) -> Array:
        """The number of each state's moves."""
        return np.diff(self.first_edges)

    @cached_property
    def sources(self) -> Array:
        return np.repeat(np.arange(len(self.states)), self.counts)

    @cached_property
    def open_states(self) -> Array:
        """The states in which the game goes on."""
        return np.flatnonzero(self.counts)

    def best_values(self, edge_values: Array) -> Array:
        """Return each state's highest edge value, or 0 if it has no move."""
        best = np.zeros(len(self.states))
        best[self.open_states] = np.maximum.reduceat(
            edge_values, self.first_edges[self.open_states]
        )
        return best

    def best_edges(self, edge_values: Array) -> Array:
        """Return the first best edge of each open state."""
        edges = np.flatnonzero(edge_values == self.best_values(edge_values)[self.sources])
        return edges[np.diff(self.sources[edges], prepend=-1) > 0]


def explore(game: Game) -> Graph | None:
    """Search breadth first. Return None if the game is too large, or its past matters."""
    if game.past_forbids_moves:
        return None
    start, rules = game.start(), game.rules
    layer, known = np.array([start.state], game.state_type), np.array([start.key], np.uint64)
    layers = []
    while len(layer):
        counts, results = np.zeros((2, len(layer)), np.int64)
        moves = np.zeros(len(layer) * rules.max_moves, np.int32)
        moves = moves[: _list_moves(rules, layer, known[:0], counts, results, moves)]
        if max(len(known), len(moves)) > MOST_STATES:
            return None
        children, keys = np.repeat(layer, counts), np.zeros(len(moves), np.uint64)
        _play_moves(rules, children, moves, keys)
        layers.append((layer, results, counts, moves, keys))
        distinct, places = np.unique(keys, return_index=True)
        is_new = ~np.isin(distinct, known, assume_unique=True)
        layer, known = children[places[is_new]], np.concatenate([known, distinct[is_new]])
    states, results, counts, moves, keys = map(np.concatenate, zip(*layers, strict=True))
    order = np.argsort(known)
    targets = order[np.searchsorted(known[order], keys)]
    first_edges = np.append(0, counts.cumsum())
    return Graph(states.astype(game.state_type), np.sign(results), first_edges, moves, targets)


@kernel
def _list_moves(
    rules: Rules, states: Array, no_past: Array, counts: Array, results: Array, moves: Array
) -> int:
    total = 0
    for number in range(len(states)):
        counts[number] = rules.legal_moves(states[number], no_past, moves[total:])
        results[number] = 0 if counts[number] else rules.result(states[number])
        total += counts[number]
    return total


@kernel
def _play_moves(rules: Rules, states: Array, moves: Array, keys: Array) -> None:
    for number in range(len(states)):
        rules.play(states[number], moves[number])
        keys[number] = rules.key(states[number])
