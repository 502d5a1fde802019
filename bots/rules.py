"""The bot that plays from a rule file alone, and what it shares with the opener."""

import random
from dataclasses import dataclass, field
from pathlib import Path

import assets
from bots.bot import Bot
from bots.files import paths
from engines.expert.adviser import Advice, Adviser
from engines.expert.knowledge import Chaining
from engines.search import Choice, Search
from games.errors import InputError
from games.game import Game
from games.position import Position
from games.vocabulary import vocabulary_of

SHIPPED = Path(assets.__file__).parent / "rules"


@dataclass(kw_only=True, eq=False)
class Reasoning(Bot):
    """A bot that consults rules."""

    chaining: Chaining = "backward"
    """Both directions choose the same moves. Backward looks only at what it needs."""
    trace: bool = False
    """Explain each move by its whole proof."""

    def advice(self, adviser: Adviser, position: Position) -> Advice:
        return Advice(adviser, position, self.chaining, in_full=self.trace)


def adviser_for(game: Game, file: str | None, option: str) -> Adviser:
    """Read the user's rule file, or else the one that ships for the game."""
    if file is not None:
        return Adviser.from_file(paths(file)[0], game)
    if (shipped := vocabulary_of(game).shipped_rules) is None:
        raise InputError(f"no rules ship for {game.name}: name your own, as in {option}")
    return Adviser.from_file(SHIPPED / shipped, game)


@dataclass(kw_only=True, eq=False)
class RulesBot(Reasoning):
    """Plays by if-then rules alone, with no search, and explains each move."""

    file: str | None = field(default=None, kw_only=False)

    def files(self) -> list[Path]:
        return paths(self.file)

    @classmethod
    def is_ready_for(cls, game: Game) -> bool:
        """Say whether our own rules will do. With a file, it plays any game."""
        return vocabulary_of(game).rules_play_whole_games

    def check(self, game: Game) -> None:
        self._adviser_for(game)

    def set_up(self, game: Game) -> None:
        self._adviser, self._random = self._adviser_for(game), random.Random(self.seed)

    def think(self, position: Position, search: Search) -> Choice:
        advice = self.advice(self._adviser, position)
        move = advice.pick(self._random) or self._random.choice(advice.shortlist)
        return Choice(move, explanation=advice.why(move) or "No rule applies, so any move will do.")

    def _adviser_for(self, game: Game) -> Adviser:
        option = 'rules(file="my.rules")'
        if self.file is None and vocabulary_of(game).shipped_rules and not self.is_ready_for(game):
            raise InputError(
                f"our {game.name} rules cover only the opening: use opener, or {option}"
            )
        return adviser_for(game, self.file, option)
