"""An ablation study of alpha-beta: nodes against depth, as each refinement is added to minimax."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice

import bots
from arena.bench.generate import sample_games
from bots.alphabeta import AlphaBetaBot
from bots.fault import BotFault, users_faults
from bots.players import Player, build, seeded, varied
from engines.alphabeta.refinements import NAMES
from games.game import Game
from games.plumbing.activity import announce
from games.position import Position

POSITIONS = 4
DEEPEST = 24
MOST_SECONDS = 4.0
"""A named bot, which may be plain Python, goes no deeper if its next depth would take longer."""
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
    named: list[Variant] = field(default_factory=list)
    """The user's bots. One has no counts if it does not search to the depth that it is given."""
    is_brief: bool = False
    """Whether the refinements were added all at once."""

    @property
    def counted(self) -> list[Variant]:
        """Every search that has counts, ours first."""
        return [*self.variants, *(each for each in self.named if each.nodes)]

    def change(self, index: int) -> float | None:
        """Return a search's nodes as a share of another's, at the deepest depth of both.

        A variant is compared with the one before, and a named bot with textbook alpha-beta.
        """
        if index == 0:
            return None
        other = self.variants[index - 1] if index < len(self.variants) else self.variants[:2][-1]
        *_, (before, after) = zip(other.nodes, self.counted[index].nodes, strict=False)
        return after / before


def run_ablation(
    game: Game,
    seed: int,
    budget: int,
    named: Mapping[str, Player] | None = None,
    *,
    is_brief: bool = False,
) -> Ablation:
    """Count nodes in a few positions from early in the middle game. The counts repeat exactly."""
    positions = [trail[len(trail) // 5] for trail in islice(sample_games(game, seed), POSITIONS)]
    steps = list(_steps(game))
    if is_brief:
        steps[2:] = [("+ every refinement", spec) for _, spec in steps[2:][-1:]]
    study = Ablation(game, budget, [], [], is_brief=is_brief)
    with announce(f"Counting nodes against depth in {game}") as activity:
        for done, (name, spec) in enumerate(steps):
            activity.fraction = done / len(steps)
            variant = Variant(name, spec, _count(spec, positions, budget))
            if study.variants and variant.nodes == study.variants[-1].nodes:
                study.idle.append(name.removeprefix("+ "))
            else:
                study.variants.append(variant)
        for name, player in (named or {}).items():
            activity.update(None, name)
            unlimited = varied(player, dict.fromkeys(("seconds", "nodes", "depth")))
            nodes = _count(unlimited, positions, budget, is_named=True)
            study.named.append(
                Variant(name, name if isinstance(player, bots.Bot) else str(player), nodes)
            )
    return study


def _steps(game: Game) -> Iterator[tuple[str, str]]:
    yield "minimax", "minimax"
    options = ["textbook=True", "memory=4"]
    yield "alpha-beta", f"alphabeta({', '.join(options)})"
    used = AlphaBetaBot().refinements_for(game)
    for name in NAMES:
        if used[name] and name not in LEFT_OUT:
            options.append(f"{name}=True")
            yield f"+ {name}", f"alphabeta({', '.join(options)})"


def _count(
    player: Player, positions: list[Position], budget: int, *, is_named: bool = False
) -> list[float]:
    """List the mean nodes at each depth. A named bot's list ends where it fails to obey."""
    variant = Variant("", "", [])
    with build(player) as bot, suppress(BotFault):
        for depth in range(1, DEEPEST + 1):
            choices = [_search(bot, position, depth) for position in positions]
            if is_named and not all(_obeys(choice, depth) for choice in choices):
                break
            variant.nodes.append(max(sum(choice.nodes for choice in choices) / len(choices), 1))
            seconds = sum(choice.seconds for choice in choices)
            is_slow = is_named and seconds * variant.branching > MOST_SECONDS
            is_over = all(choice.exact is not None for choice in choices)
            is_over |= is_named and depth > 1 and variant.nodes[-1] == variant.nodes[-2]
            if is_slow or is_over or variant.nodes[-1] * variant.branching > budget:
                break
    return variant.nodes


def _search(bot: bots.Bot, position: Position, depth: int) -> bots.Choice:
    bot.new_game(0)
    with seeded(0), users_faults():
        return bot.choose(position, bots.Limits(depth=depth))


def _obeys(choice: bots.Choice, depth: int) -> bool:
    """Say whether a search went as deep as it was told to, or had no need to."""
    is_decided = choice.exact is not None or choice.mate is not None
    is_tree_search = any(each.visits for each in choice.candidates)  # Its nodes are simulations.
    return choice.nodes > 0 and not is_tree_search and (choice.depth == depth or is_decided)
