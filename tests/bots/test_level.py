import pytest

import bots
import games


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
def test_no_level_overlooks_a_free_queen_or_a_mate(level):
    chess = games.load("chess")
    queen = chess.start().play_all(["e4", "e5", "Nf3", "Qh4"])
    mate = chess.start().play_all(["f3", "e5", "g4"])
    for seed in range(3):
        assert bots.load(f"level({level})", seed).choose(queen).move == "f3h4"
        assert bots.load(f"level({level})", seed).choose(mate).move == "d8h4"
