"""Gumbel search (Danihelka and others, 2022): a root rule that improves on the priors even with
a handful of simulations.

It samples some moves by their priors, then halves that field again and again by searched value
(sequential halving). Below the root, the tree is searched by PUCT as usual.
"""

import math

import numpy as np

from engines.mcts.nodes import ROOT, children
from games.chance import uniform
from games.compiler import Array, inline
from games.compiler.casts import int64

VISITS_OFFSET, VALUE_SCALE = 50, 0.1
"""How much searched values weigh against the logarithms of priors."""
LARGEST_FIELD = 16
NEVER = -1e9


def sequential_halving(simulations: int) -> Array:
    """By the size of the field and the simulation: the visits that the move to search must have."""
    schedule = np.zeros((min(max(simulations // 2, 2), LARGEST_FIELD) + 1, simulations), np.int32)
    for size in range(1, len(schedule)):
        rounds, field, visits = max(math.ceil(math.log2(size)), 1), size, 0
        row: list[int] = []
        while len(row) < simulations:
            for _ in range(max(simulations // (rounds * field), 1)):
                row += [visits] * field
                visits += 1
            field = max(field // 2, min(size, 2))
        schedule[size] = row[:simulations]
    return schedule


@inline
def draw_gumbel_noise(noise: Array, dice: Array) -> None:
    """Adding this noise to log-priors and taking the highest is sampling without replacement."""
    for place in range(len(noise)):
        noise[place] = -math.log(-math.log(uniform(dice)))


@inline
def improve_policy(nodes: Array, root_value: float, logits: Array) -> None:
    """Fill in, for each of the root's moves, its log-prior plus a bonus for its value."""
    guess, most = _untried_value(nodes, root_value), 0
    lowest = highest = guess
    for index in children(nodes[ROOT]):
        if nodes[index].visits:
            lowest, highest = min(lowest, nodes[index].value), max(highest, nodes[index].value)
            most = max(most, nodes[index].visits)
    weight = (VISITS_OFFSET + most) * VALUE_SCALE / max(highest - lowest, 0.1)
    for place, index in enumerate(children(nodes[ROOT])):
        child = nodes[index]
        value = child.value if child.visits else guess
        logits[place] = math.log(child.prior) + weight * value if child.prior > 0 else NEVER


@inline
def _untried_value(nodes: Array, root_value: float) -> float:
    """Blend the root's own estimate with its tried moves' values, weighted by their priors."""
    visits, priors, values = 0, 1e-30, 0.0
    for index in children(nodes[ROOT]):
        child = nodes[index]
        if child.visits:
            visits, priors = visits + child.visits, priors + child.prior
            values += child.prior * child.value
    return (root_value + visits * values / priors) / (visits + 1)


@inline
def next_root_move(nodes: Array, schedule: Array, logits: Array, noise: Array) -> int:
    """Return the child to search next or, once the simulations are used up, to play."""
    field, most, simulation = 0, 0, nodes[ROOT].visits - 1
    for index in children(nodes[ROOT]):
        field, most = field + (nodes[index].prior > 0), max(most, nodes[index].visits)
    is_over = simulation >= schedule.shape[1]
    visits = most if is_over else schedule[min(field, len(schedule) - 1), simulation]
    best, highest = int64(nodes[ROOT].first_child), 2 * NEVER
    for place, index in enumerate(children(nodes[ROOT])):
        if nodes[index].visits == visits and logits[place] + noise[place] > highest:
            best, highest = int64(index), logits[place] + noise[place]
    return best
