"""Nothing is lost, and nothing is mixed."""

import random
import resource
import signal
import sqlite3
import time
from pathlib import Path

import pytest

from arena.tournament.store import open_store
from games import InputError, formats
from tests.arena.tournament.fixtures import (
    InlinePool,
    count_games,
    games_in,
    query,
    randoms,
    start_arena,
    write_bot,
)
from tests.support import arena, arena_json


def progress(summary):
    return summary.json()["played"], summary.json()["resumed"]


@pytest.mark.parametrize("format", ["round-robin", "swiss", "knockout"])
def test_an_interruption_between_the_games_of_a_pair_loses_and_repeats_nothing(run, format):
    options = {"format": format, "games": 4}
    whole = run(*randoms(4), out="whole", **options)
    cut = run(*randoms(4), out="cut", pool=InlinePool(interrupt_after=9), **options)
    assert (cut.is_finished, cut.games, count_games("cut")) == (False, 8, 9)
    resumed = run(*randoms(4), out="cut", pool=InlinePool(5), **options)
    assert progress(resumed) == (whole.games - 9, 9)
    assert games_in("cut") == games_in("whole")
    assert resumed.standings == whole.standings
    assert not list(Path("cut").glob("superseded.*"))


def test_without_a_seed_or_a_folder_a_run_still_resumes_and_fresh_starts_another(run):
    cut = run(*randoms(2), seed=None, pool=InlinePool(interrupt_after=3))
    resumed = run(*randoms(2), seed=None)
    assert (resumed.folder, progress(resumed)) == (cut.folder, (7, 3))
    fresh = run(*randoms(2), seed=None, fresh=True)
    assert (fresh.folder, progress(fresh)) == (Path(f"{cut.folder}-2"), (10, 0))
    assert fresh.json()["seed"] != cut.json()["seed"]
    assert run(*randoms(2), seed=None).folder == fresh.folder
    assert run(*randoms(2), seed=None, nodes=7).folder not in (cut.folder, fresh.folder)


@pytest.mark.parametrize("games", [3, 4])
def test_adding_a_bot_plays_only_its_games(run, games):
    first = run(*randoms(3), games=games)
    second = run("random", *randoms(3), games=games)
    assert (second.folder, progress(second)) == (first.folder, (3 * games, 3 * games))
    assert run("random", "alphabeta", games=games).folder != first.folder


def test_an_interruption_after_adding_a_bot_still_reports_the_earlier_games(run):
    run(*randoms(3), games=2)
    cut = run("random", *randoms(3), games=2, pool=InlinePool(interrupt_after=3))
    assert cut.games == len(list(formats.read(cut.folder / "games.txt"))) == 6 + 2
    assert not list(cut.folder.glob("superseded.*"))


def test_changing_a_file_replays_its_games_and_keeps_the_old_ones(run):
    write_bot("class/ann.py", top="import shared")
    Path("class/shared.py").write_text("")
    Path("class/notes.txt").write_text("")
    first = run("class", *randoms(2), games=2)
    assert {row.name for row in first.standings} == {"ann", "r0", "r1"}
    Path("class/shared.py").write_text("DEPTH = 2")
    assert progress(run("class", *randoms(2), games=2)) == (4, 2)
    assert query(first.folder, "SELECT count(*), count(number) FROM games") == [(10, 6)]
    assert len(list(formats.read(first.folder / "superseded.txt"))) == 4
    Path("class/shared.py").write_text("")
    assert progress(
        run(str(Path("class").absolute()), *randoms(2), games=2, out=str(first.folder))
    ) == (0, 6)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"nodes": 5}, "nodes 3000, not 5"),
        ({"seed": 2}, "seed 1, not 2"),
        ({"games": 12}, "games 10, not 12.*--extend"),
        ({"games": 2, "extend": True}, "games 10, not 2"),
        ({"format": "swiss"}, "format"),
        ({"openings": "none"}, "openings"),
    ],
)
def test_other_settings_are_refused(run, change, cause):
    run(*randoms(2), out="out")
    before = games_in("out"), Path("out/games.txt").read_text()
    with pytest.raises(InputError, match=cause):
        run(*randoms(2), out="out", **change)
    assert (games_in("out"), Path("out/games.txt").read_text()) == before
    assert (
        run(*randoms(2), out="out", **change | {"fresh": True, "extend": False}).folder.name
        == "out-2"
    )


