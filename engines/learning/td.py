"""Temporal-difference (TD) learning of pattern tables, after Samuel's checkers player.

The evaluator is a sum of weights: one for each feature present, and one from each pattern's
table. Learning moves each of those weights towards the TD(lambda) return, which `samples.py`
works out from what the search went on to find.
"""

import math
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from engines.evaluation import tables
from engines.evaluation.accumulator import whole_vectors
from engines.evaluation.features import list_features
from engines.learning.fitting import ValueFitting
from engines.learning.method import GenerationContext, Ranges
from engines.learning.patterns import lay_out
from engines.learning.samples import ReplayWindow, output_scale, sample_index
from engines.weights import Arrays, Weights
from games.chance import new_dice
from games.compiler import Array, Struct, inline, kernel, struct
from games.compiler.casts import float32

TERMS = 8
"""An entry is one term for the whole game, plus others that each fade in and out by stage."""
LEARNED = ("entries", "constants", "linear", "planes")
PLANE_SHARE = 0.1
"""A plane's weight is updated once for each of its pieces, so each update is smaller."""
SETTLING_UPDATES, SETTLED_SHARE = 400, 0.01
"""With `settles`, an entry's steps begin to shrink after so many updates, towards this share."""
STEPS = 20
"""The learning rate falls in this many steps in each generation."""


