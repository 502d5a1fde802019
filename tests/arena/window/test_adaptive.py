import math
import random

import pytest

from arena.window.model.adaptive import strength


@pytest.mark.parametrize("true_strength", [1.5, 4, 6.7])
def test_games_become_even(true_strength):
    """The person's odds grow faster with each level than the estimate assumes, as anyone's may."""
    settling, counted = 20, 180
    chance, results = random.Random(0), []
    for _ in range(settling + counted):
        level = round(strength(results))
        wins = chance.random() < 1 / (1 + math.exp(1.5 * (level - true_strength)))
        results.append((level, float(wins)))
    standard_error = math.sqrt(0.25 / counted)  # Of the share of heads in so many tosses.
    share = sum(score for _, score in results[settling:]) / counted
    assert share == pytest.approx(0.5, abs=2 * standard_error)


def test_each_win_raises_the_level_until_the_top_and_a_slump_lowers_it():
    results = []
    for _ in range(8):
        results.append((round(strength(results)), 1.0))
    assert [level for level, _ in results] == [2, 3, 4, 5, 6, 7, 8, 8]
    assert round(strength([*results, *[(8, 0.0)] * 3])) < 8


def test_it_learns_from_the_stored_results_of_that_game(window):
    window.start("tictactoe", "human", "adaptive")
    assert window.session.seats[1].spec == "level(2)"
    window.move("b2")
    window.press("Ctrl+X", "Enter", "Ctrl+R")
    assert window.session.seats[0].spec == "level(1)"
    window.start("othello", "human", "adaptive")
    assert window.session.seats[1].spec == "level(2)"
