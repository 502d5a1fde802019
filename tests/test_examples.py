"""The manual's examples work from outside the project: a bot's file, and a game's package."""

import os
import runpy
import shutil
import subprocess
import sys

import pytest

from tests.support import ROOT, arena_json, lay_out_example


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """Return an environment that finds the example package."""
    site = lay_out_example(tmp_path_factory.mktemp("site"))
    return os.environ | {"PYTHONPATH": os.pathsep.join([str(site), str(ROOT)])}


def test_a_new_game_is_searched_trained_and_played_in_tournaments(installed, tmp_path):
    def run(*arguments):
        return arena_json(*arguments, env=installed, cwd=tmp_path)

    assert run("perft", "connect4", 8)["nodes"] == 5_673_234
    trained = run("train", "connect4", "td", "--games", 3000, "--seed", 1)
    assert trained["generations"][-1]["elo"] > 100
    field = trained["bot"], "mcts", "random", ROOT / "docs/examples/my_bot.py"
    options = "--games", 4, "--movetime", 0.01, "--seed", 1, "--out", "cup"
    standings = run("tournament", "connect4", *field, *options)["standings"]
    assert standings[0]["name"].startswith(("alphabeta", "mcts"))
    assert [each["game"] for each in run("replay", "cup/games.txt")] == ["connect4"] * 24


def test_a_new_game_can_be_played_in_the_window(installed):
    script = """
from tests.arena.window.driver import Driver
window = Driver()
window.until(lambda: "More games" in window.names())
window.click("More games", "Connect Four", "O", "Person", "Play")
window.move(*"4455667")
print(window.session.result.winner, window.session.result.reason)
window.app.close(60)
"""
    environment = installed | {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}
    environment["PLYGROUND_DATA"] = os.environ["PLYGROUND_DATA"]
    command = [sys.executable, "-c", script]
    finished = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert finished.stdout.endswith("0 four in a row\n"), finished.stderr


def test_the_agent_learns_and_then_plays_as_a_bot(tmp_path):
    file = shutil.copy(ROOT / "docs/examples/agent.py", tmp_path)
    runpy.run_path(file)["train"](rounds=100)
    match = arena_json(
        "match", "othello", file, "random", "--games", 100, "--seed", 1, cwd=tmp_path
    )
    # An agent that had learned nothing would score 0.5, give or take 0.05.
    assert match["forfeits"] == 0 and match["score"] > 0.65
