"""Behaviour cloning: the lookahead, both models, the `clone` method and the `like` bot."""

import gzip
import random
from collections import Counter
from dataclasses import replace
from itertools import compress
from pathlib import Path

import numpy as np
import pytest

import bots
import games
from bots import Limits
from engines.cloning.examples import Examples
from engines.cloning.features import GENERAL_NUMBERS, Features
from engines.cloning.lookahead import DEEPEST, ONE_PLY, TWO_PLIES, WIN, Lookahead
from engines.cloning.policy import MODELS, Policy
from engines.learning.cloning import split
from engines.weights import Weights, load_archive, shipped
from games import InputError, formats
from games.record import Record
from tests.learning.support import train
from tests.support import arena_json, random_game

HABITS = {"Ann Lee": {"a1", "a3", "c1", "c3"}, "Bob": {"a2", "b1", "b3", "c2"}}
"""Two players of tic-tac-toe: one takes a corner whenever she can, and the other a side."""
RATINGS = {"Ann Lee": 1000, "Bob": 2000}


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def set_up(seed):
    """Return a position of tic-tac-toe with two marks, and no history."""
    game = games.load("tictactoe")
    return game.parse(str(random_game(game, seed, 2)))


def write_games(name="games.txt", count=60, *, is_rated=False):
    texts = []
    for seed in range(count):
        chance = random.Random(seed)
        position, players = set_up(seed), tuple(chance.sample([*HABITS], 2))
        while moves := position.legal_moves():
            liked = [move for move in moves if move in HABITS[players[position.player]]]
            position = position.play(chance.choice(liked or moves))
        tags = {f"{side}Elo": str(RATINGS[each]) for side, each in zip("XO", players, strict=True)}
        texts.append(formats.write(Record.of(position, None, players, tags if is_rated else {})))
    data = "".join(texts).encode()
    Path(name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)


def cloned(options="", folder="run", epochs=100):
    method = f"clone(records='games.txt', width=32, {options})"
    return train(Path(folder), "tictactoe", method, epochs)


def agreement(bot, habit):
    positions = [set_up(seed) for seed in range(100, 150)]
    return np.mean([bot.choose(each).move in habit for each in positions])


def test_the_command_learns_one_players_habit_from_a_compressed_file():
    write_games("games.txt.gz")
    command = "train", "tictactoe", "clone", "--records", "games.txt.gz", "--seed", 1
    result = arena_json(*command, "--player", "ann  LEE")
    assert len(result["generations"]) == 6
    assert agreement(bots.load(result["bot"], temperature=0), HABITS["Ann Lee"]) >= 0.9


def test_the_rating_chooses_between_habits():
    write_games(is_rated=True)
    path = str(cloned().folder.weights_path)
    for name, habit in HABITS.items():
        assert (
            agreement(bots.load("like", net=path, rating=RATINGS[name], temperature=0), habit)
            >= 0.9
        )
    with pytest.raises(InputError, match="'rating' must be from 1000 to 2000, not 900"):
        bots.load("like", net=path, rating=900).check(games.load("tictactoe"))


def test_the_recurrent_network_remembers_the_first_move():
    """In these games the fourth move is on the top row just if the first was a1."""
    start, texts = games.load("tictactoe").start(), []
    lines = {("a1", "b2", "b1"): "a3", ("c2", "b2", "b1"): "c1"}
    for line, reply in lines.items():
        texts.append(formats.write(Record.of(start.play_all([*line, reply]))))
    Path("games.txt").write_text("".join(texts) * 60)
    path = str(cloned("model=rnn, epochs=12, rate=0.01").folder.weights_path)
    bot = bots.load("like", net=path, temperature=0)
    assert {line: bot.choose(start.play_all(line)).move for line in lines} == lines


def test_a_stopped_run_goes_on_as_if_nothing_had_happened():
    write_games()
    cloned(folder="whole")
    cloned(folder="parts", epochs=2)
    cloned(folder="parts")
    whole, parts = (load_archive(Path(name, "best.npz"))[0] for name in ("whole", "parts"))
    assert all((whole[name] == parts[name]).all() for name in whole)
    cloned(folder="other", epochs=2)
    write_games(count=30)
    with pytest.raises(InputError, match="has changed since this run"):
        cloned(folder="other")


