"""Runs alpha-beta for a whole move: threads, time, and knowing when the answer is final."""

import math
from collections.abc import Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from engines import scores
from engines.alphabeta.deepening import IterativeDeepening
from engines.alphabeta.mates import MateSearch
from engines.alphabeta.refinements import SELECTIVE
from engines.alphabeta.state import MAX_PLY
from engines.alphabeta.time_management import TimeManager
from engines.alphabeta.trace import recorded
from engines.alphabeta.transposition import AGES, new_table, words_needed
from engines.evaluation.evaluator import Evaluator
from engines.exact import solver_for
from engines.memory import reserving
from engines.scores import SLOWEST_WIN, WIDEST_MARGIN, WIN
from engines.search import Choice, Search
from games.compiler.spans import point_at
from games.plumbing.system import usable_cores
from games.position import Position

NODES_FOR_A_THREAD = 2000
"""Under a node limit, a helper joins only if that leaves each thread this many."""


class AlphaBeta:
    """Alpha-beta for one game. Its table and move histories last from move to move.

    Extra threads search the same position and help only by filling the shared table (Lazy SMP).
    There are no more of them than cores: the rest would only take time from the one that answers.
    """

    def __init__(
        self,
        evaluator: Evaluator,
        use: Mapping[str, bool],
        *,
        megabytes: float = 16,
        threads: int = 1,
        line_count: int = 1,
    ) -> None:
        self._evaluator = evaluator
        self._game = game = evaluator.game
        self._line_count = line_count
        self._use = dict(use)
        self._solver = game.solver if use["endgames"] else None
        megabytes = megabytes if use["table"] else 0
        with reserving(megabytes, "the transposition table", fills=True):
            # A user's scores lie in a second array, so the two share the memory.
            sizes = (megabytes / 2,) * 2 if evaluator.callback else (megabytes, 0)
            table, wide_scores = map(new_table, sizes)
        self._table, self._wide_scores, self._words_used = table, wide_scores, 0
        threads = min(threads, usable_cores()) if threads > 1 else 1
        self._searches = [IterativeDeepening(evaluator, use) for _ in range(threads)]
        for each in self._searches:
            point_at(each.thread.wide_scores, wide_scores)
        self._database = self._solver.database() if self._solver else np.zeros(0, np.uint8)
        self._at_work = self._searches
        self.thread = self._searches[0].thread

    def think(self, position: Position, search: Search) -> Choice:
        """Search deeper and deeper until a limit is reached or nothing is left to find."""
        threads = 1 if search.trace else max(search.node_limit // NODES_FOR_A_THREAD, 1)
        self._at_work = self._searches[:threads]
        helpers = self._at_work[1:]
        if self._solver is not None:
            self._database = solver_for(self._solver, search).database()
        # A short search keeps to the start of the table, which then stays in the processor's cache.
        seconds = math.inf if search.should_repeat else search.seconds * len(self._at_work)
        self._words_used = max(self._words_used, words_needed(seconds))
        for each in self._searches:
            point_at(each.thread.table, self._table[: self._words_used])
            point_at(each.thread.endgame_database, self._database)
            each.thread.age = (each.thread.age + 1) % AGES
        for each in self._at_work:
            each.start(position, search.node_limit // len(self._at_work), search.stop_flag)
        clock = TimeManager(search, len(position.legal_moves()))
        helping = [partial(_helper_thread, helper, number) for number, helper in enumerate(helpers)]
        with self._evaluator.during(search), recorded(search, "alphabeta", self.thread):
            choice = search.run(partial(self._main_thread, position, search, clock), *helping)
        return replace(choice, nodes=self._nodes())

    def _main_thread(self, position: Position, search: Search, clock: TimeManager) -> Choice:
        main = self._searches[0]
        choice = Choice(position.legal_moves()[0])
        mate_search = MateSearch(main, search.limits.mate or 0, len(position.legal_moves()))
        depths = search.depths(MAX_PLY, one_by_one=self._use["deepening"])
        for depth in depths:
            main.deepen(depth, self._line_count)
            if main.is_stopped and depth == 1:
                main.take_last_look(self._line_count)
            if not main.lines:
                break
            is_final = all(
                _is_final(line.score, depth) or line.is_exhaustive for line in main.lines
            )
            if is_final and self._may_end_sooner():
                main.shorten_mate()
            elif search.limits.mate and not is_final:
                is_final = mate_search.follow(depth, is_last=depth == depths[-1])
            choice = self._choice()
            search.report(choice)
            if main.is_stopped or is_final or clock.is_time_to_move(choice, main.best_move_share):
                break
        return choice

    def _may_end_sooner(self) -> bool:
        score = self._searches[0].lines[0].score
        # A quicker loss for the best line alone would rank it below the others.
        is_forced = score >= SLOWEST_WIN or (score <= -SLOWEST_WIN and self._line_count == 1)
        return is_forced and any(self._use[name] for name in SELECTIVE)

    def _choice(self) -> Choice:
        lines = self._searches[0].lines
        is_sound = not (
            self._game.past_forbids_moves and self._use["table"] and self._use["table_scores"]
        )
        is_proven = is_sound and (lines[0].is_exhaustive or abs(lines[0].score) > WIDEST_MARGIN)
        spread = self._evaluator.spread
        candidates = [
            scores.candidate(self._game, line.score, line.moves, spread) for line in lines
        ]
        return scores.choice(candidates, lines[0].depth, self._nodes(), is_proven=is_proven)

    def _nodes(self) -> int:
        return sum(int(each.thread.nodes) for each in self._at_work)


def _helper_thread(helper: IterativeDeepening, number: int) -> None:
    """Every other helper skips alternate depths, so that the threads spread out."""
    for depth in range(1, MAX_PLY + 1, 1 + number % 2):
        helper.deepen(depth)
        if helper.is_stopped:
            return


def _is_final(score: int, depth: int) -> bool:
    """A forced win or loss within the depth searched will not change."""
    return WIN - abs(score) <= depth
