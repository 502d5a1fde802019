"""Turns what the user asked for into measurements."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import games
from arena.bench.ablation import Ablation, run_ablation
from arena.bench.generate import built_in_suite
from arena.bench.heuristics import Estimating, HeuristicCheck, check_heuristic
from arena.bench.measure import Run, measure
from arena.bench.strength import Strength, rate
from arena.bench.suite import Suite
from arena.bench.suite_files import read_suite
from arena.bench.turing import FEWEST_GAMES, GAMES, SECONDS, TuringTest, examine, read_people
from arena.clock import TimeControl
from bots.players import Player, build, is_users_own
from games.errors import InputError
from games.game import Game
from games.puzzle import Puzzle

TWO_PLAYER_BOTS = (
    "random",
    "minimax",
    "alphabeta(textbook=True, name='textbook alphabeta')",
    "alphabeta",
    "mcts(rave=False, playout=random, solver=False, name='plain UCT')",
    "mcts",
)
EXAMINED_BOTS = ("random", "level(2)", "level(4)", "like")
RATED_BOTS = ("alphabeta", "mcts")
TOUR_ABLATION_GAME, TOUR_STRENGTH_GAME = "chess", "go7"
TOUR_GAMES = ("tictactoe", "puzzle8", "puzzle15", "checkers", "othello", "chess", "go")
PUZZLES = 20
MOST_PROBLEMS = MOST_REPEATS = MOST_GAMES = 100_000


@dataclass(frozen=True)
class Scale:
    """How much is measured, where the user does not say."""

    problems: int
    seconds: float
    ablation_nodes: int
    times: tuple[float, ...]
    games: int


TOUR = Scale(
    problems=10, seconds=0.03, ablation_nodes=100_000, times=(0.001, 0.003, 0.009), games=4
)
ONE_GAME = Scale(
    problems=20, seconds=0.1, ablation_nodes=500_000, times=(0.002, 0.006, 0.018), games=6
)


@dataclass(frozen=True)
class BenchOptions:
    """The options of `arena bench`."""

    game: str | None = None
    suites: Sequence[Path] = ()
    bots: Sequence[Player] = ()
    control: TimeControl = field(default_factory=TimeControl)
    seed: int = 0
    count: int | None = None
    repeats: int = 1
    studies: bool = False
    times: Sequence[float] = ()
    games: int | None = None
    encoding: str | None = None
    people: Path | None = None
    """A file of people's games. It asks for the Turing test, in place of the built-in suite."""
    plots_depth: bool = False
    """Even without `studies`, count the nodes of users' own searches against depth."""

    def __post_init__(self) -> None:
        for name, most in (
            ("count", MOST_PROBLEMS),
            ("repeats", MOST_REPEATS),
            ("games", MOST_GAMES),
        ):
            if (value := getattr(self, name)) is not None and not 1 <= value <= most:
                raise InputError(f"--{name} must be from 1 to {most:,}, not {value}")
        if self.suites and self.game is None:
            raise InputError("name the suite's game, as in: arena bench chess --suite FILE")
        if self.people and self.game is None:
            raise InputError("name the people's game, as in: arena bench chess --people FILE")
        if self.people and (self.count or GAMES) < FEWEST_GAMES:
            raise InputError(f"the Turing test needs a --count of at least {FEWEST_GAMES}")
        if len(set(self.times)) == 1:
            raise InputError("give --think at least twice, with different times to compare")
        for seconds in self.times:
            TimeControl(seconds)

    @property
    def scale(self) -> Scale:
        """The defaults that apply."""
        return TOUR if self.game is None else ONE_GAME


@dataclass
class Findings:
    """All that has been measured so far."""

    runs: list[list[Run]] = field(default_factory=list)
    """For each suite, a run of each bot."""
    ablations: list[Ablation] = field(default_factory=list)
    strengths: list[Strength] = field(default_factory=list)
    turing_tests: list[TuringTest] = field(default_factory=list)

    def __bool__(self) -> bool:
        return any(self.runs) or any(test.verdicts for test in self.turing_tests)


Finding = list[Run] | Ablation | Strength | TuringTest


