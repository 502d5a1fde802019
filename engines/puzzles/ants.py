"""Ant colony optimisation (ACO): many random walks, each drawn towards where short ones went.

An ant picks each move by its *pheromone* and by how much nearer the goal it looks. After each
round of ants, all pheromone evaporates a little, and the best walks lay more along their moves.
"""

import math
from dataclasses import dataclass

import numpy as np

from engines.puzzles import trace
from engines.puzzles.solver import Attempt, Progress, Solver, none_within
from engines.search import Search
from engines.trace import is_recording, recording
from games.chance import new_dice, scramble, uniform
from games.compiler import Array, Bits, Move, Struct, inline, kernel, struct
from games.compiler.casts import int64, uint64
from games.compiler.intrinsics import atomic_load, copy_struct
from games.compiler.spans import SPAN
from games.position import Position
from games.puzzle import Estimator, Heuristic, Puzzle
from games.rules import Rules

SLOTS = 2**15
"""Pheromone lies in a table, by a hash of the position and the move."""
LONGEST_WALK = 1000
BASE_PHEROMONE = 1.0
"""The attraction of a move with no pheromone."""
DETOUR = 8
"""An ant turns back once its walk must be this much longer than the best solution."""
UNSOLVED = 10**6
"""A walk's cost is its length, plus this for each move that the goal still seems away."""


@dataclass(frozen=True)
class ColonySettings:
    ants: int
    deposit: float
    evaporation: float
    greed: float
    """A move that looks one step nearer the goal is e to this power times as attractive."""
    patience: int
    """The search ends after this many rounds without a shorter solution."""


class AntColony(Solver):
    def __init__(
        self, puzzle: Puzzle, heuristic: Heuristic, settings: ColonySettings, seed: int
    ) -> None:
        super().__init__(puzzle, heuristic)
        walk_type = struct(
            cost=np.int64,
            length=np.int64,
            keys=(np.uint64, LONGEST_WALK + 1),
            moves=(np.int32, LONGEST_WALK + 1),
        )
        colony_type = struct(
            start=puzzle.state_type,
            state=puzzle.state_type,
            walk=walk_type,
            rounds_best=walk_type,
            best=walk_type,
            pheromone=(np.float32, SLOTS),
            met_at=(np.uint16, SLOTS),  # By a hash of a position, its place in the walk.
            options=(np.int32, puzzle.rules.max_moves),
            attractions=(np.float64, puzzle.rules.max_moves),
            dice=(np.uint64, 1),
            **dict.fromkeys(("steps", "step_limit", "longest"), np.int64),
            greed=np.float64,
            deposit=np.float64,
            trace=SPAN,
        )
        self._colony = colony = np.zeros(1, colony_type)[0]
        self._settings, colony["dice"] = settings, new_dice(seed)
        colony["greed"], colony["deposit"] = settings.greed, settings.deposit
        self._send = _send_ants.prepare(
            self.rules, self.estimator, self.tables, colony, 0, np.zeros(1, np.int64)
        )

    def solve(self, position: Position, search: Search, progress: Progress) -> Attempt:
        colony, depth = self._colony, search.limits.depth
        colony["start"], colony["pheromone"], colony["steps"] = position.state, 0, 0
        colony["best"]["cost"], colony["step_limit"] = UNSOLVED**2, search.node_limit
        colony["longest"] = min(depth or LONGEST_WALK, LONGEST_WALK)
        with recording(search.trace, "ants", colony["trace"], trace.STEP):
            failure = search.run(lambda: self._run_rounds(search, progress))
        best, steps = colony["best"], int(colony["steps"])
        if best["cost"] >= UNSOLVED:
            return Attempt(steps, 0, failure=failure or f"the ants found that {none_within(depth)}")
        return Attempt(steps, int(best["length"]), best["moves"][: best["length"]].tolist())

    def _run_rounds(self, search: Search, progress: Progress) -> str | None:
        colony, settings, idle_rounds = self._colony, self._settings, 0
        is_bounded = search.limits.seconds or search.limits.nodes
        while not (interruption := self.interruption(search, int(colony["steps"]))):
            cost = colony["best"]["cost"]
            self._send(
                self.rules, self.estimator, self.tables, colony, settings.ants, search.stop_flag
            )
            colony["pheromone"] *= 1 - settings.evaporation
            idle_rounds = idle_rounds + 1 if colony["best"]["cost"] == cost else 0
            if not idle_rounds:
                progress(int(colony["steps"]), int(colony["best"]["length"]))
            elif idle_rounds % settings.patience == 0:
                if cost < UNSOLVED or not is_bounded:
                    return "the ants gave up"
                colony["pheromone"] = 0  # The trails lead nowhere, so start afresh.
        return interruption


