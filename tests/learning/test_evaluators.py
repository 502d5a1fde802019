"""td, nnue, evolve and imitate learn evaluators that play well."""

import numpy as np
import pytest

import bots
import games
from arena.training.plan import Plan
from engines.evaluation import tables
from engines.evaluation.evaluator import Evaluator
from engines.learning.evolve import GENES_PER_SCALE, Evolution
from engines.learning.patterns import lay_out
from engines.learning.samples import Samples, td_lambda_returns
from engines.learning.selfplay import PLY, SelfPlay
from engines.scores import NARROW_DECIDED
from engines.weights import Weights, shipped
from games import InputError, formats
from games.record import Record
from tests.learning.support import beyond_luck, bits_of, encoded, score, train, trained_bot
from tests.learning.test_weights import from_scratch
from tests.support import random_game, reference

MODELS = ["perceptron", "mlp", "svm", "rbf"]


def test_a_target_mixes_in_later_values_up_to_a_random_move_or_the_end():
    plies = np.zeros(5, PLY)
    plies["is_random"][1], plies["is_last"][4] = True, True
    values = np.float32([0, 0.5, 0, 0, -1])
    td_lambda_returns(plies, values, 0.5)
    assert values.tolist() == [-0.25, 0.5, -0.25, 0.5, -1]


def test_symmetric_positions_share_their_pattern_entries():
    game = games.load("othello")
    layout = lay_out(game.encoding, game.encoding.cell_groups())
    features = np.flatnonzero(bits_of(encoded(random_game(game, 3, 40))[0]))
    entries = [
        sorted(layout.canonical[layout.offsets + layout.digits[image[features]].sum(axis=0)])
        for image in game.encoding.feature_images
    ]
    assert len(entries[0]) == 46
    assert all(each == entries[0] for each in entries)


def test_self_play_records_legal_games_and_their_real_ends():
    game, method = games.load("tictactoe"), Plan("tictactoe", "td").build()
    method.set_up(0)
    self_play = SelfPlay([Evaluator.of(game, method.weights())], 10, np.zeros(1, np.int64))
    winners = set()
    for seed in range(100):
        plies = self_play.play(seed, slips=0.3)
        end = game.start().play_all(map(game.move_text, plies["move"][:-1]))
        assert plies["is_last"].tolist() == [False] * end.ply + [True]
        if outcome := end.outcome():
            winners.add(outcome.winner)
            assert np.sign(plies["score"][-1]) == -(outcome.winner is not None)
    assert winners == {0, 1, None}


def test_exact_endings_replace_the_last_plies_by_perfect_play():
    game, stop_flag = games.load("othello"), np.zeros(1, np.int64)
    method = Plan("othello", "td(nodes=10, solving=0.001)").build()
    weights = Weights.read(shipped(game, "evaluator"))
    plies = method.play(weights, 1, 5, stop_flag)["plies"]
    ends = np.flatnonzero(plies["is_last"])
    assert len(ends) == 5
    for played in np.split(plies, ends[:-1] + 1):
        trail = game.start().play_all(map(game.move_text, played["move"][:-1])).trail()
        assert trail[-1].outcome()
        solved = [each for each in trail if game.solver.can_solve(each, 0.001)]
        assert len(solved) > 10
        for position in solved:
            margin = game.solver.solve(position, stop_flag, 10**9).value
            assert played["score"][position.ply] == np.sign(margin) * NARROW_DECIDED + margin


def test_exact_endings_need_a_solver():
    with pytest.raises(InputError, match="chess has no exact solver"):
        Plan("chess", "nnue(solving=0.01)").build()


def test_samples_that_outgrow_their_memory_are_all_still_fitted():
    game, method = games.load("othello"), Plan("othello", "td(nodes=1)").build()
    method.set_up(0)
    roomy, cramped = (Samples(game, game.encoding, 0.5, megabytes) for megabytes in (1, 0.04))
    for seed in range(40):
        plies = method.play(method.weights(), seed, 2, np.zeros(1, np.int64))["plies"]
        roomy.add(plies)
        cramped.add(plies)
    total, ring_before, seen, steps = roomy.total, cramped.ring.copy(), set(), 0
    assert len(roomy.ring) > total > 3 * len(cramped.ring)
    for (ring, end, count), share in cramped.passes(total, 3 * total, seed=1):
        assert share == count <= len(ring)
        seen |= {ring[index % len(ring)].tobytes() for index in range(end - count, end)}
        steps += share
    everything = {sample.tobytes() for sample in roomy.ring[:total]}
    assert steps == 3 * total
    # A filling cuts off part of one shard in ten, so three rounds miss about a sample in 1,000.
    assert seen <= everything and len(seen) > 0.99 * len(everything)
    assert cramped.ring.tobytes() == ring_before.tobytes()


