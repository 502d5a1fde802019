"""The strongest bot that we ship for each game."""

from dataclasses import dataclass

from bots.wrapper import Wrapper
from engines.tuning import tuning_for
from games.game import Game
from games.plumbing.spec import Spec


@dataclass(kw_only=True, eq=False)
class BestBot(Wrapper):
    """The strongest shipped bot for the game."""

    def inner_spec(self, game: Game) -> str | Spec:
        return "idastar(fallback=True)" if game.is_puzzle else tuning_for(game).search
