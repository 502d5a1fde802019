"""The ant colony bot."""

from dataclasses import dataclass

from bots.puzzles import InformedBot
from engines.evaluation.callback import UserFunction
from engines.puzzles.ants import AntColony, ColonySettings
from engines.puzzles.solver import Solver
from games.errors import InputError, check_ranges
from games.puzzle import Puzzle

RANGES = {
    "ants": (1, 10**6),
    "deposit": (0, 1000),
    "evaporation": (0, 1),
    "greed": (0, 20),
    "patience": (1, 10**9),
}


@dataclass(kw_only=True, eq=False)
class AntsBot(InformedBot):
    """Ant colony optimisation: random walks that follow the pheromone of the best before them."""

    heuristic: str | UserFunction = "manhattan"
    ants: int = 128
    deposit: float = 10
    evaporation: float = 0.2
    greed: float = 0.7
    patience: int = 100

    def __post_init__(self) -> None:
        super().__post_init__()
        check_ranges("ants", self, RANGES)
        if self.users_heuristic is not None:
            raise InputError("ants cannot follow your own heuristic: use greedy, astar or idastar")

    def new_solver(self, puzzle: Puzzle) -> Solver:
        settings = ColonySettings(
            self.ants, self.deposit, self.evaporation, self.greed, self.patience
        )
        return AntColony(puzzle, puzzle.heuristic_named(str(self.heuristic)), settings, self.seed)
