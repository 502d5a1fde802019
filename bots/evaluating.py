"""The base of bots that take an `eval=` option."""

from dataclasses import dataclass
from pathlib import Path

from bots.bot import Bot
from engines.evaluation.callback import UserFunction
from engines.evaluation.evaluator import BUILT_IN, Evaluator
from games.errors import unknown
from games.game import Game
from games.plumbing.system import typed_path


def check_name(name: str) -> None:
    """Refuse a word that names neither one of our evaluations nor a file."""
    if name.isalnum() and name.lower() not in BUILT_IN and not typed_path(name).exists():
        raise unknown("evaluation", name, (*BUILT_IN, "FILE.npz", "FILE.py"))


@dataclass(kw_only=True, eq=False)
class Evaluating(Bot):
    """A search that evaluates the positions at its horizon."""

    eval: str | UserFunction = "best"
    """`best`, `handwritten`, `material`, a file from `arena train`, or your own function."""

    player_counts = (2,)

    def __post_init__(self) -> None:
        super().__post_init__()
        if isinstance(self.eval, str):
            check_name(self.eval)

    def files(self) -> list[Path]:
        name = self.eval
        return [] if callable(name) or name.lower() in BUILT_IN else [typed_path(name)]

    def check(self, game: Game) -> None:
        super().check(game)
        if self.files():
            self.evaluator(game)

    def evaluator(self, game: Game) -> Evaluator:
        if callable(self.eval):
            return Evaluator.calling(game, self.eval)
        return Evaluator.named(game, self.eval)
