"""How alpha-beta spends a clock. Time here is counted in depths, so the machine has no say."""

import pytest

import bots
import games
from bots import Limits
from engines.alphabeta.engine import BUDGET_SHARES, OVERTIME, is_time_to_move
from engines.search import Search

START = games.load("chess").start()


def depth_reached(monkeypatch, position, limits):
    """Search as if each depth took a second."""
    finished = []
    monkeypatch.setattr(Search, "elapsed", property(lambda _: len(finished)))
    return bots.load("alphabeta").choose(position, limits, report=finished.append).depth


def test_under_a_clock_a_move_that_stands_is_played_early(monkeypatch):
    recapture = START.play_all(["e4", "d5", "exd5", "Qxd5", "Nc3", "Qxd2+", "Bxd2", "Bg4"])
    # From the fifth depth on, the best move has stood for four: 0.65 of the budget is then enough.
    assert depth_reached(monkeypatch, recapture, Limits(7, clock=600)) == 5
    assert depth_reached(monkeypatch, recapture, Limits(7)) >= 7


def test_under_a_clock_an_only_move_is_played_at_once(monkeypatch):
    checked = START.play_all(["e4", "f5", "Qh5+"])
    assert depth_reached(monkeypatch, checked, Limits(5, clock=600)) == 1
    assert depth_reached(monkeypatch, checked, Limits(5)) >= 5


def test_a_move_that_has_just_changed_gets_more_than_the_budget(monkeypatch):
    monkeypatch.setattr(Search, "elapsed", 10)
    search = Search(Limits(10, clock=600))
    verdicts = [is_time_to_move(START, search, 10, each) for each in range(3 * len(BUDGET_SHARES))]
    assert verdicts == [False, False] + [True] * (len(verdicts) - 2)


@pytest.mark.parametrize(("clock", "most"), [(600, OVERTIME * 2), (8.05, 4), (None, 2)])
def test_overtime_never_takes_more_than_half_of_the_clock(clock, most):
    search = Search(Limits(2, clock=clock))
    search.allow_overtime(OVERTIME)
    assert search.seconds == pytest.approx(most)


@pytest.mark.parametrize(("clock", "increment"), [(1, 0.01), (10, 0.1), (0.2, 5), (300, 0)])
def test_a_search_that_always_takes_its_most_still_has_time_after_eighty_moves(clock, increment):
    for _ in range(80):
        search = Search(Limits.on_clock(clock, increment))
        search.allow_overtime(OVERTIME)
        assert search.seconds < clock
        clock += increment - search.seconds
