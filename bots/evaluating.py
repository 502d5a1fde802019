"""The base of bots that take an `eval=` option."""

from dataclasses import dataclass
from pathlib import Path

from bots.bot import Bot
from engines.evaluation.evaluator import BUILT_IN, Evaluator
from games.errors import unknown
from games.game import Game
from games.plumbing.system import typed_path


@dataclass(kw_only=True, eq=False)
class Evaluating(Bot):
    """A search that evaluates the positions at its horizon."""

    eval: str = "best"
    """`best`, `handwritten`, `material`, or the path of a file from `arena train`."""

    player_counts = (2,)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.eval.isalnum() and not all(path.exists() for path in self.files()):
            raise unknown("evaluation", self.eval, (*BUILT_IN, "FILE.npz"))

    def files(self) -> list[Path]:
        return [] if self.eval.lower() in BUILT_IN else [typed_path(self.eval)]

    def check(self, game: Game) -> None:
        super().check(game)
        if self.files():
            self.evaluator(game)

    def evaluator(self, game: Game) -> Evaluator:
        return Evaluator.named(game, self.eval)
