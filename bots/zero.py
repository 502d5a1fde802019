"""The bot that plays by a PUCT tree search under a network's guidance, as AlphaZero does."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from bots.learned import Learned
from bots.mcts import RANGES, with_resignation
from engines.evaluation.guide import EXPLORATION, PolicyValueNetwork
from engines.mcts.guided import GuidedTree
from engines.mcts.search import choose
from engines.mcts.settings import Settings
from engines.search import Choice, Search
from games.errors import check_ranges
from games.game import Game
from games.position import Position

LARGEST_BATCH = 8
"""A search can only stop between batches, and a CPU gains little from larger ones."""


@dataclass(kw_only=True, eq=False)
class ZeroBot(Learned):
    """Tree search guided by a network that learned from self-play, as in AlphaZero."""

    net: str | None = None
    exploration: float = EXPLORATION
    memory: float = Settings.megabytes

    player_counts = (2,)
    method, kinds = "zero", ("zero",)

    def __post_init__(self) -> None:
        super().__post_init__()
        check_ranges("zero", self, {name: RANGES[name] for name in ("exploration", "memory")})

    @property
    def path(self) -> str | None:
        return self.net

    def check(self, game: Game) -> None:
        super().check(game)
        self._network(game)

    def set_up(self, game: Game) -> None:
        settings = Settings(exploration=self.exploration, megabytes=self.memory)
        self._tree = GuidedTree(game, settings, self._network(game), LARGEST_BATCH)
        # One simulation compiles the network's kernels before any clock starts.
        self._tree.move_to(game.start(), None, no_stop := np.zeros(1, np.int64))
        self._tree.grow(1, no_stop)
        self._tree.forget()
        _libraries()

    def think(self, position: Position, search: Search) -> Choice:
        with _libraries().limit(limits=1, user_api="blas"):
            return with_resignation(choose([self._tree], position, search), position)

    def _network(self, game: Game) -> PolicyValueNetwork:
        weights = self.weights(game)
        return PolicyValueNetwork(game.require_encoding(), weights)


@cache
def _libraries() -> Any:
    """NumPy's matrix products would otherwise take every core, and spoil a fair match."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
