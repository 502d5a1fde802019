"""Gumbel search, and the zero method and bot."""

import numpy as np
import pytest

import bots
import games
from arena.training.loop import Training
from arena.training.plan import Plan
from bots import Limits
from engines.evaluation import residual
from engines.evaluation.inference import ResidualNetwork
from engines.learning.zero.samples import Examples
from engines.learning.zero.selfplay import CERTAIN, MAX_PLIES, play_games
from engines.mcts.gumbel import sequential_halving
from engines.mcts.network import NetworkTree
from engines.mcts.nodes import ROOT
from engines.mcts.search import choose
from engines.mcts.settings import Settings
from engines.search import Search
from engines.weights import Weights, shipped
from tests.learning.support import beyond_luck, encoded, lost_lines, score, train, trained_bot
from tests.support import random_game

PLAIN_UCT = "mcts(rave=False, playout=random, solver=False, nodes={})"
NO_STOP = np.zeros(1, int)


def ignorant_games(name, count, simulations, **options):
    game = games.load(name)

    def evaluate(words):
        return np.zeros(len(words), np.float32), np.zeros(
            (len(words), game.encoding.actions), np.float32
        )

    return play_games(game, [evaluate], range(count), simulations, 16, NO_STOP, **options)


def test_the_field_is_halved_round_by_round():
    assert sequential_halving(16)[8].tolist() == [0] * 8 + [1] * 4 + [2, 2, 3, 3]
    assert sequential_halving(16)[1].tolist() == [*range(16)]


def test_search_improves_on_a_network_that_knows_nothing():
    game, chances = games.load("tictactoe"), 0
    for played in ignorant_games("tictactoe", 40, 32):
        position, shares = game.start(), played["shares"].tolist()
        for ply in played["plies"][:-1]:
            moves = position.legal_moves()
            if not ply["is_random"]:
                policy, shares = dict(zip(moves, shares, strict=False)), shares[len(moves) :]
                ends = {move: position.play(move).outcome() for move in moves}
                wins = [move for move, end in ends.items() if end and end.winner is not None]
                assert sum(policy.values()) == pytest.approx(CERTAIN, abs=len(moves))
                assert not wins or sum(map(policy.get, wins)) > CERTAIN / 2
                chances += bool(wins)
            position = position.play(game.move_text(ply["move"]))
        assert position.outcome()
    assert chances  # Some positions did have a winning move to find.


def test_examples_hold_the_policy_and_the_owners_from_the_movers_side():
    game, [played] = games.load("go5"), ignorant_games("go5", 1, 4)
    plies = played["plies"]
    examples = Examples(game, game.encoding, trace=1, megabytes=1)
    examples.add(played)
    outcome = game.start().play_all(map(game.move_text, plies["move"][:-1])).outcome()
    assert examples.total == len(plies) - 1
    for example in examples.ring[: examples.total]:
        sign = -1 if example["player"] else 1
        assert sign * example["owners"].sum() - game.komi == outcome.score
        assert example["value"] == pytest.approx(sign * np.sign(outcome.score))
    batch = examples.batch(examples.latest(10**6), 200, np.random.default_rng(3))
    is_stone = batch.boards[..., :2].sum(axis=-1).reshape(200, -1) > 0
    assert (batch.shares[:, :-1][is_stone] == -1).all()
    assert batch.shares.clip(min=0).sum(axis=1) == pytest.approx(1, abs=0.01)


def shipped_network(name):
    game = games.load(name)
    return ResidualNetwork(game.encoding, Weights.load(shipped(game, "zero"), game, "zero"))


def test_slips_are_random_moves_that_give_no_example():
    game = games.load("go5")
    examples, later = Examples(game, game.encoding, trace=1, megabytes=10), []
    searched = 0
    for played in ignorant_games("go5", 40, 2, slips=0.25):
        is_random = played["plies"]["is_random"][:-1]
        later += is_random[game.opening_plies :].tolist()
        searched += (~is_random).sum()
        examples.add(played)
    assert examples.total == searched
    assert np.mean(later) == pytest.approx(0.25, abs=4 * np.sqrt(0.25 * 0.75 / len(later)))


def test_without_noise_games_differ_only_by_their_random_openings():
    def unopened_games(noisy_plies):
        played = ignorant_games("go5", 40, 4, noisy_plies=noisy_plies)
        plies = [each["plies"] for each in played if not each["plies"]["is_random"].any()]
        return [each["move"].tobytes() for each in plies]

    noisy, quiet = unopened_games(300), unopened_games(0)
    assert len(set(noisy)) == len(noisy) == len(quiet) > 1
    assert len(set(quiet)) == 1


