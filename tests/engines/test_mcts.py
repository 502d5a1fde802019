"""Monte Carlo tree search: its limits, its proofs, its tree and its PUCT steps."""

import functools
import math
import threading

import numpy as np
import pytest

import bots
import games
from bots import Limits
from engines.mcts.guided import GuidedTree
from engines.mcts.nodes import ROOT
from engines.mcts.search import choose
from engines.mcts.settings import Settings
from engines.mcts.tree import Tree
from engines.search import Search
from tests.support import random_game

PLAIN = 'mcts(rave=False, playout="random", solver=False)'
GAMES = ["tictactoe", "checkers", "othello", "chess", "go"]


def think(spec, position, seed=1, **limits):
    return bots.load(spec, seed).choose(position, Limits(**limits))


def visits(choice):
    return {candidate.move: candidate.visits for candidate in choice.candidates}


@pytest.mark.parametrize("name", GAMES)
@pytest.mark.parametrize("spec", ["mcts", PLAIN, "mcts(rave=True, threads=3)"])
def test_a_node_limit_is_exact_and_a_seed_repeats(name, spec):
    position = games.load(name).start()
    first, again, other = (think(spec, position, seed, nodes=301) for seed in (1, 1, 2))
    assert first.nodes == sum(visits(first).values()) == 301
    assert visits(first).keys() == set(position.legal_moves())
    assert first.candidates == again.candidates
    assert first.move == max(visits(first), key=visits(first).get)
    assert position.play_all(first.line).ply == len(first.line)
    assert spec != PLAIN or visits(first) != visits(other)


@pytest.mark.parametrize(
    ("name", "plain", "strongest"),
    [
        ("tictactoe", ("b2", 131), ("b2", 131)),
        ("checkers", ("12-16", 123), ("11-15", 304)),
        ("othello", ("f5", 242), ("f5", 375)),
        ("chess", ("g2g3", 40), ("g1f3", 47)),
        ("go", ("D7", 16), ("E5", 120)),
    ],
)
def test_the_search_has_not_changed(name, plain, strongest):
    handwritten = "mcts" if name in ("tictactoe", "go") else "mcts(eval=handwritten)"
    for spec, expected in ((PLAIN, plain), (handwritten, strongest)):
        choice = think(spec, games.load(name).start(), nodes=500)
        assert (choice.move, choice.candidates[0].visits) == expected


@pytest.mark.parametrize("name", ["checkers", "othello", "chess"])
@pytest.mark.parametrize("evaluator", ["best", "handwritten", "material"])
def test_a_leaf_has_the_value_that_minimax_gives_it(name, evaluator):
    start = games.load(name).start()
    tried = think(f"mcts(eval={evaluator})", start, nodes=1).candidates[0]
    alone = start.restricted_to([tried.move])
    assert tried.value == pytest.approx(think(f"minimax(eval={evaluator})", alone, depth=1).value)


def test_naming_an_evaluator_ends_playouts_at_once_unless_a_horizon_is_given():
    go = games.load("go")
    specs = "mcts", "mcts(eval=handwritten)", "mcts(eval=handwritten, horizon=9)"
    assert [bots.load(spec).settings(go).horizon for spec in specs] == [Settings.horizon, 0, 9]


def test_plain_uct_takes_nothing_from_a_games_preferences():
    for name in GAMES:
        assert bots.load(PLAIN).settings(games.load(name)) == Settings()


@pytest.mark.parametrize("spec", ["mcts", PLAIN])
@pytest.mark.parametrize("side", [0, 1])
def test_it_never_loses_tic_tac_toe_whatever_is_played(spec, side):
    bot, waiting, seen = bots.load(spec, 1), [games.load("tictactoe").start()], set()
    while waiting:
        position = waiting.pop()
        if outcome := position.outcome():
            assert outcome.winner != 1 - side
        elif position.player != side:
            waiting += map(position.play, position.legal_moves())
        elif position not in seen:
            seen.add(position)
            waiting.append(position.play(bot.choose(position, Limits(nodes=5000)).move))


@functools.cache
def minimax(position):
    if outcome := position.outcome():
        return 0 if outcome.winner is None else -1
    return max(-minimax(position.play(move)) for move in position.legal_moves())


def test_proofs_agree_with_minimax():
    for seed in range(12):
        for position in random_game(games.load("tictactoe"), seed).trail()[1:-1]:
            proof = think("mcts", position, nodes=10**6)
            assert proof.exact == proof.value == minimax(position)
            assert minimax(position.play(proof.move)) == -proof.exact


def test_a_mate_counts_down_with_the_tree_kept():
    position, mates = games.load("chess").parse("1k6/8/8/2K5/8/8/8/7R w - - 0 1"), []
    bot = bots.load("mcts(exploration=1)", 1)
    while not position.outcome():
        choice = bot.choose(position, Limits(nodes=10**6))
        mates.append(choice.mate)
        position = position.play(choice.move)
    assert mates[-5:] == [3, -2, 2, -1, 1]


def test_a_lost_side_takes_a_repetition_and_a_winning_side_avoids_it():
    start = games.load("chess").parse("6k1/8/8/8/8/8/Q7/K7 b - - 0 1")
    shuffle = ["Kh8", "Qb2", "Kg8", "Qa2"] * 2
    assert think("mcts", start.play_all(shuffle[:7]), nodes=2000).move != "b2a2"
    losing = games.load("chess").parse("6k1/8/8/8/8/8/1Q6/K7 w - - 0 1")
    assert (
        think("mcts", losing.play_all((["Qa2", "Kh8", "Qb2", "Kg8"] * 2)[:7]), nodes=2000).move
        == "h8g8"
    )


