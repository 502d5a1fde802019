"""Reads the weights that `clone` made, and says how likely a person is to play each move."""

from functools import cached_property, partial

import numpy as np

from engines.cloning.examples import Examples
from engines.cloning.feedforward import Feedforward
from engines.cloning.lookahead import MAX_DEPTH, MOST_NODES, Lookahead
from engines.cloning.model import Model
from engines.cloning.recurrent import Recurrent
from engines.weights import Arrays, Weights, shipped
from games.compiler import Array
from games.errors import InputError
from games.game import Game
from games.plumbing.files import checksum
from games.position import Position
from games.record import UNRATED

KIND = "clone"
MODELS: dict[str, type[Model]] = {"mlp": Feedforward, "rnn": Recurrent}


def evaluator_checksum(game: Game) -> str | None:
    """Identify the learned evaluation that we ship for a game, if we do."""
    path = shipped(game, "evaluator")
    return checksum(path) if path.exists() else None


def packed(
    model: Model, arrays: Arrays, nodes: int, evaluator: str | None, ratings: list[int]
) -> Weights:
    """Store a model in half precision. The last two are as for `Policy`."""
    [name] = (name for name, kind in MODELS.items() if isinstance(model, kind))
    about = {"model": name, "width": model.width, "nodes": nodes, "ratings": ratings}
    about |= {"evaluator": evaluator}
    return Weights(KIND, {name: each.astype(np.float16) for name, each in arrays.items()}, about)


class Policy:
    """A trained model. Threads cannot share it."""

    def __init__(self, game: Game, weights: Weights) -> None:
        game.require_encoding()
        with weights.being_checked():
            about = weights.about
            self.model = MODELS[about["model"]](game, int(about["width"]))
            layers = self.model.layers().items()
            weights.check_layout({name: (np.float16, shape) for name, (shape, _) in layers})
            self.nodes = min(max(int(about["nodes"]), 0), MOST_NODES)
            least, usual, most = map(int, about["ratings"])
        self.ratings = least, usual, most
        """Those of the people that it learned from. If they had none, each is `UNRATED`."""
        self.arrays = {name: each.astype(np.float32) for name, each in weights.arrays.items()}
        self._game, self.evaluator = game, about.get("evaluator")
        """The `evaluator_checksum` with which it learned, unless that was the hand-written one."""
        if self.evaluator not in (None, evaluator_checksum(game)):
            raise InputError(
                f"{weights.source} learned with another version of our evaluation of {game.name}: "
                "train it again"
            )

    @cached_property
    def lookahead(self) -> Lookahead:
        return Lookahead(self._game, self.nodes, is_learned=self.evaluator is not None)

    def scores(
        self,
        position: Position,
        rating: float = UNRATED,
        depth: int = MAX_DEPTH,
        nodes: int = MOST_NODES,
    ) -> tuple[Array, Array]:
        """Return the log of each legal move's chance, plus a constant, and any `FORESIGHT`."""
        line = position.trail()
        look = partial(self.lookahead.look, depth=depth, nodes=nodes)
        is_asked = [each is position for each in line]
        examples = Examples.of(
            line, (rating, rating), is_asked, look if self.model.looks_ahead else None
        )
        scores, _ = self.model.scores(self.arrays, examples.batch(np.array([len(line) - 1])))
        return scores.astype(float), examples.foresight
