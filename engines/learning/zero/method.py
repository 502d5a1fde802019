"""The `zero` method: its options, and the steps of a generation."""

from dataclasses import dataclass
from functools import partial
from typing import ClassVar

import numpy as np

from engines.evaluation import residual
from engines.evaluation.inference import ResidualNetwork
from engines.learning.method import GenerationContext, Method, Ranges, Report, seeds
from engines.learning.selfplay import pair_points
from engines.learning.zero.samples import Examples, example_type
from engines.learning.zero.selfplay import MAX_PLIES, play_games
from engines.weights import Arrays, Weights
from games.compiler import Array
from games.errors import InputError
from games.game import Game
from games.plumbing.extras import require
from games.plumbing.system import MEGABYTE, typed_path

SIZES = ("blocks", "channels", "simulations", "parallel", "batch", "first_games", "memory")
ON_CPU, ON_GPU = (3, 32, 16, 64, 128, 128, 1000), (6, 64, 32, 512, 2048, 8192, 8000)
SMALL_BOARD, PARALLEL_ON_LARGE_BOARD = 36, 16
"""On a CPU a few large boards already hide the cost of Python, and make shards that share out."""
GAMES_IN_PLACE = 8
"""A shard has up to this many games for each place in the batch, which empties only at its end."""
FADING_SHARE, LEAST_RATE = 0.6, 0.1
"""The learning rate falls over this last share of the run, to this share of itself."""
TEST_SIZE = 1024