def test_only_the_moves_on_offer_are_searched():
    start, bot = games.load("chess").start(), bots.load("mcts", 1)
    bot.choose(start, Limits(nodes=100))
    choice = bot.choose(start.restricted_to(["a2a3", "h2h3"]), Limits(nodes=100))
    assert visits(choice).keys() == {"a2a3", "h2h3"}
    assert len(bot.choose(start, Limits(nodes=100)).candidates) == 20


def test_the_search_goes_on_in_a_full_tree():
    tree = Tree(games.load("othello"), Settings(megabytes=0.01), 1)
    choice = choose([tree], tree.game.start(), Search(Limits(nodes=5000)))
    assert choice.nodes == 5000
    assert len(tree.nodes) - 20 < tree.work.used <= len(tree.nodes)
    assert tree.nodes.nbytes <= 0.01 * 2**20


def subtree(tree, index):
    node = tree.nodes[index]
    below = range(node.first_child, node.first_child + node.child_count)
    assert all(tree.nodes[child].parent == index for child in below)
    return (node.move, node.visits, node.value, [subtree(tree, child) for child in below])


def test_moving_on_keeps_exactly_the_subtree():
    tree = Tree(games.load("othello"), Settings(), 1)
    choice = choose([tree], tree.game.start(), Search(Limits(nodes=1000)))
    played = tree.game.start().play_all(choice.line[:2])
    expected, used = subtree(tree, tree._find(played)), tree.work.used
    tree.move_to(played, None, np.zeros(1, np.int64))
    assert subtree(tree, ROOT) == expected
    assert 20 < tree.work.used < used / 2


def test_the_tree_is_dropped_for_another_history_or_on_request():
    start = games.load("tictactoe").start()
    one, other = start.play_all(["a1", "b2", "c3"]), start.play_all(["c3", "b2", "a1"])
    for spec, second, total in [
        ("mcts(solver=False)", one, 200),
        ("mcts(solver=False)", other, 100),
        ("mcts(solver=False)", start, 100),
        ("mcts(solver=False, reuse=False)", one, 100),
    ]:
        bot = bots.load(spec, 1)
        bot.choose(one, Limits(nodes=100))
        assert sum(visits(bot.choose(second, Limits(nodes=100))).values()) == total


@pytest.mark.parametrize("depth", [1, 3])
def test_a_depth_limit_bounds_the_tree_and_ends_the_search(depth):
    choice = think("mcts", games.load("othello").start(), depth=depth)
    assert choice.depth == len(choice.line) == depth


@pytest.mark.parametrize("spec", ["mcts", "mcts(threads=2)"])
def test_it_reports_until_it_is_stopped(spec):
    stop, reports = threading.Event(), []

    def report(choice):
        reports.append(choice)
        if len(reports) == 2:
            stop.set()

    position = games.load("othello").start()
    choice = bots.load(spec, 1).choose(position, Limits(math.inf), stop=stop, report=report)
    assert 0 < reports[0].nodes <= reports[1].nodes == choice.nodes
    assert reports[0].candidates[0].visits


def test_with_no_time_at_all_there_is_still_a_move():
    position, stop = games.load("go").start(), threading.Event()
    stop.set()
    assert bots.load("mcts").choose(position, stop=stop).nodes == 1
    assert think("mcts", position, seconds=1e-9).move in position.legal_moves()
    assert think("mcts(threads=4)", position, nodes=1).nodes == 1
    assert 0.05 <= think("mcts", position, seconds=0.05).seconds < 2


@pytest.mark.parametrize(
    "options", ["threads=0", "memory=0", "horizon=-1", "exploration=-1", "playout=heavy"]
)
def test_bad_options_are_refused(options):
    with pytest.raises(games.InputError, match=options.partition("=")[0]):
        bots.load(f"mcts({options})")


def indifferent(leaves):
    return np.zeros(len(leaves)), np.ones(leaves["moves"].shape) / leaves["count"][:, None]


def guided(position, evaluator, nodes, **settings):
    tree = GuidedTree(position.game, Settings(**settings), evaluator, batch_size=8)
    return choose([tree], position, Search(Limits(nodes=nodes)))


def test_puct_batches_distinct_leaves_and_takes_its_virtual_losses_back():
    batches = []

    def evaluator(leaves):
        batches.append(leaves["node"].tolist())
        return indifferent(leaves)

    choice = guided(games.load("tictactoe").start(), evaluator, 80)
    evaluated = [node for batch in batches for node in batch]
    assert len(set(evaluated)) == len(evaluated) == choice.nodes == 80
    assert max(map(len, batches)) == 8
    assert sum(visits(choice).values()) == 79
    assert all(abs(candidate.value) < 1e-6 for candidate in choice.candidates)


def test_puct_follows_priors_until_values_disagree():
    game, corner, centre = games.load("tictactoe"), 0, 4

    def likes_the_corner(leaves):
        return np.zeros(len(leaves)), np.where(leaves["moves"] == corner, 0.6, 0.05)

    def knows_better(leaves):
        states = leaves["state"]
        values = 0.8 * (states["mover"] >> centre & 1) - 0.8 * (states["waiter"] >> centre & 1)
        return values, likes_the_corner(leaves)[1]

    assert guided(game.start(), likes_the_corner, 1).move == "a3"
    assert guided(game.start(), likes_the_corner, 100).move == "a3"
    assert guided(game.start(), knows_better, 400).move == "b2"


def test_puct_proves_a_win_and_survives_a_full_tree():
    position = games.load("tictactoe").start().play_all(["b2", "b1"])
    assert guided(position, indifferent, 10**5, solver=True).exact == 1
    assert guided(position, indifferent, 500, megabytes=0.001).nodes == 500
    with pytest.raises(ValueError, match="not a number"):
        guided(position, lambda leaves: (np.nan, 0), 10)
