"""Turns a network's logits into the priors that guide a tree search."""

import math

from games.compiler import Array, Struct, Token, inline

SMALLEST_PRIOR = 1e-8


@inline
def fill_priors(
    encoding: Token, state: Struct, moves: Array, logits: Array, temperature: float, priors: Array
) -> None:
    """Share out a probability of 1 among the sensible moves, or among all if none is sensible."""
    sensible = 0
    for move in moves:
        sensible += encoding.is_sensible(state, move)
    for place in range(len(moves)):
        is_considered = sensible == 0 or encoding.is_sensible(state, moves[place])
        logit = logits[encoding.action(state, moves[place])] / temperature
        priors[place] = logit if is_considered else -math.inf
    softmax(priors[: len(moves)], SMALLEST_PRIOR)


@inline
def softmax(numbers: Array, least: float) -> None:
    """Turn logits into probabilities in place. Only minus infinity gives less than `least`."""
    highest, total = -math.inf, 0.0
    for number in numbers:
        highest = max(highest, number)
    for place in range(len(numbers)):
        is_out = numbers[place] == -math.inf
        numbers[place] = 0 if is_out else max(math.exp(numbers[place] - highest), least)
        total += numbers[place]
    for place in range(len(numbers)):
        numbers[place] /= total
