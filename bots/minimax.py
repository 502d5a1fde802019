"""The minimax bot."""

from dataclasses import dataclass
from typing import Literal

from bots.bot import Bot
from engines.minimax import Minimax
from engines.search import Choice, Search
from games.game import Game
from games.position import Position


@dataclass(kw_only=True, eq=False)
class MinimaxBot(Bot):
    """Looks at every move to a fixed depth."""

    eval: Literal["handwritten", "material"] = "handwritten"

    player_counts = (2,)

    def set_up(self, game: Game) -> None:
        self.engine = Minimax(game, material_only=self.eval == "material")

    def think(self, position: Position, search: Search) -> Choice:
        return self.engine.think(position, search)
