"""The baseline that every other bot should beat."""

import random
from dataclasses import dataclass

from bots.bot import Bot
from engines.search import Choice, Search
from games.game import Game
from games.position import Position


@dataclass(kw_only=True, eq=False)
class RandomBot(Bot):
    """Plays any legal move."""

    def set_up(self, game: Game) -> None:
        self._random = random.Random(self.seed)

    def think(self, position: Position, search: Search) -> Choice:
        return Choice(self._random.choice(position.legal_moves()))
