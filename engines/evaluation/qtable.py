"""A Q-table: what each move is worth in each position, found by a 64-bit key for the pair.

In a *folded* table, pairs that a symmetry relates have the same key, so each is learned once.
"""

from functools import cache
from typing import Any

import numpy as np

from engines.evaluation.features import list_features
from engines.weights import Weights
from games.chance import random_keys, scramble
from games.compiler import Array, Struct, Token, inline, kernel, struct
from games.compiler.casts import int64, uint64
from games.game import Game
from games.position import Position
from games.rules import Rules

FEATURE_SEED, ACTION_SEED = 0x51, 0x52
"""Stored tables depend on these."""


class MoveHasher:
    """Gives keys to the moves of one game. It serves one thread."""

    def __init__(self, game: Game, *, folds: bool) -> None:
        self.rules, encoding = game.rules, game.encoding
        self.is_folded = folds and encoding is not None and len(encoding.cell_images) > 1
        if not (self.is_folded and encoding):
            self.token, self.work = _token(None, None), np.zeros(1, struct(nothing=np.int64))[0]
            return
        self.token, images = _token(encoding.describe, encoding.action), len(encoding.cell_images)
        work_type = struct(
            feature_keys=(np.uint64, (encoding.features, images)),
            action_keys=(np.uint64, (encoding.actions, images)),
            board_keys=(np.uint64, images),
            words=(np.uint64, encoding.words),
            features=(np.uint16, encoding.features),
        )
        self.work = work = np.zeros(1, work_type)[0]
        feature_keys = random_keys(FEATURE_SEED, encoding.features)
        work["feature_keys"] = feature_keys[encoding.feature_images.T]
        work["action_keys"] = random_keys(ACTION_SEED, encoding.actions)[encoding.action_images.T]

    def keys(self, states: Array, first_moves: Array, moves: Array) -> Array:
        """Key each move. Those of a state run from its place in `first_moves` to the next's."""
        keys = np.zeros(len(moves), np.uint64)
        _key_all(self.rules, self.token, self.work, states, first_moves, moves, keys)
        return keys


class QTable:
    """A stored table, whose keys are sorted. A move that it has not met is worth 0."""

    def __init__(self, game: Game, weights: Weights) -> None:
        with weights.being_checked():
            size = (len(weights.arrays["keys"]),)
            layout = {"keys": (np.uint64, size), "values": (np.float32, size)}
            weights.check_layout(layout | {"is_folded": (np.bool_, ())})
        self._keys, self._values = weights.arrays["keys"], weights.arrays["values"]
        self.hasher = MoveHasher(game, folds=bool(weights.arrays["is_folded"]))

    def values(self, position: Position) -> Array:
        """Return the Q-value of each legal move."""
        moves = np.array(position.move_codes(), np.int32)
        states = np.array([position.state], position.game.state_type)
        return self.look_up(self.hasher.keys(states, np.array([0, len(moves)]), moves))

    def look_up(self, keys: Array) -> Array:
        if not len(self._keys):
            return np.zeros(len(keys), np.float32)
        places = np.searchsorted(self._keys, keys).clip(max=len(self._keys) - 1)
        return np.where(self._keys[places] == keys, self._values[places], 0)


def pack(keys: Array, values: Array, is_folded: bool) -> Weights:
    order = np.argsort(keys)
    arrays = {"keys": keys[order], "values": values[order].astype(np.float32)}
    return Weights("qtable", arrays | {"is_folded": np.array(is_folded)})


@cache
def _token(describe: Any, action: Any) -> Token:
    if describe is None:
        return Token(key_moves=_key_plainly)
    return Token(key_moves=_key_folded, describe=describe, action=action)


@inline
def _key_plainly(
    rules: Rules, hasher: Token, work: Struct, state: Struct, moves: Array, keys: Array
) -> None:
    for place in range(len(moves)):
        keys[place] = scramble(rules.key(state) + uint64(moves[place]))


@inline
def _key_folded(
    rules: Rules, hasher: Token, work: Struct, state: Struct, moves: Array, keys: Array
) -> None:
    """Zobrist-hash the board and the move under every symmetry, and take the least."""
    hasher.describe(state, int64(state.player), work.words)
    images = len(work.board_keys)
    for image in range(images):
        work.board_keys[image] = 0
    for feature in work.features[: list_features(work.words, work.features)]:
        for image in range(images):
            work.board_keys[image] += work.feature_keys[feature, image]
    for place in range(len(moves)):
        action_keys, least = work.action_keys[hasher.action(state, moves[place])], ~uint64(0)
        for image in range(images):
            least = min(least, work.board_keys[image] ^ action_keys[image])
        keys[place] = scramble(least)


@kernel
def _key_all(
    rules: Rules,
    hasher: Token,
    work: Struct,
    states: Array,
    first_moves: Array,
    moves: Array,
    keys: Array,
) -> None:
    for number in range(len(states)):
        own = slice(first_moves[number], first_moves[number + 1])
        hasher.key_moves(rules, hasher, work, states[number], moves[own], keys[own])
