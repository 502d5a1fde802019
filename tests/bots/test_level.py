import pytest

import bots
import games
from engines.alphabeta.refinements import SELECTIVE


@pytest.mark.parametrize("name", games.names())
def test_best_plays_every_game(name):
    position = games.load(name).start()
    assert bots.load("best").choose(position, bots.Limits(nodes=200)).move in position.legal_moves()


@pytest.mark.parametrize("name", ["go", "go(komi=6.5)", "go(size=11)", "go7"])
def test_best_uses_the_network_only_on_the_board_and_komi_that_it_learned(name):
    bot = bots.load("best(nodes=20)")
    choice = bot.choose(games.load(name).start())
    assert bot.inner.spec.name == ("zero" if name == "go" else "mcts")
    assert (choice.ownership is not None) == (name == "go")


def test_a_weak_level_varies_with_its_seed_and_repeats_with_it():
    start = games.load("chess").start()
    moves = [bots.load("level(1)", seed).choose(start).move for seed in (*range(8), 0)]
    assert len(set(moves)) > 3  # Most of the 20 first moves look nearly as good as the best.
    assert moves[0] == moves[-1]


@pytest.mark.parametrize("level", range(1, 8))
def test_no_level_that_searches_overlooks_a_free_queen_or_a_mate(level):
    chess = games.load("chess")
    queen = chess.start().play_all(["e4", "e5", "Nf3", "Qh4"])
    mate = chess.start().play_all(["f3", "e5", "g4"])
    for seed in range(3):
        bot = bots.load(f"level({level}, ladder=alphabeta)", seed)
        assert (bot.choose(queen).move, bot.choose(mate).move) == ("f3h4", "d8h4")


def test_between_two_levels_the_effort_is_interpolated():
    start = games.load("go5").start()
    nodes = [bots.load(f"level({level})", 0).choose(start).nodes for level in (3, 3.5, 4)]
    assert nodes == [60, round((60 * 160) ** 0.5), 160]


def test_a_depth_is_drawn_for_each_move_with_the_odds_on_the_nearer_level():
    start, bot = games.load("othello").start(), bots.load("level(1.2)", 0)
    depths = [bot.choose(start).depth for _ in range(200)]
    standard_error = (0.2 * 0.8 / 200) ** 0.5
    assert depths.count(2) / 200 == pytest.approx(0.2, abs=3 * standard_error)
    assert set(depths) == {1, 2}


@pytest.mark.parametrize("name", ["tictactoe", "go7", "chess", "chess960"])
@pytest.mark.parametrize("level", [1.25, 3.4, 5.5, 7.3, 7.9])
def test_fractions_play_and_have_an_opinion(name, level):
    position, bot = games.load(name).start(), bots.load(f"level({level})", 1)
    for _ in range(4):
        choice = bot.choose(position, bots.Limits(nodes=2000))
        assert -1 <= choice.value <= 1
        position = position.play(choice.move)


def test_the_chess_levels_up_to_7_use_no_forward_pruning_and_no_network():
    chess = games.load("chess")
    for level in (6, 7):
        search = bots.load(bots.load(f"level({level})").inner_spec(chess))
        used = search.refinements_for(chess)
        assert search.eval == "handwritten" and not any(used[name] for name in SELECTIVE)
