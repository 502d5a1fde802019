"""The explorer of the analysis board."""

import gzip

import pytest

from arena.window.screens import opening

GAMES = """
[White "Ann"] [Black "Bob"] [Result "1-0"] 1. e4 e5 {Solid} 2. Nf3 1-0

[White "Cy"] [Black "Di"] [Result "0-1"] 1. e4 c5 0-1

[White "Ed"] [Black "Flo"] [Result "1/2-1/2"] 1. d4 d5 1/2-1/2
"""


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "club.pgn.gz"
    path.write_bytes(gzip.compress(GAMES.encode()))
    return path


def analyse(window):
    opening.analyse(window.app, "chess")
    window.settle()


def finding(window):
    explorer = window.controller.explorer
    window.until(
        lambda: (
            explorer.finding and explorer.finding.recollection.position is window.controller.shown
        )
    )
    return explorer.finding


def test_a_dropped_file_shows_moves_and_games_which_can_be_played_and_opened(window, file):
    analyse(window)
    window.click("Explorer")
    window.drop(file)
    assert finding(window).summary == "3 of 3 games had this position"
    assert {"explore e4", "explore d4"} <= {*window.names()}
    window.click("explore e4")
    assert [*finding(window).labels.values()] == ["c5", "e5"]
    window.click("Explorer: Games", "game 1")
    assert window.session.loaded.record.comments == {2: "Solid"}
    assert window.controller.shown.history == ("e2e4",)
    window.click("Back to the analysis")
    assert window.screen.line.labels == ["e4"] and window.controller.ply == 1
    window.enter("e6")
    assert finding(window).summary == "No game had this. 3 came near, 2 to 4 cells off"


def test_the_file_is_remembered_and_a_bad_one_does_not_replace_it(open_window, file, tmp_path):
    window = open_window()
    analyse(window)
    window.click("Explorer", "Explore a file")
    window.type(str(file))
    window.press("Enter")
    finding(window)
    (other := tmp_path / "othello.txt").write_text("f5d6c3 1-0")
    window.drop(other)
    window.until(lambda: window.controller.explorer.problem)
    assert window.controller.explorer.problem == "othello.txt, game 1: it is of othello, not chess"
    window = open_window()
    analyse(window)
    assert len(finding(window).recollection) == 3


def test_it_gives_no_advice_during_play_where_a_dropped_file_opens_as_ever(window, file):
    window.app.settings.explorer = True
    window.start("chess")
    window.drop(file)
    assert window.dialog.title.startswith(file.name) and window.controller.explorer.path is None