def test_a_decided_game_is_finished_with_a_small_search():
    game = games.load("go5")

    def evaluations_for_each_move(value):
        counts = []

        def evaluate(words):
            counts.append(len(words))
            logits = np.zeros((len(words), game.encoding.actions), np.float32)
            return np.full(len(words), value, np.float32), logits

        [played] = play_games(game, [evaluate], [0], 32, 1, NO_STOP)
        return sum(counts) / (len(played["plies"]) - 1)

    assert evaluations_for_each_move(0.9) <= 1 + 8 < evaluations_for_each_move(0.7)


def test_a_temperature_takes_the_priors_to_a_power():
    position = games.load("go5").start().play("C3")

    def priors(temperature):
        with bots.load(f"zero(temperature={temperature})", seed=1) as bot:
            bot.choose(position, Limits(nodes=1))
            return bot._tree.children(ROOT)["prior"].astype(float)

    root = np.sqrt(priors(1))
    assert priors(2) == pytest.approx(root / root.sum(), abs=2e-4)


def test_finished_games_are_replaced_and_no_game_depends_on_the_others():
    game, network, sizes = games.load("go5"), shipped_network("go5"), []

    def evaluate(words):
        sizes.append(len(words))
        return network.evaluate(words)

    together = play_games(game, [evaluate], range(20), 4, 4, NO_STOP)
    alone = play_games(game, [network.evaluate], range(20), 4, 1, NO_STOP)
    assert len(together) == 20
    for name in ("plies", "shares"):
        assert [each[name].tolist() for each in together] == [each[name].tolist() for each in alone]
    # The batch never refills after a gap, so it only shrinks once no game is left to start.
    assert sizes[0] == 4
    assert sizes == sorted(sizes, reverse=True)


def test_a_network_grows_without_losing_what_it_knows(tmp_path):
    pytest.importorskip("torch")
    game = games.load("tictactoe")
    start = str(shipped(game, "zero"))
    words = np.array([encoded(random_game(game, seed, 3))[0] for seed in range(8)])
    method = f"zero(start={start!r}, blocks=4, channels=40, first_games=16)"
    training = Training(Plan("tictactoe", method, games=32), tmp_path, 1)
    grown = training.method.weights()
    assert residual.size_of(grown.arrays) == (4, 40)
    before, after = shipped_network("tictactoe"), ResidualNetwork(game.encoding, grown)
    for old, new in zip(before.evaluate(words), after.evaluate(words), strict=True):
        assert new == pytest.approx(old, abs=1e-4)
    list(training.run(1))
    learned = training.method.weights().arrays
    assert learned["second.3"].any()
    assert learned["policy"][:, 32:].any()


def test_a_network_keeps_its_size_unless_told_and_cannot_shrink(tmp_path, monkeypatch):
    pytest.importorskip("torch")
    monkeypatch.setattr("engines.learning.zero.training.HAS_GPU", True)
    start = str(shipped(games.load("tictactoe"), "zero"))
    method = Plan("tictactoe", f"zero(start={start!r})").build()
    method.set_up(1)
    assert residual.size_of(method.weights().arrays) == (3, 32)
    with pytest.raises(games.InputError, match="has 32 channels, which cannot shrink to 16"):
        train(tmp_path / "run", "tictactoe", f"zero(start={start!r}, channels=16)", 8)


def test_a_run_keeps_the_sizes_of_the_machine_where_it_began(tmp_path, monkeypatch):
    pytest.importorskip("torch")
    method = "zero(blocks=1, channels=16)"
    first = train(tmp_path, "tictactoe", method, 8)
    monkeypatch.setattr("engines.learning.zero.training.HAS_GPU", True)
    assert Plan("tictactoe", method).build().sizes() != first.method.sizes()
    assert first.plan.build().sizes() == first.method.sizes()  # As a cluster's worker builds it.
    # This also plays through torch, as a GPU does.
    resumed = train(tmp_path, "tictactoe", method, 16)
    assert (resumed.games, resumed.method.sizes()) == (16, first.method.sizes())


