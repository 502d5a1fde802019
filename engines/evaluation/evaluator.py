"""The evaluator: how every search scores a position without looking ahead.

A search keeps a record of the type `Evaluator.state_type`, has the evaluator `install` itself
there, and passes that record and `Evaluator.rules` to the compiled `evaluate`. A user's function
gives a float instead of an integer, so a search that has one uses `call_back`.
"""

import random
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

import numpy as np

from engines.evaluation import network, tables
from engines.evaluation.accumulator import accumulator_type, whole_vectors
from engines.evaluation.callback import Callback, CallbackState, UserFunction
from engines.memory import aligned_zeros
from engines.search import Search
from engines.weights import Weights, shipped
from games.capabilities import CompiledEvaluator
from games.compiler import Struct, Token, inline, record_type, struct
from games.game import Game
from games.plumbing.system import typed_path
from games.rules import Rules, bounded

BUILT_IN = ("best", "handwritten", "material")
HEADS = {"network": network, "tables": tables}
"""What follows the first layer, for each kind of weights that can evaluate a position."""


class EvaluatorState(CallbackState):
    """One thread's evaluator. Learned weights put their accumulators and arrays before these."""

    spread: float
    counts_material: bool
    uses_handwritten: bool
    uses_learned: bool


COMMON_FIELDS = record_type(EvaluatorState, spread=np.float64)
SAMPLE_GAMES, SAMPLE_PLIES, SAMPLE_STEP = 6, 60, 7


@inline
def evaluate(rules: Rules, evaluator: EvaluatorState, state: Struct) -> int:
    """Estimate the mover's advantage, in hundredths of the game's `evaluation_unit`."""
    score = rules.material(state) if evaluator.counts_material else 0
    if evaluator.uses_handwritten:
        score += rules.evaluate(state)
    if evaluator.uses_learned:
        score += rules.evaluate_learned(rules, evaluator, state)
    return bounded(score)


@inline
def _nothing_learned(rules: Rules, evaluator: EvaluatorState, state: Struct) -> int:
    return 0


@dataclass(frozen=True, eq=False)
class Evaluator:
    """A user's function, or a sum of material, the game's own evaluation and learned weights."""

    game: Game
    weights: Weights | None = None
    state_type: np.dtype[Any] = COMMON_FIELDS
    counts_material: bool = False
    uses_handwritten: bool = False
    uses_learned: bool = False
    callback: Callback | None = None
    spread: float = 0
    """For a user's function: the usual size of its answers, which then counts as a value of 0.5."""

    @staticmethod
    def named(game: Game, name: str) -> "Evaluator":
        """Return a `BUILT_IN` evaluator, or the one in the file of that name."""
        if name.lower() not in BUILT_IN:
            return _of_weights(game, Weights.load(typed_path(name), game, *HEADS))
        path = shipped(game, "evaluator")
        usual = _of_weights(game, Weights.load(path, game, *HEADS)) if path.exists() else None
        return (usual or Evaluator(game, uses_handwritten=True)).switched_to(name.lower())

    @staticmethod
    def of(game: Game, weights: Weights) -> "Evaluator":
        """Evaluate by weights, once their arrays are seen to suit the game."""
        state_type = _state_type(game, weights)
        adds = bool(weights.arrays["adds_to_handwritten"])
        return Evaluator(game, weights, state_type, uses_handwritten=adds, uses_learned=True)

    @staticmethod
    def calling(game: Game, function: UserFunction) -> "Evaluator":
        """Evaluate by a user's function, in the compiled search that our own evaluation uses."""
        usual, callback = Evaluator.named(game, "best"), Callback(game, function)
        spread = _spread(callback)
        return Evaluator(game, usual.weights, usual.state_type, callback=callback, spread=spread)

    def during(self, search: Search) -> AbstractContextManager[None]:
        """Enclose a search, so that an exception in a user's function ends it."""
        return nullcontext() if self.callback is None else self.callback.during(search)

    def switched_to(self, name: str) -> "Evaluator":
        """Return a `BUILT_IN` evaluator that shares this one's compiled search."""
        if name == "best":
            return self
        is_material = name == "material"
        return Evaluator(self.game, self.weights, self.state_type, is_material, not is_material)

    @property
    def rules(self) -> Any:
        """The game's rules, with the further members that `evaluate` needs."""
        rules, encoding = self.game.rules, self.game.encoding
        if self.weights is None or encoding is None:
            return _extended(rules, evaluate_learned=_nothing_learned)
        head = HEADS[self.weights.kind].evaluate
        return _extended(
            rules, evaluate_learned=head, describe=encoding.describe, stage=encoding.stage
        )

    def compiled(self, record: Struct) -> CompiledEvaluator:
        """Return it for a game's solver to call, given a record in which it is installed.

        Material would order moves badly, and a user's function slowly, so the game's own
        evaluation stands in for those.
        """
        if self.counts_material or self.callback:
            record = aligned_zeros(1, self.state_type)[0]
            self.switched_to("handwritten").install(record)
        return CompiledEvaluator(_extended(self.rules, score=evaluate), record)

    def install(self, record: Struct) -> None:
        """Fill a zeroed record of the type `state_type`."""
        for name in ("spread", "counts_material", "uses_handwritten", "uses_learned"):
            record[name] = getattr(self, name)
        if self.callback is not None:
            self.callback.install(record)
        if self.weights is not None and self.uses_learned:
            for name in self.weights.arrays.keys() & set(record.dtype.names):
                record[name] = self.weights.arrays[name]
            record["accumulators"]["sums"] = self.weights.arrays["biases"]


def _spread(callback: Callback) -> float:
    """Return the mean size of a function's answers in some random games, or else 1."""
    chance, sizes = random.Random(0), []
    for _ in range(SAMPLE_GAMES):
        position = callback.game.start()
        while position.legal_moves() and position.ply < SAMPLE_PLIES:
            if position.ply % SAMPLE_STEP == SAMPLE_STEP // 2:
                with suppress(Exception):  # The search may never meet this position.
                    sizes.append(abs(callback.value_of(position)))
            position = position.play(chance.choice(position.legal_moves()))
    return sum(size / len(sizes) for size in sizes) or 1.0


_of_weights = lru_cache(maxsize=8)(Evaluator.of)


@cache
def _extended(rules: Rules, **members: Any) -> Token:
    own = {name: each for name, each in vars(rules).items() if not name.startswith("_")}
    return Token(**own, **members)


def _state_type(game: Game, weights: Weights) -> np.dtype[Any]:
    """Lay out the accumulators and a copy of the weights, so that kernels know every size."""
    encoding = game.require_encoding()
    with weights.being_checked():
        width = whole_vectors(len(weights.arrays["biases"]))
        layout = {
            "rows": (np.int16, (encoding.features, width)),
            "biases": (np.int16, (width,)),
            **HEADS[weights.kind].layout(encoding, weights.arrays),
            "constants": (np.float32, (encoding.stages,)),
            "gain": (np.float32, ()),
        }
        weights.check_layout(layout | {"adds_to_handwritten": (np.bool_, ())})
    return struct(
        accumulators=(accumulator_type(encoding, width), 2),
        **layout,
        words=(np.uint64, encoding.words),
        **{name: COMMON_FIELDS[name] for name in COMMON_FIELDS.names or ()},
    )