@kernel
def _send_ants(
    rules: Rules, estimator: Estimator, tables: Array, colony: Struct, ants: int, stop_flag: Array
) -> None:
    colony.rounds_best.cost = UNSOLVED**2
    for _ in range(ants):
        if atomic_load(stop_flag, 0) or colony.steps == colony.step_limit:
            break  # The walks that were finished still count.
        _construct_solution(rules, estimator, tables, colony)
    _deposit_pheromone(colony, colony.rounds_best)
    if colony.rounds_best.cost < colony.best.cost:
        copy_struct(colony.best, colony.rounds_best)


@inline
def _construct_solution(rules: Rules, estimator: Estimator, tables: Array, colony: Struct) -> None:
    """Send one ant. Its walk counts up to where it came nearest the goal."""
    state, walk = colony.state, colony.walk
    copy_struct(state, colony.start)
    walk.length, walk.keys[0] = 0, rules.key(state)
    colony.met_at[walk.keys[0] % uint64(SLOTS)] = 0
    estimate = estimator.estimate(state, tables)
    if is_recording(colony.trace):
        trace.note_ant(colony.trace, trace.ANT, 0, 0, estimate, 0.0, 0.0)
    for _ in range(min(colony.longest, colony.step_limit - colony.steps)):
        study = estimator.study(state, estimate, tables)
        count = rules.legal_moves(state, walk.keys[:0], colony.options)
        for place in range(count):
            move = colony.options[place]
            gain = estimate - estimator.estimate_after(study, move, tables)
            pheromone = BASE_PHEROMONE + colony.pheromone[_slot(walk.keys[walk.length], move)]
            colony.attractions[place] = pheromone * math.exp(colony.greed * gain)
        key, place = (
            walk.keys[walk.length],
            _roulette_wheel(colony.attractions[:count], colony.dice),
        )
        move = colony.options[place]
        _step(rules, colony, move)
        estimate = estimator.estimate_after(study, move, tables)
        if is_recording(colony.trace):
            chance = colony.attractions[place] / _total(colony.attractions[:count])
            pheromone = float(colony.pheromone[_slot(key, move)])
            trace.note_ant(colony.trace, trace.MOVE, move, walk.length, estimate, chance, pheromone)
        is_solved = estimate == 0 and rules.count_moves(state, walk.keys[:0], colony.options) == 0
        walk.cost = walk.length + (0 if is_solved else UNSOLVED * max(estimate, 1))
        if walk.cost < colony.rounds_best.cost:
            copy_struct(colony.rounds_best, walk)
        if is_solved or walk.length + estimate > colony.best.cost + DETOUR:
            return


@inline
def _step(rules: Rules, colony: Struct, move: Move) -> None:
    """Make a move. An ant that comes full circle forgets the loop."""
    state, walk = colony.state, colony.walk
    rules.play(state, move)
    key, walk.moves[walk.length] = rules.key(state), move
    earlier = int64(colony.met_at[key % uint64(SLOTS)])
    is_loop = earlier <= walk.length and walk.keys[earlier] == key
    walk.length = earlier if is_loop else walk.length + 1
    walk.keys[walk.length], colony.met_at[key % uint64(SLOTS)] = key, walk.length
    colony.steps += 1


@inline
def _total(attractions: Array) -> float:
    total = 0.0
    for attraction in attractions:
        total += attraction
    return total


@inline
def _roulette_wheel(attractions: Array, dice: Array) -> int:
    left, place = _total(attractions) * uniform(dice) - attractions[0], 0
    while left > 0 and place + 1 < len(attractions):
        place += 1
        left -= attractions[place]
    return place


@inline
def _deposit_pheromone(colony: Struct, walk: Struct) -> None:
    """Deposit the most for a walk as good as the best so far."""
    amount = colony.deposit * min(colony.best.cost / walk.cost, 1)
    if is_recording(colony.trace):
        trace.note_ant(colony.trace, trace.ROUND, 0, walk.length, 0, 0.0, amount)
    for step in range(walk.length):
        move, slot = walk.moves[step], _slot(walk.keys[step], walk.moves[step])
        colony.pheromone[slot] += amount
        if is_recording(colony.trace):
            pheromone = float(colony.pheromone[slot])
            trace.note_ant(colony.trace, trace.DEPOSIT, move, step + 1, 0, 0.0, pheromone)


@inline
def _slot(key: Bits, move: Move) -> Bits:
    return scramble(key + uint64(move)) % uint64(SLOTS)