def test_the_steps_agree_with_what_the_replay_buffer_holds(tmp_path, monkeypatch):
    pytest.importorskip("torch")
    steps, small = [], "zero(blocks=1, channels=16, batch=32, visits=2, memory={})"
    monkeypatch.setattr("engines.learning.zero.training.Trainer.step", lambda *_: steps.append(1))
    capped = Plan("go", small.format(1)).build()
    capped.set_up(1)
    assert 0 < capped.first_games == capped.most_games <= len(capped._examples.ring) / MAX_PLIES
    train(tmp_path / "many", "tictactoe", small.format(100), 1000)
    steps.clear()
    reused = train(
        tmp_path / "few", "tictactoe", small.format(0.1), 1, reuse=(str(tmp_path / "many"),)
    )
    examples = reused.method._examples
    assert examples.total > 2 * len(examples.ring)
    assert len(steps) == 2 * len(examples.ring) // 32 + 1


def test_training_lowers_the_loss_and_resumes(tmp_path):
    pytest.importorskip("torch")
    method = "zero(blocks=1, channels=16, first_games=128, growth=1, simulations=16)"
    train(tmp_path, "tictactoe", method, 512)
    training = train(tmp_path, "tictactoe", method, 2048)
    # Without learning, the loss would differ only by the noise of drawing 1,024 test positions.
    assert training.history[-1].loss < 0.8 * training.history[0].loss
    # With one simulation the policy plays alone. Untrained, it would score about a half.
    assert score("tictactoe", trained_bot(training, nodes=1), bots.load("random", 0), 30, 0) > 0.8


def test_the_shipped_networks_play_well():
    bot = bots.load("zero(nodes=50)")
    assert lost_lines(lambda position: [bot.choose(position).move]) == []
    players = bots.load("zero(nodes=16)"), bots.load(PLAIN_UCT.format(16), 0)
    assert score("go5", *players, 12, 0) > beyond_luck(12)


def test_the_bot_keeps_to_its_limits_and_neither_fills_an_eye_nor_passes_early():
    game, bot = games.load("go5"), bots.load("zero")
    choice = bot.choose(game.start(), Limits(nodes=40))
    assert (choice.nodes, choice.move) == (40, "C3")
    two_eyes = game.parse(".X.XO/XXXXO/OOOOO/...../..... X")
    tried = {
        each.move for each in bot.choose(two_eyes, Limits(nodes=200)).candidates if each.visits
    }
    assert not tried & {"A5", "C5"}
    assert bot.choose(game.start(), Limits.on_clock(0.001)).move in game.start().legal_moves()


def test_threads_share_one_tree_and_take_their_virtual_losses_back():
    game = games.load("go5")
    tree = NetworkTree(game, Settings(exploration=1), 1, shipped_network("go5"), threads=3)
    choice = choose([tree], game.start(), Search(Limits(nodes=2000)))
    assert (choice.move, choice.nodes, tree.nodes[ROOT].visits) == ("C3", 2000, 2000)
    for index in np.flatnonzero(tree.nodes["child_count"][: tree.work.used]):
        # A node is evaluated once before it has children, or once by each thread that reaches it.
        assert 1 <= tree.nodes[index].visits - tree.children(index)["visits"].sum() <= 3
    assert bots.load("zero(threads=2, nodes=300)").choose(game.start()).nodes == 300


def test_a_search_on_one_thread_repeats_with_its_seed():
    position = games.load("go5").start().play("B2")
    found = [bots.load("zero(nodes=200)", seed).choose(position).candidates for seed in (1, 1, 2)]
    assert found[0] == found[1] != found[2]


@pytest.mark.parametrize(("mover", "sign"), [("X", 1), ("O", -1)])
def test_the_choice_says_who_owns_what_and_the_margin(mover, sign):
    rows = [".X..X..X.", "..X...X..", ".........", "X.X.X.X.X", "XXXXXXXXX"]
    rows += ["OOOOOOOOO", "O.O.O.O.O", "..O...O..", ".O..O..O."]
    position = games.load("go").parse(f"{'/'.join(rows)} {mover}")
    choice = bots.load("zero(nodes=10)").choose(position)
    assert (np.sign(choice.ownership) == sign * np.repeat([1, -1], [45, 36]).reshape(9, 9)).all()
    # Each of the 81 cells is rounded to a hundredth.
    assert choice.score == pytest.approx(np.sum(choice.ownership) - sign * 7.5, abs=0.5)
    assert bots.load("zero(nodes=10)").choose(games.load("tictactoe").start()).ownership is None
