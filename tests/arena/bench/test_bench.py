import csv
import json
from itertools import pairwise, product

import pytest
from typer.testing import CliRunner

import games
from arena.bench import peers, rates
from arena.bench.ablation import run_ablation
from arena.bench.strength import rate
from arena.cli.main import app
from bots.uci import UciBot
from engines.alphabeta.refinements import can_use
from games.perft import Perft
from tests.support import arena_json, program

NEAR = "tiles\tlength\n1 2 3 4 5 6 0 7 8\t2\n1 2 3 4 0 6 7 5 8\t2\n"
BY_ONE_MOVE = """
def choose(position, limits):
    return max(position.legal_moves(), key=lambda move: {"7": 1, "5": 1, "8": 2}.get(move, 0))
"""


def bench(*arguments):
    return CliRunner().invoke(app, ["bench", *map(str, arguments)], catch_exceptions=False).stdout


def bench_json(*arguments):
    return json.loads(bench(*arguments, "--json"))


def test_the_command_gives_an_entry_for_each_bot():
    options = ["--bot", "astar", "--bot", "greedy", "--bot", "bfs(nodes=5)", "--count", 5]
    best, greedy, starved = arena_json("bench", "puzzle8", *options)
    assert (best["game"], best["bot"], best["total"]) == ("puzzle8", "astar", 5)
    assert (best["solved"], best["exact"], greedy["solved"], starved["solved"]) == (5, 5, 5, 0)
    assert greedy["length"] >= best["length"] == best["depth"]
    assert best["nodes_per_second"] == pytest.approx(best["nodes"] / best["seconds"])
    # The puzzle itself branches 1.7 ways, leaving out the move that goes back.
    assert 1 < best["branching"] < 2


def test_without_a_game_each_bot_plays_those_that_it_has_weights_or_rules_for():
    entries = bench_json("--bot", "qlearning", "--bot", "rules", "--count", 2)
    assert [(each["game"], each["bot"]) for each in entries] == [
        ("tictactoe", "qlearning"),
        ("tictactoe", "rules"),
    ]


def test_repeats_show_a_spread_and_a_seed_repeats_them():
    options = ["--bot", "random", "--bot", "minimax", "--nodes", 10**5, "--count", 6]
    chance, perfect = bench_json("tictactoe", *options, "--repeats", 6)
    low, high = chance["spread"]["solved"]
    assert low <= chance["solved"] <= high > low
    assert perfect["spread"]["solved"] == [6, 6]
    assert len(set(perfect["spread"]["nodes"])) == 1
    again = bench_json("tictactoe", *options, "--repeats", 6)[0]
    assert again["spread"]["solved"] == [low, high]


def test_peak_memory_tells_breadth_first_from_ida_star():
    options = ["--bot", "bfs(memory=40)", "--bot", "idastar", "--count", 1, "--nodes", 10**7]
    hungry, lean = bench_json("puzzle15", *options)
    # One fills over half of its 40 MB and the other keeps a stack. Python's own may move by 8 MB.
    assert lean["peak_megabytes"] < 8
    assert 40 / 2 < hungry["peak_megabytes"] < 40 + 8


def test_users_bots_are_played_move_by_move_and_a_crash_ends_nothing(tmp_path):
    (tmp_path / "near.tsv").write_text(NEAR)
    (tmp_path / "stepper.py").write_text(BY_ONE_MOVE)
    (tmp_path / "broken.py").write_text("def choose(position, limits):\n    return 1 / 0\n")
    options = ["--bot", tmp_path / "broken.py", "--bot", tmp_path / "stepper.py"]
    broken, stepper = bench_json("puzzle8", "--suite", tmp_path / "near.tsv", *options)
    assert (broken["solved"], broken["faults"]) == (0, 2)
    assert (stepper["bot"], stepper["solved"], stepper["length"]) == ("stepper", 2, 2)
    assert stepper["peak_megabytes"] > 10  # Its whole process: Python alone takes that much.


def test_the_report_has_its_plots_and_keeps_names_as_text(tmp_path):
    name = "=<b>$x_1$"
    options = ["--bot", f"alphabeta(name='{name}')", "--bot", "mcts", "--nodes", 300, "--count", 3]
    printed = bench("tictactoe", *options, "--games", 2, "--out", tmp_path)
    assert name in printed
    page = (tmp_path / "bench.html").read_text(encoding="utf-8")
    assert page.count("<svg") == 3
    assert "<b>" not in page
    assert "=&lt;b&gt;$x_1$" in page
    with (tmp_path / "bench.csv").open(encoding="utf-8", newline="") as file:
        assert [row["bot"] for row in csv.DictReader(file)] == [f"'{name}", "mcts"]
    stored = json.loads((tmp_path / "bench.json").read_text(encoding="utf-8"))
    assert (stored["version"], len(stored["problems"]), len(stored["strength"])) == (1, 6, 6)
    bench("puzzle8", "--bot", "astar", "--count", 3, "--out", tmp_path)
    assert "Length of the shortest" in (tmp_path / "bench.html").read_text(encoding="utf-8")
    assert not (tmp_path / "bench-strength.csv").exists()


