"""Weights files, and the evaluators that search by them."""

import json
import random
from pathlib import Path

import numpy as np
import pytest

import assets
import bots
import games
from bots import Limits
from engines.evaluation import tables
from engines.weights import Weights, shipped
from games import InputError
from tests.learning.support import bits_of, encoded
from tests.support import arena, random_game

SHIPPED = sorted((Path(assets.__file__).parent / "weights").glob("*.npz"))


def from_scratch(weights, position):
    """Work a learned score out in NumPy, with no updating from move to move."""
    arrays, mover = weights.arrays, position.player
    views = [encoded(position, side) for side in (mover, 1 - mover)]
    sums = np.array([arrays["biases"] + bits_of(view[0]) @ arrays["rows"] for view in views])
    stage = views[0][2]
    if weights.kind == "network":
        total = (sums.clip(0, 255) ** 2 * arrays["outputs"][stage]).sum()
    else:
        offsets = arrays["offsets"][1:]
        places = offsets + sums[0, 1 : 1 + len(offsets)] % 2**16
        total = sums[0, 0] + arrays["entries"][stage % len(arrays["entries"])][places].sum()
    return int(total * float(arrays["gain"]) + float(arrays["constants"][stage]))


def saved(folder, weights, game, **changes):
    arrays = {name: each for name, each in (weights.arrays | changes).items() if each is not None}
    Weights(weights.kind, arrays, {"game": game}).save(folder / "mine.npz")
    return str(folder / "mine.npz")


@pytest.fixture
def linear():
    """An evaluator of tic-tac-toe that likes only the corner a3."""
    return tables.pack(linear=-100.0 * (np.arange(128) == 64), constants=np.zeros(1))


@pytest.mark.parametrize("name", ["chess", "checkers", "othello"])
def test_updating_move_by_move_gives_the_score_from_scratch(name, tmp_path):
    game = games.load(name)
    weights = Weights.load(shipped(game, "evaluator"), game, "network", "tables")
    path = saved(tmp_path, weights, name, adds_to_handwritten=np.array(False))
    bot = bots.load(f"minimax(eval={path!r}, depth=2)")
    compared = 0
    for position in random_game(game, 5, 44).trail()[2:-4:6]:
        replies = [position.play(move) for move in position.legal_moves()]
        leaves = [[reply.play(move) for move in reply.legal_moves()] for reply in replies]
        if all(row and all(leaf.legal_moves() for leaf in row) for row in leaves):
            expected = max(min(from_scratch(weights, leaf) for leaf in row) for row in leaves)
            assert round(100 * bot.choose(position).score) == expected
            compared += 1
    assert compared


def test_a_file_decides_the_play_and_is_read_again_once_it_changes(linear, tmp_path):
    start, path = games.load("tictactoe").start(), saved(tmp_path, linear, "tictactoe")
    spec = f"alphabeta(eval={path!r})"
    assert bots.load(spec).choose(start, Limits(depth=1)).move == "a3"
    assert bots.load(spec).files() == [Path(path)]
    saved(tmp_path, linear, "tictactoe", rows=np.roll(linear.arrays["rows"], 8, axis=0))
    assert bots.load(spec).choose(start, Limits(depth=1)).move == "c1"


@pytest.mark.parametrize(
    ("game", "changes", "cause"),
    [
        ("othello", {}, "holds weights for 'othello', not for tictactoe"),
        ("tictactoe", {"rows": None}, "damaged: it has no array 'rows'"),
        ("tictactoe", {"rows": np.zeros((5, 16), np.int16)}, "'rows' should be int16 of shape"),
        ("tictactoe", {"biases": np.array(3)}, "damaged"),
        ("tictactoe", {"entries": np.zeros(4, np.int16)}, "damaged"),
        ("tictactoe", {"gain": np.array(np.nan, np.float32)}, "not a number"),
    ],
)
def test_wrong_weights_are_refused(linear, tmp_path, game, changes, cause):
    bot = bots.load(f"alphabeta(eval={saved(tmp_path, linear, game, **changes)!r})")
    with pytest.raises(InputError, match=cause):
        bot.check(games.load("tictactoe"))


