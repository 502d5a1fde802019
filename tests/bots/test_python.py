import math
import os
import pickle
import subprocess
import sys
import textwrap
import threading
import time
from pathlib import Path

import psutil
import pytest

import bots
import games
from bots import Limits
from bots.fault import BotFault
from bots.outside import processes
from bots.outside.link import LOG_BYTES
from games.plumbing.modules import python_environment
from tests.support import ROOT

GAME = games.load("tictactoe")
FIRST_MOVE = "return position.legal_moves()[0]"
NODES = Limits(nodes=1)


def source(body, top=""):
    imports = "import os, random, subprocess, sys, threading, time\n"
    return f"{imports}{top}\ndef choose(position, limits):\n{textwrap.indent(body, '    ')}\n"


@pytest.fixture(scope="module")
def rewrite(tmp_path_factory):
    """Give one bot new code for each test. Its process is kept while the code is the same."""
    file = tmp_path_factory.mktemp("class") / "my bot.py"
    with bots.load(f"python({str(file)!r}, memory=700)") as bot:

        def rewritten(body, top="", seed=1):
            file.write_text(source(body, top), encoding="utf-8")
            bot.new_game(seed)
            return bot

        yield rewritten


def fault_of(bot, limits=NODES):
    with pytest.raises(BotFault) as caught:
        bot.choose(GAME.start(), limits)
    return caught.value


def said(bot, position=None, limits=NODES):
    """Return what the bot printed while choosing."""
    bot.prepare(GAME)
    before = len(bot.log)
    bot.choose(position or GAME.start(), limits)
    return bot.log[before:].strip()


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def eventually(condition):
    deadline = time.monotonic() + 20
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


def test_the_documented_example_takes_a_win():
    with bots.load(str(ROOT / "docs/examples/my_bot.py")) as bot:
        assert (bot.name, bot.is_outside) == ("my_bot", True)
        assert bot.choose(GAME.parse("XX.OO...."), Limits(seconds=0.5)).move == "c3"


def test_a_missing_file_is_bad_input_and_no_forfeit():
    with pytest.raises(games.InputError, match=r"no bot file 'absent\.py'") as caught:
        bots.load("absent.py").check(GAME)
    assert not isinstance(caught.value, BotFault)


def test_it_sees_each_position_with_its_history(rewrite):
    bot = rewrite(f"print(position.origin, *position.history)\n{FIRST_MOVE}")
    first = GAME.start().play("b2")
    assert said(bot, first) == "......... b2"
    assert said(bot, first.play_all(["a1", "c3"])) == "......... b2 a1 c3"
    assert said(bot, first.play("a2")) == "......... b2 a2"
    assert said(bot, GAME.start().play_all(["b2", "a2", "a1"])) == "......... b2 a2 a1"
    assert said(bot, GAME.parse("X...O....")) == "X...O...."


@pytest.mark.parametrize(
    ("limits", "seen"),
    [
        (Limits(nodes=5), "1.0 5 None None"),
        (Limits(seconds=math.inf), "1.0 None None None"),
        (Limits(seconds=0.5, clock=9, increment=2), "0.5 None 9 2"),
    ],
)
def test_its_budget_is_always_a_number(rewrite, limits, seen):
    bot = rewrite(
        f"print(limits.seconds, limits.nodes, limits.clock, limits.increment)\n{FIRST_MOVE}"
    )
    assert said(bot, limits=limits) == seen


def test_each_game_has_fresh_modules_and_seeds_in_the_same_process(rewrite):
    folder = Path(rewrite(FIRST_MOVE).path).parent
    (folder / "helper.py").write_text("calls = []\nDATA = 'weights.txt'")
    (folder / "weights.txt").write_text("1")
    (folder / "classmate.py").write_text("")
    (folder / "chess.py").write_text("raise SystemExit")
    top = "import helper, numpy\nfrom dataclasses import dataclass\n@dataclass\nclass A: a: 'int'"
    body = (
        "helper.calls.append(1)\n__import__('chess')\n"
        "print(os.getpid(), len(helper.calls), random.random(), numpy.random.rand())\n" + FIRST_MOVE
    )
    first, again, other = (said(rewrite(body, top, seed)).split() for seed in (5, 5, 6))
    assert first == again
    assert first[:2] == other[:2]
    assert first[2] != other[2] and first[3] != other[3]
    names = [file.name for file in rewrite(body, top).files()]
    assert names == ["my bot.py", "helper.py", "weights.txt"]


