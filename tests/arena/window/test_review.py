"""The coach in the window: marks, reasons, second tries, and reviews that are saved."""

import pytest

import games
from arena.review import read_review, without_review
from arena.window.model.review import has_refutation
from games import formats
from games.record import Record
from tests.arena.window.test_analysis import SIX, open_text, texts_drawn
from tests.arena.window.test_saving import save
from tests.support import random_game

HUNG_QUEEN = "1. e4 d5 2. Qg4 {Oh} h6 3. Qf3 *"


def review(window):
    window.click("Review")
    finish(window)


def finish(window):
    window.until(lambda: not window.controller.reviewer.is_running)


@pytest.fixture
def at_blunder(window, tmp_path):
    open_text(window, tmp_path, HUNG_QUEEN)
    review(window)
    window.click("mistake 3")
    return window


def attempt(window, move):
    window.move(move)
    window.until(lambda: not window.status.is_busy)
    return window.status


def test_a_blunder_has_its_mark_its_sentence_and_its_refutation(at_blunder, monkeypatch):
    window = at_blunder
    assert window.status.title == "Blunder: Qg4??"
    assert "the queen" in window.status.detail and "Bxg4" in window.status.detail
    accuracies = {f"{window.controller.review.accuracy(side):.0f}% accuracy" for side in (0, 1)}
    assert accuracies <= {*texts_drawn(window, monkeypatch)}
    refutation = window.controller.reviewer.mistake.refutation
    window.click("Show why")
    window.press(*["Ctrl+W"] * (len(refutation) - 1))
    assert window.controller.shown.history[3:] == refutation and refutation[0] == "c8g4"
    assert window.status.title == "Blunder: Qg4??"
    window.click("Next mistake")
    assert window.status.title == "Blunder: h6??"
    assert window.screen.line.labels == ["e4", "d5", "Qg4", "h6", "Qf3"]


def test_trying_again_hides_the_answer_and_judges_each_try(at_blunder, monkeypatch):
    window, controller = at_blunder, at_blunder.controller
    best = controller.reviewer.mistake.recommended.shown(0)
    window.click("Try again")
    before = controller.navigator.node
    replies = len(before.children)
    assert window.status.title == "Find a better move for White" and controller.ply == 2
    assert best not in " ".join(texts_drawn(window, monkeypatch))
    status = attempt(window, "Ba6")
    assert status.title.endswith(("Ba6?", "Ba6??")) and "xa6" in status.detail
    assert (
        best not in " ".join(texts_drawn(window, monkeypatch)) and not controller.analyst.position
    )
    window.click("Try again")
    assert len(before.children) == replies
    assert attempt(window, best).title == f"Yes: {best} is best"


def test_a_missed_win_is_shown_by_the_line_that_was_missed(window, tmp_path):
    open_text(window, tmp_path, "1. f3 e5 2. g4 a6 *")
    review(window)
    window.click("mistake 4", "Show why")
    assert window.controller.shown.last_move == "d8h4" and window.status.title == "Best: Qh4#"


def test_the_answer_can_be_asked_for(at_blunder):
    mistake = at_blunder.controller.reviewer.mistake
    at_blunder.click("Try again", "Answer")
    assert at_blunder.controller.shown.history[2:] == (mistake.best,)
    assert at_blunder.status.title == f"Best: {mistake.recommended.shown(0)}"


def test_a_move_in_a_review_starts_a_side_line_with_analysis(at_blunder):
    controller = at_blunder.controller
    at_blunder.move("a6")
    at_blunder.until(lambda: controller.analysis)
    assert controller.analysis.position.history[-1] == "a7a6" and not controller.shows_review
    at_blunder.click("Tab: Review")
    assert at_blunder.status.title == "Blunder: Qg4??"
    at_blunder.click("Tab: Analysis")
    at_blunder.until(lambda: controller.analysis)
    assert controller.review and controller.analysis.position.history[-1] == "d1g4"


def test_a_review_is_saved_comes_back_and_can_be_taken_out(at_blunder, tmp_path):
    window, [original] = at_blunder, formats.read(tmp_path / "game.pgn")
    sentence = window.status.detail
    save(window, path := tmp_path / "reviewed.pgn")
    [saved] = formats.read(path)
    assert read_review(saved).mistakes.keys() == window.controller.review.mistakes.keys()
    assert without_review(saved) == original
    window.drop(path)
    assert not window.controller.reviewer.is_running
    window.click("mistake 3")
    assert window.status.detail == sentence and sentence in saved.comments[3]
    window.click("Review switch")
    assert window.controller.record() == original
    review(window)
    assert window.controller.record().comments[3] == saved.comments[3]


def test_a_deeper_review_takes_the_place_of_the_first(at_blunder):
    window, first = at_blunder, at_blunder.controller.review
    effort = window.controller.reviewer.effort
    window.click("Show why")
    window.press("Z")
    finish(window)
    assert window.controller.reviewer.effort == 4 * effort and window.controller.review is not first
    assert window.controller.record().comments[3].count("Blunder.") == 1


def test_playing_on_from_a_review_and_coming_back(at_blunder):
    at_blunder.click("Play on from here")
    assert at_blunder.session.people == [1] and at_blunder.session.position.ply == 3
    at_blunder.click("Back to the review")
    assert at_blunder.status.title == "Blunder: Qg4??"


def test_a_take_back_ends_the_review_of_a_played_game(window):
    window.start("tictactoe")
    window.move("a1", "b1", "a2", "b2", "a3")
    review(window)
    assert window.controller.review.counts(1)["blunder"]
    window.click("Take back")
    assert window.controller.review is None and window.controller.record().comments == {}


@pytest.mark.parametrize("name", SIX[1:])
def test_every_games_mistakes_can_be_shown_and_tried_again(window, tmp_path, name):
    game = games.load(name)
    played = Record.of(random_game(game, seed=2, plies=14))
    open_text(window, tmp_path, formats.write(played), "game" + formats.suffix(game))
    review(window)
    window.click("Next mistake")
    mistake = window.controller.reviewer.mistake
    assert window.status.title.endswith(mistake.mark)
    window.click("Show why")
    shown = (
        mistake.played.positions[2:3]
        if has_refutation(mistake)
        else mistake.recommended.positions[1:2]
    )
    assert [window.controller.shown] == shown
    window.click("Try again")
    assert attempt(window, mistake.best).title.startswith("Yes")
    assert window.controller.record().moves == played.moves


def test_an_analyst_with_no_evaluation_hands_the_review_over(window, tmp_path):
    open_text(window, tmp_path, HUNG_QUEEN)
    window.controller.change_analyst("random")
    review(window)
    assert "random gives no evaluation" in window.app.notice
    assert 2 in window.controller.review.mistakes
