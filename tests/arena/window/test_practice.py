"""Puzzles, profiles, progress and the rules, as a person meets them."""

import json
import os
import threading
import time
from itertools import islice
from pathlib import Path

import pytest

import games
from arena.window.model import problems
from arena.window.model.answers import Question
from arena.window.model.practice import Stage
from arena.window.model.profile import DAY, INTERVALS, Problem, Profile
from arena.window.screens.home import Home
from tests.support import ROOT

PERFECT = "alphabeta(depth=9)"


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr("arena.window.model.practice.STEP_SECONDS", 0.001)


def wait_for(window, *stages):
    practice = window.screen.practice
    window.until(lambda: practice.stage in stages or window.dialog)
    assert practice.stage in stages, vars(window.dialog)
    return practice


def answer(window, move):
    practice = window.screen.practice
    window.until(lambda: window.screen.view.is_movable)
    position = practice.question.position
    window.click(*position.game.clicks(position, move))
    return wait_for(window, Stage.ASKING, Stage.WRONG, Stage.SOLVED)


def lose_a_game(window, opponent=PERFECT):
    """Answer the centre with an edge, which loses."""
    window.start("tictactoe", opponent, "human", position="....X....")
    window.move("a2")
    window.press("Ctrl+X", "Enter")
    window.app.go_home()


def test_a_mistake_comes_back_until_it_is_learned(open_window, monkeypatch):
    window = open_window()
    lose_a_game(window)
    window.click("Tic-tac-toe", "Puzzles")
    practice = wait_for(window, Stage.ASKING)
    assert practice.task.startswith("You played a2 here, in your game against alphabeta")
    assert answer(window, "b1").stage is Stage.WRONG and practice.words.startswith("b1 ")
    window.click("Try again")
    assert answer(window, "c3").stage is Stage.SOLVED
    assert practice.comes_back == "This puzzle comes back in 10 minutes."
    window.click("Puzzles: Your mistakes")
    assert "comes back in 10 minutes" in wait_for(window, Stage.EMPTY).words

    later = time.time() + INTERVALS[0]
    monkeypatch.setattr(time, "time", lambda: later)
    window = open_window()
    assert window.screen.actions()["puzzles"].label == "Puzzles: 1 due"
    window.click("Puzzles")
    wait_for(window, Stage.ASKING)
    practice = answer(window, "a1")
    assert practice.comes_back == "This puzzle comes back in 18 hours."
    assert vars(practice.profile.tally(["tictactoe"])) == {"tried": 2, "solved": 1}
    window.click("Next puzzle")
    assert wait_for(window, Stage.ASKING).question.problem.kind != "mistake"


def test_each_success_lengthens_the_wait_and_a_miss_resets_it():
    problem, profile, waits = Problem("chess", "chess", "", "", "tactic"), Profile(), []
    profile.record("easy", problem, True, 0)
    assert not profile.problems
    for is_right in (False, True, True, False, *[True] * len(INTERVALS)):
        profile.record("key", profile.problems.get("key", problem), is_right, 0)
        waits.append(profile.problems["key"].due / DAY)
    assert waits[1:3] + waits[4:9] == [0.75, 3, 0.75, 3, 7, 21, 60] and waits[0] == waits[3] < 0.01
    assert profile.problems["key"].is_learned and not profile.due(["chess"], 1e12)


def test_a_hint_or_the_solution_counts_as_a_miss(window):
    window.click("Sliding puzzle", "Puzzles")
    practice = wait_for(window, Stage.ASKING)
    for _ in range(practice.question.length):
        window.click("Hint")
        window.until(lambda: practice.hint)
        answer(window, practice.hint)
    assert practice.stage is Stage.SOLVED and practice.line[-1].outcome()
    window.press("Enter")
    wait_for(window, Stage.ASKING)
    window.click("Solution")
    assert wait_for(window, Stage.REVEALED).line[-1].outcome()
    assert practice.profile.tally(["puzzle8"]).solved == 0 and len(practice.profile.problems) == 2
    window.click("Analyse")
    assert window.controller.shown == practice.line[0]


