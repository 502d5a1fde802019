"""Analyses the position that is shown, in the background, with the bot that the person chose."""

import math
from collections.abc import Callable
from contextlib import suppress

import bots
from arena.window.model.analysis import LINES, Analysis
from arena.window.model.precompiler import precompiler
from arena.window.model.setup import player_name
from arena.window.workers import Background, Task
from bots import Bot, Choice, Limits
from bots.outside.engine import EngineBot
from bots.spec import read
from engines.tuning import tuning_for
from games.errors import InputError
from games.game import Game
from games.position import Position

DEFAULT = "best"
LINE_OPTIONS = {"alphabeta": "lines", "uci": "MultiPV"}
"""How to ask a bot for more than its one best move."""
LONGEST_SECONDS = 300
"""A window that is left alone stops using the processor after this long."""
ANALYSIS_LIMITS = Limits(seconds=LONGEST_SECONDS)
ENGINE_LIMITS = Limits(seconds=math.inf)
"""To UCI and GTP, a search without a limit is an analysis."""
SILENT_LIMITS = Limits(seconds=3)
"""For a user's file, which says nothing until its time is up."""


class Analyst:
    """Searches one position at a time. A new request replaces the one under way."""

    def __init__(
        self, workers: Background, game: Game, spec: str, failed: Callable[[Exception], object]
    ) -> None:
        self.spec = spec
        self.analysis: Analysis | None = None
        self.position: Position | None = None
        """The position of the latest request."""
        self._game, self._failed = game, failed
        self._worker = workers.start("analyst")
        self._bots: dict[str, Bot] = {}
        """The worker's own. It holds one bot at most."""
        self._task: Task | None = None

    def analyse(self, position: Position) -> None:
        """Search for the best few moves, until asked for something else."""
        spec, author = self.spec, player_name(self.spec)

        def work(task: Task) -> Analysis:
            def report(choice: Choice) -> None:
                task.report(self._set_analysis, Analysis(position, choice, author))
                if choice.seconds > LONGEST_SECONDS:
                    task.stop.set()

            if spec not in self._bots:
                self._close_bots(task)
                self._bots[spec] = _load(spec, self._game)
            bot = self._bots[spec]
            bot.check(self._game)
            precompiler.prepare_bot(bot, self._game, task.stop)
            outside = ENGINE_LIMITS if isinstance(bot, EngineBot) else SILENT_LIMITS
            limits = outside if bot.is_outside else ANALYSIS_LIMITS
            choice = bot.choose(position, limits, stop=task.stop, report=report)
            return Analysis(position, choice, author)

        self.cancel()
        self.position = position
        self._task = self._worker.submit(work, self._set_analysis, self._failed)

    def use(self, spec: str) -> None:
        """Hand the work to another bot."""
        self.cancel()
        self.spec, self.analysis = spec, None

    def cancel(self) -> None:
        if self._task:
            self._task.cancel()
        self.position = None

    def close(self) -> None:
        self.cancel()
        self._worker.submit(self._close_bots)
        self._worker.finish()

    def _close_bots(self, task: Task) -> None:
        while self._bots:
            self._bots.popitem()[1].close()

    def _set_analysis(self, analysis: Analysis) -> None:
        self.analysis = analysis


def _load(spec: str, game: Game) -> Bot:
    """Load a bot so that it gives several lines, if it can and its spec does not say how many."""
    is_alphabeta = spec == DEFAULT and not game.is_puzzle and tuning_for(game).search == "alphabeta"
    parsed = read("alphabeta" if is_alphabeta else spec)
    option = LINE_OPTIONS.get(parsed.name)
    if option and option.lower() not in map(str.lower, parsed.options):
        with suppress(InputError):  # Not every engine has the option.
            bot = bots.load(parsed, 0, **{option: LINES})
            if bot.is_outside:
                bot.prepare(game)
            return bot
    return bots.load(parsed, 0)