def test_bots_that_it_loads_are_seeded_and_prepared_off_the_clock(rewrite):
    top = "import bots\ninner = bots.load('random')"
    body = "print(inner.game, inner.seed)\nreturn inner.choose(position, limits)"
    first, again = (said(rewrite(body, top)) for _ in range(2))
    assert first == again and first.startswith("tictactoe ")


def test_it_may_return_a_choice(rewrite):
    body = "return Choice('B2', 0.5, ['b2', 'a1', 'a1'], nodes=7, score=float('nan'))"
    choice = rewrite(body, "from bots import Choice").choose(GAME.start())
    assert (choice.move, choice.value, choice.line) == ("b2", 0.5, ["b2", "a1"])
    assert (choice.nodes, choice.score) == (7, None)


def test_floods_of_output_go_to_a_capped_log(rewrite, capfd):
    body = (
        "print('x' * 2**20)\nsys.stderr.write('y' * 2**20)\n"
        "os.write(1, b'\\xff\\n{\"move\": \"zz\"}\\n')\nprint('\u56f2')\n" + FIRST_MOVE
    )
    bot = rewrite(body, "print('z' * 2**20)")
    assert bot.choose(GAME.start(), NODES).move == "a3"
    assert len(bot.log) < LOG_BYTES + 100 and "earlier bytes left out" in bot.log
    assert capfd.readouterr() == ("", "")


def test_it_works_in_a_scratch_folder(rewrite):
    folder = Path(said(rewrite(f"open('notes', 'w').close()\nprint(os.getcwd())\n{FIRST_MOVE}")))
    assert folder != Path.cwd() and (folder / "notes").exists()


def test_editing_the_position_changes_nothing_for_the_referee(rewrite):
    position = GAME.start()
    with pytest.raises(BotFault, match="taken"):
        rewrite("position._moves = ('b2',)\nreturn 'b2'").choose(taken := position.play("b2"))
    assert len(taken.legal_moves()) == 8


@pytest.mark.parametrize(
    ("body", "top", "kind", "reason", "logged"),
    [
        ("return 1 / 0", "", "crash", "ZeroDivisionError", "return 1 / 0"),
        ("sys.exit(3)", "", "crash", "SystemExit: 3", "sys.exit(3)"),
        ("return input()", "", "crash", "EOFError", "input()"),
        ("return choose(position, limits)", "", "crash", "RecursionError", "my bot.py"),
        (FIRST_MOVE, "import nowhere", "crash", "No module named 'nowhere'", "import nowhere"),
        ("return (", "", "crash", "SyntaxError", "my bot.py"),
        ("pass\ndel choose", "", "crash", "UnboundLocalError", "del choose"),
        ("return 'z9'", "", "illegal move", "'z9': a move is a cell", ""),
        ("return None", "", "illegal move", "returned None", ""),
        ("return ['a1']", "", "illegal move", "returned ['a1']", ""),
        ("os._exit(4)", "", "crash", "exited with status 4", ""),
        ("ctypes.string_at(0)", "import ctypes", "crash", "signal 11", "in choose"),
        ("return bytearray(2**30)", "", "crash", "memory limit", "MemoryError"),
        ("while True: pass", "", "timeout", "no answer within", "in choose"),
    ],
)
def test_a_fault_is_explained_and_the_next_game_goes_on(rewrite, body, top, kind, reason, logged):
    limits = Limits(seconds=0.01) if kind == "timeout" else NODES
    fault = pickle.loads(pickle.dumps(fault_of(rewrite(body, top), limits)))
    assert fault.kind == kind
    assert reason in fault.reason
    assert logged in fault.log
    assert rewrite(FIRST_MOVE).choose(GAME.start(), NODES).move == "a3"


