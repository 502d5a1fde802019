"""The alpha-beta bot."""

from dataclasses import dataclass, replace

from bots.evaluating import Evaluating
from engines.alphabeta.engine import AlphaBeta
from engines.alphabeta.refinements import BY_MARGIN, NAMES, Refinements, usual_refinements
from engines.exact import Endgames
from engines.search import Choice, Limits, Search
from games.errors import InputError, check_ranges
from games.game import Game
from games.position import Position

RANGES = {"lines": (1, 1024), "threads": (1, 256), "memory": (0.001, 65_536)}
SHARE_BEFORE_SOLVING = 0.1
NODES_BEFORE_SOLVING = 20_000


@dataclass(kw_only=True, eq=False)
class AlphaBetaBot(Refinements, Evaluating):
    """Alpha-beta search, with refinements that can each be switched off."""

    textbook: bool = False
    """Start with every refinement off."""
    proof: bool = False
    """Leave out what could hide a result for ever, or claim a false one: for `arena solve`."""
    lines: int = 1
    """How many of the best moves to score exactly."""
    threads: int = 1
    memory: float = 16
    """The size of the transposition table, in megabytes."""

    def __post_init__(self) -> None:
        super().__post_init__()
        check_ranges("alphabeta", self, RANGES)
        for name in BY_MARGIN:
            if getattr(self, name) and callable(self.eval):
                raise InputError(f"{name} counts in our evaluation's units, so it cannot use yours")

    def refinements_for(self, game: Game) -> dict[str, bool]:
        """Say which refinements are on: as the spec says, or else as the game prefers."""
        usual = dict.fromkeys(NAMES, False) if self.textbook else usual_refinements(game)
        usual["null_move"] &= not self.proof
        usual["probcut"] &= not self.proof
        if callable(self.eval):
            usual |= dict.fromkeys(BY_MARGIN, False) | {"eval_cache": not self.textbook}
        return usual | {name: is_on for name in NAMES if (is_on := getattr(self, name)) is not None}

    def set_up(self, game: Game) -> None:
        use = self.refinements_for(game)
        evaluator, self._endgames = self.evaluator(game), None
        vars(self).pop("engine", None)  # Two tables at once could be more than the system allows.
        self.engine = AlphaBeta(
            evaluator,
            use | {"table_scores": not (self.proof and game.past_forbids_moves)},
            megabytes=self.memory,
            threads=self.threads,
            line_count=self.lines,
        )
        if game.solver is not None and use["endgames"] and self.lines == 1:
            compiled = evaluator.compiled(self.engine.thread.evaluator)
            game.solver.prepare(compiled)
            is_selective = use["probcut"] and not evaluator.counts_material
            self._endgames = Endgames(game.solver, compiled, is_selective)

    def think(self, position: Position, search: Search) -> Choice:
        endgames = self._endgames
        if not (endgames and endgames.is_within_reach(position, search, at_any_cost=self.proof)):
            return self.engine.think(position, search)
        # A short search first leaves a sound move to play if the solver runs out of time.
        nodes = min(NODES_BEFORE_SOLVING, int(search.node_limit * SHARE_BEFORE_SOLVING) + 1)
        brief = Search(Limits(search.seconds, nodes), search.stop, search.report, search.trace)
        fallback = replace(self.engine.think(position, brief), exact=None)
        return endgames.solve(position, search, fallback)
