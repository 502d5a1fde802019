"""The search that works for the person: hints, a running evaluation, and the review."""

from collections.abc import Callable
from functools import partial

import bots
from arena.window.review import Review
from arena.window.thought import Thought
from arena.window.workers import Crew, Job
from bots import Bot, Choice, Limits
from engines.tuning import tuning_for
from games.game import Game
from games.position import Position

HINT_LIMITS = Limits(seconds=1)
STUDY_LIMITS = Limits(seconds=4)
REVIEW_LIMITS = Limits(seconds=0.25)
SEVERAL_LINES = {"alphabeta": "alphabeta(lines=3)"}
"""How to ask a search for more than its one best move."""


class Analyst:
    """Does one thing at a time. A new request replaces the one under way."""

    def __init__(self, crew: Crew, game: Game) -> None:
        self.thought: Thought | None = None
        self.studied: Position | None = None
        """The position of the latest request."""
        self.is_busy = False
        self._game = game
        self._crew = crew
        self._worker = crew.hire("analyst")
        self._bots: dict[str, Bot] = {}
        self._job: Job | None = None

    def hint(self, position: Position) -> None:
        self._think("best", position, HINT_LIMITS, self._hear)

    def study(self, position: Position) -> None:
        """Weigh the best few moves, for a few seconds."""
        spec = SEVERAL_LINES.get(tuning_for(self._game).search, "best")
        self._think(spec, position, STUDY_LIMITS, self._hear)

    def review(self, review: Review) -> None:
        """Evaluate each position, the last first, so that each search gains from the one before."""

        def note(thought: Thought) -> None:
            review.add(review.pending[-1], thought)
            self.review(review)

        if review.pending:
            self._think("best", review.line.positions[review.pending[-1]], REVIEW_LIMITS, note)

    def rest(self) -> None:
        """Drop the request under way."""
        if self._job:
            self._job.cancel()
        self.studied, self.is_busy = None, False

    def close(self) -> None:
        self.rest()
        self._worker.submit(self._close_bots)
        self._worker.retire()

    def _close_bots(self, job: Job) -> None:
        for bot in self._bots.values():
            bot.close()

    def _hear(self, thought: Thought) -> None:
        self.thought = thought

    def _think(
        self, spec: str, position: Position, limits: Limits, done: Callable[[Thought], None]
    ) -> None:
        def work(job: Job) -> Thought:
            if spec not in self._bots:
                self._bots[spec] = bots.load(spec, seed=0)
            report = partial(tell, job)
            return about(self._bots[spec].choose(position, limits, stop=job.stop, report=report))

        def about(choice: Choice) -> Thought:
            return Thought(position, choice, "Analysis")

        def tell(job: Job, choice: Choice) -> None:
            if limits is not REVIEW_LIMITS:
                job.tell(self._hear, about(choice))

        def finish(thought: Thought) -> None:
            self.is_busy = False
            done(thought)

        def fail(error: Exception) -> None:
            self.is_busy = False
            self._crew.complain(error)

        self.rest()
        self.studied, self.is_busy = position, True
        self._job = self._worker.submit(work, finish, fail)
