"""Says whether a user's heuristic is admissible and consistent, against true distances."""

import time
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Protocol, runtime_checkable

import numpy as np

import bots
from arena.wording.numbers import counted
from bots.fault import BotFault
from engines.learning.tabular.graph import Graph, explore
from engines.puzzles.solutions import steps
from engines.puzzles.user_heuristic import ROUNDING
from games.compiler import Array
from games.errors import InputError
from games.plumbing.activity import announce
from games.plumbing.registry import error_line
from games.position import Position
from games.puzzle import Puzzle

MOST_SECONDS = 30.0
BATCH_SECONDS, LARGEST_BATCH = 0.1, 4096
"""A batch of positions is twice the size of the last, if that one took less than this."""
SAMPLE_SHUFFLES = range(1, 201)
PROOF_NODES = 5_000_000


@runtime_checkable
class Estimating(Protocol):
    """A bot that may follow a user's heuristic."""

    @property
    def users_heuristic(self) -> object:
        """Something that is equal for bots with the same one, or None if it follows none."""

    def prepare(self, game: Puzzle) -> None: ...

    def estimates(self, puzzle: Puzzle, states: Array) -> Array:
        """Return the heuristic's finite number for each state."""


@dataclass(frozen=True)
class Overestimate:
    position: str
    estimate: float
    distance: int


@dataclass(frozen=True)
class Inconsistency:
    """A move that lowers the estimate by more than 1."""

    position: str
    estimate: float
    move: str
    estimate_after: float


@dataclass(frozen=True)
class HeuristicCheck:
    """What holds in the positions tried. After a `failure`, a verdict is False or else None."""

    positions: int
    """How many were compared with their true distance."""
    coverage: str
    """`all` the puzzle's positions, a `sample`, or only those `nearest` the goal."""
    admissible: bool | None
    consistent: bool | None
    zero_at_goal: bool | None
    at_goal: float | None
    share: float | None
    """The sum of the estimates over that of the distances. A perfect heuristic has 1."""
    overestimate: Overestimate | None
    inconsistency: Inconsistency | None
    failure: str | None = None


@dataclass(frozen=True, eq=False)
class _Reference:
    """Positions, with the goal first and the farthest last, and the moves between them."""

    coverage: str
    states: Array
    distances: Array
    """NaN where it is not known."""
    sources: Array
    moves: Array
    targets: Array


def check_heuristic(
    bot: Estimating, puzzle: Puzzle, seconds: float = MOST_SECONDS
) -> HeuristicCheck:
    """Try a bot's heuristic on every position, or on a fixed sample if there are too many.

    It works outwards from the goal, until the heuristic fails or `seconds` have passed.
    """
    reference = _reference(puzzle)
    estimates, failure = _ask(bot, puzzle, reference.states, seconds)
    check = _judge(puzzle, reference, estimates)
    if failure is None:
        return check
    admissible, consistent = (each and None for each in (check.admissible, check.consistent))
    return replace(check, admissible=admissible, consistent=consistent, failure=failure)


def heuristic_verdict(bot: str, check: HeuristicCheck) -> list[str]:
    """Say in sentences what holds of a bot's heuristic."""
    count = counted(check.positions, "position")
    where = {
        "all": f"in all {count}",
        "sample": f"in a sample of {count}, which cannot rule out a flaw elsewhere",
        "nearest": f"in only {count} near the goal, as it is too slow for more",
    }[check.coverage]
    lines = [f"The heuristic of {bot}, tried {where}:"]
    if check.failure:
        lines = [f"The heuristic of {bot} could not be tried in full:", f"Failed: {check.failure}"]
    if high := check.overestimate:
        truth = f"a shortest solution has {counted(high.distance, 'move')}"
        lines.append(
            f"Not admissible: it gives {high.estimate:.10g} for {high.position}, but {truth}."
        )
    elif check.admissible:
        share = (
            ""
            if check.share is None
            else f" It gives {check.share:.0%} of the true distance on average."
        )
        lines.append(f"Admissible: it never overestimates.{share}")
    if steep := check.inconsistency:
        fall = f"from {steep.estimate:.10g} to {steep.estimate_after:.10g}"
        lines.append(f"Not consistent: the move {steep.move} in {steep.position} lowers it {fall}.")
    elif check.consistent:
        lines.append("Consistent: no move lowers it by more than 1.")
    if check.zero_at_goal is not None:
        wrong = f"Not 0 at the goal: it gives {check.at_goal:.10g}."
        lines.append("It is 0 at the goal." if check.zero_at_goal else wrong)
    return lines


