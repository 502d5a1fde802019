"""The `imitate` method: supervised learning of who wins, tested by k-fold cross-validation."""

import warnings
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, Literal

import numpy as np

from engines.evaluation import tables
from engines.learning.imitation.positions import feature_matrix, read_positions
from engines.learning.method import GenerationContext, Method, Ranges, Report
from engines.weights import Arrays, Weights
from games.compiler import Array
from games.errors import InputError
from games.game import Game
from games.plumbing.activity import announce
from games.plumbing.extras import require
from games.plumbing.system import typed_path

if TYPE_CHECKING:
    from engines.learning.imitation.models import Model

USUAL_SCORE = 0.5
"""An evaluator is scaled so that its scores spread over this much of the evaluation scale."""


@dataclass(kw_only=True, eq=False)
class Imitation(Method):
    """Fits a classic classifier to the results of recorded games. Needs scikit-learn."""

    records: str | None = None
    records_encoding: str | None = None
    """The file's text encoding, in place of the one that is detected."""
    model: Literal["perceptron", "mlp", "svm", "rbf"] = "mlp"
    folds: int = 4
    """The games are split into this many parts, and each is held out in turn as the test."""
    samples: int = 100_000
    """The most positions to fit, counting their turned and flipped images."""

    ranges: ClassVar[Ranges] = {"folds": (2, 10), "samples": (100, 10**7)}

    def attach(self, game: Game) -> None:
        super().attach(game)
        require("sklearn", "scikit-learn", "imitate")
        if self.records is None:
            raise InputError("imitate needs games to learn from: give --records FILE")

    def set_up(self, seed: int) -> None:
        encoding = self.encoding
        with announce(f"Reading {self.records}"):
            path = typed_path(str(self.records))
            self._positions = read_positions(path, self.game, self.records_encoding)
        linear, constants = np.zeros(encoding.features), np.zeros(encoding.stages)
        self._weights = tables.pack(linear=linear, constants=constants)

    def learn(self, generation: GenerationContext) -> Report:
        positions, random = self._positions, np.random.default_rng(generation.seed)
        games = int(positions.games.max()) + 1
        folds = (random.permutation(games) % self.folds)[positions.games]
        right = 0
        for fold in range(self.folds):
            generation.activity.fraction = fold / (self.folds + 1)
            if generation.stop_flag[0]:
                return Report()
            seen, unseen = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
            foresees_win = self._outputs(self._fit(seen, random), unseen) > 0
            right += (foresees_win == positions.mover_wins[unseen]).sum()
        guessed = np.bincount(positions.winners).max()
        everything = np.arange(len(folds))
        model = self._fit(everything, random)
        spread = self._outputs(model, everything).std() or 1
        points = USUAL_SCORE * self.game.evaluation_scale / spread
        self._weights = model.pack(points, self.encoding.stages)
        figures = {
            "Held-out accuracy, %": 100 * right / len(folds),
            "Guessing the commoner result, %": 100 * guessed / len(folds),
            "Games left out": positions.skipped,
        }
        return Report(None, figures, games, is_finished=True)

    def _fit(self, rows: Array, random: np.random.Generator) -> "Model":
        from engines.learning.imitation.models import MODELS

        total = len(rows) * len(self.encoding.cell_images)
        images, places = np.divmod(random.permutation(total)[: self.samples], len(rows))
        features = feature_matrix(self.encoding, self._positions.words[rows[places]], images)
        wins = self._positions.mover_wins[rows[places]]
        if wins.all() or not wins.any():
            raise InputError(f"the games in {self.records} are too short to learn from")
        # The epochs are few on purpose, and scikit-learn would warn that it has not converged.
        with warnings.catch_warnings(action="ignore"):
            return MODELS[self.model](features, wins, int(random.integers(2**31)))

    def _outputs(self, model: "Model", rows: Array) -> Array:
        parts = np.array_split(rows, len(rows) // self.samples + 1)
        words, encoding = self._positions.words, self.encoding
        return np.concatenate(
            [model(feature_matrix(encoding, words[part], 0 * part)) for part in parts]
        )

    def weights(self) -> Weights:
        return self._weights

    def checkpoint(self) -> Arrays:
        """There is only one generation, so there is nothing to go on from."""
        return {}

    def restore(self, checkpoint: Arrays) -> None:
        pass
