"""How the tree search plays Go: tactics, passing and resigning."""

import numpy as np
import pytest

import bots
import games
from bots import Limits
from games.go.patterns import IS_URGENT


def think(spec, text, moves="", nodes=3000):
    position = games.load(spec).parse(text).play_all(moves.split())
    return bots.load("mcts", 1).choose(position, Limits(nodes=nodes))


def play_out(position, players, nodes):
    while not position.outcome():
        bot = players[position.player]
        position = position.play(bot.choose(position, Limits(nodes=nodes)).move if bot else "pass")
    return position


@pytest.mark.parametrize(("size", "margin"), [(2, 1), (3, 9), (5, 25)])
def test_black_gets_the_published_margin_on_tiny_boards(size, margin):
    start = games.load(f"go(size={size}, komi={margin - 0.5})").start()
    end = play_out(start, [bots.load("mcts", 1), bots.load("mcts", 2)], 1500)
    assert end.outcome().winner == 0


def test_it_captures_a_dead_stone_before_it_passes():
    start = games.load("go5(komi=0)").parse("..XO./..XO./O.XO./..XO./..XO. X")
    end = play_out(start, [bots.load("mcts", 1), None], 1000)
    assert end.outcome().score == 5
    assert end.ply <= 9


def test_it_passes_when_nothing_is_left_to_settle():
    assert think("go5(komi=0)", "X.XO./.XXOO/X.XO./.XXOO/..XO. X").move == "pass"


def test_it_answers_a_pass_by_passing_only_when_that_wins():
    walls = "/".join(["....XO..."] * 9) + " O"
    assert think("go(komi=7.5)", walls, "pass").move == "pass"
    assert think("go(komi=9.5)", walls, "pass").move != "pass"


def test_it_resigns_a_lost_game_but_not_an_open_or_a_won_one():
    settled = "X.XO./.XXOO/X.XO./.XXOO/..XO. "
    assert think("go5(komi=0)", settled + "O").resigns
    assert not think("go5(komi=0)", settled + "X").resigns
    assert not think("go5(komi=30)", games.load("go5").start_text).resigns


@pytest.mark.parametrize("side", ["X", "O"])
def test_both_sides_want_the_vital_point(side):
    board = "...OX../OOOOX../XXXXX../......./XXXXXXX/OOOOOOO/.O.O.O."
    assert think("go7(komi=15.5)", f"{board} {side}").move == "B7"


def test_stones_in_seki_are_not_proposed_as_dead():
    game = games.load("go7")
    seki = game.parse(".XXX.OX/OOOOOOX/XXXXXXX/......./XXXXXXX/.X.X.X./XXXXXXX X")
    assert game.dead_stones(seki) == set()


def test_patterns_are_the_same_for_both_colours():
    assert np.array_equal(IS_URGENT.reshape(256, 256), IS_URGENT.reshape(256, 256).T)
    assert not IS_URGENT[0]


def test_its_knowledge_beats_plain_uct_with_five_times_the_simulations():
    plain = 'mcts(rave=False, playout="random", solver=False, nodes=500)'
    for seed in range(4):
        players = [bots.load("mcts", seed), bots.load(plain, seed)][:: 1 if seed % 2 == 0 else -1]
        assert play_out(games.load("go7").start(), players, 100).outcome().winner == seed % 2
