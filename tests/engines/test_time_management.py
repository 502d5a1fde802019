"""How alpha-beta spends a clock. Time here is counted in depths, so the machine has no say."""

import pytest

import bots
import games
from bots import Limits
from engines.alphabeta.time_management import BUDGET_SHARES, OVERTIME, TimeManager
from engines.search import Choice, Search

START = games.load("chess").start()


def depth_reached(monkeypatch, position, limits):
    """Search as if each depth took a second."""
    finished = []
    monkeypatch.setattr(Search, "elapsed", property(lambda _: len(finished)))
    return bots.load("alphabeta").choose(position, limits, report=finished.append).depth


def test_under_a_clock_a_move_that_stands_is_played_early(monkeypatch):
    recapture = START.play_all(["e4", "d5", "exd5", "Qxd5", "Nc3", "Qxd2+", "Bxd2", "Bg4"])
    # By the fifth depth the best move has stood for four, so under 0.65 of the budget is enough.
    assert depth_reached(monkeypatch, recapture, Limits(7, clock=600)) == 5
    assert depth_reached(monkeypatch, recapture, Limits(7)) >= 7


def test_under_a_clock_an_only_move_is_played_at_once(monkeypatch):
    checked = START.play_all(["e4", "f5", "Qh5+"])
    assert depth_reached(monkeypatch, checked, Limits(5, clock=600)) == 1
    assert depth_reached(monkeypatch, checked, Limits(5)) >= 5


def verdicts(monkeypatch, elapsed, choices, best_move_share):
    monkeypatch.setattr(Search, "elapsed", elapsed)
    manager = TimeManager(Search(Limits(10, clock=600)), move_count=20)
    return [manager.is_time_to_move(each, best_move_share) for each in choices]


def test_a_move_that_has_just_changed_gets_more_than_the_budget(monkeypatch):
    found = verdicts(monkeypatch, 10, [Choice("e2e4")] * 3 * len(BUDGET_SHARES), 1)
    assert found == [False, False] + [True] * (len(found) - 2)


def test_a_move_gets_longer_if_its_rivals_take_the_nodes_or_its_value_falls(monkeypatch):
    steady = [Choice("e2e4", 0.2, depth=depth) for depth in range(1, 11)]
    assert verdicts(monkeypatch, 4, steady, 0.9)[-1]
    assert not verdicts(monkeypatch, 4, steady, 0.3)[-1]
    assert not verdicts(monkeypatch, 4, [*steady, Choice("e2e4", 0, depth=11)], 0.9)[-1]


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
