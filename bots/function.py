"""A user's function `choose(position, limits)` as a bot, in the process that has the function."""

import inspect
import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from bots.bot import Bot
from bots.fault import BotFault
from bots.outside import answers
from engines.search import DEFAULT_SECONDS, Choice, Limits, Search
from games.errors import InputError, quoted
from games.game import Game
from games.position import Position


@dataclass(eq=False)
class FunctionBot(Bot):
    """Your own function. Its keyword parameters are its options."""

    function: Callable[..., object]
    keywords: dict[str, Any] = field(default_factory=dict)

    is_outside = True

    def __post_init__(self) -> None:
        super().__post_init__()
        self.name = self.name or self.default_name()
        try:
            inspect.signature(self.function).bind("position", "limits", **self.keywords)
        except (TypeError, ValueError):
            raise InputError(
                f"{self.name} cannot play: a player takes (position, limits). To search with an "
                f'evaluation, pass bots.load("alphabeta", eval={self.name})'
            ) from None

    def default_name(self) -> str:
        named = getattr(self.function, "func", self.function)  # That of a `functools.partial`.
        return str(getattr(named, "__name__", type(named).__name__)).strip("<>")

    def options(self, game: Game | None = None) -> dict[str, Any]:
        limits = {"seconds": self.seconds, "nodes": self.nodes, "depth": self.depth}
        return {"name": self.name, **limits, **self.defaults(), **self.keywords}

    def defaults(self) -> dict[str, Any]:
        """Return the function's keyword parameters, with their defaults."""
        parameters = [*inspect.signature(self.function).parameters.values()][2:]
        return {each.name: each.default for each in parameters if each.default is not each.empty}

    def set_up(self, game: Game) -> None:
        if hasattr(self.function, "interpreted"):
            compiled: Any = self.function
            compiled.prepare(game.start(), Limits(DEFAULT_SECONDS), **self.keywords)

    def think(self, position: Position, search: Search) -> Choice:
        limits = search.limits
        if search.seconds == math.inf:
            limits = replace(limits, seconds=DEFAULT_SECONDS)
        try:
            answer = self.function(position, limits, **self.keywords)
        except SystemExit as error:
            raise BotFault("crash", f"SystemExit: {error.code}") from None
        text = answer.move if isinstance(answer, Choice) else answer
        if not isinstance(text, str):
            reason = f"{self.name} returned {quoted(text)}, but a move is text from legal_moves()"
            raise BotFault("illegal move", reason)
        choice = answer if isinstance(answer, Choice) else Choice(str(text))
        return answers.read(position, answers.written(choice), is_our_search=False)
