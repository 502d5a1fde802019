"""The five searches for puzzles. Each plays the first move of the solution that it finds."""

from abc import abstractmethod
from dataclasses import dataclass, replace

import numpy as np

from bots.bot import Bot
from bots.ideas import OwnHeuristic
from engines.evaluation.callback import Callback, UserFunction
from engines.puzzles.bestfirst import BestFirst, Priority
from engines.puzzles.expansion import Expansion
from engines.puzzles.idastar import Deepening, IdaStar
from engines.puzzles.solver import Attempt, Progress, Solver
from engines.puzzles.user_bestfirst import UserBestFirst
from engines.puzzles.user_heuristic import estimate_all
from engines.puzzles.user_idastar import UserIdaStar
from engines.search import Choice, Limits, Search
from games.compiler import Array
from games.errors import InputError
from games.game import Game
from games.position import Position
from games.puzzle import BLIND, Heuristic, Puzzle

HEAVIEST_WEIGHT = 100
FALLBACK_PRIORITY = Priority(depth=1, estimate=2)
FALLBACK_MEMORY = 64
IF_ADMISSIBLE = "The solution is a shortest one only if the heuristic is admissible."


@dataclass(kw_only=True, eq=False)
class PuzzleBot(Bot):
    """Searches for a whole solution, and then follows it for as long as the play does."""

    player_counts = (1,)

    @classmethod
    def suits(cls, game: Game) -> bool:
        return isinstance(game, Puzzle)

    @abstractmethod
    def new_solver(self, puzzle: Puzzle) -> Solver:
        """Build the search."""

    def attempt(self, position: Position, search: Search, progress: Progress) -> Attempt:
        """Search for a solution."""
        return self._solver.solve(position, search, progress)

    def set_up(self, game: Game) -> None:
        assert isinstance(game, Puzzle)
        self._solver = self.new_solver(game)
        self._plan = Choice("")
        self._plan_keys = np.zeros(0, np.uint64)

    def think(self, position: Position, search: Search) -> Choice:
        if search.trace is None and (planned := self._follow_plan(position, search.limits)):
            return planned

        def progress(nodes: int, depth: int) -> None:
            search.report(Choice(guess, line=[guess], nodes=nodes, depth=depth))

        guess, callback = self._guess(position, search), self._solver.callback
        if callback is None:
            attempt = self.attempt(position, search, progress)
        else:
            with callback.during(search):
                attempt = search.run(lambda: self.attempt(position, search, progress))
        line = [*map(position.game.stepper.move_texts.__getitem__, attempt.moves)]
        choice = Choice(guess, nodes=attempt.nodes, depth=attempt.depth)
        if not line:
            return replace(choice, explanation=f"No solution was found: {attempt.failure}.")
        exact = len(line) if attempt.is_shortest and callback is None else None
        self._plan = replace(choice, move=line[0], value=1.0, line=line, exact=exact)
        self._plan_keys = self._solver.keys_along(position, attempt.moves)
        if attempt.failure:
            note = f"There may be a shorter solution: {attempt.failure}."
            return replace(self._plan, explanation=note)
        if attempt.is_shortest and exact is None:
            return replace(self._plan, explanation=IF_ADMISSIBLE)
        return self._plan

    def _follow_plan(self, position: Position, limits: Limits) -> Choice | None:
        found = np.flatnonzero(self._plan_keys == np.uint64(position.key))
        line = self._plan.line[found[0] + 1 :] if len(found) else []
        if not line or len(line) > (limits.depth or len(line)):
            return None
        exact = None if self._plan.exact is None else len(line)
        return Choice(line[0], 1.0, line, depth=len(line), exact=exact)

    def _guess(self, position: Position, search: Search) -> str:
        """Pick the move that looks nearest the goal, of those that lead somewhere least visited."""
        past, moves = position.past, position.legal_moves()
        visits = [np.count_nonzero(past == np.uint64(position.play(move).key)) for move in moves]
        return min(zip(visits, self._solver.rate_moves(position, search), moves, strict=True))[-1]


