"""A result belongs to the bytes that played it, to real entrants, and to a fair clock."""

import csv
import json
import logging
import os
import shutil
import signal
import sys
import time
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

import games
from arena.referee import MOST_PLIES
from arena.tournament.event import MOST_REPLAYS
from bots.outside import confinement
from games import InputError, formats
from tests.arena.tournament.fixtures import (
    RANDOM_MOVE,
    InlinePool,
    count_games,
    query,
    randoms,
    start_arena,
    wait_until,
    watching,
    write_bot,
)
from tests.support import ROOT

PATHS = "from pathlib import Path\nHERE = Path(__file__).parent\n"
ENGINE = """#!/bin/sh
while read word rest; do case $word in
uci) echo "option name EvalFile type string default net.txt"; echo uciok;;
isready) echo readyok;; go) echo bestmove $(cat net.txt);; esac; done
"""

each_trust = pytest.mark.parametrize("trusted", [False, True])


class Listener(logging.Handler):
    """Keeps the warnings, each with the games played before it, and does `meddle` after a game."""

    def __init__(self, meddle=lambda: None):
        super().__init__(logging.WARNING)
        self.meddle, self.warnings, self.played = meddle, [], 0

    def tick(self, event):
        self.played = event.played
        self.meddle()

    def emit(self, record):
        self.warnings.append((self.played, record.getMessage()))

    @contextmanager
    def listening(self):
        logging.getLogger("arena").addHandler(self)
        try:
            with watching(self.tick):
                yield
        finally:
            logging.getLogger("arena").removeHandler(self)


def played(summary):
    return summary.json()["played"]


@each_trust
def test_an_edit_during_a_run_stays_out_of_its_games(run, trusted):
    body = f"assert helper.OK and (HERE / 'data').read_text() == '1'\n{RANDOM_MOVE}"

    def save(is_sound):
        write_bot("class/ann.py", body if is_sound else "return (", f"{PATHS}import helper")
        Path("class/helper.py").write_text(f"OK = {is_sound}")
        Path("class/data").write_text("1" if is_sound else "2")

    save(True)
    listener = Listener(lambda: save(False))
    first = run("class", "random", games=4, trusted=trusted, watcher=listener)
    assert first.json()["forfeits"] == 0
    assert listener.warnings == [(4, "ann changed during the run: run again to replay its games.")]
    save(True)
    assert played(run("class", "random", games=4, trusted=trusted)) == 0


def test_weights_that_change_during_a_run_stay_out_of_its_games(run):
    shutil.copy(ROOT / "assets/weights/tictactoe.qlearning.npz", "table.npz")
    listener = Listener(lambda: Path("table.npz").write_text("half written"))
    field = "opener(then=qlearning(table='table.npz'))", "random"
    assert run(*field, games=4, watcher=listener).json()["forfeits"] == 0


@each_trust
@pytest.mark.parametrize(
    "reading",
    [
        "(HERE / 'da' 'ta' / f'w{1}').read_bytes()",
        "[open(file).read() for file in HERE.glob('*/w*')]",
        "subprocess.run('cat d*/w*', shell=True)",
        "ctypes.CDLL(None).fopen(b'da' + b'ta/w1', b'r')",
    ],
)
def test_a_file_that_it_reads_is_part_of_its_version_and_its_log_is_not(run, reading, trusted):
    body = f"{reading}\nprint(1, file=open(HERE / 'log.txt', 'a'))\n{RANDOM_MOVE}"
    field = write_bot("ann/bot.py", body, PATHS), "random"
    Path("ann/data").mkdir()
    counts = []
    for weights in ("1", "1", "2", "1"):
        Path("ann/data/w1").write_text(weights)
        counts.append(played(run(*field, games=1, trusted=trusted)))
    assert counts == [1, 0, 1, 0]
    assert Path("ann/log.txt").exists() == trusted


def test_a_file_that_it_missed_counts_once_it_is_there_and_an_unread_one_never_does(run):
    body = f"Path(__file__).with_suffix('.n' + 'pz').exists() or 1 / 0\n{RANDOM_MOVE}"
    field = write_bot("ann.py", body, PATHS), "random"
    assert run(*field, games=1).json()["forfeits"] == 1
    Path("notes.txt").write_text("")
    write_bot("another.py")
    assert played(run(*field, games=1)) == 0
    Path("ann.npz").write_text("")
    assert run(*field, games=1).json()["forfeits"] == 0


