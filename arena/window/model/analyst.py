"""Searches in the background for hints, for the Thinking display, and for a review."""

from collections.abc import Callable

import bots
from arena.window.model.analysis import Analysis
from arena.window.model.review import Review
from arena.window.workers import Background, Task
from bots import Bot, Choice, Limits
from engines.tuning import tuning_for
from games.game import Game
from games.position import Position

AUTHOR = "Analysis"
HINT_LIMITS = Limits(seconds=1)
ANALYSIS_LIMITS = Limits(seconds=4)
REVIEW_LIMITS = Limits(seconds=0.25)
SEVERAL_LINES = {"alphabeta": "alphabeta(lines=3)"}
"""How to ask a search for more than its one best move."""


class Analyst:
    """Does one thing at a time. A new request replaces the one under way."""

    def __init__(self, workers: Background, game: Game) -> None:
        self.analysis: Analysis | None = None
        self.position: Position | None = None
        """The position of the latest request."""
        self._game = game
        self._worker = workers.start("analyst")
        self._bots: dict[str, Bot] = {}
        self._task: Task | None = None

    def hint(self, position: Position) -> None:
        self._search("best", position, HINT_LIMITS, self._set_analysis)

    def analyse(self, position: Position) -> None:
        """Search for the best few moves, for a few seconds."""
        spec = SEVERAL_LINES.get(tuning_for(self._game).search, "best")
        self._search(spec, position, ANALYSIS_LIMITS, self._set_analysis)

    def review(self, review: Review) -> None:
        """Evaluate each position, the last first, so that each search gains from the one before."""

        def note(analysis: Analysis) -> None:
            review.add(review.pending[-1], analysis)
            self.review(review)

        if review.pending:
            self._search("best", review.line.positions[review.pending[-1]], REVIEW_LIMITS, note)

    def cancel(self) -> None:
        if self._task:
            self._task.cancel()
        self.position = None

    def close(self) -> None:
        self.cancel()
        self._worker.submit(self._close_bots)
        self._worker.finish()

    def _close_bots(self, task: Task) -> None:
        for bot in self._bots.values():
            bot.close()

    def _set_analysis(self, analysis: Analysis) -> None:
        self.analysis = analysis

    def _search(
        self, spec: str, position: Position, limits: Limits, done: Callable[[Analysis], None]
    ) -> None:
        def work(task: Task) -> Analysis:
            if spec not in self._bots:
                self._bots[spec] = bots.load(spec, seed=0)

            def report(choice: Choice) -> None:
                task.report(self._set_analysis, Analysis(position, choice, AUTHOR))

            progress = None if limits is REVIEW_LIMITS else report
            choice = self._bots[spec].choose(position, limits, stop=task.stop, report=progress)
            return Analysis(position, choice, AUTHOR)

        self.cancel()
        self.position, self._task = position, self._worker.submit(work, done)
