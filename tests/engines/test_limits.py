"""A limit never makes an answer worse: what a bot reports is of a piece, and is finished work."""

import math
import random
import threading
from functools import cache

import pytest

import bots
import games
from bots import Limits
from engines.alphabeta.refinements import NAMES
from engines.alphabeta.state import REMEMBERED_PLIES
from engines.search import Search
from tests.support import first_moves, random_game

TWO_PLAYER = ("tictactoe", "checkers", "othello", "chess", "go5")
KEEP_THE_VALUE = NAMES[: NAMES.index("table")]
seeds = pytest.mark.parametrize(
    "seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 12))]
)


def alphabeta(chance, names, options=""):
    switches = ", ".join(f"{name}={chance.random() < 0.5}" for name in names)
    return f"alphabeta(textbook=True, memory=0.1, {options}{switches})"


def some_position(chance, name):
    trail = random_game(games.load(name), chance.getrandbits(32), 120).trail()[:-1]
    return chance.choice(chance.choice([trail, trail[-8:]]))


def some_nodes(chance, most):
    return round(most ** chance.random())


def worth(found):
    """Order results: slow losses above quick ones, then estimates, then quick wins on top."""
    return found.value, -(found.mate or 0), found.score or 0


def minimax(position, depth, move=None):
    offered = position.restricted_to([move]) if move else position
    return worth(oracle(position.game).choose(offered, Limits(depth=depth)))


@cache
def oracle(game):
    """Alpha-beta has minimax's values, as another test shows, and gets them sooner."""
    return bots.load("alphabeta(textbook=True, captures=True, hints=True)")


def check_is_of_a_piece(position, choice, limits):
    """Check what holds for every bot in a game for two."""
    assert choice.line[0] == choice.move
    assert (choice.depth or 0) <= (limits.depth or math.inf)
    if choice.value is None:
        assert (choice.score, choice.mate, choice.exact) == (None, None, None)
    else:
        assert -1 <= choice.value <= 1
        assert choice.depth or choice.exact is not None  # A database knows a draw at no depth.
    for each in (choice, *choice.candidates):
        end = position.play_all(each.line)
        assert end.history[position.ply] == each.move
        if each.move == choice.move:
            assert (each.value, each.mate, each.line) == (choice.value, choice.mate, choice.line)
        if each.mate is not None:
            assert each.value == math.copysign(1, each.mate)
            assert len(each.line) <= 2 * abs(each.mate)
            if outcome := end.outcome():
                assert outcome.winner == position.player ^ (each.mate < 0)


def check_claims(position, choice):
    """Check a claim of a forced result against a search of every move, where that is short."""
    if choice.mate is None or abs(choice.mate) > 2 or position.game.past_forbids_moves:
        return
    plies = 2 * abs(choice.mate) - (choice.mate > 0)
    assert minimax(position, plies, choice.move)[0] == choice.value
    if choice.exact is not None:
        assert minimax(position, plies)[0] == choice.exact


@seeds
@pytest.mark.parametrize("name", TWO_PLAYER)
def test_the_answer_is_the_last_finished_depths_or_one_proved_better(name, seed):
    chance = random.Random(f"{name} {seed}")
    for _ in range(60):
        lines = chance.choice([1, 1, 1, 3])
        spec = alphabeta(chance, KEEP_THE_VALUE, f"lines={lines}, ")
        spec = "minimax" if chance.random() < 0.1 else spec
        position, limits = some_position(chance, name), Limits(nodes=some_nodes(chance, 20_000))
        reports, case = [], (spec, position, limits)
        choice = bots.load(spec).choose(position, limits, report=reports.append)
        check_is_of_a_piece(position, choice, limits)
        if choice.value is None:
            continue
        for each in choice.candidates:
            assert worth(each) == minimax(position, choice.depth, each.move), case
        if worth(choice) != minimax(position, choice.depth) and choice.depth > 1:
            finished = next(each for each in reports if each.depth == choice.depth - 1)
            assert worth(finished) == minimax(position, finished.depth), case
            assert worth(choice) > minimax(position, choice.depth, finished.move) or (
                choice.value == 1
            ), case
        if choice.exact is not None and choice.exact <= 0:
            assert worth(choice) == minimax(position, choice.depth), case


def test_a_score_outside_the_aspiration_window_is_never_reported():
    position = games.load("othello").start().play_all(["f5", "d6", "c3", "d3", "c4", "f4", "f6"])
    spec = "alphabeta(textbook=True, eval=material, hash_move=True, aspiration=True, pvs=True)"
    for nodes in range(500, 12_000, 50):
        choice = bots.load(spec).choose(position, Limits(nodes=nodes))
        exact = bots.load("alphabeta(textbook=True, eval=material)").choose(
            position.restricted_to([choice.move]), Limits(depth=choice.depth)
        )
        assert choice.score == exact.score, nodes


