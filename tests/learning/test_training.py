"""The training loop: its command, its files, and going on after a stop."""

import json
import signal
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from arena.training.loop import Training
from arena.training.plan import Generation, Plan, shard_sizes
from engines.learning.fitting import EvaluatorMethod, ValueFitting
from engines.learning.method import Report
from engines.scores import NARROW_DECIDED
from engines.weights import load_archive
from games import InputError
from tests.arena.tournament.fixtures import start_arena, wait_until
from tests.learning.support import train
from tests.support import arena, arena_json

SMALL = "td(first_games=40, growth=1)"


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def learned(folder):
    arrays, about = load_archive(Path(folder) / "checkpoint.npz")
    return {name: each.tolist() for name, each in arrays.items()}, about["history"][-1]["games"]


def test_the_command_writes_weights_and_a_report_and_has_nothing_to_do_twice():
    command = "train", "tictactoe", SMALL, "--games", 120, "--seed", 7, "--out", "é's <b>"
    result = arena_json(*command)
    about = load_archive(Path(result["weights"]))[1]
    assert about["command"] == f"arena train tictactoe '{SMALL}' --games 120 --seed 7"
    assert (about["game"], about["seed"], about["format"]) == ("tictactoe", 7, 1)
    assert [row["games"] for row in result["generations"]] == [40, 80, 120]
    page = Path(result["report"]).read_text(encoding="utf-8")
    assert page.count("<svg") == 2
    assert "é&#39;s &lt;b&gt;" in page
    assert len(Path("é's <b>/history.csv").read_text().splitlines()) == 4
    assert arena_json(*command) == result
    assert arena_json("analyse", "tictactoe", "--bot", result["bot"])["value"] == 0


@pytest.mark.parametrize("method", [SMALL, "nnue(first_games=40, growth=1, width=16)"])
def test_threads_and_stops_change_nothing(method):
    train(Path("whole"), "tictactoe", method, 160)
    train(Path("parts"), "tictactoe", method, 80, threads=3)
    train(Path("parts"), "tictactoe", method, 160, threads=2, seed=None)
    assert learned("whole") == learned("parts")


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_run_goes_on_after_a_kill_as_if_nothing_had_happened(stop):
    train(Path("whole"), "tictactoe", SMALL, 2000)
    command = "train", "tictactoe", SMALL, "--games", 2000, "--seed", 1, "--out", "cut"
    with start_arena(*command) as process:
        wait_until(lambda: process.poll() is not None or any(Path().glob("cut/shards/00003-*")))
        process.send_signal(stop)
        errors = process.communicate()[1]
    assert process.returncode in (-signal.SIGKILL, 130), errors
    assert "Traceback" not in errors
    assert learned("cut")[1] < 2000
    train(Path("cut"), "tictactoe", SMALL, 2000)
    assert learned("whole") == learned("cut")


def test_the_latest_weights_play_even_if_they_lost_their_duel(monkeypatch):
    monkeypatch.setattr(EvaluatorMethod, "duel", lambda *arguments: [0] * arguments[4])
    training = train(Path("run"), "tictactoe", "td(first_games=100, growth=1, nodes=1)", 200)
    assert not any(row.is_promoted for row in training.history)
    assert load_archive(Path("run/best.npz"))[1]["games"] == 0
    shards = [load_archive(training.folder.shard_paths(number)[0])[0] for number in (1, 2)]
    guesses = [
        each["plies"]["score"][abs(each["plies"]["score"]) < NARROW_DECIDED] for each in shards
    ]
    assert [each.any() for each in guesses] == [False, True]


def test_the_elo_counts_lost_duels_as_well_as_won_ones(monkeypatch):
    def duel(method, first, second, seed, pairs, stop_flag):
        """Every other generation is lucky, whoever its rival is."""
        return [3 if first.about["games"] % 80 else 1] * pairs

    monkeypatch.setattr(EvaluatorMethod, "duel", duel)
    history = train(Path("run"), "tictactoe", SMALL, 160).history
    assert [row.is_promoted for row in history] == [True, False, True, False]
    # Three half points of four are a score of 75%, which is a lead of 190.8 Elo.
    assert [row.elo for row in history] == pytest.approx([190.8, 0, 190.8, 0], abs=0.1)


def test_another_run_can_begin_with_the_stored_games():
    train(Path("first"), "tictactoe", SMALL, 80)
    second = train(Path("second"), "tictactoe", "nnue(width=16)", 1, reuse=("first",))
    assert [row.games for row in second.history] == [80]
    both = train(Path("both"), "tictactoe", "td", 1, reuse=("first", "second"))
    assert both.games == 160
    with pytest.raises(InputError, match="holds no games of othello"):
        train(Path("third"), "othello", "td", 1, reuse=("first",))


