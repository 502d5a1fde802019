import math
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np
import pytest

import bots
import games
from tests.support import random_game, reference

OTHELLO = games.load("othello")
FFO_40 = "O--OOOOX-OOOOOOXOOXXOOOXOOXOOOXXOOOOOOXX---OOOOX----O--X-------- X"


def solve(position, stop_flag=None, node_limit=2**62):
    stop_flag = np.zeros(1, np.int64) if stop_flag is None else stop_flag
    return OTHELLO.solver.solve(position, stop_flag, node_limit)


def endgame(seed, empties):
    trail = random_game(OTHELLO, seed).trail()
    return next((each for each in trail if str(each).count("-") == empties), trail[-1])


@cache
def minimax(position):
    if outcome := position.outcome():
        return -outcome.score if position.player else outcome.score
    return max(-minimax(position.play(move)) for move in position.legal_moves())


def assert_line_reaches_value(position, solution):
    score = position.play_all(solution.moves).outcome().score
    assert (-score if position.player else score) == solution.value


@pytest.mark.parametrize("empties", range(9))
def test_small_endgames_agree_with_minimax_at_every_move_of_the_line(empties):
    for seed in range(30 if empties < 6 else 4):
        position = endgame(seed, empties)
        solution = solve(position)
        assert solution.value == minimax(position)
        assert_line_reaches_value(position, solution)
        for ply, later in enumerate(position.play_all(solution.moves).trail()[position.ply :]):
            assert minimax(later) == solution.value * (-1) ** ply


@pytest.mark.parametrize("empties", range(8, 17))
def test_a_margin_is_the_best_of_its_childrens(empties):
    for seed in range(6):
        position = endgame(100 * empties + seed, empties)
        margins = {move: -solve(position.play(move)).value for move in position.legal_moves()}
        solution = solve(position)
        assert solution.value == margins[solution.moves[0]] == max(margins.values())
        assert_line_reaches_value(position, solution)


def test_a_wipe_out_is_solved_from_both_sides():
    board = "XXXXXXXX" * 5 + "XO------" + "-" * 16
    assert solve(OTHELLO.parse(f"{board} X")).value == 64
    lost = OTHELLO.parse("XXXXXXXX" * 6 + "XO------" + "-" * 8 + " O")
    solution = solve(lost)
    assert (solution.value, solution.moves[0]) == (-64, "pass")
    assert_line_reaches_value(lost, solution)


def test_ffo_40():
    solution = solve(OTHELLO.parse(FFO_40))
    assert (solution.value, solution.moves[0]) == (38, "a2")


def test_a_solver_that_is_stopped_gives_its_selective_answer():
    position = OTHELLO.parse(FFO_40)
    solution = solve(position, node_limit=3_000_000)
    assert solution.value is None
    assert solution.moves[0] in position.legal_moves()
    # A selective search overlooks a few discs. The second best move loses two of the 38.
    assert 26 <= solution.likely_value <= 50


@pytest.mark.parametrize("evaluation", ["best", "handwritten", "material"])
def test_the_evaluator_changes_only_the_size_of_a_proof(evaluation):
    bot = bots.load(f"alphabeta(eval={evaluation})")
    for seed in range(3):
        position = endgame(seed, 18)
        assert bot.choose(position, bots.Limits(nodes=10**9)).exact == solve(position).value


def test_only_a_bot_with_probcut_plays_a_selective_answer_and_claims_no_proof():
    position, limits = OTHELLO.parse(FFO_40), bots.Limits(nodes=2_000_000)
    selective = bots.load("alphabeta").choose(position, limits)
    assert (selective.exact, selective.depth, selective.score % 2) == (None, None, 0)
    assert bots.load("alphabeta(probcut=False)").choose(position, limits).depth


@pytest.mark.parametrize(
    ("suite", "count"),
    [
        ("1-19", 19),
        pytest.param("20-39", 20, marks=pytest.mark.slow),
        pytest.param("40-59", 5, marks=pytest.mark.slow),
    ],
)
def test_the_ffo_endgames(suite, count):
    lines = reference(f"othello/fforum-{suite}.obf").read_text().splitlines()
    for number in range(count):
        text, *scored = lines[number].rstrip("; ").lower().split(";")
        margins = {move.strip(): int(margin) for move, margin in (s.split(":") for s in scored)}
        position = OTHELLO.parse(text)
        solution = solve(position)
        assert solution.value == margins[solution.moves[0]] == max(margins.values())
        assert_line_reaches_value(position, solution)


@pytest.mark.parametrize("empties", [18, 30, 60])
@pytest.mark.parametrize("limit", [1, 5_000, 50_000])
def test_the_node_limit_is_obeyed(empties, limit):
    solution = solve(endgame(1, empties), node_limit=limit)
    assert solution.value is None
    assert len(solution.moves) == (solution.likely_value is not None)
    # The limit is not checked within the last six empty cells, whose tree has under 2,000 nodes.
    assert limit <= solution.nodes < limit + 2_000


def test_another_thread_can_stop_it():
    OTHELLO.solver.prepare()
    stop_flag = np.zeros(1, np.int64)
    threading.Timer(0.05, stop_flag.fill, [1]).start()
    assert solve(endgame(1, 34), stop_flag).value is None  # Left alone, this would take hours.
    assert solve(endgame(1, 34), stop_flag).nodes == 0


def test_two_threads_repeat_what_one_finds():
    positions = [endgame(seed, 15) for seed in range(8)]
    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(solve, positions)) == [solve(each) for each in positions]


def test_only_endgames_that_fit_the_time_are_attempted():
    assert OTHELLO.solver.can_solve(endgame(1, 12), 0.01)
    assert OTHELLO.solver.can_solve(endgame(1, 20), 1)
    assert not OTHELLO.solver.can_solve(endgame(1, 26), 1)
    assert not OTHELLO.solver.can_solve(OTHELLO.start(), math.inf)