def _ask(
    bot: Estimating, puzzle: Puzzle, states: Array, seconds: float
) -> tuple[Array, str | None]:
    """Return the estimates, with NaN for those not reached, and any failure of the heuristic."""
    estimates, done, size, spent = np.full(len(states), np.nan), 0, 1, 0.0
    try:
        bot.prepare(puzzle)
    except InputError as error:
        return estimates, str(error)
    with announce("Checking the heuristic") as activity:
        while done < len(states) and spent < seconds:
            started = time.perf_counter()
            try:
                estimates[done : done + size] = bot.estimates(puzzle, states[done : done + size])
            except Exception as error:
                if isinstance(error, BotFault) and error.kind == "timeout":
                    return estimates, str(error)
                if size == 1:
                    reason = error.reason if isinstance(error, BotFault) else error_line(error)
                    return estimates, f"in {_position(puzzle, states[done])}, {reason}"
                size //= 2  # Narrow down the position.
            else:
                done += size
                if time.perf_counter() - started < BATCH_SECONDS:
                    size = min(2 * size, LARGEST_BATCH)
            spent += time.perf_counter() - started
            activity.fraction = min(done / len(states), 1)
    return estimates, None


def _judge(puzzle: Puzzle, reference: _Reference, estimates: Array) -> HeuristicCheck:
    """Of the positions that show a flaw, give the nearest to the goal, to follow by hand."""
    distances, sources, targets = reference.distances, reference.sources, reference.targets
    compared = ~np.isnan(estimates + distances)
    overestimate = inconsistency = at_goal = None
    with np.errstate(over="ignore"):
        steep = np.flatnonzero(estimates[sources] - estimates[targets] > 1 + ROUNDING)
    for high in np.flatnonzero(estimates > distances + ROUNDING)[:1]:
        position = _position(puzzle, reference.states[high])
        overestimate = Overestimate(str(position), float(estimates[high]), int(distances[high]))
    if len(steep):
        edge = steep[sources[steep].argmin()]
        before, after = estimates[[sources[edge], targets[edge]]].tolist()
        position = _position(puzzle, reference.states[sources[edge]])
        move = puzzle.move_text(int(reference.moves[edge]))
        inconsistency = Inconsistency(str(position), before, move, after)
    if len(at_goals := estimates[compared & (distances == 0)]):
        at_goal = float(at_goals[abs(at_goals).argmax()])
    total = distances[compared].sum()
    return HeuristicCheck(
        positions=int(compared.sum()),
        coverage="nearest" if np.isnan(estimates[-1]) else reference.coverage,
        admissible=overestimate is None,
        consistent=inconsistency is None,
        zero_at_goal=None if at_goal is None else abs(at_goal) <= ROUNDING,
        at_goal=at_goal,
        share=float((estimates[compared] / total).sum()) if total else None,
        overestimate=overestimate,
        inconsistency=inconsistency,
    )


def _position(puzzle: Puzzle, state: Array) -> Position:
    return puzzle.stepper.first_position(state)


@lru_cache(maxsize=2)
def _reference(puzzle: Puzzle) -> _Reference:
    with announce(f"Finding true distances in {puzzle}"):
        graph = explore(puzzle)
        return _sample(puzzle) if graph is None else _whole(graph)


def _whole(graph: Graph) -> _Reference:
    """Search breadth first, back from the goal. A position with no way there is infinitely far."""
    distances, distance = np.where(graph.results > 0, 0, np.inf), 0
    while (is_next := (distances == distance)[graph.targets]).any():
        distance += 1
        layer = graph.sources[is_next]
        distances[layer] = np.minimum(distances[layer], distance)
    order = np.argsort(distances, kind="stable")
    places, known = np.argsort(order), np.where(np.isinf(distances), np.nan, distances)
    edges = places[graph.sources], graph.moves, places[graph.targets]
    return _Reference("all", graph.states[order], known[order], *edges)


def _sample(puzzle: Puzzle) -> _Reference:
    """Take every position on some proven shortest solutions, and for consistency its neighbours."""
    distances: dict[Position, int] = {}
    with bots.load("idastar") as solver:
        for moves in SAMPLE_SHUFFLES:
            start = puzzle.shuffle(moves, moves)
            choice = solver.choose(start, bots.Limits(nodes=PROOF_NODES))
            if choice.exact is not None:
                trail = [start, *steps(start, choice.line)]
                distances |= {each: left for left, each in enumerate(reversed(trail))}
    by_key: dict[int, Position] = {}
    for position in sorted(distances, key=distances.__getitem__):
        by_key |= {each.key: each for each in (position, *_children(position))}
    places = {key: place for place, key in enumerate(by_key)}
    edges = [
        (place, move, places[child.key])
        for place, position in enumerate(by_key.values())
        for move, child in zip(position.move_codes(), _children(position), strict=True)
        if child.key in places
    ]
    states = np.array([each.state for each in by_key.values()], puzzle.state_type)
    known = np.array([distances.get(each, np.nan) for each in by_key.values()])
    return _Reference("sample", states, known, *np.array(edges, np.int64).reshape(-1, 3).T)


def _children(position: Position) -> list[Position]:
    return [*map(position.play, position.legal_moves())]
