"""Turns stored games into samples to fit: a position's planes, and what it turned out to be worth.

The target is the TD(lambda) return. It starts from the position's own searched value, and mixes
in the values that followed, each `trace` times as much as the one before, up to the game's end.
"""

from collections.abc import Iterator
from itertools import chain, repeat
from typing import Any

import numpy as np

from engines.scores import NARROW_DECIDED
from games.chance import roll
from games.compiler import Array, Struct, Token, inline, kernel, struct
from games.compiler.casts import int64
from games.compiler.intrinsics import copy_struct
from games.encoding import Encoding
from games.game import Game
from games.rules import Rules

ReplayWindow = tuple[Array, int, int]
"""A replay buffer's array, how many records were ever added, and how many of the latest to use."""

MARGIN_SCALES = 4
"""Where the margin matters, values stay nearly proportional to it for this many scales."""


def output_scale(game: Game) -> int:
    """Return the score that a learner's output of 1 stands for. A value is the output's tanh."""
    return game.evaluation_scale * (MARGIN_SCALES if game.plays_for_margin else 1)


def sample_type(encoding: Encoding) -> np.dtype[Any]:
    return struct(
        words=(np.uint64, (2, encoding.words)),  # As the mover sees it, and as the other side does.
        target=np.float32,
        handwritten=np.int16,
        stage=np.uint16,
    )


class ReplayBuffer:
    """The latest records, in a ring buffer that never outgrows its memory."""

    def __init__(self, item_type: np.dtype[Any], megabytes: float) -> None:
        self.ring = np.zeros(max(int(megabytes * 2**20) // item_type.itemsize, 1), item_type)
        self.total = 0
        """How many were ever added."""
        self._fitted = 0

    def latest(self, count: int) -> ReplayWindow:
        """Return a window on the last `count` records, for `sample_index`."""
        return self.ring, self.total, min(count, self.total, len(self.ring))

    def take_new(self, share: float) -> tuple[int, int]:
        """Count the records added since the last call, and those to learn from.

        The latter are the latest `share` of all records, and at least the new ones.
        """
        new, self._fitted = self.total - self._fitted, self.total
        return new, max(new, int(share * self.total))

    def mark_fitted(self) -> None:
        """Count none of the records so far as new, as when a run resumes."""
        self._fitted = self.total


class Samples(ReplayBuffer):
    """Positions to fit an evaluator to. Their games are kept too, which take far less memory."""

    def __init__(self, game: Game, encoding: Encoding, trace: float, megabytes: float) -> None:
        super().__init__(sample_type(encoding), megabytes)
        self._game, self._encoding, self._trace = game, encoding, trace
        self._shards: list[tuple[Array, int]] = []
        """Each one's plies, and the `total` before it."""

    def add(self, plies: Array) -> None:
        """Add the quiet positions of games that `selfplay` recorded."""
        self._shards.append((plies, self.total))
        self.total = self._unpack(plies, self.total)

    def passes(self, count: int, steps: int, seed: int) -> Iterator[tuple[ReplayWindow, int]]:
        """Divide `steps` among windows that together hold the latest `count` samples evenly.

        If they do not all fit, the ring becomes a shuffle buffer: it is filled again and again from
        their games in a random order, and each filling gets as many steps as it has samples.
        Earlier games are forgotten.
        """
        while len(self._shards) > 1 and self._shards[1][1] <= self.total - count:
            del self._shards[0]
        if count <= len(self.ring):
            yield self.latest(count), steps
            return
        chance = np.random.default_rng(seed)
        order = chain.from_iterable(chance.permutation(len(self._shards)) for _ in repeat(None))
        while steps > 0:
            filled, share = 0, min(steps, len(self.ring))
            while filled < share:
                filled = self._unpack(self._shards[next(order)][0], filled)
            yield (self.ring, filled, share), share
            steps -= share
        for plies, total in self._shards:
            self._unpack(plies, total)

    def _unpack(self, plies: Array, total: int) -> int:
        """Write games' samples into the ring, as if after `total` others. Return the new total."""
        game = self._game
        values = self._values(plies["score"])
        td_lambda_returns(plies, values, self._trace)
        start = game.start().state
        return _add_samples(
            game.rules,
            self._encoding.token,
            (start, start.copy()),
            plies,
            values,
            self.ring,
            total,
        )

    def _values(self, scores: Array) -> Array:
        scores = scores.astype(np.float32)
        if self._game.plays_for_margin:
            margins = scores - np.sign(scores) * NARROW_DECIDED
            scores = np.where(abs(scores) >= NARROW_DECIDED, 100 * margins, scores)
        return np.tanh(scores / np.float32(output_scale(self._game)))


@kernel
def td_lambda_returns(plies: Array, values: Array, trace: float) -> None:
    """Replace each ply's value by its TD(lambda) return. A random move cuts the trace."""
    for index in range(len(plies) - 2, -1, -1):
        if not (plies[index].is_last or plies[index].is_random):
            values[index] += trace * (-values[index + 1] - values[index])


@kernel
def _add_samples(
    rules: Rules,
    encoding: Token,
    states: tuple[Struct, Struct],
    plies: Array,
    targets: Array,
    ring: Array,
    total: int,
) -> int:
    """Play the stored games through, adding their quiet positions. Return the new total."""
    start, state = states
    for index in range(len(plies)):
        ply = plies[index]
        if ply.is_last:
            copy_struct(state, start)
            continue
        # A search only asks about positions in which no exchange is under way.
        if not (ply.is_random or rules.is_forced(state) or rules.gain(state, ply.move) > 0):
            fill_sample(rules, encoding, state, ring[total % len(ring)], targets[index])
            total += 1
        rules.play(state, ply.move)
    return total


@inline
def fill_sample(
    rules: Rules, encoding: Token, state: Struct, sample: Struct, target: float
) -> None:
    for turn in range(2):
        encoding.describe(state, np.int64(state.player) ^ turn, sample.words[turn])
    sample.target, sample.stage = target, encoding.stage(state)
    sample.handwritten = rules.evaluate(state)


@inline
def sample_index(window: ReplayWindow, dice: Array) -> int:
    """Return the index in the ring of a random one of a window's samples."""
    ring, total, count = window
    return (total - 1 - int64(roll(dice, count))) % len(ring)
