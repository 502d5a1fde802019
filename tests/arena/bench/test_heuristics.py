"""The bench's verdict on a user's heuristic."""

import json

import numpy as np
import pytest

import bots
import games
from arena.bench.heuristics import check_heuristic
from tests.support import arena

EIGHT, FIFTEEN = games.load("puzzle8"), games.load("puzzle15")
HARDEST = EIGHT.parse("8 6 7 2 5 4 3 0 1")
manhattan = bots.heuristic("manhattan")


def check(function, puzzle=EIGHT, **options):
    return check_heuristic(bots.load("astar", heuristic=function), puzzle, **options)


def distance(puzzle, text):
    return bots.load("idastar").choose(puzzle.parse(text), bots.Limits(nodes=10**9)).exact


def test_every_position_is_tried_for_the_goal_in_use_and_rounding_is_no_flaw():
    tenth = np.float32(0.1)
    puzzle = EIGHT.with_goal("1 2 3 8 0 4 7 6 5")
    found = check(lambda position: float(tenth) * 10 * manhattan(position) + 1e-9, puzzle)
    assert (found.positions, found.coverage) == (181_440, "all")
    assert (found.admissible, found.consistent, found.zero_at_goal) == (True, True, True)


def test_a_flaw_in_a_single_position_is_found():
    key = HARDEST.key
    found = check(lambda position: 31.01 if position.key == key else 0)
    assert vars(found.overestimate) == {"position": str(HARDEST), "estimate": 31.01, "distance": 31}
    assert (found.admissible, found.inconsistency.position) == (False, str(HARDEST))


@pytest.mark.parametrize("puzzle", [EIGHT, FIFTEEN], ids=str)
def test_an_admissible_heuristic_may_be_inconsistent(puzzle):
    def patchy(position):
        return manhattan(position) * (position.grid[0, 0] == 1) - 0.5

    found = check(patchy, puzzle)
    assert (found.admissible, found.consistent, found.at_goal) == (True, False, -0.5)
    steep = found.inconsistency
    before = puzzle.parse(steep.position)
    assert (patchy(before), patchy(before.play(steep.move))) == (
        steep.estimate,
        steep.estimate_after,
    )
    assert steep.estimate - steep.estimate_after > 1
    assert not found.zero_at_goal


def test_the_fifteen_puzzle_is_sampled_with_true_distances():
    found = check(lambda position: manhattan(position) + 9 * (manhattan(position) > 30), FIFTEEN)
    assert (found.coverage, found.admissible) == ("sample", False)
    assert distance(FIFTEEN, found.overestimate.position) == found.overestimate.distance


def test_a_failure_names_its_position_and_passes_nothing():
    found = check(lambda position: 0 / (position.key != HARDEST.key))
    assert (found.admissible, found.consistent) == (None, None)
    assert found.failure == f"in {HARDEST}, ZeroDivisionError: division by zero"


def test_a_check_that_runs_out_of_time_says_so():
    found = check(lambda position: 0, seconds=1e-9)
    assert (found.positions, found.coverage) == (1, "nearest")


COUNTS_THE_BLANK = "def heuristic(position):\n    return (position.grid != position.goal).sum()\n"
FAILS = """
def heuristic(position):
    return 0 / (str(position) != "1 2 3 4 0 5 7 8 6")
"""


def test_the_command_judges_a_file_in_the_terminal_the_json_and_the_page(tmp_path):
    (tmp_path / "blank.py").write_text(COUNTS_THE_BLANK)
    command = [
        "bench",
        "puzzle8",
        "--count",
        "1",
        "--nodes",
        "50",
        "--bot",
        "astar",
        "--out",
        "out",
    ]
    finished = arena(*command, "--bot", "astar(heuristic='blank.py')", cwd=tmp_path)
    ours, theirs = json.loads((tmp_path / "out/bench.json").read_text())["results"]
    assert (ours["admissible"], ours["heuristic"]) == (None, None)
    assert (theirs["admissible"], theirs["consistent"]) == (False, False)
    assert theirs["nodes"] <= 50  # A search that fails is not asked again.
    high = theirs["heuristic"]["overestimate"]
    assert (high["estimate"], high["distance"], distance(EIGHT, high["position"])) == (2, 1, 1)
    sentence = (
        f"Not admissible: it gives 2 for {high['position']}, but a shortest solution has 1 move"
    )
    assert sentence in finished.stdout
    assert sentence in (tmp_path / "out/bench.html").read_text("utf-8")


def test_a_files_failure_names_its_position_and_its_line(tmp_path):
    (tmp_path / "fails.py").write_text(FAILS)
    with bots.load("astar", heuristic=str(tmp_path / "fails.py")) as bot:
        failure = check_heuristic(bot, EIGHT).failure
    assert failure.startswith("in 1 2 3 4 0 5 7 8 6, ZeroDivisionError")
    assert "fails.py, line 3" in failure