def test_an_engines_files_are_part_of_its_version_and_may_not_change_under_it(run):
    Path("engine").write_text(ENGINE)
    Path("engine").chmod(0o755)
    Path("run.log").write_text("")
    field = "uci('./engine --log run.log')", "random"
    options = {"game": "chess", "openings": "none", "max_plies": 1, "out": "out", "games": 2}
    counts = []
    for move in ("e2e4", "e2e4", "d2d4"):
        Path("net.txt").write_text(move)
        Path("run.log").write_text(str(counts))
        counts.append(played(run(*field, **options)))
    assert counts == [2, 0, 2]
    rebuild = Listener(lambda: Path("engine").write_text(ENGINE + "# rebuilt"))
    with pytest.raises(InputError, match="engine changed during the run"):
        run(*field, **options | {"out": "cut"}, watcher=rebuild)
    assert count_games("cut") == 1


def test_only_files_that_define_choose_are_entered(run):
    write_bot("class/ann.py", top="import utils")
    write_bot("class/_base.py")
    others = {
        "bob.py": "from _base import choose",
        "utils.py": "def choose_first(moves): return moves[0]",
        "test_bot.py": "from ann import choose\ndef test_it(): assert choose",
        "plots.py": "from ann import *\nprint('choose a colour')",
    }
    for name, text in others.items():
        Path("class", name).write_text(text)
    summary = run("class", games=1, watcher=(listener := Listener()))
    assert {row.name for row in summary.standings} == {"ann", "bob"}
    assert summary.json()["forfeits"] == 0
    [(_, warning)] = listener.warnings
    assert warning.endswith("no function choose of their own: plots.py, test_bot.py")


@pytest.mark.skipif(not confinement.is_available(), reason="no Landlock here")
def test_an_entrant_cannot_read_or_import_a_rival_or_the_results(run):
    write_bot("class/ann.py")
    write_bot("class/copier.py", top="import ann")
    results = Path("class/out/results.sqlite").absolute()
    write_bot("class/editor.py", f"open({str(results)!r}, 'r+b')")
    summary = run("class", games=2, out="class/out")
    assert (summary.standings[0].name, summary.standings[0].points) == ("ann", 4)
    logs = "".join(path.read_text() for path in Path("class/out/logs").iterdir())
    assert "may not read ann.py: another bot" in logs and f"may not change {results}" in logs


def test_bots_that_cannot_load_are_named_before_play_and_give_each_other_nothing(run):
    write_bot("class/ann.py", "return (")
    write_bot("class/bob.py", top="import nowhere")
    summary = run("class", "random", games=2, page=True, watcher=(listener := Listener()))
    assert [(games, text.split(": ")[:2]) for games, text in listener.warnings] == [
        (0, ["ann cannot be loaded, and will forfeit its games", "SyntaxError"]),
        (0, ["bob cannot be loaded, and will forfeit its games", "ModuleNotFoundError"]),
    ]
    rows = {row.name: (row.points, row.losses, row.forfeits) for row in summary.standings}
    assert rows == {"random": (4, 0, 0), "ann": (0, 4, 4), "bob": (0, 4, 4)}
    with (summary.folder / "results.csv").open(encoding="utf-8") as file:
        void = [row for row in csv.DictReader(file) if row["also_forfeited_by"]]
    assert [
        (row["first_points"], row["forfeited_by"], row["also_forfeited_by"]) for row in void
    ] == [
        ("0", "ann", "bob"),
        ("0", "bob", "ann"),
    ]
    duel = run("class/ann.py", "class/bob.py", format="match", sprt=[0, 5], page=True)
    assert (duel.json()["score"], duel.json()["elo"]) == (0, None)
    assert "No bot could be loaded" in duel.verdict
    assert run("class", "random", games=2).standings == summary.standings


def test_a_bye_ranks_by_its_points(run):
    summary = run(
        *(f"alphabeta(name='{name}')" for name in "abc"), format="swiss", rounds=1, games=2
    )
    assert [(row.points, row.games) for row in summary.standings] == [(2, 0), (1, 2), (1, 2)]


@pytest.mark.parametrize(
    ("field", "verdict"),
    [
        (("random", "alphabeta"), "H0: the lead of random over alphabeta is below 100 logistic"),
        (("alphabeta", "random"), "H1: the lead of alphabeta over random is above 0 logistic"),
    ],
)
def test_an_sprt_claims_only_what_it_has_ruled_out(run, field, verdict):
    summary = run(*field, format="match", sprt=[0, 100])
    elo = round(summary.json()["elo"])
    assert summary.verdict == f"The SPRT accepts {verdict} Elo. The games put it at {elo:+}."


def test_an_endless_game_is_drawn_and_its_record_reads(run):
    first = write_bot("first.py", "return position.legal_moves()[0]")
    summary = run(first, first, game="go13", games=1, openings="none")
    assert query(summary.folder, "SELECT reason, plies FROM games") == [("move limit", MOST_PLIES)]
    [record] = formats.read(summary.folder / "games.sgf")
    assert len(record.moves) == MOST_PLIES


