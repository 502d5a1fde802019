import numpy as np
import pytest

import games
from games.checkers.rules import RULES
from games.compiler import kernel
from games.rules import MAX_EVALUATION, MOVE_SLOTS
from tests.support import random_game

GAME = games.load("checkers")


@kernel
def hooks(rules, state, move):
    return (
        rules.evaluate(state),
        rules.material(state),
        rules.is_forced(state),
        rules.gain(state, move),
        rules.move_slot(state, move),
    )


def evaluation(position):
    return hooks(RULES, position.state, 0)[0]


def with_colours_swapped(position):
    board = position.board[::-1, ::-1].flatten()
    squares = board[np.arange(64) % 2 != np.arange(64) // 8 % 2]
    white, black = (
        ",".join("K" * s.isupper() + str(n) for n, s in enumerate(squares, 1) if s.lower() == side)
        for side in "bw"
    )
    return GAME.parse(f"{'WB'[position.player]}:W{white}:B{black}")


def sample():
    return [each for seed in range(12) for each in random_game(GAME, seed).trail()]


def test_colour_makes_no_difference():
    for position in sample():
        assert evaluation(position) == evaluation(with_colours_swapped(position)), position


def test_hooks_agree_with_the_text_of_the_game():
    worth = {"b": 100, "B": 130, "w": -100, "W": -130, ".": 0}
    for position in sample():
        for_black = sum(worth[cell] for cell in position.board.flat)
        for move, code in zip(position.legal_moves(), position.move_codes(), strict=True):
            _, material, is_forced, gain, slot = hooks(RULES, position.state, code)
            assert material == for_black * (1 - 2 * position.player)
            assert (is_forced, gain) == ("x" in move, 100 * move.count("x"))
            assert 0 <= slot < MOVE_SLOTS


def test_the_start_is_level_and_the_extremes_are_in_range():
    # A man is worth 100. The start is level but for the turn, and the others are 11 pieces apart.
    assert abs(evaluation(GAME.start())) < 15
    assert 1000 < evaluation(GAME.parse("B:W32:BK9-20")) < MAX_EVALUATION
    assert -MAX_EVALUATION < evaluation(GAME.parse("W:W32:B1-12")) < -1000


@pytest.mark.parametrize(
    ("better", "worse"),
    [
        ("B:W22-32:B1-12", "B:W21-32:B1-12"),
        ("B:W21,30,32:B1,3,K15", "B:W21,30,32:B1,3,15"),
        ("B:W30,32:B1,3,10", "B:W21-24,30,32:B1,3,9-12,6"),
        ("B:W21,22,K27:B1,3,K15", "B:W21,22,K27:B1,3,K29"),
    ],
    ids=["a man", "a king", "trading when ahead", "a king out of the corner"],
)
def test_what_is_worth_having(better, worse):
    assert evaluation(GAME.parse(better)) > evaluation(GAME.parse(worse))
