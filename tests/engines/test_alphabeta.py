import math
import threading

import numpy as np
import pytest

import bots
import games
from bots import Limits
from engines.alphabeta import transposition
from engines.alphabeta.refinements import NAMES
from engines.scores import DECIDED
from games.compiler import kernel
from games.compiler.spans import point_at
from games.rules import MAX_EVALUATION
from tests.support import random_game, reference

TWO_PLAYER = {"tictactoe": 5, "checkers": 5, "othello": 4, "chess": 3, "go5": 3}
EXACT_REFINEMENTS = NAMES[: NAMES.index("table")]


def choose(spec, game, text=None, moves="", **limits):
    chosen = games.load(game)
    position = (chosen.parse(text) if text else chosen.start()).play_all(moves.split())
    return bots.load(spec, seed=0).choose(position, Limits(**limits))


@pytest.mark.parametrize(("name", "depth"), TWO_PLAYER.items())
def test_without_pruning_heuristics_the_value_is_that_of_minimax(name, depth):
    switches = ", ".join(f"{each}=True" for each in EXACT_REFINEMENTS)
    minimax = bots.load("minimax")
    textbook, ordered = (bots.load(f"alphabeta(textbook=True, {on})") for on in ("", switches))
    for seed in range(3):
        for position in random_game(games.load(name), seed, 120).trail()[-2::-7]:
            full = minimax.choose(position, Limits(depth=depth))
            for bot in (textbook, ordered):
                pruned = bot.choose(position, Limits(depth=depth))
                assert (pruned.value, pruned.score, pruned.mate) == (
                    full.value,
                    full.score,
                    full.mate,
                )
            assert textbook.choose(position, Limits(depth=depth)).nodes <= full.nodes


def test_minimax_visits_the_whole_tree_of_tictactoe():
    choice = choose("minimax", "tictactoe", depth=9)
    assert (choice.nodes, choice.exact) == (549_946, 0)


def test_every_tictactoe_position_is_proved_as_minimax_proves_it():
    positions = layer = {games.load("tictactoe").start()}
    while layer := {each.play(move) for each in layer for move in each.legal_moves()}:
        positions = positions | layer
    minimax, alphabeta = bots.load("minimax"), bots.load("alphabeta")
    for position in sorted(positions, key=str)[::3]:
        if position.legal_moves():
            full, pruned = (bot.choose(position, Limits(depth=9)) for bot in (minimax, alphabeta))
            assert (pruned.exact, pruned.mate) == (full.exact, full.mate), position


@pytest.mark.parametrize("name", NAMES)
def test_no_one_refinement_is_needed_to_prove_a_mate(name):
    mate_in_two = "r2qkb1r/pp2nppp/3p4/2pNN1B1/2BnP3/3P4/PPP2PPP/R2bK2R w KQkq -"
    choice = choose(f"alphabeta({name}=False)", "chess", mate_in_two, depth=9)
    assert (choice.move, choice.mate, choice.value, choice.exact) == ("d5f6", 2, 1, 1)


@kernel
def stored_and_read(thread, key, score):
    transposition.store(thread, key, 3, transposition.LOWER_BOUND, score, 0)
    return transposition.probe(thread, key, 0)[1]


@pytest.mark.parametrize("score", [MAX_EVALUATION + 1, -MAX_EVALUATION - 300, DECIDED - 1])
def test_a_bound_beyond_every_evaluation_is_stored_within_the_table(score):
    bot = bots.load("alphabeta(memory=1)")
    bot.choose(games.load("othello").start(), Limits(depth=1))
    only_for_users_scores = np.zeros(2**17, np.int64)
    point_at(bot.engine.thread.wide_scores, only_for_users_scores)
    read = stored_and_read(bot.engine.thread, np.uint64(2**63 + 5), score)
    assert read == np.sign(score) * MAX_EVALUATION and not only_for_users_scores.any()


def test_mate_distances_stay_exact_with_the_table_kept():
    position, bot = (
        games.load("chess").parse("1k6/8/8/2K5/8/8/8/7R w - - 0 1"),
        bots.load("alphabeta"),
    )
    mates = []
    while position.legal_moves():
        choice = bot.choose(position, Limits(nodes=500_000))
        mates.append(choice.mate)
        position = position.play(choice.move)
    assert mates == [3, -2, 2, -1, 1]