def test_each_refinement_has_a_row_and_pruning_saves_nodes():
    ablation = run_ablation(games.load("othello"), seed=0, budget=3000)
    minimax, textbook, *_, last = ablation.variants
    assert (minimax.name, textbook.name) == ("minimax", "alpha-beta")
    depth = len(minimax.nodes)
    assert ablation.change(1) == textbook.nodes[depth - 1] / minimax.nodes[-1] < 1
    assert len(last.nodes) > len(minimax.nodes)
    assert "+ killers" in [variant.name for variant in ablation.variants]


@pytest.mark.parametrize("name", ["tictactoe", "checkers", "othello", "chess", "go5"])
def test_only_refinements_that_change_the_search_are_shown(name):
    game = games.load(name)
    variants = run_ablation(game, seed=0, budget=1000).variants
    assert all(below.nodes != above.nodes for below, above in pairwise(variants))
    assert all(can_use(game, variant.name.removeprefix("+ ")) for variant in variants[2:])


@pytest.mark.parametrize(
    "name", ["bench.csv", "bench-strength.csv", "bench.json", "bench.html", "peers.csv"]
)
@pytest.mark.parametrize("holds_a_report", [False, True])
def test_a_file_of_the_users_own_is_never_replaced(tmp_path, name, holds_a_report, monkeypatch):
    comparison = peers.Comparison("tictactoe", "work", "nodes/s", lambda: 1)
    monkeypatch.setattr(peers, "comparisons", lambda: [comparison])
    work = ["--peers"] if name == "peers.csv" else ["--bot", "random", "--count", 1]
    for _ in range(2 * holds_a_report):
        bench("tictactoe", *work, "--out", tmp_path)
    (tmp_path / name).write_text("[1, 2]\n")
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    with pytest.raises(games.InputError, match="would be overwritten"):
        bench("tictactoe", *work, "--out", tmp_path)
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_the_stronger_bot_is_rated_higher():
    specs = {"weak": "random", "strong": "alphabeta(depth=2, memory=1)"}
    ratings = rate(games.load("othello"), specs, [1, 2], games=2, seed=0).ratings
    assert sum(each.points for each in ratings) == sum(each.games for each in ratings) / 2 == 12
    assert [(each.bot, each.seconds) for each in ratings] == [*product(specs, [1, 2])]
    assert min(each.elo for each in ratings[2:]) > max(each.elo for each in ratings[:2])


def test_a_bot_meets_only_those_with_the_same_or_the_next_time():
    ratings = rate(games.load("tictactoe"), {"any": "random"}, [1, 2, 3], games=3, seed=0).ratings
    assert [each.games for each in ratings] == [4, 8, 4]


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ("--suite x.epd", "name the suite's game"),
        ("tictactoe --bot bfs", "does not suit"),
        ("--bot zero(net='missing.npz')", "cannot read weights from missing.npz"),
        ("tictactoe --count 0", "--count must be"),
        ("tictactoe --repeats 0", "--repeats must be"),
        ("tictactoe --think 1", "at least twice"),
        ("tictactoe --think 1 --think -1", "above 0"),
        ("tictactoe --peers --bot mcts", "fixed work"),
        ("go5 --peers", "unknown game for --peers"),
    ],
)
def test_bad_options_are_refused_before_any_work(arguments, reason):
    with pytest.raises(games.InputError, match=reason):
        bench(*arguments.split())


def test_a_missing_peer_is_named_and_our_side_is_still_timed(monkeypatch):
    monkeypatch.setattr(rates, "SAMPLE_SECONDS", 0.01)
    monkeypatch.setattr(rates, "is_installed", lambda peer: False)
    uct = next(peers.run_comparisons("tictactoe", 1, cold=False))
    assert uct["value"] > 0
    assert (uct["ratio"], uct["peer_value"]) == (None, None)
    assert peers.tabulate_comparisons([uct]).warnings == [
        "open-spiel is not installed, so it was skipped"
    ]


def test_a_comparison_gives_the_ratio_of_medians(monkeypatch):
    ours, theirs = iter([9, 1, 3]), iter([2, 2, 8])
    comparison = peers.Comparison("chess", "work", "nodes/s", ours.__next__, "sh", theirs.__next__)
    monkeypatch.setattr(peers, "comparisons", lambda: [comparison])
    monkeypatch.setattr(rates, "is_installed", lambda peer: True)
    (result,) = peers.run_comparisons(None, 3, cold=True)
    assert (result["value"], result["ratio"], result["lowest"]) == (3, 1.5, 1)


def test_an_engine_counts_the_same_sequences_as_we_do():
    position = games.load("chess").start().play_all(["e2e4", "d7d5"])
    with UciBot(program("stockfish")) as engine:
        engine.prepare(position.game)
        assert engine.perft(position, 3) == Perft(position, 3).count()


def test_a_peers_file_of_the_first_release_is_replaced(tmp_path, monkeypatch):
    monkeypatch.setattr(peers, "comparisons", lambda: [peers.Comparison("go", "w", "s", lambda: 7)])
    old = "game,work,unit,value,lowest,highest,target,"
    old += "peer,peer_value,ratio,target_ratio,met,skipped"
    (tmp_path / "peers.csv").write_text(f"{old}\n")
    bench("--peers", "--out", tmp_path)
    with (tmp_path / "peers.csv").open(encoding="utf-8", newline="") as file:
        assert [row["value"] for row in csv.DictReader(file)] == ["7"]
