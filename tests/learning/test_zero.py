"""Gumbel search, the residual network, and the zero method and bot."""

import numpy as np
import pytest

import bots
import games
from bots import Limits
from engines.evaluation import residual
from engines.learning.zero.samples import Examples
from engines.learning.zero.selfplay import CERTAIN, play_games
from engines.mcts.gumbel import sequential_halving
from tests.learning.support import beyond_luck, lost_lines, score, train, trained_bot

PLAIN_UCT = "mcts(rave=False, playout=random, solver=False, nodes={})"


def ignorant_games(name, count, simulations):
    game = games.load(name)

    def evaluate(words):
        return np.zeros(len(words), np.float32), np.zeros(
            (len(words), game.encoding.actions), np.float32
        )

    return play_games(game, game.encoding, [evaluate], range(count), simulations, np.zeros(1, int))


def test_the_field_is_halved_round_by_round():
    assert sequential_halving(16)[8].tolist() == [0] * 8 + [1] * 4 + [2, 2, 3, 3]
    assert sequential_halving(16)[1].tolist() == [*range(16)]


def test_search_improves_on_a_network_that_knows_nothing():
    game, chances = games.load("tictactoe"), 0
    for played in ignorant_games("tictactoe", 40, 32):
        position, shares = game.start(), played["shares"].tolist()
        for ply in played["plies"][: played["length"] - 1]:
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
    plies = played["plies"][: played["length"]]
    examples = Examples(game, game.encoding, trace=1, megabytes=1)
    examples.add({"plies": plies, "shares": played["shares"][: played["share_count"]]})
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


def test_numpy_and_torch_run_the_same_network():
    pytest.importorskip("torch")
    from engines.learning.zero.training import Network, initial_weights

    encoding, random = games.load("checkers").encoding, np.random.default_rng(0)
    shapes = {name: each.shape for name, each in initial_weights(encoding, 2, 8, 0).items()}
    arrays = {name: np.float32(random.normal(0, 0.1, shape)) for name, shape in shapes.items()}
    words = random.integers(2**63, size=(5, encoding.words), dtype=np.uint64)
    outputs = residual.forward(arrays, residual.boards_of(encoding, words))
    values, logits = Network(encoding, arrays).evaluate(words)
    assert logits.shape == (5, encoding.actions)
    # On a GPU, torch works in bfloat16, which has under three decimal digits.
    assert logits == pytest.approx(outputs.logits, abs=0.02)
    assert values == pytest.approx(residual.search_values(encoding, outputs), abs=0.02)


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