def test_a_repetition_is_avoided_when_winning_and_taken_when_losing():
    queen_up, shuffle = "6k1/8/8/8/8/8/8/Q5K1 w - - 0 1", "a1a2 g8h8 a2a1 h8g8 a1a2 g8h8"
    losing = choose("alphabeta", "chess", queen_up, f"{shuffle} a2a1".replace("h8", "f8"), depth=6)
    assert (losing.move, losing.value) == ("f8g8", 0)
    winning = choose("alphabeta", "chess", queen_up, shuffle.replace("h8", "f8"), depth=6)
    assert winning.move != "a2a1"
    assert winning.value > 0.9


def test_mate_outranks_the_fifty_move_draw():
    choice = choose("alphabeta", "chess", "8/8/2p5/3b1K1k/4p3/4PpR1/5P2/8 w - - 99 113", depth=4)
    assert (choice.move, choice.mate) == ("g3h3", 1)


def test_several_lines_have_the_scores_of_minimax():
    position = games.load("othello").start().play_all(["f5", "d6", "c3"])
    lines = bots.load("alphabeta(textbook=True, lines=3)").choose(position, Limits(depth=4))
    minimax = bots.load("minimax(depth=3)")
    scores = {move: -minimax.choose(position.play(move)).score for move in position.legal_moves()}
    assert [each.score for each in lines.candidates] == sorted(scores.values(), reverse=True)[:3]
    assert all(scores[each.move] == each.score for each in lines.candidates)


@pytest.mark.parametrize("spec", ["minimax", "alphabeta(endgames=False, proof=True)"])
def test_a_game_played_for_margin_is_proved_to_the_disc(spec):
    for seed in range(5):
        position = random_game(games.load("othello"), seed, 53)
        choice = bots.load(spec).choose(position, Limits(depth=30))
        assert choice.exact == margin(position)


def margin(position):
    if outcome := position.outcome():
        return -outcome.score if position.player else outcome.score
    return max(-margin(position.play(move)) for move in position.legal_moves())


@pytest.mark.parametrize("spec", ["minimax", "alphabeta", "alphabeta(threads=2)"])
def test_limits_and_stop_are_obeyed(spec):
    position, bot = games.load("chess").start(), bots.load(spec)
    assert bot.choose(position, Limits(nodes=5000)).nodes <= 5000
    assert bot.choose(position, Limits(depth=3)).depth == 3
    assert bot.choose(position, Limits(nodes=1)).move in position.legal_moves()
    assert bot.choose(position, Limits.on_clock(0.001)).move in position.legal_moves()
    assert bot.choose(position, Limits(seconds=0.02)).move in position.legal_moves()

    stop, reports = threading.Event(), []

    def stop_at_depth_three(choice):
        reports.append(choice)
        if choice.depth == 3:
            stop.set()

    choice = bot.choose(position, Limits(seconds=math.inf), stop=stop, report=stop_at_depth_three)
    assert [each.depth for each in reports[:3]] == [1, 2, 3]
    assert position.play_all(reports[2].line).ply >= 3
    assert position.play_all(choice.line).ply >= 1


@pytest.mark.parametrize("name", TWO_PLAYER)
def test_lines_are_legal_and_repeat_under_a_node_limit(name):
    trail = random_game(games.load(name), 4, 150).trail()[:-1:5]
    runs = []
    for _ in range(2):
        bot = bots.load("alphabeta", seed=1)
        choices = [bot.choose(position, Limits(nodes=3000)) for position in trail]
        for position, choice in zip(trail, choices, strict=True):
            position.play_all(choice.line)
        runs.append([(choice.line, choice.nodes, choice.value) for choice in choices])
    assert runs[0] == runs[1]


@pytest.mark.slow
def test_three_hundred_mates_are_proved_at_the_right_distance():
    for line in reference("chess/mates_300.epd").read_text().splitlines():
        fen, distance = " ".join(line.split()[:4]), int(line.split("dm ")[1].split(";")[0])
        assert choose("alphabeta(proof=True)", "chess", fen, seconds=60).mate == distance, line