def test_a_mate_in_a_comment_is_counted_in_plies(run):
    Path("mate.epd").write_text("kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1")
    field = "minimax", "minimax"
    summary = run(*field, game="chess", games=1, openings="mate.epd", depth=4, nodes=None)
    [record] = formats.read(summary.folder / "games.pgn", games.load("chess"))
    assert [record.comments[ply].split("/")[0] for ply in (1, 2, 3)] == ["+M3", "-M2", "+M1"]


def test_every_result_has_the_time_that_each_side_used(run):
    slow = write_bot("slow.py", f"time.sleep(0.05)\n{RANDOM_MOVE}")
    summary = run(slow, "random", format="match", games=2, openings="none", page=True)
    used = summary.json()["seconds"]
    # It moves at least twice in a game, for 0.05 s each time.
    assert used["slow"] > 0.09 > used["random"]
    with (summary.folder / "results.csv").open(encoding="utf-8") as file:
        first, second = csv.DictReader(file)
    assert min(float(first["first_seconds"]), float(second["second_seconds"])) > 0.09
    assert "Seconds used in a game" in (summary.folder / "report.html").read_text("utf-8")


@pytest.mark.parametrize(
    "excuse",
    [
        "with activity.announce('Compiling'): time.sleep(4)",
        "bots.load('random')\nwith activity.announce('Compiling'): time.sleep(4)",
        'while True: os.write(4, b\'{"busy": true}\\n{"compile": [["random", []]]}\\n\')',
    ],
)
def test_nothing_that_a_bot_says_buys_it_time(run, excuse):
    bot = write_bot(
        "stalls.py", f"{excuse}\n{RANDOM_MOVE}", "import bots\nfrom games.plumbing import activity"
    )
    summary = run(bot, "random", format="match", games=1, nodes=None, movetime=0.05)
    assert query(summary.folder, "SELECT forfeit FROM games") == [("timeout",)]


class BusyPool(InlinePool):
    """Says that its first `disturbed` games were."""

    def __init__(self, disturbed):
        super().__init__()
        self.disturbed = disturbed

    def receive(self, seconds):
        return replace(super().receive(seconds), is_disturbed=self.played <= self.disturbed)


def test_a_disturbed_game_is_played_again_unless_the_machine_stays_busy(run):
    calm = run(*randoms(2), games=4, out="calm", pool=BusyPool(MOST_REPLAYS))
    assert calm.json()["replayed"] == MOST_REPLAYS
    assert query("calm", "SELECT sum(is_disturbed), count(*) FROM games") == [(0, 4)]
    busy = run(*randoms(2), games=4, out="busy", pool=BusyPool(1000))
    assert busy.json()["replayed"] == MOST_REPLAYS
    assert "The machine stayed busy during 4 games" in " ".join(busy.notes)


def finish(process):
    output, errors = process.communicate()
    assert process.returncode == 0, errors
    return json.loads(output)


def test_a_pause_of_the_whole_machine_costs_no_forfeit():
    bot = write_bot("ann.py", f"time.sleep(0.05)\n{RANDOM_MOVE}")
    command = "match", "tictactoe", bot, bot, "--tc", "1", "--games", 12, "--jobs", 1
    with start_arena(*command, "--out", "out", "--json") as process:
        wait_until(lambda: count_games("out") or process.poll() is not None)
        time.sleep(0.1)  # Into the next game.
        family = [runner := psutil.Process(process.pid), *runner.children(recursive=True)]
        for each in family:
            each.send_signal(signal.SIGSTOP)
        time.sleep(2)
        for each in family:
            each.send_signal(signal.SIGCONT)
        result = finish(process)
    assert (result["forfeits"], result["games"]) == (0, 12)
    assert query("out", "SELECT max(seconds) < 1 FROM games") == [(1,)]


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux says how long a process waited")
def test_eight_games_on_one_core_cost_no_forfeit():
    work = "end = time.process_time() + 0.08\nwhile time.process_time() < end: pass"
    bot = write_bot("ann.py", f"{work}\n{RANDOM_MOVE}")
    one_core = lambda: os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])  # noqa: E731
    command = "match", "tictactoe", bot, bot, "--tc", "1", "--games", 24, "--jobs", 8, "--json"
    result = finish(start_arena(*command, preexec_fn=one_core))
    assert (result["forfeits"], result["games"]) == (0, 24)
    assert result["replayed"] > 0


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux says how long a process waited")
def test_a_bot_that_crowds_itself_out_is_charged_for_it(run):
    spin = "while True: pass"
    crowd = f"[subprocess.Popen([sys.executable, '-S', '-c', {spin!r}]) for _ in range(6)]"
    bot = write_bot("crowds.py", spin, crowd)
    summary = run(bot, "random", format="match", games=1, nodes=None, tc="0.3")
    assert query(summary.folder, "SELECT forfeit FROM games") == [("timeout",)]