@seeds
@pytest.mark.parametrize("name", TWO_PLAYER)
def test_whatever_the_bot_and_the_limit_its_report_is_of_a_piece(name, seed):
    chance = random.Random(f"{name} {seed}")
    specs = ["minimax", "alphabeta", "alphabeta(lines=4)", "alphabeta(threads=3)"]
    specs += ["mcts", "mcts(threads=3)", "mcts(rave=True, solver=False, memory=0.05)"]
    specs += [f"level({level})" for level in (1, 3, 6)]
    specs += [alphabeta(chance, NAMES, f"lines={lines}, ") for lines in (1, 1, 1, 1, 2)]
    specs += ["zero"] * (name in ("tictactoe", "go5"))
    for spec in specs:
        bot, position = bots.load(spec, seed), some_position(chance, name)
        most = 150 if spec == "zero" else 1000 if "mcts" in spec else 20_000
        for _ in range(4):  # Later moves meet the tables and trees of earlier ones.
            limits = Limits(
                seconds=chance.choice([None, None, None, 1e-9]),
                nodes=some_nodes(chance, most),
                depth=chance.choice([None, None, 1, 2, 5]),
            )
            reports, may_solve = (
                [],
                bool(game_solver := position.game.solver) and game_solver.can_solve(position, 1),
            )
            choice = bot.choose(position, limits, report=reports.append)
            for each in (*reports, choice):
                check_is_of_a_piece(position, each, limits)
            check_claims(position, choice)
            # A game's own solver counts its nodes in batches.
            assert choice.nodes <= limits.nodes or may_solve, spec
            if (position := position.play(choice.move)).outcome():
                break


@seeds
def test_when_the_solver_is_cut_short_a_finished_search_answers(seed):
    chance, game, was_cut = random.Random(seed), games.load("othello"), set()
    for _ in range(12):
        position = random_game(game, chance.getrandbits(32), chance.randrange(46, 52))
        if position.outcome():
            continue
        limits = Limits(nodes=some_nodes(chance, 500) * 200)
        choice = bots.load("alphabeta(proof=True)").choose(position, limits)
        check_is_of_a_piece(position, choice, limits)
        was_cut.add(choice.exact is None)
        assert choice.value is not None
        if choice.exact is not None:
            margin = position.play_all(choice.line).outcome().score
            assert choice.exact == (-margin if position.player else margin)
    assert was_cut == {True, False}


@seeds
@pytest.mark.parametrize(
    "spec", ["bfs", "dfs", "greedy", "astar", "astar(weight=2)", "idastar", "best", "ants"]
)
def test_a_puzzle_search_gives_a_whole_solution_or_claims_nothing(spec, seed):
    chance, puzzle = random.Random(f"{spec} {seed}"), games.load("puzzle8")
    for _ in range(12):
        position = puzzle.shuffle(chance.getrandbits(32), chance.randrange(1, 30))
        shortest = bots.load("idastar").choose(position, Limits(nodes=10**9)).exact
        limits = Limits(nodes=some_nodes(chance, 10_000), depth=chance.choice([None, 5, 20]))
        choice = bots.load(spec, seed).choose(position, limits)
        assert choice.line[0] == choice.move and choice.nodes <= limits.nodes
        if choice.value is None:
            assert (len(choice.line), choice.exact) == (1, None)
            assert choice.explanation.startswith("No solution was found")
        else:
            assert position.play_all(choice.line).outcome()
            assert choice.depth == len(choice.line) <= (limits.depth or math.inf)
            assert choice.exact in (None, shortest) and choice.exact in (None, choice.depth)


@pytest.mark.parametrize(
    "spec", ["minimax", "alphabeta", "alphabeta(textbook=True)", "level(2, ladder=alphabeta)"]
)
def test_a_search_stopped_at_once_has_still_looked_at_every_move(spec):
    position, stop = games.load("chess").start().play_all(["f3", "e5", "g4"]), threading.Event()
    stop.set()
    choice = bots.load(spec).choose(position, Limits(depth=30), stop=stop)
    assert (choice.move, choice.mate, choice.depth) == ("d8h4", 1, 1)


@pytest.mark.parametrize("spec", ["alphabeta(threads=64)", "mcts(threads=64)"])
@pytest.mark.parametrize("limits", [Limits(seconds=0.02), Limits(nodes=640_000, seconds=0.02)])
def test_no_more_threads_run_than_there_are_cores(spec, limits, monkeypatch):
    """With more, the thread that watches the clock would wait for its turn behind them all."""
    jobs, run = [], Search.run
    monkeypatch.setattr(Search, "run", lambda *all: jobs.append(len(all) - 1) or run(*all))
    for module in ("engines.alphabeta.engine", "engines.mcts.search"):
        monkeypatch.setattr(f"{module}.usable_cores", lambda: 2)
    position = games.load("othello").start()
    bot = bots.load(spec)
    bot.choose(position, Limits(nodes=4000))
    assert bot.choose(position, limits).move in position.legal_moves()
    assert max(jobs) == 2


def test_the_number_of_cores_does_not_change_what_several_trees_find(monkeypatch):
    found = []
    for cores in (1, 2, 8):
        monkeypatch.setattr("engines.mcts.search.usable_cores", lambda cores=cores: cores)
        start = games.load("othello").start()
        found.append(bots.load("mcts(threads=5)", 1).choose(start, Limits(nodes=500)).candidates)
    assert found[0] == found[1] == found[2]


@pytest.mark.parametrize("spec", ["minimax", "alphabeta(textbook=True)", "mcts(solver=False)"])
def test_searches_obey_a_superko_from_long_ago(spec):
    position = first_moves(games.load("go5"), 1593)
    fresh = position.game.parse(str(position))
    [banned] = set(fresh.legal_moves()) - set(position.legal_moves())
    boards = [str(each)[:-2] for each in position.trail()]
    assert position.ply - boards.index(str(fresh.play(banned))[:-2]) > REMEMBERED_PLIES
    root, bot = position.previous.restricted_to([position.last_move]), bots.load(spec, 1)
    if spec.startswith("mcts"):
        bot.choose(root, Limits(nodes=200))
        assert bot._trees[0].nodes[1]["child_count"] == len(position.legal_moves())
    else:
        assert bot.choose(root, Limits(depth=2)).nodes == 2 + len(position.legal_moves())
