"""The bot that plays by Monte Carlo tree search."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal

from bots.evaluating import Evaluating
from engines.mcts.settings import Settings
from engines.search import Choice, Search
from engines.tuning import tuning_for
from games.errors import check_ranges

if TYPE_CHECKING:
    from games.game import Game
    from games.position import Position

MAX_THREADS = 256
RAVE_EXPLORATION = 0.3
HOPELESS_VALUE = -0.9
VISITS_TO_RESIGN = 1000
RANGES = {
    "exploration": (0, 1000),
    "horizon": (0, Settings.horizon),
    "threads": (1, MAX_THREADS),
    "memory": (0.01, 2**20),
}


@dataclass(kw_only=True, eq=False)
class MctsBot(Evaluating):
    """Monte Carlo tree search: plays many quick games, and more of those that go well.

    An option that is left out takes the value that is strongest in the game being played.
    """

    rave: bool | None = None
    playout: Literal["game", "random"] = "game"
    solver: bool = True
    priors: bool | None = None
    exploration: float | None = None
    horizon: int | None = None
    reuse: bool = True
    threads: int = 1
    memory: float = Settings.megabytes

    def __post_init__(self) -> None:
        super().__post_init__()
        check_ranges("mcts", self, RANGES)

    def options(self, game: "Game | None" = None) -> dict[str, Any]:
        given, settings = super().options(), vars(self.settings(game)) if game else {}
        return {name: settings.get(name) if each is None else each for name, each in given.items()}

    def settings(self, game: "Game") -> Settings:
        """Fill in the options from the game's tuning, which random playouts do without."""
        preferred = dict(tuning_for(game).mcts)
        rave = preferred.get("rave", False) if self.rave is None else self.rave
        if self.playout == "random":
            preferred = {}
        if rave != preferred.get("rave", False):
            preferred["exploration"] = RAVE_EXPLORATION if rave else Settings.exploration
        if str(self.eval).lower() != "best":
            preferred["horizon"] = 0  # A playout to the end would never ask the evaluator.
        given = {"priors": self.priors, "exploration": self.exploration, "horizon": self.horizon}
        preferred.update((name, each) for name, each in given.items() if each is not None)
        return replace(
            Settings(**preferred),
            rave=rave,
            informed=self.playout == "game",
            solver=self.solver,
            reuse=self.reuse,
            megabytes=self.memory / self.threads,
        )

    def set_up(self, game: "Game") -> None:
        from engines.mcts.tree import Tree

        settings, first_seed = self.settings(game), self.seed * MAX_THREADS
        evaluator = self.evaluator(game)
        self._trees = [
            Tree(game, settings, first_seed + each, evaluator) for each in range(self.threads)
        ]

    def think(self, position: "Position", search: Search) -> Choice:
        from engines.mcts.search import choose

        with self._trees[0].evaluator.during(search):
            return with_resignation(choose(self._trees, position, search), position)


def with_resignation(choice: Choice, position: "Position") -> Choice:
    """Offer to resign where a tree search sees no hope, and manners ask for it."""
    scoring = position.game.scoring
    resigns = scoring is not None and _is_hopeless(choice) and scoring.may_resign(position)
    return replace(choice, resigns=resigns)


def _is_hopeless(choice: Choice) -> bool:
    visits = sum(candidate.visits or 0 for candidate in choice.candidates)
    return choice.exact == -1 or (
        visits >= VISITS_TO_RESIGN and (choice.value or 0) < HOPELESS_VALUE
    )