class Bench:
    """Checks everything that it was given when made, before any slow work."""

    def __init__(self, options: BenchOptions) -> None:
        self.options = options
        self.findings = Findings()
        self._checks: dict[Hashable, HeuristicCheck] = {}
        self._control = options.control
        if not (options.control.limits().are_set or options.bots or options.suites):
            self._control = TimeControl(options.scale.seconds)
        self._fields = self._choose_fields()
        self._files = [
            read_suite(path, game, options.encoding)
            for game in self._fields
            for path in options.suites
        ]
        self._people = {
            game: read_people(options.people, game, options.encoding)
            for game in self._fields
            if options.people
        }

    def run(self) -> Iterator[Finding]:
        """Measure, adding to `findings`, and yield each part as it is finished."""
        options, findings = self.options, self.findings
        for game, field_of_bots in self._fields.items():
            size = options.count or (PUZZLES if game.is_puzzle else options.scale.problems)
            suites = self._files
            if not (suites or options.people):
                suites = [built_in_suite(game, options.seed, size)]
            for suite in suites:
                suite = replace(suite, cases=suite.cases[: options.count])
                findings.runs.append([])
                for name, spec in field_of_bots.items():
                    findings.runs[-1].append(self._run_bot(name, spec, suite))
                yield findings.runs[-1]
        yield from self._examine()
        if options.studies:
            yield from self._study()
        elif options.plots_depth:
            yield from self._study_own_searches()

    def _choose_fields(self) -> dict[Game, dict[str, Player]]:
        """Map each game to its bots' specs by name. Without a game, a bot plays all it can."""
        options = self.options
        chosen = [games.load(name) for name in ([options.game] if options.game else TOUR_GAMES)]
        for spec in options.bots:
            if not any(_can_play(spec, game) for game in chosen):
                bot = build(spec)
                bot.check(max(chosen, key=bot.suits))  # Raises the most telling reason.
        fields = {}
        for game in chosen:
            playing = [spec for spec in options.bots if _can_play(spec, game)]
            if playing or not options.bots:
                fields[game] = _named(playing or self._usual_bots(game), game)
        return fields

    def _usual_bots(self, game: Game) -> Sequence[str]:
        if self.options.people and not game.is_puzzle:
            return [spec for spec in EXAMINED_BOTS if _can_play(spec, game)]
        return _usual_bots(game)

    def _examine(self) -> Iterator[TuringTest]:
        options = self.options
        control = options.control if options.control.limits().are_set else TimeControl(SECONDS)
        for game, people in self._people.items():
            test = TuringTest(game, options.people.name if options.people else "", [])
            self.findings.turing_tests.append(test)
            for name, spec in self._fields[game].items():
                verdict = examine(name, spec, people, control, options.count or GAMES, options.seed)
                test.verdicts.append(verdict)
            yield test

    def _run_bot(self, name: str, spec: Player, suite: Suite) -> Run:
        options, limits = self.options, self._control.limits()
        applied = build(spec).limits_under(limits)
        trials, traceback = measure(name, spec, suite, limits, options.seed, options.repeats)
        words = str(TimeControl(applied.seconds, applied.nodes, applied.depth))
        check = self._check(spec, suite.game)
        return Run(suite, name, words.replace(" a move", ""), trials, check, traceback)

    def _check(self, spec: Player, game: Game) -> HeuristicCheck | None:
        """Judge a user's heuristic, once for all the bots that follow it."""
        with build(spec) as bot:
            bot.new_game(self.options.seed)
            if not isinstance(bot, Estimating) or (function := bot.users_heuristic) is None:
                return None
            assert isinstance(game, Puzzle)
            key = game, function if isinstance(function, Hashable) else id(function)
            if key not in self._checks:
                self._checks[key] = check_heuristic(bot, game)
            return self._checks[key]

    def _study(self) -> Iterator[Ablation | Strength]:
        options, scale = self.options, self.options.scale
        ablation_game = games.load(options.game or TOUR_ABLATION_GAME)
        if ablation_game.is_puzzle:
            return
        named = self._fields.get(ablation_game, {}) if options.bots else {}
        self.findings.ablations.append(
            run_ablation(ablation_game, options.seed, scale.ablation_nodes, named)
        )
        yield self.findings.ablations[-1]
        game = games.load(options.game or TOUR_STRENGTH_GAME)
        suitable = [spec for spec in options.bots if _can_play(spec, game)]
        specs = _named(suitable or RATED_BOTS, game)
        times = sorted(set(options.times)) or scale.times
        strength = rate(game, specs, times, options.games or scale.games, options.seed)
        self.findings.strengths.append(strength)
        yield strength

    def _study_own_searches(self) -> Iterator[Ablation]:
        """Set those that reported depths and nodes beside three of our searches."""
        runs = (run for runs in self.findings.runs for run in runs)
        counting = {run.bot for run in runs if any(each.branching for each in run.trials)}
        seed, budget = self.options.seed, self.options.scale.ablation_nodes
        for game, named in self._fields.items():
            if not game.is_puzzle and any(is_users_own(named[n]) for n in counting & named.keys()):
                searches = {name: named[name] for name in named if name in counting}
                ablation = run_ablation(game, seed, budget, searches, is_brief=True)
                self.findings.ablations.append(ablation)
                yield ablation


def _usual_bots(game: Game) -> Sequence[str]:
    if not isinstance(game, Puzzle):
        return TWO_PLAYER_BOTS if len(game.sides) == 2 else ("random",)
    informed = [
        f"{search}(heuristic={name}, name='{search}, {name}')"
        for search in ("astar", "idastar")
        for name in game.heuristics
    ]
    return ["bfs", "dfs", "greedy", "astar(weight=2, name='astar, weight 2')", *informed]


def _can_play(spec: Player, game: Game) -> bool:
    """Say whether a bot suits a game, and has whatever weights or rules it needs there."""
    bot = build(spec)
    try:
        bot.check(game)
    except InputError:
        return False
    return True


def _named(specs: Sequence[Player], game: Game) -> dict[str, Player]:
    """Check that the bots suit the game, and tell apart any that share a name."""
    named: dict[str, Player] = {}
    for spec in specs:
        bot = build(spec)
        bot.check(game)
        name, copies = bot.name, 1
        while name in named:
            copies += 1
            name = f"{bot.name} ({copies})"
        named[name] = spec
    return named