def test_overstepping_the_time_for_a_move_forfeits(rewrite):
    bot = rewrite(f"time.sleep(0 if limits.nodes else 1)\n{FIRST_MOVE}")
    bot.choose(GAME.start(), NODES)
    assert fault_of(bot, Limits(seconds=0.1)).reason == "no answer within 0.45 s"


def test_a_file_without_choose_says_so(rewrite):
    bot = rewrite("")
    Path(bot.path).write_text("x = 1")
    assert "defines no function choose" in fault_of(bot).reason


def test_the_watchdog_works_under_a_node_limit_and_a_flood(rewrite, monkeypatch):
    bot = rewrite("while True: print('thinking')")
    monkeypatch.setattr(bot, "timeout", 0.2)
    assert fault_of(bot).kind == "timeout"


def test_stop_ends_the_wait_with_a_legal_move(rewrite):
    bot, stop = rewrite("time.sleep(100)"), threading.Event()
    bot.prepare(GAME)
    threading.Timer(0.05, stop.set).start()
    assert bot.choose(GAME.start(), Limits(seconds=50), stop=stop).seconds < 20


SPINNERS = """
def spin():
    while True: time.sleep(0.001)
threading.Thread(target=spin, daemon=True).start()
code = 'import time\\nwhile True: time.sleep(0.001)'
children = [subprocess.Popen([sys.executable, '-S', '-c', code], start_new_session=leaves)
            for leaves in (False, True)]
orphan = subprocess.check_output('sleep 100 >/dev/null 2>&1 & echo $!', shell=True,
                                 start_new_session=True)
print(os.getcwd(), os.getpid(), *[child.pid for child in children], int(orphan))
"""


def test_it_and_its_children_are_paused_between_moves_and_end_with_the_game(rewrite):
    bot = rewrite(SPINNERS + FIRST_MOVE)
    folder, *pids = said(bot).split()
    processes = [psutil.Process(int(pid)) for pid in pids]
    assert eventually(lambda: {each.status() for each in processes} == {psutil.STATUS_STOPPED})
    rewrite(FIRST_MOVE).prepare(GAME)
    assert eventually(lambda: all(is_gone(each.pid) for each in processes))
    assert not Path(folder).exists()


def test_nothing_outlives_a_runner_that_is_killed_mid_search(tmp_path):
    notes = tmp_path / "notes"
    body = f"sys.stdout = open({str(notes)!r}, 'w', buffering=1){SPINNERS}time.sleep(100)"
    (tmp_path / "bot.py").write_text(source(body))
    script = (
        "import bots, games\n"
        "bot = bots.load('python(\"bot.py\", trusted=True)')\n"
        "bot.choose(games.load('tictactoe').start(), bots.Limits(seconds=99))"
    )
    environment = os.environ | python_environment()
    runner = subprocess.Popen([sys.executable, "-c", script], cwd=tmp_path, env=environment)
    try:
        assert eventually(lambda: notes.exists() and notes.read_text().endswith("\n"))
        started = [child.pid for child in psutil.Process(runner.pid).children()]
    finally:
        runner.kill()
        runner.wait()
    _, *pids = notes.read_text().split()
    assert eventually(lambda: all(is_gone(int(pid)) for pid in [*pids, *started]))


def test_a_launcher_that_stands_before_python_is_no_reason_to_start_again(tmp_path, monkeypatch):
    launcher = ["/bin/sh", "-c", '"$@"; exit', "launcher", sys.executable, "-P", "-m"]
    monkeypatch.setattr("bots.python.python_command", lambda module: [*launcher, module])
    (tmp_path / "bot.py").write_text(source(f"print(os.getpid())\n{FIRST_MOVE}"))
    with bots.load(str(tmp_path / "bot.py")) as bot:
        first = said(bot)
        bot.new_game(2)
        assert said(bot) == first


def test_pipes_can_be_read_without_polling():
    reading, writing = os.pipe()
    pipes = processes.ThreadedPipes(reading)
    assert pipes.read(0) == []
    os.write(writing, b"text")
    os.close(writing)
    assert pipes.read(10) + pipes.read(10) == [(reading, b"text"), (reading, b"")]
    os.close(reading)