def test_a_match_of_other_bots_is_refused(run):
    run(*randoms(2), format="match", games=2, out="out")
    with pytest.raises(InputError, match="the bots r0, r1"):
        run(randoms(1)[0], "random", format="match", games=2, out="out")


def test_a_match_can_be_extended(run):
    run(*randoms(2), format="match", games=5)
    longer = run(*randoms(2), format="match", games=8, extend=True)
    assert progress(longer) == (3, 5)
    assert games_in(longer.folder) == games_in(
        run(*randoms(2), format="match", games=8, fresh=True).folder
    )


def test_files_that_are_not_ours_are_left_alone(run):
    Path("games.pgn").write_text("precious")
    with pytest.raises(InputError, match=r"games\.pgn would be overwritten"):
        run(*randoms(2), out=".")
    Path("junk").mkdir()
    Path("junk/results.sqlite").write_text("not a database " * 20)
    with pytest.raises(InputError, match="damaged"):
        run(*randoms(2), out="junk")
    run(*randoms(2), out="newer")
    query("newer", "PRAGMA user_version = 4")
    with pytest.raises(InputError, match="format version 4"):
        run(*randoms(2), out="newer")


def test_a_second_runner_is_refused(run):
    with open_store(Path("out")), pytest.raises(InputError, match="another run is using out"):
        run(*randoms(2), out="out")


def test_a_full_disk_is_a_clear_error_and_the_run_resumes(run, monkeypatch):
    def connect(*arguments, real=sqlite3.connect, **options):
        connection = real(*arguments, **options)
        connection.execute("PRAGMA max_page_count = 14")
        return connection

    with monkeypatch.context() as patch:
        patch.setattr(sqlite3, "connect", connect)
        with pytest.raises(InputError, match="disk is full"):
            run(*randoms(2), games=200, openings="none", out="out")
    saved = count_games("out")
    assert saved > 0
    assert progress(run(*randoms(2), games=200, openings="none", out="out")) == (200 - saved, saved)


@pytest.mark.slow
def test_a_file_that_cannot_grow_ends_the_command_with_one_line():
    command = (
        "match",
        "tictactoe",
        *randoms(2),
        "--games",
        3000,
        "--openings",
        "none",
        "--out",
        "out",
    )
    arena_json(*command[:4], "--games", 2)  # Compiling writes larger files than this allows.
    limit = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000))  # noqa: E731
    failed = arena(*command, preexec_fn=limit)
    assert failed.returncode == 2
    assert "disk is full" in failed.stderr.splitlines()[-1]
    assert arena_json(*command)["games"] == 3000


@pytest.mark.parametrize(
    ("game", "kills", "games"),
    [("tictactoe", 2, 40), pytest.param("othello", 20, 60, marks=pytest.mark.slow)],
)
def test_a_run_that_is_killed_again_and_again_ends_with_the_same_games(run, game, kills, games):
    field = ["random", "alphabeta", "alphabeta(depth=1)"]
    if kills > 2:
        field += ["mcts(nodes=50)", write_bot("ann.py")]
    whole = run(*field, game=game, games=games, out="whole")
    command = "tournament", game, *field, "--games", games, "--nodes", 3000, "--seed", 1
    command += "--out", "cut", "--jobs", 2
    chance = random.Random(4)
    for number, target in enumerate(sorted(chance.sample(range(whole.games * 3 // 4), kills))):
        # Some kills come while it starts, resumes or launches its workers.
        target = max(target, count_games("cut"))
        deadline = time.monotonic() + (chance.uniform(0, 4) if number % 4 == 3 else 180)
        with start_arena(*command) as runner:
            while count_games("cut") <= target and time.monotonic() < deadline:
                assert runner.poll() is None, runner.communicate()
                time.sleep(chance.uniform(0, 0.04))
            runner.kill()
        assert runner.returncode == -signal.SIGKILL
    result = arena_json(*command)
    assert result["resumed"] > 0
    assert games_in("cut") == games_in("whole")
    assert result["standings"] == whole.json()["standings"]
