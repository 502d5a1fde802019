from collections import Counter

import numpy as np

import games
from games.chance import new_dice
from games.compiler import kernel
from games.othello.stability import stable_discs
from games.rules import MAX_EVALUATION, NO_MOVE
from tests.support import random_game

OTHELLO = games.load("othello")
GAMES = [random_game(OTHELLO, seed).trail() for seed in range(20)]


@kernel
def _scores(rules, state):
    return rules.evaluate(state), rules.material(state)


@kernel
def _random_move(rules, state, dice):
    return rules.random_move(state, dice)


@kernel
def _stable(discs, empty):
    return stable_discs(discs, empty)


def scores(position):
    return _scores(OTHELLO.rules, position.state)


def with_board(board, mover="X"):
    return OTHELLO.parse("".join(board.flat) + mover)


def discs(position, mark):
    return sum(1 << int(cell) for cell in np.flatnonzero(position.board == mark))


def test_evaluation_ignores_how_the_board_is_turned():
    for position in GAMES[0] + GAMES[1]:
        board, mover = position.board, "XO"[position.player]
        assert abs(scores(position)[0]) <= MAX_EVALUATION
        for turned in (board.T, board[::-1], board[:, ::-1]):
            assert scores(with_board(turned, mover)) == scores(position)


def test_a_corner_is_good_and_the_cell_that_gives_it_away_is_bad():
    corner, beside = OTHELLO.start().board.copy(), OTHELLO.start().board.copy()
    corner[0, 0] = beside[1, 1] = "X"
    assert (
        scores(with_board(corner))[0] > scores(OTHELLO.start())[0] > scores(with_board(beside))[0]
    )


def test_material_counts_discs():
    assert scores(OTHELLO.start().play("f5"))[1] == -300


def test_stable_discs_never_flip():
    for trail in GAMES:
        for mark in "XO":
            stable = 0
            for position in trail:
                own = discs(position, mark)
                assert own & stable == stable
                stable |= _stable(np.uint64(own), np.uint64(discs(position, ".")))
            if "." not in position.board:
                assert stable == own


def test_a_random_move_is_any_legal_move_equally_often():
    dice = new_dice(1)
    must_pass = next(each for trail in GAMES for each in trail if each.legal_moves() == ["pass"])
    for position in [*GAMES[0][::3], must_pass, GAMES[0][-1]]:
        state, moves = position.state, position.move_codes() or (NO_MOVE,)
        drawn = Counter(_random_move(OTHELLO.rules, state, dice) for _ in range(300 * len(moves)))
        assert drawn.keys() == set(moves)
        # A count's standard deviation is at most 17, so these bounds lie over 4.5 of them away.
        assert all(220 < count < 380 for count in drawn.values())
