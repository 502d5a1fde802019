"""The bot that plays as people do, by a model that `clone` fitted to their games."""

from dataclasses import dataclass

import numpy as np

from bots.learned import Learned
from engines.cloning.examples import UNRATED
from engines.cloning.lookahead import MAX_DEPTH
from engines.cloning.policy import KIND, Policy
from engines.search import Choice, Search
from games.errors import InputError, check_ranges
from games.game import Game
from games.position import Position

TEMPERATURES = {1000: 0.8, 1500: 0.7, 2000: 0.6}
"""By rating. The model cannot see all that people see, so at 1 it would err more than they do."""
MOVES_NAMED = 3


@dataclass(kw_only=True, eq=False)
class LikeBot(Learned):
    """Plays like the people whose games it learned from, mistakes and all."""

    rating: float | None = None
    """By default, the median of those people's."""
    net: str | None = None
    temperature: float | None = None
    """0 plays the likeliest move, and 1 each move as often as the model expects it."""

    player_counts = (2,)
    method, kinds = KIND, (KIND,)

    def __post_init__(self) -> None:
        super().__post_init__()
        check_ranges("like", self, {"temperature": (0, 100)})

    @property
    def path(self) -> str | None:
        return self.net

    def check(self, game: Game) -> None:
        super().check(game)
        least, _, most = Policy(game, self.weights(game)).ratings
        if self.rating is not None and most == UNRATED:
            source = self.net or f"our model of {game.name}"
            raise InputError(f"like cannot take a rating: {source} learned from unrated games")
        check_ranges("like", self, {"rating": (least, most)})

    def claimed_rating(self, game: Game) -> float | None:
        return self.rating or Policy(game, self.weights(game)).ratings[1] or None

    def set_up(self, game: Game) -> None:
        self._policy = Policy(game, self.weights(game))
        self._rating = self.claimed_rating(game) or UNRATED
        self._random = np.random.default_rng(self.seed % 2**64)
        self._policy.scores(game.start())  # This compiles it before any clock starts.

    def think(self, position: Position, search: Search) -> Choice:
        depth = 1 if search.should_stop else search.limits.depth or MAX_DEPTH
        scores, foresight = self._policy.scores(position, self._rating, depth, search.node_limit)
        # Adding Gumbel noise and taking the highest is a draw from the softmax.
        noise = self._temperature() * self._random.gumbel(size=len(scores))
        moves, chances = position.legal_moves(), np.exp(scores - np.logaddexp.reduce(scores))
        order = np.argsort(-scores, kind="stable")
        named = (
            f"{position.game.display_move(position, moves[place])} {chances[place]:.0%}"
            for place in order[:MOVES_NAMED]
        )
        who = f"Players rated {self._rating:g}" if self._rating else "Its players"
        return Choice(
            moves[np.argmax(scores + noise)],
            nodes=self._policy.lookahead.nodes,
            depth=int(foresight["depth"][0]) if len(foresight) else None,
            explanation=f"{who} would most likely play {', '.join(named)}.",
        )

    def _temperature(self) -> float:
        if self.temperature is not None:
            return self.temperature
        return float(np.interp(self._rating or 1500, [*TEMPERATURES], [*TEMPERATURES.values()]))