def test_more_patterns_and_settling_steps_fit_games_that_they_have_not_seen(tmp_path):
    teacher = str(shipped(games.load("othello"), "evaluator"))
    spec = f"td(more_patterns=True, settles=True, rate=0.9, first_games=600, {teacher=})"
    method = train(tmp_path, "othello", spec, 600).method
    assert len(method.weights().arrays["offsets"]) == 1 + 62
    method.remember(method.play(method.first_weights(), 99, 50, np.zeros(1, np.int64)))
    unseen = method.samples.latest(method.samples.take_new(0)[0])
    loss = method.validation_loss(unseen, 5000)
    method.set_up(0)
    assert loss < method.validation_loss(unseen, 5000) / 2


def duels_cut_short(name, *beliefs):
    """Play sides whose evaluations are off by these amounts. List cut games' last two claims."""
    game, claims = games.load(name), []
    blind, stages = np.zeros(game.encoding.features), game.encoding.stages
    # A search of one ply negates what is believed of the opponent's position.
    sides = [
        tables.pack(linear=blind, constants=np.full(stages, -each), adds_to_handwritten=True)
        for each in beliefs
    ]
    self_play = SelfPlay([Evaluator.of(game, each) for each in sides], 1, np.zeros(1, np.int64))
    for seed in range(200):
        plies = self_play.play(seed)
        if not game.start().play_all(map(game.move_text, plies["move"][:-1])).outcome():
            scores = plies["score"][-2:]
            claims.append((np.sign(scores) * (abs(scores) > game.evaluation_scale)).tolist())
    return claims


def test_a_duel_is_given_up_only_when_both_sides_name_the_same_winner():
    assert duels_cut_short("tictactoe", 5000, 5000) == []
    assert duels_cut_short("tictactoe", -5000, -5000) == []
    agreed = duels_cut_short("tictactoe", 5000, -5000)
    assert agreed and all(first == -second != 0 for first, second in agreed)


@pytest.mark.slow
def test_a_duel_is_drawn_only_when_both_sides_see_a_draw(monkeypatch):
    game = games.load("checkers")
    monkeypatch.setattr(game, "start_text", "B:WK32,K31,K30:BK1,K2,K3")
    monkeypatch.setattr(game, "opening_plies", 60)  # These leave the game idle for long enough.
    assert [0, 0] in duels_cut_short("checkers", 0, 0)
    assert all(first == -second for first, second in duels_cut_short("checkers", 5000, 0))


@pytest.mark.parametrize("method", ["td", "nnue(width=16, slips=0.2)"])
def test_one_ply_with_a_learned_evaluator_beats_one_without(method, tmp_path):
    """Self-play is perfect here, so it takes slips to show a network the positions after errors."""
    training = train(tmp_path, "tictactoe", method, 6000)
    learner, blind = trained_bot(training, depth=1), bots.load("alphabeta(eval=material, depth=1)")
    assert score("tictactoe", learner, blind, 100, opening_plies=2) > beyond_luck(100)


def test_backpropagation_agrees_with_finite_differences(tmp_path):
    method = train(tmp_path, "tictactoe", "nnue(width=16)", 200).method
    work, window = np.zeros(1, method._work_type)[0], method.samples.latest(500)
    method._backpropagate(work, window, 300, games.chance.new_dice(0))
    for layer in ("rows", "biases", "outputs", "stage_outputs", "constants"):
        weights, gradient = method._network[layer].reshape(-1), work["gradient"][layer].ravel()
        place, losses = abs(gradient).argmax(), []
        for step in (0.002, -0.004):
            weights[place] += step
            losses.append(300 * method.validation_loss(window, 300) / 2)
        weights[place] += 0.002
        # The loss is summed from 32-bit floats, and a step may cross a unit's clipping point.
        assert (losses[0] - losses[1]) / 0.004 == pytest.approx(gradient[place], rel=0.05)


