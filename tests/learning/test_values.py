"""Q-learning, deep Q-learning, and the exact values that they are measured against."""

from collections import Counter
from functools import cache

import numpy as np
import pytest

import bots
import games
from engines.evaluation.qtable import MoveHasher
from engines.learning.tabular import mdp
from engines.learning.tabular.graph import explore
from tests.learning.support import best_moves, lost_lines, score, train, trained_bot

ROUTS_RANDOM = 0.85
"""An untrained bot scores a half against `random`, and one that has mastered a game nearly 1."""


@cache
def graph_of(name):
    return explore(games.load(name))


def breadth_first_distances():
    """Count moves from the goal on plain tuples, sharing nothing with the code under test."""
    layer, distances = {(1, 2, 3, 4, 5, 6, 7, 8, 0)}, {}
    for distance in range(99):
        distances |= dict.fromkeys(layer, distance)
        following = set()
        for tiles in layer:
            blank = tiles.index(0)
            for cell in (blank - 3, blank + 3, blank - (blank % 3 > 0), blank + (blank % 3 < 2)):
                if 0 <= cell < 9:
                    moved = list(tiles)
                    moved[blank], moved[cell] = moved[cell], 0
                    following.add(tuple(moved))
        layer = following - distances.keys()
    return distances


def test_value_iteration_finds_every_distance_of_the_eight_puzzle():
    game, graph = games.load("puzzle8"), graph_of("puzzle8")
    values = mdp.puzzle_process(graph, 0).solve()
    boards = (tuple(game.cells(state).ravel().tolist()) for state in graph.states)
    found = dict(zip(boards, -values, strict=True))
    assert len(found) == 181_440
    assert found == breadth_first_distances()


def test_both_iterations_agree_that_slipping_costs_moves(tmp_path):
    runs = [
        train(tmp_path / method, "puzzle8", f"{method}(slip=0.05, first_games=100)", 1000)
        for method in ("value_iteration", "policy_iteration")
    ]
    by_value, by_policy = (run.method.values for run in runs)
    assert all(run.history[-1].is_last for run in runs)
    # Each stops at a change of 1e-6, and what is left adds up over the moves of a solution.
    assert abs(by_value - by_policy).max() < 1e-3
    # A slip loses at most two moves, so each move gains at least 1 - 2 * 0.05 on average.
    without_slips = -mdp.puzzle_process(graph_of("puzzle8"), 0).solve().mean()
    assert without_slips < -by_value.mean() < without_slips / 0.9
    position = games.load("puzzle8").parse("8 6 7 2 5 4 3 0 1")
    line = trained_bot(runs[1]).choose(position).line
    assert (len(line), position.play_all(line).outcome().reason) == (31, "solved")


@pytest.mark.parametrize("method", ["value_iteration", "policy_iteration"])
def test_tictactoe_against_a_given_opponent(method, tmp_path):
    def value(opponent):
        training = train(
            tmp_path / str(len(opponent)), "tictactoe", f"{method}(opponent={opponent})", 99
        )
        return training.history[-1].figures["Value of the start"], training

    assert Counter(graph_of("tictactoe").results.tolist()) == {0: 4536, -1: 942}
    drawn, perfect = value("perfect")
    assert drawn == 0
    assert lost_lines(best_moves(trained_bot(perfect))) == []
    assert value("random")[0] == pytest.approx(191 / 192)
    if method == "value_iteration":
        won, exploiter = value("minimax(depth=1)")
        end = games.load("tictactoe").start()
        players = trained_bot(exploiter), bots.load("minimax(depth=1)")
        while end.legal_moves():
            end = end.play(players[end.player].choose(end).move)
        assert (won, end.outcome().winner) == (1, 0)


def test_symmetric_moves_share_a_key():
    game, graph = games.load("tictactoe"), graph_of("tictactoe")
    edges = graph.states, graph.first_edges, graph.moves
    plain, folded = (MoveHasher(game, folds=folds).keys(*edges) for folds in (False, True))
    assert (len(set(plain)), len(set(folded)), len(set(folded[:9]))) == (16_167, 2_096, 3)


def test_q_learning_never_loses_tictactoe(tmp_path):
    training = train(tmp_path, "tictactoe", "qlearning", 10**6)
    assert training.history[-1].figures["Optimal moves, %"] == 100
    for bot in (trained_bot(training), bots.load("qlearning")):
        assert lost_lines(best_moves(bot)) == []


def test_the_table_keeps_within_its_memory(tmp_path):
    figures = train(tmp_path, "tictactoe", "qlearning(memory=0.0078125)", 4000).history[-1].figures
    assert figures["Entries"] == 512
    untrained = train(tmp_path / "untrained", "tictactoe", "qlearning", 1).history[-1].figures
    assert untrained["Optimal moves, %"] < figures["Optimal moves, %"] < 100


def test_q_learning_wins_tiny_go(tmp_path):
    game = "go(size=3, komi=0.5)"
    bot = trained_bot(train(tmp_path, game, "qlearning", 20_000))
    assert score(game, bot, bots.load("random", 0), 50, opening_plies=0) > ROUTS_RANDOM


def test_an_untrained_table_admits_that_it_has_no_solution(tmp_path):
    choice = trained_bot(train(tmp_path, "puzzle8", "qlearning", 10)).choose(
        games.load("puzzle8").start()
    )
    assert (choice.value, len(choice.line)) == (None, 1)
    assert choice.explanation.startswith("No solution was found")


def test_deep_q_learning_beats_random_play_without_search(tmp_path):
    training = train(tmp_path, "tictactoe", "dqn(width=64)", 20_000)
    assert score("tictactoe", trained_bot(training), bots.load("random", 0), 100, 0) > ROUTS_RANDOM
    assert score("othello", bots.load("dqn", 0), bots.load("random", 0), 40) > ROUTS_RANDOM


@pytest.mark.slow
def test_q_learning_solves_the_eight_puzzle(tmp_path):
    training = train(tmp_path, "puzzle8", "qlearning", 1_500_000)
    game, bot, exact = games.load("puzzle8"), trained_bot(training), bots.load("idastar")
    positions = [game.shuffle(seed) for seed in range(500)]
    # Starts are drawn at random, so a few of the 181,440 positions have still been seldom met.
    assert (
        np.mean([len(bot.choose(each).line) == exact.choose(each).exact for each in positions])
        > 0.98
    )
