"""The search lab: one or two recorded searches of a position, and the step that is shown."""

import math
import time
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import bots
from arena.trees import MANHATTAN_ASTAR, TEXTBOOK_ALPHABETA, replay_search
from arena.trees.replay import Node, Replay
from arena.window.model.lab_overview import Overview
from arena.window.model.precompiler import precompiler
from arena.window.workers import Background, Task
from bots.outside.entry_points import function_option
from bots.spec import registry
from bots.tracing import Unit, unit_of
from games.errors import InputError, cause
from games.game import Game
from games.plumbing.spec import parse
from games.position import Position

MOST_NODES = 50_000
AMOUNTS: dict[Unit, tuple[int, ...]] = {
    "depth": tuple(range(1, 13)),
    "simulations": (10, 20, 50, 100, 200, 500, 1000, 2000, 5000),
    "nodes": (100, 200, 500, 1000, 2000, 5000, 10_000, 20_000, MOST_NODES),
}
SPEEDS: tuple[float, ...] = (0.5, 1, 2, 5, 10, 30, 100, 1000, 10_000)
"""Steps in a second."""

Recorded = tuple[Replay[Any], Overview, Unit | None]


class Preset(NamedTuple):
    name: str
    spec: str
    summary: str


ORDERED = "alphabeta(textbook=True, captures=True, hints=True, killers=True, history=True)"
PLAIN_UCT = "mcts(rave=False, priors=False, playout=random, solver=False)"
GAME_PRESETS = (
    Preset("Minimax", "minimax", "Looks at every move"),
    Preset("Alpha-beta", TEXTBOOK_ALPHABETA, "The same value as minimax, with cut-offs"),
    Preset("Ordered alpha-beta", ORDERED, "Tries likely moves first, for more cut-offs"),
    Preset("Full alpha-beta", "alphabeta", "With deepening, a table, quiescence and pruning"),
    Preset("Plain MCTS", PLAIN_UCT, "UCT with random playouts"),
    Preset("Tuned MCTS", "mcts", "With the settings that are strongest in this game"),
    Preset("AlphaZero's search", "zero", "MCTS with a network in place of playouts"),
)
PUZZLE_PRESETS = (
    Preset("Breadth-first", "bfs", "Expands the shallowest node"),
    Preset("Depth-first", "dfs", "Expands the newest node"),
    Preset("Greedy", "greedy(heuristic=manhattan)", "Expands the node that looks nearest"),
    Preset("A*, misplaced tiles", "astar(heuristic=misplaced)", "Lowest g + h, with a weak h"),
    Preset("A*, Manhattan", MANHATTAN_ASTAR, "Lowest g + h, with a better h"),
    Preset("IDA*", "idastar(heuristic=manhattan)", "Depth first, under a rising bound on g + h"),
    Preset("Ants", "ants(ants=8)", "Random walks that follow pheromone"),
)


def presets_for(game: Game) -> list[Preset]:
    """List the ready-made searches that suit a game. This may read files."""
    found = []
    for preset in PUZZLE_PRESETS if game.is_puzzle else GAME_PRESETS:
        try:
            bots.load(preset.spec).check(game)
        except InputError:
            continue
        found.append(preset)
    return found


@dataclass
class Experiment:
    """One search. It has a replay or an error, unless it is still being recorded."""

    spec: str
    replay: Replay[Any] | None = None
    overview: Overview | None = None
    error: str = ""
    unit: Unit | None = None
    """What the lab limits it by, unless its spec has limits of its own."""
    selected: Node | None = None
    """A node that is being looked at, in place of the step's."""
    task: Task | None = None

    @property
    def name(self) -> str:
        known = (each.name for each in GAME_PRESETS + PUZZLE_PRESETS if each.spec == self.spec)
        return next(known, self.spec)