@dataclass(kw_only=True, eq=False)
class InformedBot(PuzzleBot):
    """A search that follows a heuristic."""

    heuristic: str | UserFunction = "strongest"
    """One of the puzzle's heuristics, or your own function."""

    @property
    def users_heuristic(self) -> UserFunction | None:
        """The heuristic, unless it is one of the puzzle's own."""
        return None if isinstance(self.heuristic, str | OwnHeuristic) else self.heuristic

    def check(self, game: Game) -> None:
        super().check(game)
        assert isinstance(game, Puzzle)
        if self.users_heuristic is None:
            game.heuristic_name(str(self.heuristic))

    def chosen_heuristic(self, puzzle: Puzzle) -> Heuristic | Callback:
        """Return the chosen heuristic."""
        if self.users_heuristic is None:
            return puzzle.heuristic_named(str(self.heuristic))
        return Callback(puzzle, self.users_heuristic)

    def estimates(self, puzzle: Puzzle, states: Array) -> Array:
        """Return the heuristic's number for each state."""
        self.prepare(puzzle)
        callback = self._solver.callback or Callback(puzzle, OwnHeuristic(str(self.heuristic)))
        return estimate_all(callback, states)


@dataclass(kw_only=True, eq=False)
class BestFirstBot(PuzzleBot):
    """A search that keeps every position that it meets, within `memory` megabytes."""

    memory: int = 1024

    def __post_init__(self) -> None:
        import psutil

        super().__post_init__()
        installed = psutil.virtual_memory().total // 2**20
        if not 1 <= self.memory <= max(installed, BestFirstBot.memory):
            raise InputError(f"memory must be from 1 to {installed:,} MB, not {self.memory}")

    @abstractmethod
    def priority(self) -> Priority:
        """Say which node to expand next."""

    def chosen_heuristic(self, puzzle: Puzzle) -> Heuristic | Callback:
        """Return the heuristic, of which an uninformed search has none."""
        return BLIND

    def new_solver(self, puzzle: Puzzle) -> Solver:
        return _best_first(puzzle, self.chosen_heuristic(puzzle), self.priority(), self.memory)

    def expansions(self) -> list[Expansion]:
        """List the nodes that the last search expanded, in order, and then the goal if found."""
        assert isinstance(self._solver, BestFirst)
        return self._solver.expansions()

    def close(self) -> None:
        vars(self).pop("_solver", None)
        self.game = None


@dataclass(kw_only=True, eq=False)
class BreadthFirstBot(BestFirstBot):
    """Breadth-first search: a shortest solution, if memory lasts."""

    def priority(self) -> Priority:
        return Priority(depth=1, estimate=0)


@dataclass(kw_only=True, eq=False)
class DepthFirstBot(BestFirstBot):
    """Depth-first search: some solution, usually a very long one."""

    def priority(self) -> Priority:
        return Priority(depth=0, estimate=0)


@dataclass(kw_only=True, eq=False)
class GreedyBot(InformedBot, BestFirstBot):
    """Greedy best-first search: a quick solution, seldom a shortest."""

    def priority(self) -> Priority:
        return Priority(depth=0, estimate=1)


@dataclass(kw_only=True, eq=False)
class AStarBot(InformedBot, BestFirstBot):
    """A*: a shortest solution, or sooner, one at most its weight times as long."""

    weight: float = 1.0

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 1 <= self.weight <= HEAVIEST_WEIGHT:
            raise InputError(f"weight must be from 1 to {HEAVIEST_WEIGHT}, not {self.weight}")

    def priority(self) -> Priority:
        return Priority(depth=1, estimate=self.weight)


@dataclass(kw_only=True, eq=False)
class IdaStarBot(InformedBot):
    """Iterative-deepening A*: a shortest solution in almost no memory.

    With `fallback`, weighted A* first finds some solution, to give if the limits cut IDA* short.
    """

    fallback: bool = False

    def new_solver(self, puzzle: Puzzle) -> Solver:
        heuristic = self.chosen_heuristic(puzzle)
        if self.fallback:
            self._quick = _best_first(puzzle, heuristic, FALLBACK_PRIORITY, FALLBACK_MEMORY)
        if isinstance(heuristic, Callback):
            return UserIdaStar(puzzle, heuristic)
        return IdaStar(puzzle, heuristic)

    def attempt(self, position: Position, search: Search, progress: Progress) -> Attempt:
        if not self.fallback:
            return super().attempt(position, search, progress)
        assert isinstance(self._solver, Deepening)
        return self._solver.improve(self._quick, position, search, progress)


def _best_first(
    puzzle: Puzzle, heuristic: Heuristic | Callback, priority: Priority, memory: int
) -> BestFirst:
    if isinstance(heuristic, Callback):
        return UserBestFirst(puzzle, heuristic, priority, memory)
    return BestFirst(puzzle, heuristic, priority, memory)
