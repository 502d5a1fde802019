"""An ablation study of alpha-beta: nodes against depth, as each refinement is added to minimax."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import bots
from arena.bench.generate import sample_games
from bots.alphabeta import AlphaBetaBot
from engines.alphabeta.refinements import NAMES
from games.game import Game
from games.plumbing.activity import announce
from games.position import Position

POSITIONS = 4
DEEPEST = 24
LEFT_OUT = ("endgames", "eval_cache")
"""A depth limit rules an exact solver out, and the cache saves time but no nodes."""


@dataclass(frozen=True)
class Variant:
    """One search: the one below it and one more idea. `nodes[d - 1]` is the mean at depth d."""

    name: str
    spec: str
    nodes: list[float]

    @property
    def branching(self) -> float:
        """How much each of the last two plies multiplied the nodes: odd and even ones differ."""
        recent = [1.0, *self.nodes][-3:]
        return (recent[-1] / recent[0]) ** (1 / (len(recent) - 1))


@dataclass(frozen=True)
class Ablation:
    """Every variant, each taken to the depth at which it would pass `budget` nodes."""

    game: Game
    budget: int
    variants: list[Variant]
    idle: list[str]
    """The refinements that the game uses, but which changed no count in these positions."""

    def change(self, index: int) -> float | None:
        """Return a variant's nodes as a share of the one before, at the deepest depth of both."""
        if index == 0:
            return None
        *_, (before, after) = zip(
            self.variants[index - 1].nodes, self.variants[index].nodes, strict=False
        )
        return after / before


def run_ablation(game: Game, seed: int, budget: int) -> Ablation:
    """Count nodes in a few positions from early in the middle game. The counts repeat exactly."""
    positions = [trail[len(trail) // 5] for trail in islice(sample_games(game, seed), POSITIONS)]
    steps = list(_steps(game))
    variants: list[Variant] = []
    idle: list[str] = []
    with announce(f"Adding alpha-beta's refinements one by one in {game}") as activity:
        for name, spec in steps:
            _deepen(variant := Variant(name, spec, []), positions, budget)
            if variants and variant.nodes == variants[-1].nodes:
                idle.append(name.removeprefix("+ "))
            else:
                variants.append(variant)
            activity.fraction = (len(variants) + len(idle)) / len(steps)
    return Ablation(game, budget, variants, idle)


def _steps(game: Game) -> Iterator[tuple[str, str]]:
    yield "minimax", "minimax"
    options = ["textbook=True", "memory=4"]
    yield "alpha-beta", f"alphabeta({', '.join(options)})"
    used = AlphaBetaBot().refinements_for(game)
    for name in NAMES:
        if used[name] and name not in LEFT_OUT:
            options.append(f"{name}=True")
            yield f"+ {name}", f"alphabeta({', '.join(options)})"


def _deepen(variant: Variant, positions: list[Position], budget: int) -> None:
    bot = bots.load(variant.spec)
    for depth in range(1, DEEPEST + 1):
        choices = []
        for position in positions:
            bot.new_game(0)
            choices.append(bot.choose(position, bots.Limits(depth=depth)))
        variant.nodes.append(max(sum(choice.nodes for choice in choices) / len(choices), 1))
        is_over = all(choice.exact is not None for choice in choices)
        if is_over or variant.nodes[-1] * variant.branching > budget:
            return
