"""Real worker processes, with bots that misbehave."""

import csv
import json
import signal
import subprocess
import sys
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import psutil
import pytest

import games
from arena.tournament import pool, runner
from arena.tournament.event import LARGEST_LOG_BYTES
from arena.tournament.field import enter
from arena.tournament.options import Options
from arena.tournament.play import LONGEST_LOG
from arena.tournament.snapshot import Snapshot
from tests.arena.grading.made_up import PICK, using, zipped
from tests.arena.tournament.fixtures import (
    RANDOM_MOVE,
    count_games,
    games_in,
    is_alive,
    query,
    randoms,
    start_arena,
    wait_until,
    watching,
    write_bot,
)
from tests.support import arena_json

# Each has the body of `choose`, what stands above it, and the forfeit that it must get.
BROKEN = {
    "raises": ("return 1 / 0", "", "crash"),
    "illegal": ("return 'z9'", "", "illegal move"),
    "segfaults": ("ctypes.string_at(0)", "", "crash"),
    "loops": ("while True: pass", "", "timeout"),
    "exits": ("os._exit(3)", "", "crash"),
    "no_module": (RANDOM_MOVE, "import no_such_module", "crash"),
    "syntax": ("return (", "", "crash"),
    "wrong_type": ("return position.legal_moves()", "", "illegal move"),
    "sleeps": ("time.sleep(1000)", "", "timeout"),
    "hoards": ("return bytearray(10**11)", "", "crash"),
}
UNRULY = {
    "shouts": f"print('x' * 2**20); print('y' * 2**20, file=sys.stderr)\n{RANDOM_MOVE}",
    "edits": "move = position.legal_moves()[0]\nposition._node[:] = bytes(len(position._node))\n"
    "position._moves = ('z9',)\nreturn move",
}


def check_class(broken, healthy, *options):
    for name in broken:
        write_bot(f"class/{name}.py", *BROKEN[name][:2])
    for name in healthy:
        write_bot(f"class/{name}.py", UNRULY.get(name, RANDOM_MOVE))
    result = arena_json("tournament", "tictactoe", "class", "--out", "out", *options)
    rows = {row["name"]: row for row in result["standings"]}
    assert set(rows) == {*broken, *healthy}
    assert [name for name in healthy if rows[name]["forfeits"]] == []
    with Path("out/results.csv").open(encoding="utf-8", newline="") as file:
        forfeits = {(row["forfeited_by"], row["reason"]) for row in csv.DictReader(file)}
    assert {each for each in forfeits if each[0]} == {(name, BROKEN[name][2]) for name in broken}
    page = Path("out/report.html").read_text(encoding="utf-8")
    assert "ZeroDivisionError" in page
    assert "Traceback" in page
    assert (
        0
        < next(Path("out/logs").glob("shouts-*.log")).stat().st_size
        < LARGEST_LOG_BYTES + 2 * LONGEST_LOG
    )
    return result


def test_a_small_class_with_broken_bots_finishes():
    result = check_class(["raises", "illegal"], ["shouts"], "--games", 2, "--nodes", 1, "--jobs", 1)
    assert (result["games"], result["forfeits"]) == (6, 6)


@pytest.mark.slow
def test_thirty_bots_with_ten_broken_finish_and_the_healthy_forfeit_nothing():
    healthy = ["shouts", *(f"student{number}" for number in range(19))]
    result = check_class(BROKEN, healthy, "--games", 1, "--movetime", 0.05, "--jobs", 2)
    assert result["games"] == 435
    assert {row["name"] for row in result["standings"][:20]} == set(healthy)


def test_a_bot_that_edits_its_position_cannot_touch_the_game(run):
    summary = run(write_bot("edits.py", UNRULY["edits"]), "alphabeta", games=2)
    start = games.load("tictactoe").start()
    for moves, forfeiter in query(summary.folder, "SELECT moves, forfeiter FROM games"):
        assert start.play_all(moves.split()).outcome() or forfeiter is not None
    assert next(row for row in summary.standings if row.name == "alphabeta").forfeits == 0


def test_a_loop_under_a_node_limit_and_a_spent_clock_are_timeouts(run):
    looper = f"python({write_bot('loops.py', 'while True: pass')!r}, timeout=0.2)"
    slow = write_bot("slow.py", f"time.sleep(0.1)\n{RANDOM_MOVE}")
    for bot, options in ((looper, {}), (slow, {"tc": "0.05"})):
        summary = run(bot, "alphabeta", format="match", games=1, **options)
        assert query(summary.folder, "SELECT winner, forfeiter, forfeit FROM games") == [
            (1, 0, "timeout")
        ]
        assert "forfeited 1 game (timeout: " in summary.notes[0]


def test_nothing_outlives_a_runner_that_is_killed_mid_search(tmp_path, monkeypatch):
    child = "subprocess.Popen(['sleep', '600'], start_new_session=True)"
    bot = write_bot("spawns.py", f"{child}\nwhile True: pass")
    (temporary := tmp_path / ".temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    with start_arena(
        "match", "tictactoe", bot, "random", "--movetime", 300, "--jobs", 1
    ) as process:
        try:
            members = partial(psutil.Process(process.pid).children, recursive=True)
            wait_until(lambda: "sleep" in [each.name() for each in members()])
            family = members()
            assert any(temporary.glob("plyground-*"))
        finally:
            process.kill()
    wait_until(lambda: not any(map(is_alive, family)), 30)
    assert not any(temporary.glob("plyground-*"))


