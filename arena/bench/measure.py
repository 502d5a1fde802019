"""Puts one bot through one suite, and sums up how it did."""

import random
import statistics
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, replace
from typing import Any

from arena.bench.heuristics import HeuristicCheck
from arena.bench.suite import Case, Suite
from bots import Bot, Choice, Limits
from bots.fault import BotFault, users_faults
from bots.inside import InsideBot
from bots.players import Player, build, seeded
from engines.puzzles.solutions import end_of
from engines.search import NO_NODE_LIMIT
from games.plumbing.activity import announce
from games.plumbing.system import resident_megabytes
from games.position import Position

MOST_QUESTIONS = 200
"""How often a bot that gives a puzzle's moves one at a time is asked."""


@dataclass(frozen=True)
class Trial:
    """One bot's try at one problem. `solved` is None where the answer is not known."""

    problem: str
    repeat: int
    solved: bool | None = False
    exact: bool = False
    move: str | None = None
    nodes: int = 0
    seconds: float = 0.0
    depth: int | None = None
    length: int | None = None
    shortest: int | None = None
    megabytes: float = 0.0
    note: str | None = None
    is_fault: bool = False

    @property
    def branching(self) -> float | None:
        """The branching factor of a uniform tree of this depth with this many leaves."""
        return self.nodes ** (1 / self.depth) if self.nodes and self.depth else None


@dataclass(frozen=True)
class Run:
    """Every try of one bot at one suite."""

    suite: Suite
    bot: str
    limits: str
    trials: list[Trial]
    heuristic: HeuristicCheck | None = None
    """It is set if the bot follows a user's heuristic."""
    traceback: str = ""
    """The log of its first fault."""

    def summary(self) -> dict[str, Any]:
        """Return the totals of a typical repeat, averages over the problems, and the spread."""
        size, trials = len(self.suite.cases), self.trials
        repeats = [_totals(trials[first : first + size]) for first in range(0, len(trials), size)]
        series = {name: [each[name] for each in repeats] for name in repeats[0]}
        return {
            "game": self.suite.game.name,
            "game_spec": self.suite.game.spec,
            "suite": self.suite.name,
            "bot": self.bot,
            "limits": self.limits,
            "total": size,
            "judged": sum(case.has_answer for case in self.suite.cases),
            **{name: statistics.median_low(values) for name, values in series.items()},
            "depth": _average(statistics.fmean, (trial.depth for trial in trials)),
            "branching": _average(statistics.median, (trial.branching for trial in trials)),
            "length": _average(statistics.fmean, (trial.length for trial in trials)),
            "peak_megabytes": max(trial.megabytes for trial in trials),
            "faults": sum(trial.is_fault for trial in trials),
            "repeats": len(repeats),
            "admissible": self.heuristic and self.heuristic.admissible,
            "consistent": self.heuristic and self.heuristic.consistent,
            "heuristic": self.heuristic and asdict(self.heuristic),
            "spread": {name: [min(values), max(values)] for name, values in series.items()},
        }

    def warnings(self) -> list[str]:
        """Say what a reader of the totals should know: faults, and doubts about the suite."""
        faults = [trial for trial in self.trials if trial.is_fault]
        notes = [f"{self.bot} failed {len(faults)} times, first by {each.note}" for each in faults]
        doubts = [
            f"problem {trial.problem}: {self.bot} solved it in {trial.length} moves, "
            f"but the suite says {trial.shortest}"
            for trial in self.trials
            if trial.length and trial.shortest and trial.exact and trial.length != trial.shortest
        ]
        return notes[:1] + doubts[:1]


def _totals(trials: list[Trial]) -> dict[str, float]:
    nodes, seconds = sum(each.nodes for each in trials), sum(each.seconds for each in trials)
    return {
        "solved": sum(bool(trial.solved) for trial in trials),
        "exact": sum(trial.exact for trial in trials),
        "nodes": nodes,
        "seconds": seconds,
        "nodes_per_second": nodes / seconds if seconds else 0,
    }


def _average(kind: Callable[[list[float]], float], values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return kind(known) if known else None


def measure(
    name: str, spec: Player, suite: Suite, limits: Limits, seed: int, repeats: int
) -> tuple[list[Trial], str]:
    """Try every problem with a bot that remembers nothing. Also return its first fault's log."""
    with build(spec) as bot:
        if not bot.is_outside:
            # Code and shared tables load now, so that they do not count as this bot's memory.
            bot.prepare(suite.game)
    trials: list[Trial] = []
    tracebacks: list[str] = []
    total = repeats * len(suite.cases)
    with announce(f"Measuring on {suite.game.name}") as activity, build(spec) as bot:
        baseline = resident_megabytes()
        for repeat in range(1, repeats + 1):
            for number, case in enumerate(suite.cases):
                activity.update(len(trials) / total, f"{name}, {len(trials) + 1:,} of {total:,}")
                bot.new_game(random.Random(f"{seed} {repeat} {number}").getrandbits(63))
                trial = Trial(case.name, repeat, solved=False if case.has_answer else None)
                with seeded(bot.seed):
                    trials.append(_try(bot, case, limits, trial, baseline, tracebacks))
    return trials, "".join(tracebacks[:1])


def _try(
    bot: Bot, case: Case, limits: Limits, trial: Trial, baseline: float, tracebacks: list[str]
) -> Trial:
    is_puzzle = case.position.game.is_puzzle
    try:
        bot.prepare(case.position.game)
        with users_faults():
            choice, length = (_solve if is_puzzle else _choose)(bot, case.position, limits)
    except BotFault as fault:
        tracebacks[:] = tracebacks or [fault.log.strip()]
        return replace(trial, note=str(fault), is_fault=True)
    trial = replace(
        trial,
        move=choice.move,
        nodes=min(max(choice.nodes, 0), NO_NODE_LIMIT),
        seconds=choice.seconds,
        depth=choice.depth if 0 < (choice.depth or 0) < NO_NODE_LIMIT else None,
        megabytes=bot.peak_megabytes() or max(resident_megabytes() - baseline, 0),
        note=choice.explanation,
    )
    if is_puzzle:
        # A proof outranks the suite, and `Run.warnings` points out where they differ.
        is_shortest = length is not None and length in (case.value, choice.exact)
        solved = length is not None
        return replace(trial, solved=solved, exact=is_shortest, length=length, shortest=case.value)
    if case.has_answer and case.accepts(choice):
        return replace(trial, solved=True, exact=case.is_proven_by(choice))
    return trial


def _choose(bot: Bot, position: Position, limits: Limits) -> tuple[Choice, None]:
    return bot.choose(position, limits), None


def _solve(bot: Bot, position: Position, limits: Limits) -> tuple[Choice, int | None]:
    """Play a bot's lines until the puzzle is solved. Return its whole effort, and the length."""
    choices: list[Choice] = []
    length = 0
    while position.legal_moves() and len(choices) < MOST_QUESTIONS:
        choices.append(bot.choose(position, limits))
        position = end_of(position, choices[-1].line)
        length += len(choices[-1].line)
        # Our searches give the whole solution or none; a user's bot may give a move at a time.
        if choices[-1].nodes and (not bot.is_outside or isinstance(bot, InsideBot)):
            break
    nodes, seconds = sum(each.nodes for each in choices), sum(each.seconds for each in choices)
    outcome = position.outcome()
    is_solved = outcome is not None and outcome.winner == 0
    return replace(choices[0], nodes=nodes, seconds=seconds), length if is_solved else None