def test_a_folder_keeps_to_one_run_and_no_other_file_is_overwritten():
    train(Path("run"), "tictactoe", SMALL, 40)
    before = Path("run/best.npz").read_bytes()
    for game, method, seed in (
        ("go5", SMALL, 1),
        ("tictactoe", "nnue", 1),
        ("tictactoe", SMALL, 2),
    ):
        with pytest.raises(InputError, match="holds a run with the"):
            train(Path("run"), game, method, 80, seed=seed)
    holder = Training(Plan("tictactoe", SMALL), Path("run"), 1)
    with pytest.raises(InputError, match="another run is"):
        train(Path("run"), "tictactoe", SMALL, 80)
    holder.folder.close()
    Path("run/checkpoint.npz").unlink()
    with pytest.raises(InputError, match="would be overwritten"):
        train(Path("run"), "tictactoe", SMALL, 80)
    assert Path("run/best.npz").read_bytes() == before


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["tictactoe", "nneu"], "did you mean 'nnue'"),
        (["tictactoe", "td(trace=2)"], "'trace' must be from 0 to 1"),
        (["tictactoe", "td", "--minutes", "0"], "--minutes must be above 0"),
        (["tictactoe", "td", "--minutes", "nan"], "--minutes must be above 0"),
        (["tictactoe", "td", "--records", "x.pgn"], "unknown td option 'records'"),
        (["puzzle8", "td"], "cannot learn puzzle8"),
        (["tictactoe", "value_iteration(slip=0.1)"], "does not apply"),
        (["go5", "value-iteration"], "cannot be solved in this way"),
    ],
)
def test_bad_input_is_one_line_and_leaves_no_run_behind(arguments, cause):
    finished = arena("train", *arguments, "--out", "run")
    assert finished.returncode == 2
    assert cause in finished.stderr
    assert len(finished.stderr.splitlines()) == 1
    assert not Path("run").exists()


def test_generations_grow_and_the_last_fits_the_time():
    plan, method = Plan("tictactoe", "td", minutes=1), Plan("tictactoe", "td").build()
    history = []
    while size := plan.next_size(method, history):
        games = size + (history[-1].games if history else 0)
        history.append(Generation(len(history) + 1, games / 100, games))
    assert np.diff([0] + [row.games for row in history])[:3].tolist() == [200, 260, 338]
    # Games take 0.01 s here, so the last generation is cut to end within a second of the limit.
    assert 59 < history[-1].seconds <= 60
    assert sum(shard_sizes(method, 12_345)) == 12_345


def test_a_duel_is_shared_out_like_as_many_games():
    method = Plan("tictactoe", "td").build()
    assert [2 * pairs for pairs in shard_sizes(method, 16, games_each=2)] == shard_sizes(method, 32)


def test_a_first_generation_that_is_too_large_still_keeps_to_the_time(monkeypatch):
    clock, play = SimpleNamespace(monotonic=lambda: clock.now, now=0), ValueFitting.play

    def slow_play(method, weights, seed, games, stop_flag):
        clock.now += games / 10
        return play(method, weights, seed, games, stop_flag)

    def slow_learn(method, generation):
        clock.now += generation.games / 15
        return Report()

    monkeypatch.setattr("arena.training.loop.time", clock)
    monkeypatch.setattr(ValueFitting, "play", slow_play)
    monkeypatch.setattr(ValueFitting, "learn", slow_learn)
    training = Training(
        Plan("tictactoe", "td(first_games=800)", minutes=1, games=2000), Path("run"), 1
    )
    first, *_ = training.run(1)
    assert first.games < 800
    assert clock.now <= 60


@pytest.mark.slow
def test_a_cluster_learns_the_same():
    distributed = pytest.importorskip("distributed")
    train(Path("local"), "tictactoe", SMALL, 120)
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with distributed.LocalCluster(host="127.0.0.1", **options) as cluster:
        command = "train", "tictactoe", SMALL, "--games", 120, "--seed", 1, "--out", "far"
        finished = arena(*command, "--cluster", cluster.scheduler_address, "--json")
    assert finished.returncode == 0, finished.stderr
    assert json.loads(finished.stdout)["games"] == 120
    assert learned("far") == learned("local")


@pytest.mark.slow
def test_losing_the_scheduler_gets_one_line_and_the_run_resumes():
    distributed = pytest.importorskip("distributed")
    options = {"n_workers": 1, "threads_per_worker": 1, "dashboard_address": None}
    command = "train", "tictactoe", SMALL, "--seed", 1, "--out", "far"
    with distributed.LocalCluster(host="127.0.0.1", **options) as cluster:
        process = start_arena(*command, "--cluster", cluster.scheduler_address)
        wait_until(lambda: process.poll() is not None or any(Path().glob("far/shards/00003-*")))
    errors = process.communicate(timeout=120)[1]
    assert process.returncode == 2 and "Traceback" not in errors, errors
    assert errors.splitlines()[-1].startswith("arena: the cluster failed")
    done = learned("far")[1]
    assert arena_json(*command, "--games", done + 40)["games"] == done + 40


def test_a_teacher_plays_the_first_generation():
    teacher = str(train(Path("teacher"), "tictactoe", SMALL, 400).folder.weights_path)
    pupil = train(Path("pupil"), "tictactoe", f"nnue(teacher={teacher!r}, first_games=8)", 8)
    [shard] = pupil.folder.shard_paths(1)
    # A network that knows nothing scores every undecided position 0.
    scores = pupil.folder.read_shard(shard)[0]["plies"]["score"]
    untaught = train(Path("untaught"), "tictactoe", "nnue(first_games=8)", 8)
    others = untaught.folder.read_shard(untaught.folder.shard_paths(1)[0])[0]["plies"]["score"]
    assert ((scores != 0) & (abs(scores) < NARROW_DECIDED)).any()
    assert not ((others != 0) & (abs(others) < NARROW_DECIDED)).any()
