"""A Q-network: one hidden layer over a position's features, and an output for each action.

It is a dueling network: an action's value is the state's value (the array `worth`) plus the
action's advantage, so that what is learned from one move also tells about the others.
"""

from typing import Any

import numpy as np

from engines.evaluation.features import list_features
from engines.weights import Weights
from games.compiler import Array, Struct, Token, inline, kernel, struct
from games.compiler.casts import float32, int64
from games.compiler.floats import loose_add
from games.encoding import Encoding
from games.game import Game
from games.position import Position

SENSELESS = -2.0


def layers_type(encoding: Encoding, width: int) -> np.dtype[Any]:
    return struct(
        rows=(np.float32, (encoding.features, width)),
        biases=(np.float32, width),
        worth=(np.float32, width),
        advantages=(np.float32, (encoding.actions, width)),
    )


class QNetwork:
    """A stored network, for playing."""

    def __init__(self, game: Game, weights: Weights) -> None:
        self._encoding = encoding = game.require_encoding()
        with weights.being_checked():
            width = len(weights.arrays["biases"])
            self._network = network = np.zeros(1, layers_type(encoding, width))[0]
            names = network.dtype.names
            weights.check_layout({name: (np.float32, network[name].shape) for name in names})
            for name in names:
                network[name] = weights.arrays[name]
        work_type = struct(
            state=game.state_type,
            words=(np.uint64, encoding.words),
            hidden=(np.float32, width),
            features=(np.uint16, encoding.features),
        )
        self._work = np.zeros(1, work_type)[0]

    def values(self, position: Position) -> Array:
        """Return the Q-value of each legal move."""
        moves = np.array(position.move_codes(), np.int32)
        self._work["state"], values = position.state, np.zeros(len(moves))
        _value_moves(self._encoding.token, self._network, self._work, moves, values)
        return values


@kernel
def _value_moves(
    encoding: Token, network: Struct, work: Struct, moves: Array, values: Array
) -> None:
    encoding.describe(work.state, int64(work.state.player), work.words)
    activate(network, work.features[: list_features(work.words, work.features)], work.hidden)
    for place, move in enumerate(moves):
        value = action_value(network, work.hidden, encoding.action(work.state, move))
        values[place] = value if encoding.is_sensible(work.state, move) else SENSELESS


@inline
def activate(network: Struct, features: Array, hidden: Array) -> None:
    """The forward pass through the hidden layer, whose activation is ReLU."""
    for unit in range(len(hidden)):
        hidden[unit] = network.biases[unit]
    for feature in features:
        for unit in range(len(hidden)):
            hidden[unit] += network.rows[feature, unit]
    for unit in range(len(hidden)):
        hidden[unit] = max(hidden[unit], float32(0))


@inline
def action_value(network: Struct, hidden: Array, action: int) -> float:
    total, advantages = float32(0), network.advantages[action]
    for unit in range(len(hidden)):
        total = loose_add(total, hidden[unit] * (network.worth[unit] + advantages[unit]))
    return total