@pytest.mark.parametrize(
    ("name", "purpose", "spec"),
    [
        ("checkers", "evaluator", "alphabeta(eval={!r})"),
        ("othello", "dqn", "dqn(net={!r})"),
        ("tictactoe", "qlearning", "qlearning(table={!r})"),
        ("tictactoe", "zero", "zero(net={!r})"),
    ],
)
def test_an_extra_array_or_huge_numbers_are_refused(tmp_path, name, purpose, spec):
    game = games.load(name)
    weights = Weights.load(shipped(game, purpose), game, "network", "qnetwork", "qtable", "zero")
    floats = [key for key, each in weights.arrays.items() if each.dtype.kind == "f"]
    cases = [({key: np.zeros(3)}, "does not belong") for key in ("notes", "words", "views")]
    cases += [({key: np.full_like(weights.arrays[key], 3e38)}, "beyond") for key in floats]
    if purpose == "zero":
        cases += [({key: np.full_like(weights.arrays[key], 1e5) for key in floats}, "overflow")]
    for changes, cause in cases:
        bot = bots.load(spec.format(saved(tmp_path, weights, name, **changes)))
        with pytest.raises(InputError, match=f"mine.npz is damaged: .*{cause}"):
            bot.choose(game.start(), Limits(nodes=20))


def test_a_file_of_another_kind_format_or_program_is_refused(linear, tmp_path):
    game, path = games.load("tictactoe"), Path(saved(tmp_path, linear, "tictactoe"))
    with pytest.raises(InputError, match="kind 'tables', not 'zero'"):
        bots.load(f"zero(net={str(path)!r})").check(game)
    np.savez(path, about=json.dumps({"format": 2}))
    with pytest.raises(InputError, match="needs a newer Plyground"):
        Weights.load(path, game)
    np.savez(path, about=np.array([{"format": 1}], object))
    with pytest.raises(InputError, match="not a file from `arena train`"):
        Weights.load(path, game)
    with pytest.raises(InputError, match="No such file"):
        bots.load("alphabeta(eval='missing.npz')").check(game)
    with pytest.raises(InputError, match="arena train chess zero"):
        bots.load("zero").check(games.load("chess"))


def test_any_damage_is_noticed_or_harmless(linear, tmp_path):
    whole, chance = Path(saved(tmp_path, linear, "tictactoe")).read_bytes(), random.Random(0)
    for number in range(300):
        data, place = bytearray(whole), chance.randrange(len(whole))
        data[place] ^= 1 << chance.randrange(8)
        (path := tmp_path / f"{number}.npz").write_bytes(data if number % 3 else whole[:place])
        try:
            arrays = bots.load(f"minimax(eval={str(path)!r})").evaluator(games.load("tictactoe"))
        except InputError as error:
            assert str(path) in str(error)
        else:
            assert (arrays.weights.arrays["rows"] == linear.arrays["rows"]).all()


def test_shipped_weights_are_small_and_say_how_they_were_made():
    assert 0 < sum(path.stat().st_size for path in SHIPPED) < 20 * 10**6
    for path in SHIPPED:
        with np.load(path, allow_pickle=False) as archive:
            about = json.loads(str(archive["about"]))
        assert about["command"].startswith(f"arena train {about['game']} ")
        assert (about["format"], about["game"]) == (1, path.name.partition(".")[0])
        assert about["games"] > 0
        assert f"--seed {about['seed']}" in about["command"]


def test_playing_imports_no_torch(monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    finished = arena("analyse", "go5", "--bot", "zero", "--nodes", 20)
    assert finished.returncode == 0, finished.stderr
    imported = {line.rpartition("|")[2].strip() for line in finished.stderr.splitlines()}
    assert "numpy" in imported
    assert not {"torch", "sklearn"} & imported
