"""A recurrent network (Elman's) that reads a game's moves as words, and never sees the board.

Each move has a learned embedding. The hidden state takes in one move after another, and a legal
move's score is the product of that state with a second embedding of the move. It learns by
backpropagation through time.
"""

from collections.abc import Iterator

import numpy as np

from engines.cloning.examples import Batch, Examples
from engines.cloning.model import FEWEST_STEPS, Backward, Model, embedded, scatter
from engines.weights import Arrays
from games.compiler import Array, Token, kernel
from games.game import Game

GAMES_IN_BATCH = 16
STEEPEST = 5.0
"""Slopes can grow at every step back in time, so they are clipped to this."""


class Recurrent(Model):
    looks_ahead = False

    def __init__(self, game: Game, width: int) -> None:
        super().__init__(game, width)
        self._images = self.encoding.action_images

    def layers(self) -> dict[str, tuple[tuple[int, ...], float]]:
        width, words = self.width, self.encoding.actions + self.encoding.action_planes + 1
        table = words + self.encoding.cells, width
        return {
            "read": (table, 0.1),
            "skill": ((width,), 0.1),
            "recurrent": ((width, width), 0.5 * width**-0.5),
            "bias": ((width,), 0),
            "written": (table, 0.01),
        }

    def groups(
        self, examples: Examples, positions: Array, random: np.random.Generator
    ) -> Iterator[Array]:
        starts = positions - examples.plies[positions]
        games = np.split(positions, np.flatnonzero(np.diff(starts)) + 1)
        count = max(len(games) // GAMES_IN_BATCH, min(FEWEST_STEPS, len(games)))
        for group in np.array_split(random.permutation(len(games)), count):
            yield np.concatenate([games[number] for number in group])

    def scores(
        self, weights: Arrays, batch: Batch, noise: np.random.Generator | None = None
    ) -> tuple[Array, Backward]:
        examples, plies = batch.examples, batch.examples.plies[batch.positions]
        starts, games = np.unique(batch.positions - plies, return_inverse=True)
        turns = noise.integers(len(self._images), size=len(starts)) if noise else 0 * starts
        # A row for each ply and game. A short game is padded with its last position.
        ends = np.zeros_like(starts)
        np.maximum.at(ends, games, batch.positions)
        rows = np.minimum(starts + np.arange(plies.max() + 1)[:, None], ends)
        is_first = (rows == starts).ravel()
        later, each_turn = rows.ravel()[~is_first], np.resize(turns, rows.size)[~is_first]
        read = np.full((rows.size, 3), -1, np.int32)
        read[~is_first] = self._words(examples, later - 1, examples.last_moves[later], each_turn)
        skills = examples.skills[rows]
        hidden = embedded(weights["read"], read).reshape(*rows.shape, -1)
        hidden += skills[..., None] * weights["skill"] + weights["bias"]
        for ply in range(len(rows)):
            carried = hidden[ply - 1] @ weights["recurrent"] if ply else 0
            hidden[ply] = np.tanh(hidden[ply] + carried)
        owners, moves = batch.owners, examples.moves[batch.rows]
        written = self._words(examples, batch.positions[owners], moves, turns[games[owners]])
        places = (plies * len(starts) + games)[owners, None].astype(np.int32)
        states = embedded(hidden.reshape(-1, self.width), places)
        words = embedded(weights["written"], written)

        def backward(slopes: Array, gradient: Arrays) -> None:
            scatter(gradient["written"], written, slopes[:, None] * states)
            by_sum = np.zeros_like(hidden)
            flat = by_sum.reshape(-1, self.width)
            scatter(flat, places, slopes[:, None] * words)
            for ply in reversed(range(len(rows))):
                by_sum[ply] = by_sum[ply].clip(-STEEPEST, STEEPEST) * (1 - hidden[ply] ** 2)
                if ply:
                    by_sum[ply - 1] += by_sum[ply] @ weights["recurrent"].T
            earlier = hidden[:-1].reshape(-1, self.width)
            gradient["recurrent"] += earlier.T @ flat[len(starts) :]
            gradient["skill"] += skills.ravel() @ flat
            gradient["bias"] += flat.sum(0)
            scatter(gradient["read"], read, flat)

        return np.einsum("ij,ij->i", states, words), backward

    def _words(self, examples: Examples, positions: Array, moves: Array, turns: Array) -> Array:
        """List the embeddings that add up to each move's: its action's, plane's and cell's."""
        encoding, actions = self.encoding, np.zeros(len(moves), np.int64)
        _actions(encoding.token, examples.states, positions, moves, actions)
        actions = self._images[turns, actions]
        planes, cells = np.divmod(actions, encoding.cells)
        parts = (
            actions,
            encoding.actions + planes,
            encoding.actions + encoding.action_planes + 1 + cells,
        )
        return np.stack(parts, axis=1).astype(np.int32)


@kernel
def _actions(encoding: Token, states: Array, positions: Array, moves: Array, found: Array) -> None:
    for number in range(len(moves)):
        found[number] = encoding.action(states[positions[number]], moves[number])
