"""An evaluator as a function of a position, for Python to call."""

from collections.abc import Callable
from typing import Any

import numpy as np

from engines.evaluation.evaluator import Evaluator, evaluate
from games.compiler import kernel
from games.compiler.intrinsics import as_struct
from games.position import Position
from games.rules import Rules


def function_of(evaluator: Evaluator) -> Callable[[Position], float]:
    """Return a function that gives the mover's advantage in the game's unit, for one thread."""
    rules, record = evaluator.rules, bytearray(evaluator.state_type.itemsize)
    kinds = evaluator.state_type, evaluator.game.state_type
    evaluator.install(np.frombuffer(record, evaluator.state_type)[0])
    prepared = _evaluate.prepare(rules, record, bytearray(), *kinds)
    return lambda position: prepared(rules, record, position.state_bytes, *kinds) / 100


@kernel
def _evaluate(rules: Rules, record: Any, state: Any, record_type: Any, state_type: Any) -> int:
    return evaluate(rules, as_struct(record, record_type), as_struct(state, state_type))
