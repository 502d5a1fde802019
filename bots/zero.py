"""The bot that plays by a PUCT tree search under a network's guidance, as AlphaZero does."""

from dataclasses import dataclass
from typing import Any

from bots.learned import Learned
from bots.mcts import RANGES, with_resignation
from engines.evaluation import residual
from engines.evaluation.inference import ResidualNetwork
from engines.mcts.network import NetworkTree
from engines.mcts.search import choose
from engines.mcts.settings import Settings
from engines.search import Choice, Search
from games.errors import check_ranges
from games.game import Game
from games.plumbing.system import usable_cores
from games.position import Position

PUCT_RANGES = {"temperature": (0.1, 10), "first_play_reduction": (0, 2)}


@dataclass(kw_only=True, eq=False)
class ZeroBot(Learned):
    """Tree search guided by a network that learned from self-play, as in AlphaZero."""

    net: str | None = None
    exploration: float = 1.0
    temperature: float = 1.4
    first_play_reduction: float = 0.1
    threads: int = 1
    memory: float = Settings.megabytes

    player_counts = (2,)
    method, kinds = "zero", ("zero",)

    def __post_init__(self) -> None:
        super().__post_init__()
        options = "exploration", "threads", "memory"
        check_ranges("zero", self, {name: RANGES[name] for name in options} | PUCT_RANGES)

    @property
    def path(self) -> str | None:
        return self.net

    def check(self, game: Game) -> None:
        super().check(game)
        weights = self.weights(game)
        residual.check(game.require_encoding(), weights)

    def set_up(self, game: Game) -> None:
        settings = Settings(
            exploration=self.exploration,
            temperature=self.temperature,
            first_play_reduction=self.first_play_reduction,
            solver=True,
            megabytes=self.memory,
        )
        self._network = ResidualNetwork(game.require_encoding(), self.weights(game))
        # A thread without a core would hold the others up whenever it had the tree to itself.
        threads = min(self.threads, usable_cores())
        self._tree = NetworkTree(game, settings, self.seed, self._network, threads)
        self._forecast(game.start())  # This compiles it before any clock starts.

    def think(self, position: Position, search: Search) -> Choice:
        forecast = self._forecast(position)
        choice = choose([self._tree], position, search, **forecast)
        return with_resignation(choice, position)

    def _forecast(self, position: Position) -> dict[str, Any]:
        """Return the fields of a `Choice` that say who should get what, in a game of territory."""
        scoring = position.game.scoring
        if scoring is None or not residual.ownership_share(self._network.encoding):
            return {}
        ownership, score = scoring.forecast(position, self._network.owners(position))
        return {"ownership": ownership.astype(float).round(2).tolist(), "score": round(score, 1)}