def test_a_mate_is_played_out_against_the_best_defence(window):
    start = "7k/8/8/8/8/8/R7/1R2K3 w - - 0 1"
    key = problems.key_of(games.load("chess").parse(start))
    damaged = Problem("chess", "chess", start, "e2e4", "mate")
    window.app.store.profile.problems = {
        "damaged": damaged,
        key: Problem("chess", "chess", start, "", "mate", length=2, due=1),
    }
    window.click("Puzzles")
    wait_for(window, Stage.ASKING)
    assert answer(window, "a2a3").stage is Stage.WRONG
    window.press("Enter")
    assert answer(window, "a2a7").words == "Right so far. 1 move to go."
    practice = answer(window, "b1b8")
    assert (practice.words, practice.labels) == ("Checkmate.", ["Ra7", "Kg8", "Rb8#"])


@pytest.mark.parametrize(
    "name",
    [
        "tictactoe",
        "puzzle8",
        *(
            pytest.param(name, marks=pytest.mark.slow)
            for name in ("chess", "checkers", "othello", "go5")
        ),
    ],
)
def test_the_solution_of_each_generated_puzzle_is_accepted(name):
    game, stop = games.load(name), threading.Event()
    made = list(islice(problems.generated(game, 1, stop), 3))
    assert len(made) == 3
    with problems.coach_for(game, stop) as coach:
        for problem in made:
            position = game.parse(problem.start).play_all(problem.moves.split())
            question = Question(problem, position, problem.length)
            solution = question.solution(coach, stop)
            assert question.judge(solution.line[0], coach, stop).is_right, problem


def test_each_profile_has_its_own_games_and_rating(open_window):
    window = open_window()
    window.start("tictactoe", "human", "adaptive")
    window.move("b2")
    window.press("Ctrl+X", "Enter")
    window.app.go_home()
    window.click("Profile", "New profile")
    window.type("player")
    window.press("Enter")
    window.type("Zoë <b>")
    window.press("Enter")
    window.start("tictactoe", "human", "adaptive")
    assert window.session.seats[1].spec == "level(2)"
    assert window.session.record().players[0] == "Zoë <b>"

    window = open_window()
    store = window.app.store
    assert store.profile.name == "Zoë <b>" and not list(store.games())
    window.click("Profile", "Remove", "Remove")
    window.until(lambda: window.screen.histories)
    window.click("Progress", "Tic-tac-toe")
    assert window.dialog.tabs[0] == ("Tic-tac-toe", "1.0")
    window.click("game 1")
    assert window.session.result.reason == "resignation"
    assert [*open_window().app.store.profiles] == ["first"]


def test_a_damaged_profile_is_set_aside_and_keeps_its_games(open_window):
    window = open_window()
    profile = window.app.store.add_profile("Ann")
    window.app.settings.profile = profile.identity
    lose_a_game(window)
    window = open_window()
    folder = Path(os.environ["PLYGROUND_DATA"], "profiles")
    (folder / f"{profile.identity}.json").write_text(json.dumps({"format": 1, "problems": 3}))
    window = open_window()
    assert "is damaged" in window.app.notice and len(list(folder.glob("*.unread"))) == 1
    assert len(list(window.app.store.games())) == 1 and isinstance(window.screen, Home)


def test_the_rules_open_during_play_and_every_page_draws(window):
    window.start("tictactoe")
    window.move("b2")
    window.press("F1")
    dialog = window.dialog
    for index in range(len(dialog.pages)):
        assert dialog.current == index and dialog.pages[index][0].title in window.names()
        window.press("↓")
    window.press("Esc")
    window.move("a1")


def test_an_illegal_click_or_drag_says_why(window):
    window.start("chess", position="4k3/4r3/8/8/8/8/P3N3/4K3 w - - 0 1")
    window.click((6, 4))
    assert window.app.notice.endswith("is pinned to its king by the rook on e7")
    window.drag((6, 0), (5, 1))
    assert window.app.notice.endswith("a pawn moves diagonally only to capture")
    window.click((6, 0), (3, 0))
    assert window.app.notice.startswith("Not allowed: the pawn on a2 cannot move to a5")
    window.start("othello")
    window.click((0, 0))
    assert "flips no disc" in window.app.notice


@pytest.mark.slow
def test_a_game_from_a_file_has_rules_reasons_and_puzzles(window):
    window.start(str(ROOT / "docs/examples/connect_four/connect_four.py"))
    game = window.session.game
    window.press("F1")
    assert window.dialog.pages[0][0].title == "How to play" and "How to play" in window.names()
    window.press("Esc")
    window.click((0, 0))
    assert window.app.notice.startswith("Not allowed: ")
    window.app.practise(game.spec, (game.name,))
    window.settle()
    wait_for(window, Stage.ASKING)
    window.click("Solution")
    assert len(wait_for(window, Stage.REVEALED).line) > 1
