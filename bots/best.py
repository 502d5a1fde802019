"""The strongest bot that we ship for each game."""

from dataclasses import dataclass

from bots.wrapper import Wrapper
from games.game import Game
from games.spec import Spec


@dataclass(kw_only=True, eq=False)
class BestBot(Wrapper):
    """The strongest shipped bot for the game."""

    def inner_spec(self, game: Game) -> str | Spec:
        return game.strongest_bot
