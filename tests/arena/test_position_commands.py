"""`arena analyse`, `solve` and `perft`, and how the command line refuses bad input."""

import subprocess
import sys
from itertools import pairwise
from xml.etree import ElementTree

import pytest

import bots
import games
from tests.support import arena, arena_json, random_game

MATE_IN_THREE = "1k6/8/8/2K5/8/8/8/7R w - - 0 1"


def test_help_loads_nothing_heavy():
    heavy = {"numba", "numpy", "pygame", "matplotlib", "scipy", "rich", "distributed"}
    code = f"import sys, arena.cli.main; print(*{heavy} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
    assert "tournament" in arena("--help").stdout


def test_games_and_bots_are_listed():
    assert [game["name"] for game in arena_json("games")] == games.names()
    for_puzzles = {bot["name"] for bot in arena_json("bots", "puzzle8")}
    assert {"astar", "random", "best"} <= for_puzzles
    assert not {"alphabeta", "mcts", "level", "uci"} & for_puzzles


def test_perft():
    assert arena_json("perft", "TicTacToe", 9)["nodes"] == 127_872


def test_analyse_reads_moves_as_people_write_them():
    found = arena_json("analyse", "chess", "--moves", "1. f3 e5, 2.g4", "--depth", 4)
    assert (found["move"], found["line"], found["mate"], found["value"]) == ("d8h4", ["d8h4"], 1, 1)
    assert found["explanation"] is None
    assert "Qh4#" in arena("analyse", "chess", "--moves", "f3 e5 g4", "--depth", 4).stdout


@pytest.mark.parametrize(
    ("game", "position", "value", "length"),
    [
        ("tictactoe", ".........", 0, 9),
        ("tictactoe", "XXXOO....", -1, 0),
        ("chess", MATE_IN_THREE, 1, 5),
        ("puzzle8", "8 6 7 2 5 4 3 0 1", 31, 31),
        ("puzzle8", "1 2 3 4 5 6 7 8 0", 0, 0),
    ],
)
def test_solve_proves_values(game, position, value, length):
    found = arena_json("solve", game, "--position", position)
    assert (found["value"], len(found["moves"])) == (value, length)


def test_solve_gives_the_same_disc_difference_by_any_search():
    position = random_game(games.load("othello"), 1, 52)
    found = arena_json("solve", "othello", "--position", position)
    assert position.play_all(found["moves"]).outcome().score == found["value"] != 0
    assert (
        arena_json("solve", "othello", "--position", position, "--bot", "minimax")["value"]
        == found["value"]
    )


@pytest.mark.parametrize(("komi", "value"), [(0.5, 1), (1, 0), (1.5, -1)])
def test_solve_respects_superko(komi, value):
    assert arena_json("solve", f"go(size=2, komi={komi})")["value"] == value


def test_solve_says_when_it_ran_out_of_budget():
    found = arena_json("solve", "chess", "--nodes", 1000)
    assert (found["value"], found["moves"]) == (None, [])
    assert "ran out of budget" in found["summary"]


def drawn_texts(tmp_path, *arguments):
    arena_json("analyse", *arguments, "--tree", tmp_path / "tree.svg")
    return [
        each.text for each in ElementTree.parse(tmp_path / "tree.svg").iterfind(".//{*}g/{*}text")
    ]


def test_a_tree_shows_every_node_and_cut_off(tmp_path):
    full = drawn_texts(tmp_path, "tictactoe", "--bot", "minimax", "--depth", 2)
    pruned = drawn_texts(tmp_path, "tictactoe", "--depth", 2)
    assert len(full) == 2 * (1 + 9 + 72)
    assert pruned[:2] == full[:2]
    cut = [int(text.split()[0]) for text in pruned[::2] if text.endswith("cut off")]
    assert len(pruned) // 2 - len(cut) + sum(cut) == 1 + 9 + 72 > len(pruned) // 2


def test_a_puzzle_tree_shows_the_order_of_expansion(tmp_path):
    texts = drawn_texts(tmp_path, "puzzle8", "--position", "1 2 3 4 5 6 0 7 8")
    assert list(zip(texts[::2], texts[1::2], strict=True)) == [
        ("start  #1", "0 + 2 = 2"),
        ("4", "1 + 3 = 4"),
        ("7  #2", "1 + 1 = 2"),
        ("5", "2 + 2 = 4"),
        ("8", "2 + 0 = 2"),
    ]


def test_the_tree_of_mcts_shows_each_first_moves_visits(tmp_path):
    arguments = ("tictactoe", "--bot", "mcts", "--nodes", 60, "--seed", 1)
    texts = drawn_texts(tmp_path, *arguments)
    boxes = {(label, (note or "").partition("×")[0]) for label, note in pairwise(texts)}
    assert ("start", "60") in boxes
    candidates = arena_json("analyse", *arguments)["candidates"]
    assert {(each["move"], str(each["visits"])) for each in candidates} <= boxes


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("perft", "chss", 1), "did you mean 'chess'"),
        (("perft", "tictactoe", 65), "from 0 to 64"),
        (("perft", "tictactoe", "deep"), "'DEPTH'"),
        (("analyze", "chess"), "analyse"),
        (("analyse", "tictactoe", "--position", "XXX......"), "as many marks"),
        (("analyse", "tictactoe", "--position", "XXXOO...."), "the game is over"),
        (("analyse", "tictactoe", "--moves", "b2 b2"), "taken"),
        (("analyse", "tictactoe", "--bot", "astar"), "does not suit tictactoe"),
        (("analyse", "tictactoe", "--nodes", 0), "above 0"),
        (("analyse", "tictactoe", "--depth", 9, "--tree", "unwritten.svg"), "lower --depth"),
        (("solve", "puzzle8", "--position", "8 1 2 0 4 3 7 6 5"), "unsolvable"),
    ],
)
def test_bad_input_gets_one_line_that_names_the_cause(arguments, cause):
    bots.load("alphabeta").prepare(games.load("tictactoe"))
    games.load("puzzle8").start()
    finished = arena(*arguments)
    assert (finished.returncode, finished.stdout) == (2, "")
    assert cause in finished.stderr
    assert len(finished.stderr.splitlines()) == 1