def test_no_move_of_a_test_game_is_learned():
    ends = [random_game(games.load("othello"), seed, 12) for seed in range(4)]
    Path("games.txt").write_text("".join(formats.write(Record.of(end)) for end in ends))
    method = "clone(records='games.txt', test_every=4, epochs=1, width=8)"
    first = train(Path("first"), "othello", method, 1)
    assert first.history[-1].figures["Test moves"] == 2
    ends[3] = random_game(games.load("othello"), 9, 30)
    Path("games.txt").write_text("".join(formats.write(Record.of(end)) for end in ends))
    second = train(Path("second"), "othello", method, 1).method.weights().arrays
    assert all((each == second[name]).all() for name, each in first.method.weights().arrays.items())


def test_a_game_that_was_learned_is_no_test():
    is_learned, is_tested = split("abcadefc", 2)
    assert (
        "".join(compress("abcadefc", is_learned)),
        "".join(compress("abcadefc", is_tested)),
    ) == ("acdf", "be")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("player='Lee'", "no games of 'Lee': its players include 'Ann Lee'$"),
        ("test_every=1", "no move to learn from"),
        ("start='missing.npz'", "cannot read weights"),
        ("epochs=0", "'epochs' must be from 1"),
    ],
)
def test_bad_options_are_named(options, cause):
    write_games(count=3)
    with pytest.raises(InputError, match=cause):
        cloned(options)
    assert not Path("run").exists()


def test_a_file_too_large_for_the_memory_is_learned_in_part(caplog):
    write_games()
    cloned("memory=0.001, epochs=1")
    assert "games fit: raise memory=" in caplog.text


@pytest.mark.parametrize("name", MODELS)
def test_the_gradient_is_the_slope_of_the_scores(name):
    game, chance = games.load("tictactoe"), np.random.default_rng(1)
    look = Lookahead(game, 0).look
    lines = [random_game(game, seed, plies).trail() for seed, plies in ((1, 4), (2, 2))]
    examples = Examples.joined(
        [Examples.of(each, (900, 2100), [True] * len(each), look) for each in lines]
    )
    batch, model = examples.batch(np.arange(len(examples.states))), MODELS[name](game, 6)
    weights = {key: chance.normal(0, 0.2, shape) for key, (shape, _) in model.layers().items()}
    gradient = {key: np.zeros_like(each) for key, each in weights.items()}
    slopes = chance.normal(0, 0.1, len(batch.rows))
    model.scores(weights, batch)[1](slopes, gradient)
    for key, each in weights.items():
        step = chance.normal(0, 1e-7, each.shape)
        up, down = (model.scores({**weights, key: each + way * step}, batch)[0] for way in (1, -1))
        assert slopes @ (up - down) / 2 == pytest.approx((gradient[key] * step).sum(), rel=1e-4), (
            key
        )


def test_a_deep_lookahead_agrees_with_minimax():
    game, minimax = games.load("tictactoe"), bots.load("minimax")
    for seed in range(10):
        position = random_game(game, seed, 3)
        scores = Lookahead(game, 10**5).look(position)["scores"][:, DEEPEST]
        for move, score in zip(position.legal_moves(), scores, strict=True):
            assert np.sign(score) == -minimax.choose(position.play(move), Limits(depth=9)).value


def test_the_lookahead_sees_mates_exchanges_and_repetition():
    game = games.load("chess")

    def seen(position, move):
        return Lookahead(game, 0).look(position)[position.legal_moves().index(move)]

    fools = game.start().play_all(["f3", "e5"])
    assert seen(fools, "g2g4")["scores"][TWO_PLIES] == 2 - WIN
    assert seen(fools.play("g4"), "d8h4")["scores"][ONE_PLY] == WIN - 1
    assert seen(game.start().play_all(["e4", "e5", "Qh5", "Nc6"]), "h5e5")["scores"][ONE_PLY] < -500
    shuffled = game.start().play_all((["Nf3", "Nf6", "Ng1", "Ng8"] * 2)[:-1])
    assert seen(shuffled, "f6g8")["repetitions"] == 2


@pytest.mark.parametrize(
    ("name", "nodes", "total"), [("chess", 179230, 2208593), ("othello", 49828, 2196541)]
)
def test_the_lookahead_sees_what_stored_models_learned_from(name, nodes, total):
    """If this fails, every stored model plays otherwise: ours must be trained again."""
    game = games.load(name)
    lookahead = Lookahead(game, 500)
    found = [
        (abs(lookahead.look(position)["scores"]).sum(), lookahead.nodes)
        for position in random_game(game, 1, 50).trail()
    ]
    assert np.sum(found, axis=0).tolist() == [total, nodes]


