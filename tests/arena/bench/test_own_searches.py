"""Users' own searches in the bench, and the bench from Python."""

import json
import random
from dataclasses import replace
from pathlib import Path

import pytest

import arena
import bots
from arena.bench import runner
from games import InputError
from tests.support import arena as command

SEARCH = """
import bots

def count(position, depth):
    if depth == 0:
        return 1
    return 1 + sum(count(position.play(move), depth - 1) for move in position.legal_moves())

def choose(position, limits):
    depth = limits.depth or 1
    return bots.Choice(position.legal_moves()[0], nodes=count(position, depth), depth=depth)
"""


@pytest.fixture(autouse=True)
def small(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(runner, "ONE_GAME", replace(runner.ONE_GAME, ablation_nodes=1000))


def test_a_function_and_an_evaluation_are_counted_against_depth():
    scope = {}
    exec(SEARCH, scope)

    def stubborn(position, limits):
        return bots.Choice(position.legal_moves()[0], nodes=9, depth=3)

    field = {
        "mine": scope["choose"],
        "flat": bots.load("minimax", eval=lambda position: 0, depth=2),
        "stubborn": stubborn,
    }
    rows = arena.run_bench("tictactoe", field, count=2, depth=2)
    assert [row.bot for row in rows] == [*field]
    counts = rows.nodes_by_depth
    assert counts["flat"] == counts["minimax"]
    assert len(counts["mine"]) >= 3
    assert counts["mine"] == sorted(counts["mine"])
    assert "stubborn" not in counts
    assert "stubborn is not shown" in repr(rows)
    assert "data:image/svg+xml" in rows._repr_html_()
    assert not [*Path().iterdir()]


def test_a_file_is_on_the_commands_page():
    Path("mine.py").write_text(SEARCH)
    finished = command("bench", "tictactoe", "--bot", "mine.py", "--count", 1, "--out", "out")
    assert "nodes against depth" in finished.stdout, finished.stderr
    stored = json.loads(Path("out/bench.json").read_text())
    assert [row["depth"] for row in stored["refinements"] if row["search"] == "mine"][:2] == [1, 2]


def test_a_function_that_fails_misses_the_problem_and_shows_why():
    def broken(position, limits):
        return [][0]

    [row] = rows = arena.run_bench("tictactoe", broken, count=2)
    assert (row.faults, row.solved) == (2, 0)
    assert "return [][0]" in rows.tracebacks["broken"]


def test_a_seed_fixes_a_functions_random_numbers():
    drawn = []

    def choose(position, limits):
        drawn.append(random.random())
        return position.legal_moves()[0]

    for seed in (1, 1, 2):
        arena.run_bench("tictactoe", choose, count=1, seed=seed)
    assert drawn[0] == drawn[1] != drawn[2]


def test_bad_input_is_one_line():
    with pytest.raises(InputError, match="'count' must be a whole number"):
        arena.run_bench("tictactoe", "random", count="3")
