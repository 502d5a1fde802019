"""One of our searches, playing with the `evaluate` or `heuristic` of a user's file.

The whole search runs in the file's confined process, so that calling the function costs little.
"""

import math
import runpy
from dataclasses import astuple, dataclass, field, fields
from typing import Any

from bots.bot import Bot
from bots.outside import answers
from bots.outside.entry_points import FUNCTIONS, function_option, with_options
from bots.outside.link import Link
from bots.python import IMPORT_SECONDS, PythonBot
from bots.spec import load, registry
from engines.puzzles.expansion import Expansion
from engines.search import Choice, Limits, Search
from engines.trace import Trace
from games.errors import InputError
from games.game import Game
from games.plumbing.spec import Spec
from games.position import Position


@dataclass(eq=False)
class InsideBot(PythonBot):
    """What `python("mine.py", inside=alphabeta)` builds."""

    inside: Spec = field(kw_only=True)
    timeout: float = field(default=60.0, kw_only=True)

    def __post_init__(self) -> None:
        kind = registry.find(self.inside.name)
        option = function_option(kind)
        if option is None or option in self.inside.options:
            raise InputError(f"{self.inside} cannot take its evaluation or heuristic from a file")
        self._option, self.function_name = option, FUNCTIONS[option]
        self.search = self._search_with(lambda position: 0)
        """The search with a stand-in for the function, to check its options and to compile it."""
        self.memory += math.ceil(getattr(self.search, "memory", 0))
        self._so_far: Choice | None = None
        super().__post_init__()

    def _search_with(self, function: Any, **options: Any) -> Bot:
        return load(self.inside, self.seed, **options, **{self._option: function})

    def in_this_process(self) -> Bot:
        """Run the file here, and return our search with its function."""
        function = with_options(runpy.run_path(str(self.file))[self.function_name], self._given)
        own = {each.name: getattr(self, each.name) for each in fields(Bot) if each.init}
        return self._search_with(function, **own)

    def options(self, game: Game | None = None) -> dict[str, Any]:
        return self.search.options(game) | super().options(game)

    def take_options(self, other: Bot) -> bool:
        if not (isinstance(other, InsideBot) and super().take_options(other)):
            return False
        self.inside, self.search = other.inside, other.search
        return True

    def check(self, game: Game) -> None:
        self.search.check(game)
        super().check(game)

    def seconds_allowed(self, limits: Limits) -> float:
        return math.inf if limits.seconds == math.inf else super().seconds_allowed(limits)

    def when_stopped(self, position: Position) -> Choice:
        return self._so_far or super().when_stopped(position)

    def _search_spec(self) -> str:
        return str(self.inside)

    def _terms(self, position: Position, search: Search) -> list[object]:
        """Add the moves to choose among, whether to report along the way, and what to trace."""
        wants_reports = search.is_watched or search.stop is not None
        traced_nodes = search.trace and search.trace.most_nodes
        self._so_far = None
        return [*astuple(search.limits), position.legal_moves(), wants_reports, traced_nodes]

    def _answer(self, link: Link, position: Position, search: Search, line: str) -> Choice:
        def pass_on(reply: dict[str, Any]) -> None:
            self._so_far = answers.read(position, reply, is_our_search=True)
            search.report(self._so_far)

        reply = self._reply(link, "move", line, search.stop, pass_on)
        return answers.read(position, reply, is_our_search=True)

    def _compile(self, link: Link, requests: list[object]) -> None:
        if str(self.inside) not in self._compiled:
            self._compiled.add(str(self.inside))
            with link.held(), self._search_with(lambda position: 0) as search:
                search.prepare(self._next_game)
        super()._compile(link, requests)

    @property
    def users_heuristic(self) -> tuple[object, ...] | None:
        """What decides the file's estimates, if it is a heuristic."""
        has_one = self._option == "heuristic"
        return (self.file, self.trusted, ascii(self._given)) if has_one else None

    def estimates(self, puzzle: Game, states: Any) -> list[float]:
        """Return the number that the file's heuristic gives for each state."""
        self.prepare(puzzle)
        listed = self._inquire("estimates", states.tobytes().hex())
        return answers.read_estimates(listed, len(states))

    def expansions(self) -> list[Expansion]:
        """Fetch the `expansions` of the best-first search that the file is inside."""
        return answers.read_expansions(self._inquire("expansions"))

    def think(self, position: Position, search: Search) -> Choice:
        choice = super().think(position, search)
        if search.trace is not None and self._link is not None:
            self._fetch(search.trace)
        return choice

    def _fetch(self, trace: Trace) -> None:
        """Copy the trace of the search in the file's process, a page at a time."""
        while answers.read_trace(self._inquire("trace", str(len(trace.steps))), trace):
            pass

    def _inquire(self, request: str, *arguments: str) -> object:
        link, self._is_in_order = self._link, False
        assert link is not None
        try:
            link.allow(IMPORT_SECONDS)
            link.send("\t".join((request, *arguments)))
            reply = self._reply(link, request, link.receive())
        except BaseException as error:
            self._recover(link, error)
            raise
        link.pause()
        return reply[request]
