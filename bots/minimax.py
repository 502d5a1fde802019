"""The minimax bot."""

from dataclasses import dataclass

from bots.evaluating import Evaluating
from engines.minimax import Minimax
from engines.search import Choice, Search
from games.game import Game
from games.position import Position


@dataclass(kw_only=True, eq=False)
class MinimaxBot(Evaluating):
    """Looks at every move to a fixed depth."""

    def set_up(self, game: Game) -> None:
        self.engine = Minimax(self.evaluator(game))

    def think(self, position: Position, search: Search) -> Choice:
        return self.engine.think(position, search)
