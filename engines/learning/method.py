"""What a learning method gives to the one training loop.

Each *generation*, the loop has the latest weights `play` some games, lets the method
`remember` them and `learn`, and has the new `weights` `duel` the best so far, which is AlphaGo
Zero's gating match. A method that needs no stored games, or whose results cannot be compared by
a match, leaves those steps out.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np

from engines.search import Player
from engines.weights import Arrays, Weights
from games.compiler import Array
from games.encoding import Encoding
from games.errors import InputError, check_ranges
from games.game import Game
from games.plumbing.activity import Activity
from games.plumbing.registry import Registry
from games.plumbing.spec import Spec

Ranges = dict[str, tuple[float, float]]

registry = Registry(
    "method",
    "plyground.methods",
    {
        "td": "engines.learning.td:TemporalDifference",
        "nnue": "engines.learning.nnue:Nnue",
        "zero": "engines.learning.zero.method:Zero",
        "qlearning": "engines.learning.tabular.qlearning:QLearning",
        "dqn": "engines.learning.dqn:DeepQLearning",
        "value_iteration": "engines.learning.tabular.planning:ValueIteration",
        "policy_iteration": "engines.learning.tabular.planning:PolicyIteration",
        "evolve": "engines.learning.evolve:Evolution",
        "imitate": "engines.learning.imitation.method:Imitation",
        "clone": "engines.learning.cloning:Cloning",
    },
    base="engines.learning.method:Method",
)


@dataclass(frozen=True)
class GenerationContext:
    """What the training loop tells a method about the generation that it is to learn from."""

    number: int
    """Counted from 1."""
    seed: int
    games: int
    """How many games the generation has: those just remembered, or those to play now."""
    threads: int
    share_done: float
    """How much of the whole run will be over after this generation, from 0 to 1."""
    stop_flag: Array
    """Set when the user interrupts. Return soon; the generation is then thrown away."""
    activity: Activity
    """Set its `fraction` to show progress."""


@dataclass(frozen=True)
class Report:
    """What a generation's learning came to."""

    loss: float | None = None
    figures: Mapping[str, float] = field(default_factory=dict)
    """Further measures, by a name fit to print. Each is shown and plotted."""
    games: int | None = None
    """How many games were learned from, if not `GenerationContext.games`."""
    is_finished: bool = False
    """Whether nothing is left to learn, so that the run may end early."""


@dataclass(kw_only=True, eq=False)
class Method(ABC):
    """A way to learn. A subclass is a dataclass whose fields are its options, like a bot.

    `play` and `duel` run on many threads or machines at once, on a copy that was never `set_up`.
    They may use only the options, `game` and their arguments.
    """

    first_games: int = 200
    """The games in the first generation."""
    growth: float = 1.3
    """Each generation has this many times the games of the last, up to `most_games`."""
    most_games: int = 20_000

    game: Game = field(init=False, repr=False)
    opponent_bot: Player = field(init=False, repr=False)

    unit: ClassVar[str] = "games"
    """What the size of a generation counts."""
    player_counts: ClassVar[tuple[int, ...]] = (2,)
    shard_arrays: ClassVar[tuple[str, ...]] = ()
    """The names of the arrays that `play` returns, if it has `play` and `remember`."""
    duels: ClassVar[bool] = False
    """Whether it has `duel`. If not, the latest weights are always taken for the best."""
    ranges: ClassVar[Ranges] = {}
    """The least and the most that each option may be."""
    bot: ClassVar[str] = "alphabeta(eval={})"
    """The spec that plays with the result, with a place for its path."""

    def attach(self, game: Game) -> None:
        """Take on a game, or raise `InputError` if it or an option does not suit. This is quick."""
        common = {"first_games": (1, 10**9), "growth": (1, 10), "most_games": (1, 10**9)}
        check_ranges("the", self, {**common, **self.ranges})
        if len(game.sides) not in self.player_counts:
            kind = "a puzzle" if game.is_puzzle else "a two-player game"
            raise InputError(f"this method cannot learn {game.name}, {kind}")
        self.game = game

    def sizes(self) -> dict[str, float]:
        """Return the options that `attach` chose to suit this machine. A run keeps to its first."""
        return {}

    def opponent_wanted(self) -> str | Spec | None:
        """Name a bot to learn against, if it needs one. The loop then sets `opponent_bot`."""
        return None

    @property
    def games_in_shard(self) -> tuple[int, int]:
        """The fewest and the most games worth asking of one `play` or `duel`."""
        return 8, 500

    @property
    def encoding(self) -> Encoding:
        return self.game.require_encoding()

    @abstractmethod
    def set_up(self, seed: int) -> None:
        """Become a learner that knows nothing yet."""

    def play(self, weights: Weights, seed: int, games: int, stop_flag: Array) -> Arrays:
        """Play games by `weights`, and return them as a *shard* to store."""
        raise NotImplementedError

    def remember(self, shard: Arrays) -> None:
        """Take in stored games, oldest first."""
        raise NotImplementedError

    @abstractmethod
    def learn(self, generation: GenerationContext) -> Report:
        """Do a generation's fitting."""

    @abstractmethod
    def weights(self) -> Weights:
        """Return a copy of what has been learned, in the form in which bots play by it."""

    def first_weights(self) -> Weights:
        """Return the weights that play the first generation."""
        return self.weights()

    def duel(
        self, first: Weights, second: Weights, seed: int, pairs: int, stop_flag: Array
    ) -> list[int]:
        """Play openings from both sides. Return the first's half points in each pair, 0 to 4."""
        raise NotImplementedError

    @abstractmethod
    def checkpoint(self) -> Arrays:
        """Return all that learning has changed, except what `remember` would bring back."""

    @abstractmethod
    def restore(self, checkpoint: Arrays) -> None:
        """Go back to a checkpoint, after `set_up`."""


def seeds(seed: int, count: int) -> list[int]:
    """Derive unrelated seeds from one."""
    return np.random.default_rng(seed).integers(2**62, size=count).tolist()
