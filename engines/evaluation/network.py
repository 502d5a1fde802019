"""A small neural network that is updated move by move (NNUE), in 16-bit integers.

Its hidden layer is both sides' accumulators. Each unit is clipped and squared (SCReLU), and the
game's stage chooses the weights that add the units up.
"""

from collections.abc import Mapping

import numpy as np

from engines.evaluation.accumulator import evaluator_weights, updated_accumulator
from engines.weights import Weights
from games.compiler import Array, Struct, routine
from games.compiler.casts import uint64
from games.compiler.rows import weigh_squares
from games.encoding import Encoding
from games.rules import Rules

FULL = 255
"""The sum at which a unit is fully on."""
LARGEST_OUTPUT = 127
"""An output weight times a clipped sum must fit 16 bits."""


def pack(
    rows: Array, biases: Array, outputs: Array, constants: Array, adds_to_handwritten: bool
) -> Weights:
    """Round a network whose units are fully on at 1, and whose output is in points of score."""
    step = abs(outputs).max() / LARGEST_OUTPUT or 1
    arrays = {"rows": rows * FULL, "biases": biases * FULL, "outputs": outputs / step}
    rounded = {name: np.rint(array).astype(np.int16) for name, array in arrays.items()}
    return evaluator_weights("network", rounded, constants, step / FULL**2, adds_to_handwritten)


def unpack(weights: Weights) -> tuple[Array, Array, Array, Array]:
    """Undo `pack`, but for its rounding. Return the rows, biases, outputs and constants."""
    arrays = weights.arrays
    outputs = arrays["outputs"] * arrays["gain"] * FULL**2
    return arrays["rows"] / FULL, arrays["biases"] / FULL, outputs, arrays["constants"]


def layout(encoding: Encoding, arrays: Mapping[str, Array]) -> dict[str, tuple[type, object]]:
    """Give the type and shape of each array that follows the first layer."""
    return {"outputs": (np.int16, (encoding.stages, 2, len(arrays["biases"])))}


@routine
def evaluate(rules: Rules, evaluator: Struct, state: Struct) -> int:
    stage, total = uint64(rules.stage(state)), 0
    for turn in range(2):
        sums = updated_accumulator(rules, evaluator, state, state.player ^ turn).sums
        total += weigh_squares(sums, evaluator.outputs[stage, turn], np.int16(FULL))
    return int(total * evaluator.gain + evaluator.constants[stage])
