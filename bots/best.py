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
        if game.is_puzzle:
            return "idastar(fallback=True)"
        tuning = tuning_for(game)
        return "zero" if game.spec in tuning.zero_is_best else tuning.search
