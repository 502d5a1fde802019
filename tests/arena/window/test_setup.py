"""Clocks, handicaps, offers of a draw, and the count in Go."""

import pytest

import games
from arena.window.model.clocks import ClockSetting
from arena.window.model.counting import Count, Estimate
from arena.window.model.draw_offers import reply_to_offer
from arena.window.model.setup import Setup
from bots import Choice
from games import InputError, formats

BOT = "alphabeta(depth=9)"


@pytest.mark.parametrize(
    ("text", "setting", "name"),
    [
        ("7+2", (420, 2, None), "7 min + 2 s"),
        ("0:30", (30, 0, None), "30 s"),
        ("0,5 + 1", (30, 1, None), "30 s + 1 s"),
        ("0+5", (0, 5, None), "0 min + 5 s"),
        ("40/90+30", (5400, 30, 40), "40 in 90 min + 30 s"),
    ],
)
def test_a_clock_is_typed_in_minutes(text, setting, name):
    clock = ClockSetting.read(text)
    assert (clock, str(clock), ClockSetting.read(clock.typed)) == (setting, name, setting)


@pytest.mark.parametrize("text", ["soon", "0", "0/5", "40/0+1", "-1", "1:75", "9" * 400])
def test_a_clock_that_cannot_run_is_refused(text):
    with pytest.raises(InputError):
        ClockSetting.read(text)


def test_any_clock_and_a_handicap_from_the_home_screen(window):
    window.click("Go", "White", "Person", "Clock", "Another clock...")
    window.type("soon")
    window.press("Enter")
    window.type("7+2")
    window.press("Enter")
    window.click("Handicap: More", "Handicap: More", "Play")
    session = window.session
    assert session.referee.control.tc == "420+2" and session.game.spec == "go(komi=0.5)"
    assert (session.position.player, str(session.position).count("X")) == (1, 3)
    window.move("E5")
    assert "HA[3]" in formats.write(session.record()) and not session.loaded.is_rated


@pytest.mark.parametrize(
    ("game", "stones", "words"), [("tictactoe", 2, "no handicap"), ("go5", 13, "from 2 to 12")]
)
def test_a_handicap_that_does_not_fit(window, game, stones, words):
    window.app.begin(Setup(game, ("human", "human"), handicap=stones))
    window.settle()
    assert words in window.dialog.text


@pytest.mark.parametrize(
    ("value", "player", "accepts"),
    [(0.5, 0, False), (0.5, 1, True), (-0.5, 0, True), (0.0, 0, False), (None, 0, False)],
)
def test_a_bot_takes_a_draw_when_behind_and_not_at_the_start(value, player, accepts):
    start = games.load("tictactoe").start()
    assert reply_to_offer(start, Choice("b2", value), player).accepts is accepts


def test_a_bot_that_is_winning_declines_and_is_not_asked_twice(window):
    window.start("tictactoe", BOT, "human", position="XO..X....")
    window.session.offer_draw()
    window.until(lambda: window.app.notice)
    assert window.app.notice.endswith("declines the draw: it thinks that it is ahead")
    assert window.session.is_live and not window.session.can_offer_draw


def test_an_offer_on_the_bots_turn_is_answered_instead_of_a_move(window):
    window.start("tictactoe", "human", BOT, position="X...O....")
    window.session.play("c1")
    window.session.offer_draw()
    window.until(lambda: window.session.result)
    assert (window.session.result.winner, window.session.result.reason) == (None, "agreement")
    assert window.session.record().result == "1/2-1/2" and window.screen.line.moves == ["c1"]


def test_between_people_an_offer_stands_until_the_other_moves(window):
    window.start("tictactoe")
    session = window.session
    session.offer_draw()
    session.play("b2")
    assert session.draw_offer == 0
    session.play("a1")
    session.answer_draw(True)
    assert session.is_live
    session.offer_draw()
    session.answer_draw(True)
    assert session.result.reason == "agreement"


def test_the_count_is_broken_down():
    position = games.load("go5").parse("..XO./..XO./O.XO./..XO./..XO. X")
    count = Count(position, [(2, 0)])
    black, white = count.points
    assert (str(black), str(white)) == (
        "5 stones + 10 territory = 15",
        "5 stones + 5 territory + 7.5 komi = 17.5",
    )
    assert black.total - white.total == count.outcome.score and not count.warning
    assert "nobody gets 9 points" in count.toggled((2, 0)).warning
    estimate = Estimate(position)
    assert estimate.ownership[2, 2] > 0 > estimate.ownership[2, 3]
    assert estimate.margin == pytest.approx(sum(estimate.ownership.values()) - 7.5)


@pytest.mark.parametrize(
    ("board", "count"),
    [
        (".X.O./.X.O./.X.O./.X.O./.X.O.", 0),
        (".XO../.XO../.XO../.XO../..O..", 6),
        ("...../...../...../...../.....", 25),
    ],
)
def test_dame_are_no_open_border_but_a_gap_is(board, count):
    assert len(Count(games.load("go5").parse(f"{board} X"), []).open_cells) == count
