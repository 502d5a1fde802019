"""The bot that plays as people do, by a model that `clone` fitted to their games."""

from dataclasses import dataclass

import numpy as np

from bots.learned import Learned
from engines.cloning.examples import USUAL_RATING
from engines.cloning.lookahead import DEEPEST, MAX_DEPTH
from engines.cloning.policy import KIND, Policy
from engines.search import Choice, Search
from games.compiler import Array
from games.errors import InputError, check_ranges
from games.game import Game
from games.position import Position
from games.record import UNRATED

TEMPERATURES = {1000: 0.95, 1500: 0.88, 2000: 0.77, 2400: 0.55}
"""By rating: those at which it errs as people do. Strong ones see more than the model does."""
WON_SCALES = 2
"""In a won ending, the lookahead gets beyond two plies and leads by so many evaluation scales."""
FINISHING_TEMPERATURE = 0.15
"""For a won ending. People finish by a plan, and moves drawn at random would wander."""
CARE = {1000: 0.1, 1500: 0.3, 2000: 4}
"""By rating: the weight of the lookahead in a won ending, of which records have too few."""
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
        # This compiles it, and loads the game's notation, before any clock starts.
        self._explanation(game.start(), self._policy.scores(game.start())[0])

    def think(self, position: Position, search: Search) -> Choice:
        depth = 1 if search.should_stop else search.limits.depth or MAX_DEPTH
        scores, foresight = self._policy.scores(position, self._rating, depth, search.node_limit)
        tempered, temperature = self._tempered(position.game, scores, foresight)
        # Adding Gumbel noise and taking the highest is a draw from the softmax.
        noise = temperature * self._random.gumbel(size=len(scores))
        return Choice(
            position.legal_moves()[np.argmax(tempered + noise)],
            nodes=self._policy.lookahead.nodes,
            depth=int(foresight["depth"][0]) if len(foresight) else None,
            explanation=self._explanation(position, scores),
        )

    def _explanation(self, position: Position, scores: Array) -> str:
        moves, chances = position.legal_moves(), np.exp(scores - np.logaddexp.reduce(scores))
        named = (
            f"{position.game.display_move(position, moves[place])} ({chances[place]:.0%})"
            for place in np.argsort(-scores, kind="stable")[:MOVES_NAMED]
        )
        who = f"People rated {self._rating:g}" if self._rating else "People"
        return f"{who} would most likely play {', '.join(named)}."

    def _tempered(self, game: Game, scores: Array, foresight: Array) -> tuple[Array, float]:
        """Return the scores to draw by, and the temperature."""
        if self.temperature is not None:
            return scores, self.temperature
        leads = foresight["scores"][:, DEEPEST] / game.evaluation_scale
        if ((leads >= WON_SCALES) & (foresight["depth"] > 2)).any():
            return scores + self._at_rating(CARE) * leads, FINISHING_TEMPERATURE
        return scores, self._at_rating(TEMPERATURES)

    def _at_rating(self, table: dict[int, float]) -> float:
        return float(np.interp(self._rating or USUAL_RATING, [*table], [*table.values()]))