def test_a_wider_network_begins_by_evaluating_as_the_one_that_it_starts_from(tmp_path):
    game = games.load("checkers")
    path = shipped(game, "evaluator")
    narrow = Weights.load(path, game, "network")
    width = len(narrow.arrays["biases"])

    def first_weights(width):
        method = Plan("checkers", f"nnue(start={str(path)!r}, width={width}, memory=1)").build()
        method.set_up(0)
        return method.weights()

    wide, positions = first_weights(2 * width), random_game(game, 1).trail()
    expected = [from_scratch(narrow, each) for each in positions]
    assert len(wide.arrays["biases"]) == 2 * width
    assert len({encoded(each)[2] for each in positions}) > 1 < len(set(expected))
    # A score is cut to a whole number, so the last bit of a float can move it by 1.
    assert [from_scratch(wide, each) for each in positions] == pytest.approx(expected, abs=1)
    with pytest.raises(InputError, match=f"has {width} units, so the width cannot be {width // 2}"):
        first_weights(width // 2)


def test_breeding_climbs_towards_whatever_wins_the_duels(tmp_path, monkeypatch):
    def worth(weights):
        """A stand-in for strength: the lead of the centre over a corner."""
        linear = weights.arrays["rows"][:, 0] * weights.arrays["gain"]
        return linear[4] - linear[0]

    def duel(method, first, second, seed, pairs, stop_flag):
        return [2 + 2 * int(np.sign(worth(first) - worth(second)))] * pairs

    monkeypatch.setattr(Evolution, "duel", duel)
    mutating, inbred = (
        worth(
            train(tmp_path / str(rate), "tictactoe", f"evolve(mutation={rate})", 30_000).folder.best
        )
        for rate in (0.25, 0)
    )
    # Selection alone climbs from about 0 only as far as the first population's best genes allow.
    one_gene = games.load("tictactoe").evaluation_scale / GENES_PER_SCALE
    assert mutating > 2 * inbred and inbred > one_gene


@pytest.fixture(scope="module")
def records(tmp_path_factory):
    pytest.importorskip("sklearn")
    path, game = tmp_path_factory.mktemp("records") / "games.txt", games.load("tictactoe")
    texts = (formats.write(Record.of(random_game(game, seed))) for seed in range(600))
    path.write_text("".join(texts), encoding="utf-8")
    return path


@pytest.mark.parametrize("model", MODELS)
def test_imitation_beats_guessing_on_unseen_games(model, records, tmp_path):
    spec = f"imitate(records={str(records)!r}, model={model}, folds=2)"
    training = train(tmp_path, "tictactoe", spec, 1)
    [row] = training.history
    assert row.figures["Held-out accuracy, %"] > row.figures["Guessing the commoner result, %"]
    assert row.games + row.figures["Games left out"] == 600
    assert trained_bot(training).evaluator(games.load("tictactoe")).uses_learned


@pytest.mark.parametrize("model", MODELS)
def test_a_packed_model_scores_as_the_fitted_one_does(model):
    pytest.importorskip("sklearn")
    from scipy import sparse

    from engines.learning.imitation.models import MODELS

    game = games.load("tictactoe")
    positions = [each for seed in range(150) for each in random_game(game, seed).trail()]
    features = sparse.csr_matrix([bits_of(encoded(each)[0]) for each in positions], dtype=float)
    fitted = MODELS[model](features, features[:, [4]].toarray().ravel() > 0, 0)
    outputs = fitted(features)
    weights = fitted.pack(points := 300 / abs(outputs).max(), 1)
    packed = [from_scratch(weights, each) for each in positions[:100]]
    # Packing rounds each weight and tabulates each unit. That may cost 2% of the largest score.
    assert packed == pytest.approx(points * outputs[:100], abs=6)


def test_imitation_says_what_is_wrong_with_its_records(records, tmp_path):
    with pytest.raises(InputError, match="give --records"):
        train(tmp_path, "tictactoe", "imitate", 1)
    with pytest.raises(InputError, match=r"has 0 \(game 1: it is of tictactoe, not othello\)"):
        train(tmp_path, "othello", f"imitate(records={str(records)!r})", 1)


@pytest.mark.slow
@pytest.mark.parametrize("model", MODELS)
def test_imitation_of_tournament_othello(model, tmp_path):
    spec = f"imitate(records={str(reference('othello/wthor_2021.pgn'))!r}, model={model})"
    figures = train(tmp_path, "othello", spec, 1).history[-1].figures
    # Guessing the winners of 314 games has a standard error of 2.8 points.
    assert figures["Held-out accuracy, %"] > figures["Guessing the commoner result, %"] + 3


@pytest.mark.slow
@pytest.mark.parametrize(
    ("method", "count", "rival", "least"),
    # Counting discs is so poor an evaluation that merely beating it would show little.
    [("td", 15_000, "handwritten", beyond_luck(100)), ("evolve", 50_000, "material", 0.8)],
)
def test_othello_is_learned_from_nothing(method, count, rival, least, tmp_path):
    learner = trained_bot(train(tmp_path, "othello", method, count, threads=2), depth=3)
    assert score("othello", learner, bots.load(f"alphabeta(eval={rival}, depth=3)"), 100) > least


@pytest.mark.slow
@pytest.mark.parametrize("method", ["td", "nnue"])
@pytest.mark.parametrize("game", ["chess", "checkers", "othello", "go5"])
def test_the_defaults_learn_each_game(game, method, tmp_path):
    history = train(tmp_path, game, method, 2000, threads=2).history
    # 150 Elo is a score of 70% against the first weights, which know nothing.
    assert max(row.elo for row in history if row.is_promoted) > 150
