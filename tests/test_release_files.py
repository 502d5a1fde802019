"""An event, weights and a training run that version 0.1.0 stored open whole."""

import csv
import shutil
from pathlib import Path

import pytest

import bots
import games
from engines.weights import load_archive
from tests.arena.tournament.fixtures import query
from tests.learning.support import train
from tests.support import ROOT, arena_json

STORED = ROOT / "tests" / "fixtures" / "release"
EVENT = "tournament", "tictactoe", "class", "--nodes", 10, "--seed", 1, "--out", "results"


@pytest.fixture
def copy_of(tmp_path, monkeypatch):
    return lambda name: monkeypatch.chdir(shutil.copytree(STORED / name, tmp_path / name))


def table(path):
    with Path(path).open(encoding="utf-8", newline="") as file:
        return [(row["name"], row["points"], row["forfeits"]) for row in csv.DictReader(file)]


def test_an_event_keeps_its_games_and_goes_on(copy_of):
    copy_of("event")
    before = query("results", "SELECT * FROM games")
    assert query("results", "PRAGMA user_version") == [(1,)]
    result = arena_json(*EVENT, "--games", 2)
    assert (result["played"], result["resumed"], result["seconds"]["ann"]) == (0, 6, None)
    assert [row[: len(before[0])] for row in query("results", "SELECT * FROM games")] == before
    assert table("results/standings.csv") == table(STORED / "event/results/standings.csv")
    assert Path("results/games.txt").read_text() == (STORED / "event/results/games.txt").read_text()
    longer = arena_json(*EVENT, "--games", 4, "--extend")
    assert (longer["played"], longer["resumed"]) == (6, 6)


def test_weights_give_the_values_that_they_gave():
    bot = bots.load(f"alphabeta(eval={str(STORED / 'training/best.npz')!r})")
    choice = bot.choose(games.load("tictactoe").start(), bots.Limits(depth=2))
    assert (choice.move, choice.score) == ("a3", 0.12)


def test_a_training_run_goes_on(copy_of):
    copy_of("training")
    before = load_archive(Path("checkpoint.npz"))[1]["history"]
    run = train(Path(), "tictactoe", "nnue(first_games=20, growth=1, width=16)", 60)
    assert [each.games for each in run.history] == [20, 40, 60]
    assert load_archive(Path("checkpoint.npz"))[1]["history"][:2] == before
