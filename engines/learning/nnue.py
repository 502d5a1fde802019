"""Trains the NNUE of `engines/evaluation/network.py` by backpropagation, in floating point.

Few features are present in a position, so a sample touches only those rows of the first layer.
That makes a compiled loop quicker here than a library's dense matrices.
"""

import math
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from engines.evaluation import network
from engines.evaluation.accumulator import whole_vectors
from engines.evaluation.evaluator import Evaluator
from engines.evaluation.features import list_images
from engines.learning.adam import Adam
from engines.learning.fitting import ValueFitting
from engines.learning.method import GenerationContext, Ranges, seeds
from engines.learning.samples import ReplayWindow, output_scale, sample_index
from engines.weights import Arrays, Weights
from games.chance import new_dice, roll
from games.compiler import Array, Struct, inline, kernel, struct
from games.compiler.casts import float32
from games.compiler.floats import loose_add
from games.compiler.intrinsics import prefetch
from games.errors import InputError
from games.plumbing.system import typed_path

INITIAL_DEVIATION, INITIAL_BIAS = 0.05, 0.3
SMALLEST_BATCH, LARGEST_BATCH, FEWEST_STEPS = 64, 2048, 1000


@dataclass(kw_only=True, eq=False)
class Nnue(ValueFitting):
    """A small neural evaluator for alpha-beta, by backpropagation. Needs no torch."""

    width: int = 64
    """The hidden units for each side's perspective. It is rounded up to a multiple of 16."""
    rate: float = 0.003
    decay: float = 0.05
    """How fast weights shrink unless samples support them."""
    visits: float = 16
    start: str | None = None
    """A network's file to go on from. Any further units begin with no effect on the output."""

    ranges: ClassVar[Ranges] = ValueFitting.ranges | {
        "width": (1, 512),
        "rate": (0, 0.1),
        "decay": (0, 10),
    }

    def set_up(self, seed: int) -> None:
        super().set_up(seed)
        encoding, width = self.encoding, whole_vectors(self.width)
        layers = struct(
            rows=(np.float32, (encoding.features, width)),
            biases=(np.float32, width),
            outputs=(np.float32, (2, width)),
            stage_outputs=(np.float32, (encoding.stages, 2, width)),  # Added to `outputs`.
            constants=(np.float32, encoding.stages),
        )
        self._work_type = struct(
            gradient=layers,
            hidden=(np.float32, (2, width)),
            counts=(np.int64, 2),
            features=(np.uint16, (2, encoding.features)),
        )
        self._adam = Adam(layers, self.decay)
        self._network = self._adam.parameters
        spread = np.random.default_rng(seed).normal(
            0, INITIAL_DEVIATION, (encoding.features, width)
        )
        self._network["rows"], self._network["biases"] = spread, INITIAL_BIAS
        if self.start is not None:
            self._warm_start(Weights.load(typed_path(self.start), self.game, "network"))

    def _warm_start(self, weights: Weights) -> None:
        """Copy a trained network into the first units. The others keep output weights of 0."""
        Evaluator.of(self.game, weights)  # This checks that the arrays suit the game.
        rows, biases, outputs, constants = network.unpack(weights)
        learned, points, width = self._network, output_scale(self.game), len(biases)
        if width > len(learned["biases"]):
            raise InputError(f"{self.start} has {width} units, so the width cannot be {self.width}")
        learned["rows"][:, :width], learned["biases"][:width] = rows, biases
        shared = outputs.mean(axis=0)
        learned["outputs"][:, :width] = shared / points
        learned["stage_outputs"][..., :width] = (outputs - shared) / points
        learned["constants"] = constants / points

    def validation_loss(self, window: ReplayWindow, count: int) -> float:
        return self._backpropagate(np.zeros(1, self._work_type)[0], window, count, new_dice(0))

    def fit(
        self, window: ReplayWindow, part: range, count: int, generation: GenerationContext
    ) -> None:
        """Minibatch gradient descent, with a learning rate that falls linearly to 0."""
        batch = min(max(count // FEWEST_STEPS, SMALLEST_BATCH), LARGEST_BATCH)
        threads = min(generation.threads, max(batch // (8 * SMALLEST_BATCH), 1))
        works, steps = np.zeros(threads, self._work_type), count // batch + 1
        dice = [new_dice(seed) for seed in seeds(generation.seed + part.start, threads)]
        gradients = [works["gradient"][each : each + 1].view(np.float32) for each in range(threads)]
        with ThreadPoolExecutor(threads) as pool:
            for step in range(part.start // batch, part.stop // batch + (part.stop == count)):
                if generation.stop_flag[0]:
                    return
                others = [
                    pool.submit(
                        self._backpropagate, works[each], window, batch // threads, dice[each]
                    )
                    for each in range(1, threads)
                ]
                self._backpropagate(works[0], window, batch // threads, dice[0])
                for other, gradient in zip(others, gradients[1:], strict=True):
                    other.result()
                    gradients[0] += gradient
                    gradient.fill(0)
                generation.activity.fraction = step / steps
                rate = self.rate * math.sqrt(batch / LARGEST_BATCH) * (1 - step / steps)
                self._adam.step(gradients[0], 1 / batch, rate)

    def _backpropagate(self, work: Struct, window: ReplayWindow, count: int, dice: Array) -> float:
        images, weight = self.encoding.feature_images, self.handwritten_weight
        return _add_gradients(self._network, work, images, window, count, weight, dice)

    def weights(self) -> Weights:
        learned, points = self._network, output_scale(self.game)
        return network.pack(
            learned["rows"],
            learned["biases"],
            points * (learned["outputs"] + learned["stage_outputs"]),
            points * learned["constants"],
            self.adds_to_handwritten,
        )

    def checkpoint(self) -> Arrays:
        return self._adam.checkpoint()

    def restore(self, checkpoint: Arrays) -> None:
        super().restore(checkpoint)
        self._adam.restore(checkpoint)


@kernel
def _add_gradients(
    network: Struct,
    work: Struct,
    images: Array,
    window: ReplayWindow,
    count: int,
    handwritten_weight: float,
    dice: Array,
) -> float:
    """Pass random samples forwards and backwards. Return their mean squared error."""
    ring, total, next_index = window[0], 0.0, sample_index(window, dice)
    for _ in range(count):
        sample, next_index = ring[next_index], sample_index(window, dice)
        prefetch(ring, next_index)
        image = images[roll(dice, len(images))]
        output = network.constants[sample.stage] + handwritten_weight * sample.handwritten
        for perspective in range(2):
            work.counts[perspective] = list_images(
                sample.words[perspective], image, work.features[perspective]
            )
            output += _forward(network, work, perspective, sample.stage)
        value = math.tanh(output)
        error = value - sample.target
        total += error * error
        delta = float32(error * (1 - value * value))
        work.gradient.constants[sample.stage] += delta
        for perspective in range(2):
            _backward(network, work, perspective, sample.stage, delta)
    return total / count


@inline
def _forward(network: Struct, work: Struct, perspective: int, stage: int) -> float:
    """Fill one side's hidden units, and return what they add to the output.

    The activation is the squared clipped ReLU (SCReLU).
    """
    hidden = work.hidden[perspective]
    for unit in range(len(hidden)):
        hidden[unit] = network.biases[unit]
    for feature in work.features[perspective, : work.counts[perspective]]:
        for unit in range(len(hidden)):
            hidden[unit] += network.rows[feature, unit]
    output = float32(0)
    for unit in range(len(hidden)):
        hidden[unit] = clipped = min(max(hidden[unit], float32(0)), float32(1))
        weight = (
            network.outputs[perspective, unit] + network.stage_outputs[stage, perspective, unit]
        )
        output = loose_add(output, clipped * clipped * weight)
    return output


@inline
def _backward(network: Struct, work: Struct, perspective: int, stage: int, delta: float) -> None:
    """Backpropagation of `delta`, the loss's derivative by the output.

    Each hidden unit's activation is overwritten by its own derivative.
    """
    hidden, gradient = work.hidden[perspective], work.gradient
    for unit in range(len(hidden)):
        clipped = hidden[unit]
        weight = (
            network.outputs[perspective, unit] + network.stage_outputs[stage, perspective, unit]
        )
        gradient.outputs[perspective, unit] += delta * clipped * clipped
        gradient.stage_outputs[stage, perspective, unit] += delta * clipped * clipped
        hidden[unit] = delta * weight * (clipped + clipped) if clipped < 1 else float32(0)
        gradient.biases[unit] += hidden[unit]
    for feature in work.features[perspective, : work.counts[perspective]]:
        for unit in range(len(hidden)):
            gradient.rows[feature, unit] += hidden[unit]
