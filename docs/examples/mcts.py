"""Monte Carlo tree search (UCT): play many random games, and more of those that go well."""

import math
import random

import bots


def playout(position):
    """Finish the game at random. Return 1 if the present mover wins, -1 if it loses, or 0."""
    player = position.player
    while moves := position.legal_moves():
        position = position.play(random.choice(moves))
    winner = position.outcome().winner
    return 0 if winner is None else 1 if winner == player else -1


def ucb(tree, parent, child, exploration):
    """Add to a move's mean result a bonus for having been tried seldom."""
    visits, total = tree.get(child, (1e-9, 0.0))
    return -total / visits + exploration * math.sqrt(math.log(tree[parent][0] + 1) / visits)


def simulate(position, tree, exploration):
    """Return a result for the mover. `tree` holds each position's visits and its total result."""
    if position in tree and position.outcome() is None:  # Selection.
        children = [position.play(move) for move in position.legal_moves()]
        child = max(children, key=lambda child: ucb(tree, position, child, exploration))
        result = -simulate(child, tree, exploration)
    else:  # Expansion, and a playout from the new leaf.
        result = playout(position)
    visits, total = tree.get(position, (0.0, 0.0))
    tree[position] = visits + 1, total + result  # Backpropagation.
    return result


@bots.compiled
def search(position, simulations, exploration):
    """Return the most visited move. The functions that this calls are compiled with it."""
    tree = {position: (1.0, 0.0)}
    for _ in range(simulations):
        simulate(position, tree, exploration)
    return max(position.legal_moves(), key=lambda move: tree.get(position.play(move), (0.0, 0.0)))


def choose(position, limits, exploration=1.4):
    return search(position, limits.nodes or 1000, exploration)
