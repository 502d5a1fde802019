"""Pattern tables (n-tuples): a learned worth for each way to fill each of some groups of cells.

A pattern's sum is the number whose digits are its cells' contents, and indexes its table. The
first sum is a plain linear evaluator, with a weight for each feature.
"""

from collections.abc import Mapping

import numpy as np

from engines.evaluation.accumulator import evaluator_weights, updated_accumulator, whole_vectors
from engines.weights import Weights
from games.compiler import Array, Struct, routine
from games.compiler.casts import int64, uint64
from games.encoding import Encoding
from games.rules import Rules

LINEAR, FIRST_PATTERN = 0, 1
LARGEST_ENTRY = 2**15 - 1


def pack(
    *,
    linear: Array,
    constants: Array,
    digits: Array | None = None,
    starts: Array | int = 0,
    offsets: Array = (),
    entries: Array | None = None,
    precision: float = 0,
    adds_to_handwritten: bool = False,
) -> Weights:
    """Round an evaluator, given in points of score, to whole multiples of at least `precision`.

    `linear` is by feature, `constants` by stage, and `entries` by stage (or one for all) and
    entry. A pattern's entry is at its offset, plus its start, plus each present feature's `digits`.
    """
    entries = np.zeros((1, 1)) if entries is None else entries
    patterns = slice(FIRST_PATTERN, FIRST_PATTERN + len(offsets))
    widest = max(abs(entries).max(), linear.clip(min=0).sum(), -linear.clip(max=0).sum())
    gain = max(precision, widest / (LARGEST_ENTRY - len(linear))) or 1
    rows = np.zeros((len(linear), whole_vectors(patterns.stop)), np.int16)
    biases = np.zeros(rows.shape[1], np.int16)
    rows[:, LINEAR], biases[patterns] = np.rint(linear / gain), starts
    if digits is not None:
        rows[:, patterns] = digits.astype(np.int16)
    arrays = {
        "rows": rows,
        "biases": biases,
        "offsets": np.array([0, *offsets], np.uint32),
        "entries": np.rint(entries / gain).astype(np.int16),
    }
    return evaluator_weights("tables", arrays, constants, gain, adds_to_handwritten)


def layout(encoding: Encoding, arrays: Mapping[str, Array]) -> dict[str, tuple[type, object]]:
    """Give the type and shape of each array that follows the first layer.

    `offsets` has a place for the linear sum, and then where each pattern's table begins.
    """
    count = min(max(len(arrays["offsets"]), 1), len(arrays["biases"]))
    stages, size = arrays["entries"].shape
    return {
        "offsets": (np.uint32, (count,)),
        "entries": (np.int16, (1 if stages == 1 else encoding.stages, max(size, 1))),
    }


@routine
def evaluate(rules: Rules, evaluator: Struct, state: Struct) -> int:
    stage = uint64(rules.stage(state))
    sums = updated_accumulator(rules, evaluator, state, state.player).sums
    entries = evaluator.entries[stage if len(evaluator.entries) > 1 else uint64(0)]
    total, last = int64(sums[LINEAR]), uint64(len(entries) - 1)
    for pattern in range(FIRST_PATTERN, len(evaluator.offsets)):
        # No file, however wrong, can lead outside the entries.
        total += entries[min(evaluator.offsets[pattern] + uint64(np.uint16(sums[pattern])), last)]
    return int(total * evaluator.gain + evaluator.constants[stage])