@dataclass(kw_only=True, eq=False)
class Zero(Method):
    """AlphaZero with Gumbel search and a residual network. Needs torch, and likes a GPU.

    An option that is left out takes a value to suit the device.
    """

    start: str | None = None
    """A network to go on from. It may be smaller, or have learned on another size of board."""
    first_games: int = 0
    growth: float = 1.04
    blocks: int = 0
    channels: int = 0
    simulations: int = 0
    parallel: int = 0
    """The games that one thread plays at once."""
    temperature: float = 1
    """Above 1, self-play flattens the priors, so that the policy does not narrow too soon."""
    slips: float = 0
    """The share of moves that are random, so that the network also meets unusual positions."""
    noisy_plies: int = MAX_PLIES
    """Later moves are chosen without Gumbel noise, so that results say more about positions."""
    batch: int = 0
    rate: float = 0.003
    trace: float = 0.85
    visits: float = 4
    window: float = 0.35
    memory: float = 0

    shard_arrays, duels = ("plies", "shares"), True
    bot = "zero(net={})"
    ranges: ClassVar[Ranges] = {
        "blocks": (1, 40),
        "channels": (1, 512),
        "simulations": (2, 1000),
        "parallel": (1, 2**16),
        "temperature": (0.1, 10),
        "slips": (0, 0.5),
        "noisy_plies": (0, MAX_PLIES),
        "batch": (1, 2**16),
        "rate": (0, 0.1),
        "trace": (0, 1),
        "visits": (0.01, 1000),
        "window": (0, 1),
        "memory": (0.1, 2**20),
    }

    def attach(self, game: Game) -> None:
        require("torch", "torch", "training zero")
        from engines.learning.zero.training import HAS_GPU

        usual = dict(zip(SIZES, ON_GPU if HAS_GPU else ON_CPU, strict=True))
        if game.require_encoding().cells > SMALL_BOARD and not HAS_GPU:
            usual["parallel"] = PARALLEL_ON_LARGE_BOARD
        self._size_given = self.blocks, self.channels
        for name in SIZES:
            setattr(self, name, getattr(self, name) or usual[name])
        super().attach(game)
        # A generation must fit the replay buffer, or some of it would be played for nothing.
        game_bytes = MAX_PLIES * example_type(self.encoding).itemsize
        fitting = max(int(self.memory * MEGABYTE) // game_bytes, 1)
        self.first_games = min(self.first_games, fitting)
        self.most_games = min(self.most_games, fitting)

    def sizes(self) -> dict[str, float]:
        # A network carries its own size.
        return {name: getattr(self, name) for name in SIZES if name not in ("blocks", "channels")}

    @property
    def games_in_shard(self) -> tuple[int, int]:
        return self.parallel, GAMES_IN_PLACE * self.parallel

    def set_up(self, seed: int) -> None:
        from engines.learning.zero.training import Trainer, initial_weights, transplant

        trained: Arrays = {}
        size = self.blocks, self.channels
        if self.start is not None:
            start = Weights.read(typed_path(self.start))
            trained, size = start.arrays, self._size_to_grow_to(start)
        arrays = initial_weights(self.encoding, *size, seed)
        transplant(trained, arrays)
        self._trainer = Trainer(self.encoding, arrays)
        self._examples = Examples(self.game, self.encoding, self.trace, self.memory)

    def _size_to_grow_to(self, start: Weights) -> tuple[int, int]:
        residual.check(self.encoding, start)
        size = residual.size_of(start.arrays)
        for name, least, given in zip(SIZES, size, self._size_given, strict=False):
            if 0 < given < least:
                raise InputError(f"{self.start} has {least} {name}, which cannot shrink to {given}")
        return self._size_given[0] or size[0], self._size_given[1] or size[1]

    def play(self, weights: Weights, seed: int, games: int, stop_flag: Array) -> Arrays:
        played = self._play([weights], seeds(seed, games), stop_flag, self.slips)
        if stop_flag[0]:
            return {}
        return {name: np.concatenate([each[name] for each in played]) for name in self.shard_arrays}

    def duel(
        self, first: Weights, second: Weights, seed: int, pairs: int, stop_flag: Array
    ) -> list[int]:
        played = self._play([first, second], np.repeat(seeds(seed, pairs), 2).tolist(), stop_flag)
        games = [each["plies"] for each in played]
        return list(map(pair_points, games[::2], games[1::2]))

    def _play(
        self, players: list[Weights], seeds: list[int], stop_flag: Array, slips: float = 0
    ) -> list[Arrays]:
        from engines.learning.zero.training import HAS_GPU, Network

        networks = [
            Network(self.encoding, each.arrays).evaluate
            if HAS_GPU
            else ResidualNetwork(self.encoding, each).evaluate
            for each in players
        ]
        play = partial(
            play_games, temperature=self.temperature, slips=slips, noisy_plies=self.noisy_plies
        )
        return play(self.game, networks, seeds, self.simulations, self.parallel, stop_flag)

    def remember(self, shard: Arrays) -> None:
        self._examples.add(shard)

    def learn(self, generation: GenerationContext) -> Report:
        examples, random = self._examples, np.random.default_rng(generation.seed)
        fresh, count = examples.take_new(self.window)
        window = examples.latest(count)
        if fresh <= 0:
            return Report()
        self._trainer.use_threads(generation.threads)
        loss = self._trainer.validation_loss(
            examples.batch(examples.latest(fresh), TEST_SIZE, random)
        )
        # The games of another run can overflow the buffer, and only what it kept can be visited.
        steps = int(self.visits * min(fresh, len(examples.ring))) // self.batch + 1
        rate = self.rate * min(max((1 - generation.share_done) / FADING_SHARE, LEAST_RATE), 1)
        for step in range(steps):
            generation.activity.fraction = step / steps
            if not generation.stop_flag[0]:
                self._trainer.step(examples.batch(window, self.batch, random), rate)
        return Report(loss)

    def weights(self) -> Weights:
        return Weights("zero", self._trainer.arrays())

    def checkpoint(self) -> Arrays:
        """Only the averaged weights are kept. A short warm-up rebuilds the optimiser's state."""
        return self._trainer.arrays()

    def restore(self, checkpoint: Arrays) -> None:
        from engines.learning.zero.training import Trainer

        self._examples.mark_fitted()
        self._trainer = Trainer(self.encoding, checkpoint)
