"""Opponents for people, from one that a child beats up to our best, with no step between."""

import math
import random
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Literal

from bots.bot import Bot
from bots.spec import load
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
    rating: int | None = None
    """That of the people whom it plays like. It fills a gap in `spec`."""

    @property
    def player(self) -> str:
        return self.spec.format(rating=self.rating)

    def towards(self, other: "Skill", share: float) -> "Skill":
        """Move each number that both skills have a share of the way to the other's."""
        skill = self
        if self.nodes and other.nodes:
            skill = replace(skill, nodes=round(self.nodes * (other.nodes / self.nodes) ** share))
        if self.temperature and other.temperature:
            ratio = other.temperature / self.temperature
            skill = replace(skill, temperature=self.temperature * ratio**share)
        if self.rating and other.rating:
            skill = replace(skill, rating=round(self.rating + (other.rating - self.rating) * share))
        return skill


SHORT_SIGHTED = "alphabeta(eval=handwritten, lines=64, textbook=True, captures=True)"
PLAIN = "eval=handwritten, probcut=False, singular=False, parent_history=False, fail_firm=False"
"""Without the refinements that differ by game, so that tuning those leaves the levels alone."""
CAREFUL = f"alphabeta({PLAIN}, lines={{lines}}, late_moves=False, endgames=False)"
FULL_WIDTH = (
    "alphabeta(eval=handwritten, lines={lines}, textbook=True, captures=True, exchange=True, "
    "hints=True, killers=True, history=True, deepening=True, hash_move=True, pvs=True, table=True, "
    "quiescence=True, extensions=True)"
)
"""It has no forward pruning and no learned weights, so its strength stays put as those improve."""
LIKE = "like(rating={rating})"
TOP_LEVEL = 8
LADDERS: dict[str, dict[float, Skill]] = {
    "alphabeta": {
        1: Skill(SHORT_SIGHTED, depth=1, temperature=0.25),
        2: Skill(SHORT_SIGHTED, depth=2, temperature=0.16),
        3: Skill(CAREFUL.format(lines=12), depth=2, temperature=0.09),
        4: Skill(CAREFUL.format(lines=8), depth=3, temperature=0.05),
        5: Skill(CAREFUL.format(lines=5), depth=5, temperature=0.03),
        6: Skill(CAREFUL.format(lines=3), depth=7, temperature=0.012),
        7: Skill(f"alphabeta({PLAIN})", nodes=40_000),
        7.8: Skill("best", nodes=500_000),
        TOP_LEVEL: Skill("best"),
    },
    "mcts": {
        **{
            level: Skill("mcts", nodes=nodes)
            for level, nodes in enumerate((4, 20, 60, 160, 400, 1000, 3000), 1)
        },
        7.8: Skill("best", nodes=15_000),
        TOP_LEVEL: Skill("best"),
    },
    "like": {
        1: Skill("like(rating={rating}, temperature=1.5)", rating=800),
        1.5: Skill(LIKE, rating=800),
        5: Skill(LIKE, rating=2200),
        6: Skill(FULL_WIDTH.format(lines=3), nodes=8000, temperature=0.012),
        7: Skill(FULL_WIDTH.format(lines=1), nodes=40_000),
        7.8: Skill("best", nodes=500_000),
        TOP_LEVEL: Skill("best"),
    },
}
"""The rungs of each ladder, by level. The top has no node limit to grow towards, hence 7.8."""
VALUER, VALUING_LIMITS = FULL_WIDTH.format(lines=1), Limits(depth=2)
"""`like` has no evaluation, and a level needs one to answer an offer of a draw."""
DECIDED_ADVANTAGE = 50


@dataclass(kw_only=True, eq=False)
class LevelBot(Wrapper):
    """An opponent for people: level(1) is a beginner, level(8) is best, and 3.4 is a level too.

    Between two rungs of a ladder, their numbers are interpolated. What cannot be, such as the
    depth or the kind of bot, is drawn by lot for each move, with the odds on the nearer rung.
    """

    level: float = field(default=4, kw_only=False)
    ladder: Literal["alphabeta", "mcts", "like"] | None = None
    """By default, the game's own."""

    player_counts = (2,)

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 1 <= self.level <= TOP_LEVEL:
            raise InputError(f"the level must be from 1 to {TOP_LEVEL}, not {self.level:g}")
        self._bots: dict[str, Bot] = {}

    def inner_spec(self, game: Game) -> str | Spec:
        return self._skills(game)[0].player

    def claimed_rating(self, game: Game) -> float | None:
        lower, upper, _ = self._skills(game)
        return lower.rating if upper.rating else None

    def set_up(self, game: Game) -> None:
        lower, upper, _ = self._skills(game)
        specs = {lower.player, upper.player, *([VALUER] if lower.rating else [])}
        self._bots = {spec: self._bots.get(spec) or load(spec) for spec in specs}
        for bot in self._bots.values():
            bot.new_game(self.seed)
            bot.prepare(game)
        self.inner, self._random = self._bots[lower.player], random.Random(self.seed)

    def think(self, position: Position, search: Search) -> Choice:
        lower, upper, share = self._skills(position.game)
        skill = upper if share and self._random.random() < share else lower
        self.inner, search.limits = self._bots[skill.player], _within(search.limits, skill)
        choice = super().think(position, search)
        if skill.rating:
            valued = self._bots[VALUER].choose(position, VALUING_LIMITS, stop=search.stop)
            return replace(choice, value=valued.value, score=valued.score, explanation=None)
        if not skill.temperature or not choice.candidates:
            return choice
        advantages = [_advantage(each, position.game) for each in choice.candidates]
        weights = [math.exp((each - max(advantages)) / skill.temperature) for each in advantages]
        [picked] = self._random.choices(choice.candidates, weights)
        known = {name: getattr(picked, name) for name in ("move", "value", "line", "score", "mate")}
        return replace(choice, **known, exact=None)

    def _skills(self, game: Game) -> tuple[Skill, Skill, float]:
        """Return the skills below and above the level, and the latter's share of the moves."""
        tuning = tuning_for(game)
        rungs = LADDERS.get(self.ladder or tuning.ladder or tuning.search, LADDERS["alphabeta"])
        if skill := rungs.get(self.level):
            return skill, skill, 0
        low, high = next(pair for pair in pairwise(rungs) if self.level < pair[1])
        lower, upper, share = rungs[low], rungs[high], (self.level - low) / (high - low)
        return lower.towards(upper, share), upper.towards(lower, 1 - share), share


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
