"""What the methods that learn an evaluator for alpha-beta share: self-play, samples and duels."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from engines.evaluation.evaluator import HEADS, Evaluator
from engines.learning.endings import with_exact_ending
from engines.learning.method import GenerationContext, Method, Ranges, Report, seeds
from engines.learning.samples import ReplayWindow, Samples, output_scale
from engines.learning.selfplay import SelfPlay
from engines.weights import Arrays, Weights
from games.compiler import Array
from games.errors import InputError
from games.game import Game
from games.plumbing.system import typed_path

TEST_SAMPLES = 50_000


@dataclass(kw_only=True, eq=False)
class EvaluatorMethod(Method):
    """Learns an evaluator, and compares two of them in games of shallow alpha-beta."""

    nodes: int = 400
    """No further depth begins once the search for a move has used this many."""

    duels = True
    ranges: ClassVar[Ranges] = {"nodes": (1, 10**9)}

    def attach(self, game: Game) -> None:
        super().attach(game)
        _ = self.encoding

    def self_play(self, players: list[Weights], stop_flag: Array) -> SelfPlay:
        evaluators = [Evaluator.of(self.game, weights) for weights in players]
        return SelfPlay(evaluators, self.nodes, stop_flag)

    def duel(
        self, first: Weights, second: Weights, seed: int, pairs: int, stop_flag: Array
    ) -> list[int]:
        self_play = self.self_play([first, second], stop_flag)
        return [self_play.play_pair(each) for each in seeds(seed, pairs)]


@dataclass(kw_only=True, eq=False)
class ValueFitting(EvaluatorMethod):
    """Fits an evaluator to what searches with that same evaluator went on to find."""

    trace: float = 0.7
    """The lambda of TD(lambda): 0 learns from the position's own search, 1 from the result."""
    slips: float = 0.01
    """The share of moves that are played at random, to meet more kinds of position."""
    solving: float = 0
    """The game's exact solver finishes each game, from where it needs about so many seconds."""
    visits: float = 4
    """How many samples are fitted for each new one."""
    window: float = 0.5
    """The share of all samples, the latest, from which those are drawn."""
    memory: float = 1000
    """The most megabytes of samples to hold at once."""
    adds_to_handwritten: bool = False
    """Learn a correction to the game's own evaluation, instead of starting from nothing."""
    teacher: str | None = None
    """An evaluator's file, which plays the first generation in place of one that knows nothing."""

    shard_arrays = ("plies",)
    ranges: ClassVar[Ranges] = EvaluatorMethod.ranges | {
        "trace": (0, 1),
        "slips": (0, 1),
        "solving": (0, 3600),
        "visits": (0.01, 10_000),
        "window": (0, 1),
        "memory": (0.01, 2**20),
    }

    def attach(self, game: Game) -> None:
        super().attach(game)
        if self.solving and game.solver is None:
            raise InputError(f"{game.name} has no exact solver, so `solving` must be 0")

    def set_up(self, seed: int) -> None:
        self.samples = Samples(self.game, self.encoding, self.trace, self.memory)

    def first_weights(self) -> Weights:
        if self.teacher is None:
            return self.weights()
        return Weights.load(typed_path(self.teacher), self.game, *HEADS)

    def play(self, weights: Weights, seed: int, games: int, stop_flag: Array) -> Arrays:
        self_play = self.self_play([weights], stop_flag)
        played = [self_play.play(each, slips=self.slips) for each in seeds(seed, games)]
        if self.solving:
            played = [
                with_exact_ending(self.game, each, self.solving, stop_flag) for each in played
            ]
        return {"plies": np.concatenate(played)}

    def remember(self, shard: Arrays) -> None:
        self.samples.add(shard["plies"])

    def learn(self, generation: GenerationContext) -> Report:
        fresh, count = self.samples.take_new(self.window)
        if fresh <= 0:
            return Report()
        # Nothing has been fitted to the new games yet, so they make a fair test.
        loss = self.validation_loss(self.samples.latest(fresh), min(fresh, TEST_SAMPLES))
        steps, done = int(self.visits * fresh) + 1, 0
        for window, share in self.samples.passes(count, steps, generation.seed):
            if generation.stop_flag[0]:
                break
            self.fit(window, range(done, done + share), steps, generation)
            done += share
        return Report(loss)

    @property
    def handwritten_weight(self) -> float:
        """What a point of the hand-written evaluation adds to the output."""
        return self.adds_to_handwritten / output_scale(self.game)

    @abstractmethod
    def validation_loss(self, window: ReplayWindow, count: int) -> float:
        """Return the mean squared error on `count` samples."""

    @abstractmethod
    def fit(
        self, window: ReplayWindow, part: range, count: int, generation: GenerationContext
    ) -> None:
        """Do stochastic gradient descent on a `part` of the generation's `count` samples."""

    def restore(self, checkpoint: Arrays) -> None:
        self.samples.mark_fitted()
