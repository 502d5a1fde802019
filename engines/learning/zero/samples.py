"""Turns stored games into the network's training targets: policy, value and ownership."""

from typing import Any, NamedTuple

import numpy as np

from engines.learning.samples import ReplayBuffer, ReplayWindow, td_lambda_returns
from engines.learning.zero.selfplay import CERTAIN, MAX_PLIES
from engines.weights import Arrays
from games.compiler import Array, Struct, Token, inline, kernel, struct
from games.compiler.casts import int64
from games.compiler.intrinsics import copy_struct
from games.encoding import Encoding
from games.game import Game
from games.rules import Rules


class Minibatch(NamedTuple):
    boards: Array
    shares: Array
    """By action: its share of the search's policy, or -1 where it is not to be considered."""
    values: Array
    owners: Array


def boards_of(encoding: Encoding, words: Array) -> Array:
    """Unpack positions into bytes by row, column and channel, the last channel being all ones."""
    boards = np.ones((len(words), encoding.rows, encoding.columns, encoding.planes + 1), np.uint8)
    boards[..., :-1] = encoding.unpack(words).transpose(0, 2, 3, 1)
    return boards


def example_type(encoding: Encoding) -> np.dtype[Any]:
    return struct(
        words=(np.uint64, encoding.words),
        value=np.float32,
        shares=(np.int16, encoding.actions),
        owners=(np.int8, encoding.cells),
        player=np.int8,
    )


class Examples(ReplayBuffer):
    """The latest positions of self-play, with the search's policy and the game's outcome."""

    def __init__(self, game: Game, encoding: Encoding, trace: float, megabytes: float) -> None:
        super().__init__(example_type(encoding), megabytes)
        replay_type = struct(
            start=game.state_type,
            state=game.state_type,
            keys=(np.uint64, MAX_PLIES),
            moves=(np.int32, game.rules.max_moves),
            owners=(np.int8, encoding.cells),
            shares_read=np.int64,
            total=np.int64,
        )
        self._replay = np.zeros(1, replay_type)[0]
        self._replay["start"] = game.start().state
        self._rules, self._encoding, self._trace = game.rules, encoding, trace

    def add(self, shard: Arrays) -> None:
        plies, replay = shard["plies"], self._replay
        values = plies["score"] / np.float32(CERTAIN)
        td_lambda_returns(plies, values, self._trace)
        replay["shares_read"] = 0
        _add(self._rules, self._encoding.token, replay, plies, values, shard["shares"], self.ring)
        self.total = int(replay["total"])

    def batch(self, window: ReplayWindow, size: int, random: np.random.Generator) -> Minibatch:
        """Draw a minibatch, augmented by turning or flipping it all by a random symmetry."""
        ring, total, count = window
        encoding = self._encoding
        drawn = ring[(total - 1 - random.integers(count, size=size)) % len(ring)]
        symmetry = random.integers(len(encoding.cell_images))
        cells, boards = encoding.cell_images[symmetry], boards_of(encoding, drawn["words"])
        return Minibatch(
            boards.reshape(size, encoding.cells, -1)[:, cells].reshape(boards.shape),
            drawn["shares"][:, encoding.action_images[symmetry]] / np.float32(CERTAIN),
            drawn["value"].copy(),
            drawn["owners"][:, cells],
        )


@kernel
def _add(
    rules: Rules,
    encoding: Token,
    replay: Struct,
    plies: Array,
    values: Array,
    shares: Array,
    ring: Array,
) -> None:
    number, first = 0, replay.total
    copy_struct(replay.state, replay.start)
    for index in range(len(plies)):
        if plies[index].is_last:
            _store_owners(encoding, replay, ring, first)
            number, first = 0, replay.total
            copy_struct(replay.state, replay.start)
            continue
        if not plies[index].is_random:
            example = ring[replay.total % len(ring)]
            example.value, example.player = values[index], replay.state.player
            encoding.describe(replay.state, int64(replay.state.player), example.words)
            count = rules.legal_moves(replay.state, replay.keys[:number], replay.moves)
            _store_policy(encoding, replay, example, count, shares)
            replay.total += 1
        replay.keys[number] = rules.key(replay.state)
        rules.play(replay.state, plies[index].move)
        number += 1


@inline
def _store_policy(
    encoding: Token, replay: Struct, example: Struct, count: int, shares: Array
) -> None:
    for action in range(len(example.shares)):
        example.shares[action] = -CERTAIN
    for move in replay.moves[:count]:
        action, share = encoding.action(replay.state, move), shares[replay.shares_read]
        if share or encoding.is_sensible(replay.state, move):
            example.shares[action] = max(example.shares[action], 0) + share
        replay.shares_read += 1


@inline
def _store_owners(encoding: Token, replay: Struct, ring: Array, first: int) -> None:
    encoding.owners(replay.state, replay.owners)
    for number in range(first, replay.total):
        example = ring[number % len(ring)]
        for cell in range(len(replay.owners)):
            example.owners[cell] = -replay.owners[cell] if example.player else replay.owners[cell]