@dataclass(kw_only=True, eq=False)
class TemporalDifference(ValueFitting):
    """Pattern tables and linear weights, by temporal differences. Quick, and needs no torch."""

    nodes: int = 60
    patterns: bool = True
    """Without patterns, the evaluator is linear."""
    more_patterns: bool = False
    """Add the game's further patterns, which need very many games."""
    settles: bool = False
    """An entry's steps shrink the more often it is updated, as in AdaGrad: for large fits."""
    trace: float = 0.6
    """The lambda of TD(lambda), which `ValueFitting` explains."""
    rate: float = 0.3
    """The share of a sample's error that one step removes, at first."""

    ranges: ClassVar[Ranges] = ValueFitting.ranges | {"rate": (0, 1)}

    def set_up(self, seed: int) -> None:
        super().set_up(seed)
        encoding = self.encoding
        groups = encoding.cell_groups() + (encoding.more_patterns if self.more_patterns else ())
        self._layout = layout = lay_out(encoding, groups if self.patterns else ())
        count = len(layout.offsets)
        width = whole_vectors(count)
        model_type = struct(
            entries=(np.float32, (len(layout.canonical), TERMS)),
            updates=(np.float32, len(layout.canonical)),  # Of each entry, in this generation.
            settles=np.bool_,
            constants=(np.float32, encoding.stages),
            linear=(np.float32, encoding.features),
            planes=(np.float32, encoding.planes),  # Added to `linear`: a piece's worth anywhere.
            blends=(np.float32, (encoding.stages, TERMS)),
            digits=(np.uint16, (encoding.features, width)),
            canonical_features=(np.uint16, encoding.features),
            features=(np.uint16, encoding.features),
            indices=(np.uint16, width),
            used=(np.uint32, width),
            terms=(np.float32, TERMS),
        )
        self._model = model = np.zeros(1, model_type)[0]
        model["blends"], model["digits"][:, :count] = _blends(encoding.stages), layout.digits
        model["settles"] = self.settles
        model["canonical_features"] = encoding.feature_images.min(axis=0)

    def validation_loss(self, window: ReplayWindow, count: int) -> float:
        return self._gradient_descent(window, count, 0.0, new_dice(0))

    def fit(
        self, window: ReplayWindow, part: range, count: int, generation: GenerationContext
    ) -> None:
        dice = new_dice(generation.seed + part.start)
        if part.start == 0:
            self._model["updates"] = 0
        for step in range(STEPS):
            generation.activity.fraction = done = (part.start + step * len(part) / STEPS) / count
            if not generation.stop_flag[0]:
                self._gradient_descent(window, len(part) // STEPS + 1, self.rate * (1 - done), dice)

    def _gradient_descent(
        self, window: ReplayWindow, count: int, rate: float, dice: Array
    ) -> float:
        places = self._layout.offsets, self._layout.canonical
        return _gradient_descent(
            self._model, places, window, count, rate, self.handwritten_weight, dice
        )

    def weights(self) -> Weights:
        model, layout, points = self._model, self._layout, output_scale(self.game)
        by_plane = model["linear"][model["canonical_features"]].reshape(len(model["planes"]), -1)
        linear = (by_plane + model["planes"][:, None]).ravel()
        return tables.pack(
            linear=points * linear,
            constants=points * model["constants"],
            digits=layout.digits,
            offsets=layout.offsets,
            entries=points * model["blends"] @ model["entries"][layout.canonical].T,
            precision=points / 1000,
            adds_to_handwritten=self.adds_to_handwritten,
        )

    def checkpoint(self) -> Arrays:
        return {name: self._model[name] for name in LEARNED}

    def restore(self, checkpoint: Arrays) -> None:
        super().restore(checkpoint)
        for name in LEARNED:
            self._model[name] = checkpoint[name]


def _blends(stages: int) -> Array:
    """Say how much of each term counts at each stage, so that near stages learn together."""
    knots = min(stages, TERMS - 1)
    distances = np.subtract.outer(np.linspace(0, knots - 1, stages), np.arange(TERMS - 1))
    return np.column_stack([np.ones(stages), np.maximum(1 - abs(distances), 0)]) / math.sqrt(2)


@kernel
def _gradient_descent(
    model: Struct,
    places: tuple[Array, Array],
    window: ReplayWindow,
    count: int,
    rate: float,
    handwritten_weight: float,
    dice: Array,
) -> float:
    """Stochastic gradient descent, one random sample at a time. Return the mean squared error."""
    total, pattern_count = 0.0, len(places[0])
    for _ in range(count):
        sample = window[0][sample_index(window, dice)]
        features = model.features[: list_features(sample.words[0], model.features)]
        _find_entries(model, places, features)
        output = _output(model, features, model.used[:pattern_count], sample.stage)
        error = sample.target - math.tanh(output + handwritten_weight * sample.handwritten)
        total += error * error
        if rate == 0:
            continue
        change = float32(rate * error / (pattern_count + len(features) + 1))
        _update_weights(model, features, model.used[:pattern_count], sample.stage, change)
    return total / count


@inline
def _find_entries(model: Struct, places: tuple[Array, Array], features: Array) -> None:
    """Put each pattern's entry in `used`. Its cells are the digits of an index into its table.

    Entries that are images under a symmetry share one `canonical` entry, and so learn together.
    """
    offsets, canonical = places
    for pattern in range(len(model.indices)):
        model.indices[pattern] = 0
    for feature in features:
        for pattern in range(len(model.indices)):
            model.indices[pattern] += model.digits[feature, pattern]
    for pattern in range(len(offsets)):
        model.used[pattern] = canonical[offsets[pattern] + model.indices[pattern]]


@inline
def _output(model: Struct, features: Array, entries: Array, stage: int) -> float:
    for term in range(TERMS):
        model.terms[term] = 0
    for entry in entries:
        for term in range(TERMS):
            model.terms[term] += model.entries[entry, term]
    output = model.constants[stage]
    for term in range(TERMS):
        output += model.terms[term] * model.blends[stage, term]
    for feature in features:
        output += (
            model.linear[model.canonical_features[feature]] + model.planes[_plane(model, feature)]
        )
    return output


@inline
def _update_weights(
    model: Struct, features: Array, entries: Array, stage: int, change: float
) -> None:
    common = float32(SETTLED_SHARE * change if model.settles else change)
    model.constants[stage] += common
    for feature in features:
        model.linear[model.canonical_features[feature]] += common
        model.planes[_plane(model, feature)] += PLANE_SHARE * common
    for entry in entries:
        step = float32(change)
        if model.settles:
            model.updates[entry] += 1
            step *= float32(
                SETTLED_SHARE + 1 / math.sqrt(1 + model.updates[entry] / SETTLING_UPDATES)
            )
        for term in range(TERMS):
            model.entries[entry, term] += step * model.blends[stage, term]


@inline
def _plane(model: Struct, feature: int) -> int:
    return feature * len(model.planes) // len(model.linear)