class Lab:
    """Both searches are shown at the same step, so the one with less to do ends first."""

    def __init__(
        self,
        workers: Background,
        position: Position,
        specs: Sequence[str],
        amounts: dict[Unit, int] | None = None,
    ) -> None:
        self._workers, self.position, self.game = workers, position, position.game
        self._earlier: list[Position] = []
        self._default = MANHATTAN_ASTAR if self.game.is_puzzle else TEXTBOOK_ALPHABETA
        self.experiments = [Experiment(spec) for spec in specs or [self._default]]
        fits_minimax = len(position.legal_moves()) ** 3 < MOST_NODES
        usual: dict[Unit, int] = {"depth": 2 + fits_minimax, "simulations": 200, "nodes": 5000}
        self.amounts = usual | (amounts or {})
        self.at, self.speed, self.seed = 0, SPEEDS[2], 0
        self.shows_overview = True
        self._due: float | None = None
        """While it plays, when the next step is to be shown."""
        self._record(self.experiments)

    @property
    def replays(self) -> list[Replay[Any]]:
        return [each.replay for each in self.experiments if each.replay]

    @property
    def last(self) -> int:
        return max((replay.last for replay in self.replays), default=0)

    @property
    def is_playing(self) -> bool:
        return self._due is not None

    def step_of(self, replay: Replay[Any]) -> int:
        return min(self.at, replay.last)

    def focus(self, experiment: Experiment) -> Node | None:
        """Return the node whose position is on the board."""
        if (replay := experiment.replay) is None:
            return None
        return experiment.selected or replay.steps[self.step_of(replay)].node

    @property
    def leader(self) -> Experiment | None:
        """The search that a jump goes by: one with a selection, or else the first that runs on."""
        ready = [each for each in self.experiments if each.replay]
        running = [each for each in ready if each.replay and self.at < each.replay.last]
        return next(iter([each for each in ready if each.selected] + running + ready), None)

    def go_to(self, at: int) -> None:
        self.at, self._due = max(min(at, self.last), 0), None
        self.deselect()

    def deselect(self) -> None:
        for each in self.experiments:
            each.selected = None

    def select(self, experiment: Experiment, node: Node) -> None:
        """Look at a node. If it is already being looked at, go to the step that made it."""
        if experiment.selected is node:
            self.go_to(node.born)
        else:
            self.look_at(experiment, node)

    def look_at(self, experiment: Experiment, node: Node) -> None:
        self.go_to(self.at)
        experiment.selected = node

    def select_sibling(self, experiment: Experiment, places: int) -> None:
        node, replay = self.focus(experiment), experiment.replay
        if replay and node and node.parent:
            siblings = replay.children(node.parent, self.step_of(replay))
            place = max(min(siblings.index(node) + places, len(siblings) - 1), 0)
            self.look_at(experiment, siblings[place])

    def jump(self, *, forwards: bool) -> None:
        """Go to the next or the last landmark, such as a cut-off."""
        if (leader := self.leader) and (replay := leader.replay):
            marks = [0, *replay.landmarks, self.last]
            place = bisect_right(marks, self.at) if forwards else bisect_left(marks, self.at) - 1
            self.go_to(marks[max(min(place, len(marks) - 1), 0)])

    def skip_subtree(self) -> None:
        if (leader := self.leader) and (replay := leader.replay):
            self.go_to(replay.after_subtree(self.step_of(replay)))

    def toggle_playing(self) -> None:
        was_playing = self.is_playing
        self.go_to(0 if self.at == self.last else self.at)
        self._due = None if was_playing else time.monotonic()

    def toggle_overview(self) -> None:
        self.shows_overview = not self.shows_overview

    def speed_up(self, notches: int) -> None:
        self.speed = SPEEDS[SPEEDS.index(self.speed) + notches]
        self._due = self._due and time.monotonic()

    def update(self) -> float:
        """Play on, and return the seconds until the next step: 0 if one was taken."""
        now = time.monotonic()
        if self._due is None or now < self._due:
            return math.inf if self._due is None else self._due - now
        steps = 1 + int((now - self._due) * self.speed)
        self.at = min(self.at + steps, self.last)
        self._due = self._due + steps / self.speed if self.at < self.last else None
        return 0

    def choose(self, experiment: Experiment, spec: str) -> None:
        experiment.spec, experiment.unit = spec, None
        self._record([experiment])

    def use_file(self, experiment: Experiment, path: Path) -> None:
        """Give a search the evaluation or the heuristic of a user's file."""
        try:
            spec = parse(experiment.spec)
            option = spec.name != "ants" and function_option(registry.find(spec.name))
        except InputError:
            option = None
        if not option:
            spec, option = parse(self._default), "heuristic" if self.game.is_puzzle else "eval"
        self.choose(experiment, str(replace(spec, options={**spec.options, option: str(path)})))

    def toggle_comparing(self) -> None:
        """Add the simplest search beside the first, or take the second away."""
        if len(self.experiments) > 1:
            _cancel(self.experiments.pop())
            self.go_to(self.at)
            return
        simplest = (PUZZLE_PRESETS if self.game.is_puzzle else GAME_PRESETS)[0].spec
        is_shown = self.experiments[0].spec == simplest
        self.experiments.append(Experiment(self._default if is_shown else simplest))
        self._record(self.experiments[1:])

    def set_amount(self, unit: Unit, amount: int) -> None:
        """Change the limit of every search that is limited in this way, to keep them comparable."""
        self.amounts[unit] = amount
        self._record([each for each in self.experiments if each.unit == unit or each.task])

    def record_again(self) -> None:
        """Record with other dice, and with a user's file as it now is."""
        self.seed += 1
        self._record(self.experiments)

    @property
    def next_root(self) -> Position | None:
        """The position on the board, if it is another one that can be searched."""
        leader = self.leader
        if not (leader and leader.replay and (node := self.focus(leader)) and node.parent):
            return None
        position = leader.replay.position_of(node)
        return position if position.legal_moves() else None

    @property
    def last_root(self) -> Position | None:
        """The position searched before this one, or else the game's one before."""
        return self._earlier[-1] if self._earlier else self.position.previous

    def search_from_here(self) -> None:
        if position := self.next_root:
            self._earlier.append(self.position)
            self.position = position
            self._record(self.experiments)

    def go_back(self) -> None:
        if position := self.last_root:
            self.position, self._earlier = position, self._earlier[:-1]
            self._record(self.experiments)

    def close(self) -> None:
        for each in self.experiments:
            _cancel(each)

    def _record(self, experiments: list[Experiment]) -> None:
        self.go_to(0)
        for each in experiments:
            _cancel(each)
            each.replay, each.error = None, ""
            work = partial(_record, each.spec, self.position, dict(self.amounts), self.seed)
            worker = self._workers.start("lab")
            each.task = worker.submit(work, partial(_finish, each), partial(self._fail, each))
            worker.finish()

    def _fail(self, experiment: Experiment, error: Exception) -> None:
        experiment.task, experiment.error = None, cause(error)
        if not isinstance(error, InputError | OSError):
            self._workers.show_error(error)


def _cancel(experiment: Experiment) -> None:
    if experiment.task:
        experiment.task.cancel()
    experiment.task = None


def _finish(experiment: Experiment, found: Recorded) -> None:
    (experiment.replay, experiment.overview, experiment.unit), experiment.task = found, None


def _record(
    spec: str, position: Position, amounts: dict[Unit, int], seed: int, task: Task
) -> Recorded:
    with bots.load(spec, seed) as bot:
        unit = unit_of(bot, position.game)
        precompiler.prepare_bot(bot, position.game, task.stop)
        amount = amounts[unit]
        limits = bots.Limits(depth=amount) if unit == "depth" else bots.Limits(nodes=amount)
        replay = replay_search(bot, position, limits, MOST_NODES, task.stop)
        return replay, Overview(replay), unit if bot.limits_under(limits) is limits else None
