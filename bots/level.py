"""Opponents for people, from one that a child beats up to our best."""

import math
import random
from dataclasses import dataclass, field, replace

from bots.wrapper import Wrapper
from engines.search import Candidate, Choice, Limits, Search
from engines.tuning import tuning_for
from games.errors import InputError
from games.game import Game
from games.plumbing.spec import Spec
from games.position import Position


@dataclass(frozen=True)
class Skill:
    """How little a level sees, and how loosely it picks among the moves that it has weighed.

    It picks by softmax: a move that looks `temperature` evaluation scales worse is picked e times
    less often. So weak levels overlook tactics and play second-best moves, but do not throw pieces
    away at random.
    """

    spec: str
    depth: int | None = None
    nodes: int | None = None
    temperature: float = 0.0


SHORT_SIGHTED = "alphabeta(eval=handwritten, lines=64, textbook=True, captures=True)"
CAREFUL = (
    "alphabeta(eval=handwritten, lines={lines}, late_moves=False, probcut=False, endgames=False)"
)
LADDERS = {
    "alphabeta": (
        Skill(SHORT_SIGHTED, depth=1, temperature=0.25),
        Skill(SHORT_SIGHTED, depth=2, temperature=0.16),
        Skill(CAREFUL.format(lines=12), depth=2, temperature=0.09),
        Skill(CAREFUL.format(lines=8), depth=3, temperature=0.05),
        Skill(CAREFUL.format(lines=5), depth=5, temperature=0.03),
        Skill(CAREFUL.format(lines=3), depth=7, temperature=0.012),
        Skill("alphabeta(eval=handwritten, probcut=False)", nodes=40_000),
    ),
    "mcts": tuple(Skill("mcts", nodes=nodes) for nodes in (4, 20, 60, 160, 400, 1000, 3000)),
}
"""Levels 1 to 7, for each kind of search that a game can be strongest with."""
TOP_LEVEL = 8
DECIDED_ADVANTAGE = 50


@dataclass(kw_only=True, eq=False)
class LevelBot(Wrapper):
    """An opponent for people: level(1) is a beginner and level(8) is best."""

    level: int = field(default=4, kw_only=False)

    player_counts = (2,)

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 1 <= self.level <= TOP_LEVEL:
            raise InputError(f"the level must be from 1 to {TOP_LEVEL}, not {self.level}")

    def inner_spec(self, game: Game) -> str | Spec:
        return self._skill(game).spec

    def set_up(self, game: Game) -> None:
        super().set_up(game)
        self._random = random.Random(self.seed)

    def think(self, position: Position, search: Search) -> Choice:
        skill = self._skill(position.game)
        search.limits = _within(search.limits, skill)
        choice = super().think(position, search)
        if not skill.temperature or not choice.candidates:
            return choice
        advantages = [_advantage(each, position.game) for each in choice.candidates]
        weights = [math.exp((each - max(advantages)) / skill.temperature) for each in advantages]
        [picked] = self._random.choices(choice.candidates, weights)
        known = {name: getattr(picked, name) for name in ("move", "value", "line", "score", "mate")}
        return replace(choice, **known, exact=None)

    def _skill(self, game: Game) -> Skill:
        if self.level == TOP_LEVEL:
            return Skill("best")
        return LADDERS.get(tuning_for(game).search, LADDERS["alphabeta"])[self.level - 1]


def _within(limits: Limits, skill: Skill) -> Limits:
    def least(*values: int | None) -> int | None:
        return min(filter(None, values), default=None)

    return replace(
        limits, depth=least(limits.depth, skill.depth), nodes=least(limits.nodes, skill.nodes)
    )


def _advantage(candidate: Candidate, game: Game) -> float:
    """Measure a move in evaluation scales. Unlike `value`, this still tells won positions apart."""
    if candidate.value in (1, -1):
        return (candidate.value or 0) * DECIDED_ADVANTAGE - (candidate.mate or 0)
    return 100 * (candidate.score or 0) / game.evaluation_scale
