"""Chooses how a search judges positions, and fits that into its walk."""

from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

import numpy as np

from engines.evaluation import network, tables
from engines.evaluation.sums import view_type, whole_vectors
from engines.weights import Weights, shipped
from games.compiler import Struct, Token, inline, struct
from games.game import Game
from games.plumbing.system import typed_path
from games.rules import Rules

BUILT_IN = ("best", "handwritten", "material")
HEADS = {"network": network, "tables": tables}
"""What follows the first layer, for each kind of weights that can judge a position."""
NOTHING_LEARNED = struct(nothing=np.int64)


@inline
def _judge_nothing(rules: Rules, learned: Struct, state: Struct) -> int:
    return 0


@dataclass(frozen=True, eq=False)
class Evaluator:
    """The sum of up to three terms: material, the game's own evaluation, and learned weights."""

    game: Game
    weights: Weights | None = None
    memory_type: np.dtype[Any] = NOTHING_LEARNED
    counts_material: bool = False
    uses_handwritten: bool = False
    uses_learned: bool = False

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
        """Judge by weights, once their arrays are seen to suit the game."""
        memory_type = _memory_type(game, weights)
        adds = bool(weights.arrays["adds_to_handwritten"])
        return Evaluator(game, weights, memory_type, uses_handwritten=adds, uses_learned=True)

    def switched_to(self, name: str) -> "Evaluator":
        """Return a `BUILT_IN` evaluator that shares this one's compiled search."""
        if name == "best":
            return self
        is_material = name == "material"
        return Evaluator(self.game, self.weights, self.memory_type, is_material, not is_material)

    @property
    def rules(self) -> Any:
        """The game's rules, with the further members that `walk.estimate` needs."""
        if self.weights is None or (encoding := self.game.encoding) is None:
            return _extended(self.game.rules, judge=_judge_nothing)
        judge = HEADS[self.weights.kind].judge
        return _extended(
            self.game.rules, judge=judge, describe=encoding.describe, stage=encoding.stage
        )

    def install(self, walk: Struct) -> None:
        """Make a new walk judge in this way."""
        for name in ("counts_material", "uses_handwritten", "uses_learned"):
            walk[name] = getattr(self, name)
        if self.weights is not None and self.uses_learned:
            learned = walk["learned"]
            for name in self.weights.arrays.keys() & set(learned.dtype.names):
                learned[name] = self.weights.arrays[name]
            learned["views"]["sums"] = self.weights.arrays["biases"]


_of_weights = lru_cache(maxsize=8)(Evaluator.of)


@cache
def _extended(rules: Rules, **members: Any) -> Token:
    own = {name: each for name, each in vars(rules).items() if not name.startswith("_")}
    return Token(**own, **members)


def _memory_type(game: Game, weights: Weights) -> np.dtype[Any]:
    """Lay out the views and a copy of the weights. Kernels then know every size as a constant."""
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
    views = (view_type(encoding, width), 2)
    return struct(views=views, **layout, words=(np.uint64, encoding.words))
