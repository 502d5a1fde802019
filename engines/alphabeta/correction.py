"""Correction history: learn while searching where the evaluation errs, and allow for it.

Positions that share a trait, such as their pawns, tend to be misjudged alike. Each trait keeps
a running total of how far searches have come out above or below the evaluation.
"""

from engines.alphabeta.ordering import nudged
from engines.alphabeta.table import LOWER_BOUND, UPPER_BOUND
from games.compiler import Struct, inline
from games.compiler.casts import uint64
from games.rules import MAX_EVALUATION, TRAITS, Rules, bounded

PLACES = 2**12
LARGEST_TOTAL = 1024
TOTAL_PER_POINT = 12


@inline
def corrected(rules: Rules, walk: Struct, frame: Struct, evaluation: int) -> int:
    if not walk.use.correction:
        return evaluation
    keys, total = rules.traits(frame.state), 0
    for trait in range(TRAITS):
        total += walk.corrections[trait, keys[trait] & uint64(PLACES - 1), frame.state.player]
    return bounded(evaluation + total // TOTAL_PER_POINT)


@inline
def learn(rules: Rules, walk: Struct, frame: Struct, depth: int, score: int, bound: int) -> None:
    """Note a quiet position's searched score, if it shows that the evaluation was off."""
    error = score - frame.evaluation
    if bound == (UPPER_BOUND if error > 0 else LOWER_BOUND) or abs(score) > MAX_EVALUATION:
        return
    bonus = max(-LARGEST_TOTAL // 4, min(error * depth // 4, LARGEST_TOTAL // 4))
    keys = rules.traits(frame.state)
    for trait in range(TRAITS):
        totals = walk.corrections[trait, keys[trait] & uint64(PLACES - 1)]
        totals[frame.state.player] = nudged(totals[frame.state.player], bonus, LARGEST_TOTAL)