def test_a_killed_worker_costs_no_game_and_no_forfeit(run):
    def kill_a_worker(event):
        if event.played == 5 and not victims:
            children = psutil.Process().children()
            victims.extend(each for each in children if "arena.tournament.worker" in each.cmdline())
            victims[0].kill()

    victims = []
    options = Options("tictactoe", tuple(randoms(2)), games=30, seed=1, out="cut", jobs=1)
    with watching(kill_a_worker):
        assert runner.run(options).json()["forfeits"] == 0
    assert victims
    assert games_in("cut") == games_in(run(*randoms(2), games=30, out="whole").folder)


@pytest.mark.slow
def test_a_bot_that_always_brings_its_worker_down_forfeits(tmp_path, monkeypatch):
    Path("plugin-1.dist-info").mkdir()
    Path("plugin-1.dist-info/METADATA").write_text("Name: plugin\nVersion: 1\n")
    Path("plugin-1.dist-info/entry_points.txt").write_text(
        "[plyground.bots]\nfatal = plugin:Fatal\n"
    )
    Path("plugin.py").write_text(
        "import os, bots\nclass Fatal(bots.Bot):\n    def think(self, *_): os._exit(9)\n"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=":")
    result = arena_json("match", "tictactoe", "random", "fatal", "--games", 2, "--jobs", 1)
    assert (result["wins"], result["forfeits"]) == (2, 2)


@pytest.mark.slow
def test_ctrl_c_reports_the_games_so_far():
    command = "match", "tictactoe", *randoms(2), "--games", 10**6, "--out", "out", "--json"
    with start_arena(*command) as process:
        wait_until(lambda: count_games("out") > 20)
        process.send_signal(signal.SIGINT)
        output, errors = process.communicate()
    assert (process.returncode, json.loads(output)["finished"]) == (130, False), errors
    assert "unfinished" in Path("out/report.html").read_text(encoding="utf-8")


def test_bots_with_threads_get_cores_for_them(monkeypatch):
    monkeypatch.setattr(pool, "usable_cores", lambda: 8)
    game = games.load("tictactoe")
    fields = [["random"], ["random", "mcts(threads=3)"], ["alphabeta(threads=16)"]]
    assert [pool.default_jobs(enter(field, game, Snapshot())) for field in fields] == [
        8,
        2,
        1,
    ]


@pytest.mark.slow
def test_a_cluster_plays_the_same_games_though_a_worker_is_killed(run, tmp_path):
    pytest.importorskip("distributed")
    write_bot("class/ann.py", f"time.sleep(shared.PAUSE)\n{RANDOM_MOVE}", "import shared")
    Path("class/shared.py").write_text("PAUSE = 0.01")
    tattler = write_bot(tmp_path / "far" / "bob.py", top="print(sys.orig_argv)")
    nested = {"src/bot.py": using("from lib.tools import pick", 1), "lib/tools.py": PICK}
    Path("class/cy.zip").write_bytes(zipped(nested))
    field = "class", tattler, "alphabeta"
    Path("elsewhere").mkdir()
    with ExitStack() as stack:

        def dask(*arguments):
            command = [sys.executable, "-m", "dask", *arguments, "--host", "127.0.0.1"]
            command += ["--scheduler-file", "scheduler.json", "--no-dashboard"]
            command += ["--dashboard-address", "127.0.0.1:0"]
            process = subprocess.Popen(command, cwd="elsewhere", stderr=subprocess.DEVNULL)
            stack.callback(process.wait)
            stack.callback(process.kill)
            return psutil.Process(process.pid)

        dask("scheduler", "--port", "0")
        note = Path("elsewhere/scheduler.json")
        wait_until(lambda: note.exists() and note.read_text().strip().endswith("}"))
        options = "--no-nanny", "--nthreads", "1", "--local-directory", str(tmp_path / "dask")
        workers = [dask("worker", *options) for _ in range(2)]
        command = "tournament", "tictactoe", *field, "--games", 200, "--nodes", 3000, "--seed", 1
        address = json.loads(note.read_text())["address"]
        process = stack.enter_context(start_arena(*command, "--out", "out", "--cluster", address))
        stack.callback(process.kill)
        is_busy = lambda worker: len(worker.children(recursive=True)) > 3  # noqa: E731
        wait_until(
            lambda: (
                process.poll() is not None
                or (count_games("out") > 20 and all(map(is_busy, workers)))
            )
        )
        assert process.poll() is None, process.communicate()
        Path(tattler).unlink()  # The cluster has its own copy.
        orphans = workers[0].children(recursive=True)
        workers[0].kill()
        assert count_games("out") < 3 * 200  # It was killed before the last game.
        errors = process.communicate()[1]
        assert process.returncode == 0, errors
        wait_until(lambda: not any(map(is_alive, orphans)), 30)
        wait_until(lambda: len(workers[1].children(recursive=True)) <= 1, 60)
    assert "'confined']" in next(Path("out/logs").glob("bob-*")).read_text()
    write_bot(tattler, top="print(sys.orig_argv)")
    assert games_in("out") == games_in(run(*field, games=200, out="local").folder)
