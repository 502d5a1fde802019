"""A genetic algorithm: a population of evaluators play each other, and the winners breed.

A genome is a linear evaluator. It has a gene for each plane, and one for each set of cells in
that plane that the board's symmetries make alike. A feature's weight is the sum of its two genes.
"""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from engines.evaluation import tables
from engines.learning.fitting import EvaluatorMethod
from engines.learning.method import GenerationContext, Ranges, Report, seeds
from engines.weights import Arrays, Weights
from games.compiler import Array

GENES_PER_SCALE = 8
"""A gene of 1 is worth the game's evaluation scale over this."""
PAIRS_PER_MEETING = 4
TOURNAMENT_SIZE = 3
ELITE_SHARE = 1 / 8


@dataclass(kw_only=True, eq=False)
class Evolution(EvaluatorMethod):
    """Breeds a linear evaluator by selection, crossover and mutation, with games as the fitness."""

    first_games: int = 512
    growth: float = 1.02
    nodes: int = 20
    population: int = 64
    mutation: float = 0.25
    """The chance that a child's gene changes."""
    spread: float = 0.6
    """The usual size of such a change. The first genes have a size of 1."""

    ranges: ClassVar[Ranges] = EvaluatorMethod.ranges | {
        "population": (4, 10_000),
        "mutation": (0, 1),
        "spread": (0, 100),
    }

    def set_up(self, seed: int) -> None:
        encoding = self.encoding
        alike = np.unique(encoding.cell_images.min(axis=0), return_inverse=True)[1]
        self._cell_genes = 1 + alike
        shape = (self.population, encoding.planes, 1 + self._cell_genes.max())
        self._genomes = np.random.default_rng(seed).normal(size=shape)

    def learn(self, generation: GenerationContext) -> Report:
        random = np.random.default_rng(generation.seed)
        rounds = max(round(generation.games / (2 * PAIRS_PER_MEETING * self.population)), 1)
        ranked = self._genomes[
            np.argsort(-self._fitness(rounds, generation, random), kind="stable")
        ]
        children = [self._child(ranked, random) for _ in ranked[self._elite :]]
        self._genomes = np.stack([*ranked[: self._elite], *children])
        games = rounds * 2 * PAIRS_PER_MEETING * self.population
        return Report(None, {"Diversity": ranked.std(axis=0).mean()}, games)

    @property
    def _elite(self) -> int:
        """Elitism: how many of the fittest live on unchanged."""
        return max(int(ELITE_SHARE * self.population), 1)

    def _fitness(
        self, rounds: int, generation: GenerationContext, random: np.random.Generator
    ) -> Array:
        """In each round, seat everyone in a random circle and have neighbours play."""
        players = [self._evaluator(genome) for genome in self._genomes]
        circles = np.array([random.permutation(len(players)) for _ in range(rounds)])
        firsts, seconds = circles.ravel(), np.roll(circles, 1, axis=1).ravel()

        def lead(first: int, second: int, seed: int) -> int:
            meeting = players[first], players[second], seed, PAIRS_PER_MEETING, generation.stop_flag
            return sum(self.duel(*meeting)) - 2 * PAIRS_PER_MEETING

        with ThreadPoolExecutor(generation.threads) as pool:
            leads = list(pool.map(lead, firsts, seconds, seeds(generation.seed, len(firsts))))
        return np.bincount(firsts, leads) - np.bincount(seconds, leads)

    def _child(self, ranked: Array, random: np.random.Generator) -> Array:
        """Breed a genome by tournament selection, uniform crossover and Gaussian mutation."""
        # Each parent is the fittest of a few that are picked at random.
        first, second = ranked[random.integers(len(ranked), size=(2, TOURNAMENT_SIZE)).min(axis=1)]
        crossed = np.where(random.random(first.shape) < 0.5, first, second)
        mutates = random.random(first.shape) < self.mutation
        return crossed + mutates * random.normal(0, self.spread, first.shape)

    def _evaluator(self, genome: Array) -> Weights:
        encoding, points = self.encoding, self.game.evaluation_scale / GENES_PER_SCALE
        linear = np.zeros(encoding.features)
        linear[encoding.feature_at] = points * (genome[:, :1] + genome[:, self._cell_genes])
        return tables.pack(linear=linear, constants=np.zeros(encoding.stages))

    def weights(self) -> Weights:
        """Average everyone: their mutations cancel out, and luck had a share in who came first."""
        return self._evaluator(self._genomes.mean(axis=0))

    def checkpoint(self) -> Arrays:
        return {"genomes": self._genomes}

    def restore(self, checkpoint: Arrays) -> None:
        self._genomes = checkpoint["genomes"]
