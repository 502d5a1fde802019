import math
import random

import pytest

from arena.window.model.adaptive import strength


@pytest.mark.parametrize("true_strength", [1.5, 4, 6.7])
def test_games_become_even(true_strength):
    chance, results = random.Random(0), []
    for _ in range(200):
        level = round(strength(results))
        wins = chance.random() < 1 / (1 + math.exp(1.5 * (level - true_strength)))
        results.append((level, float(wins)))
    assert sum(score for _, score in results[20:]) / 180 == pytest.approx(0.5, abs=0.1)


def test_a_strong_player_soon_reaches_the_top_and_a_slump_is_followed():
    results = []
    while round(strength(results)) < 8:
        results.append((round(strength(results)), 1.0))
    assert len(results) <= 10
    assert round(strength([*results, *[(8, 0.0)] * 3])) < 8


def test_it_learns_from_the_stored_results_of_that_game(window):
    window.start("tictactoe", "human", "adaptive")
    assert window.session.seats[1].spec == "level(2)"
    window.move("b2")
    window.press("X", "Enter", "R")
    assert window.session.seats[0].spec == "level(1)"
    window.start("othello", "human", "adaptive")
    assert window.session.seats[1].spec == "level(2)"