@pytest.mark.parametrize("name", ["chess", "othello"])
def test_every_feature_of_a_game_is_used_and_of_a_modest_size(name):
    game, parts = games.load(name), []
    for seed in range(12):
        line = random_game(game, seed, 200).trail()[:-1]
        parts.append(Examples.of(line, (1000, 2000), [True] * len(line), Lookahead(game, 0).look))
    examples = Examples.joined(parts)
    batch = examples.batch(np.arange(len(examples.states)))
    numbers = Features(game).of(batch, np.zeros(len(batch.positions), bool)).numbers
    assert (numbers[:, GENERAL_NUMBERS:].std(0) > 0).all()
    assert abs(numbers).max() < 10


def test_a_move_and_its_mirror_image_are_equally_likely():
    game = games.load("othello")
    policy = Policy(game, Weights.read(shipped(game, "clone")))
    line = random_game(game, 3, 20).history
    mirrored = ["abcdefgh"[int(move[1]) - 1] + str("abcdefgh".index(move[0]) + 1) for move in line]
    one, other = (policy.scores(game.start().play_all(each))[0] for each in (line, mirrored))
    assert sorted(one) == pytest.approx(sorted(other), abs=1e-4)


def test_like_draws_its_moves_by_its_seed_and_its_temperature():
    start = games.load("chess").start()

    def drawn(seed, **options):
        bot = bots.load("like", seed, rating=1500, **options)
        return [bot.choose(start).move for _ in range(400)]

    assert drawn(1) == drawn(1) != drawn(2)
    assert set(drawn(1, temperature=0)) == {"e2e4"}
    scores = Policy(start.game, Weights.read(shipped(start.game, "clone"))).scores(start, 1500)[0]
    expected = np.exp(scores.max()) / np.exp(scores).sum()
    # The share of 400 draws has a standard error of at most 0.025.
    assert Counter(drawn(3, temperature=1))["e2e4"] / 400 == pytest.approx(expected, abs=0.075)


def test_like_keeps_to_limits_and_takes_a_mate():
    bot, game = bots.load("like(rating=2000)", seed=1), games.load("chess")
    assert bot.choose(game.start(), Limits(nodes=50)).nodes == 50
    assert bot.choose(game.start(), Limits(depth=1)).depth == 1
    assert bot.choose(game.parse("6k1/5ppp/8/8/8/8/5PPP/R5K1 w - - 0 1")).move == "a1a8"


def test_like_says_what_it_lacks():
    with pytest.raises(InputError, match="learned from unrated games"):
        bots.load("like(rating=1500)").check(games.load("othello"))
    with pytest.raises(InputError, match="see `arena train checkers clone"):
        bots.load("like").check(games.load("checkers"))


@pytest.mark.parametrize("change", [{"width": 7}, {"model": "tree"}, {"ratings": None}])
def test_damaged_weights_are_refused(change):
    game = games.load("chess")
    weights = Weights.read(shipped(game, "clone"))
    replace(weights, about={**weights.about, **change}).save(Path("bad.npz"))
    with pytest.raises(InputError, match=r"bad\.npz is damaged"):
        bots.load("like(net='bad.npz')").check(game)


def test_only_a_model_that_asked_for_it_is_tied_to_our_learned_evaluation(monkeypatch):
    othello, chess = games.load("othello"), games.load("chess")
    Path("games.txt").write_text(formats.write(Record.of(random_game(othello, 1, 20))))
    for name in ("best", "handwritten"):
        method = f"clone(records='games.txt', eval={name}, epochs=1, width=8)"
        train(Path(name), "othello", method, 1)
        bots.load("like", net=f"{name}/best.npz").check(othello)
    monkeypatch.setattr("engines.cloning.policy.checksum", lambda path: "another")
    with pytest.raises(InputError, match="another version of our evaluation of othello"):
        bots.load("like", net="best/best.npz").check(othello)
    monkeypatch.delattr("engines.evaluation.evaluator.Evaluator.named")
    assert bots.load("like", net="handwritten/best.npz").choose(othello.start()).move
    assert bots.load("like").choose(chess.start()).move


@pytest.mark.slow
@pytest.mark.parametrize("name", ["checkers", "go5"])
def test_a_game_without_features_of_its_own_is_learned(name):
    end = random_game(games.load(name), 1, 16)
    Path("games.txt").write_text(formats.write(Record.of(end)))
    train(Path("run"), name, "clone(records='games.txt', width=32, epochs=20)", 20)
    bot = bots.load("like(net='run/best.npz', temperature=0)")
    assert tuple(bot.choose(each).move for each in end.trail()[2:-1]) == end.history[2:]
