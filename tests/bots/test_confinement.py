"""What a user's bot can and cannot reach. Every target is a file, socket or process made here."""

import os
import platform
import re
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest

import bots
import games
from bots import Limits
from bots.fault import BotFault
from bots.outside import compiling, confinement, landlock, own_files, seccomp
from tests.arena.tournament.fixtures import is_alive, wait_until, write_bot
from tests.support import arena, arena_json

GAME = games.load("tictactoe")
FIRST_MOVE = "return position.legal_moves()[0]"
ATTEMPT = """
import socket, signal, resource, shutil
from pathlib import Path
def attempt(name, action):
    try:
        action()
        print(f"<{name}: done>")
    except (OSError, subprocess.CalledProcessError):
        print(f"<{name}: failed>")
"""

needs_landlock = pytest.mark.skipif(not confinement.is_available(), reason="no Landlock here")


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def log_of(body, top="", options="", path="ann/bot.py"):
    write_bot(path, f"{body}\n{FIRST_MOVE}", top)
    with bots.load(f"python({path!r}, {options})") as bot:
        bot.choose(GAME.start(), Limits(nodes=1))
        return bot.log


def succeeded(attempts, options=""):
    """Have a bot try each expression. Return the names of those that worked, and its log."""
    lines = [f"attempt({name!r}, lambda: {code})" for name, code in attempts.items()]
    log = log_of("\n".join(lines), ATTEMPT, options)
    outcomes = dict(re.findall(r"<(.+): (done|failed)>", log))
    assert outcomes.keys() == attempts.keys()
    return {name for name, outcome in outcomes.items() if outcome == "done"}, log


def make(*names, text="marker"):
    for name in names:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
    return [str(Path(name).absolute()) for name in names]


@needs_landlock
def test_it_reads_its_own_files_by_any_path_and_no_others():
    [own, secret, hidden, results, _] = make(
        "ann/data/w.txt", "secret", "ann/.env", "ann/out/games.txt", "ann/out/results.sqlite"
    )
    [large] = make("ann/large.bin", text="x" * 2 * own_files.LARGEST_COPY_BYTES)
    rival = str(Path(write_bot("ann/rival.py")).absolute())
    Path("ann/link").symlink_to(secret)
    Path("ann/alias").symlink_to(rival)
    allowed = {
        "relative": "open('data/w.txt').read()",
        "beside": "(Path(__file__).parent / 'data' / 'w.txt').read_text()",
        "absolute": f"open({own!r}).read()",
        "large": f"open('large.bin').read() + open({large!r}).read()",
        "child": "subprocess.check_output(['cat', 'data/w.txt'])",
        "library": "__import__('scipy.special')",
    }
    refused = {
        name: f"os.open({path!r}, os.O_RDONLY)"
        for name, path in {"secret": secret, "hidden": hidden, "results": results}.items()
    } | {
        "rival": f"open({rival!r})",
        "rival beside": "open('rival.py')",
        "link": "open('link')",
        "alias": "open('alias')",
        "listing": f"os.listdir({str(Path.cwd())!r})",
        "by a child": f"subprocess.check_output(['cat', {secret!r}])",
    }
    worked, log = succeeded(allowed | refused)
    assert worked == set(allowed)
    assert f"Refused: a confined bot may not read {secret}. To let it, use trusted=True" in log
    assert "may not read rival.py: another bot" in log
    assert succeeded(allowed | refused, "trusted=True")[0] == {*allowed, *refused}


@needs_landlock
def test_it_changes_nothing_outside_its_scratch_folder():
    [marker, own] = make("marker", "ann/own.txt")
    [large] = make("ann/large.bin", text="x" * 2 * own_files.LARGEST_COPY_BYTES)
    cache = confinement.cache_folder("kernels") / "planted.kernel"
    before = [Path(each).stat() for each in (marker, own, large)]
    allowed = {
        "new": "open('log.txt', 'w').write('1')",
        "own copy": "open('own.txt', 'a').write('1')",
        "temporary": "__import__('tempfile').mkstemp()",
    }
    refused = {
        "write": f"open({marker!r}, 'a')",
        "the original": f"open({own!r}, 'w')",
        "through a link": "open('large.bin', 'a')",
        "create": f"open({marker + '2'!r}, 'w')",
        "remove": f"os.remove({marker!r})",
        "rename": f"os.rename({marker!r}, 'mine')",
        "hard link": f"os.link({large!r}, 'mine')",
        "truncate": f"os.truncate({large!r}, 0)",
        "truncate by opening": f"os.open({large!r}, os.O_RDONLY | os.O_TRUNC)",
        "mode": f"os.chmod({marker!r}, 0)",
        "times": f"os.utime({marker!r}, (0, 0))",
        "cache": f"open({str(cache)!r}, 'w')",
    }
    worked, log = succeeded(allowed | refused)
    assert worked == set(allowed)
    assert f"may not change {marker}" in log
    after = [Path(each).stat() for each in (marker, own, large)]
    assert [each.st_ctime_ns for each in after] == [each.st_ctime_ns for each in before]
    assert not (cache.exists() or Path("marker2").exists() or Path("ann/log.txt").exists())


@needs_landlock
def test_it_reaches_no_socket():
    with ExitStack() as stack:
        stream, datagram, local = (
            stack.enter_context(socket.socket(*kind))
            for kind in ((), (socket.AF_INET, socket.SOCK_DGRAM), (socket.AF_UNIX,))
        )
        for server, address in ((stream, ("127.0.0.1", 0)), (datagram, ("127.0.0.1", 0))):
            server.bind(address)
        local.bind("local")
        stream.listen(), local.listen()
        attempts = {
            "tcp": f"socket.create_connection({stream.getsockname()})",
            "udp": f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'1', {datagram.getsockname()})",
            "unix": f"socket.socket(socket.AF_UNIX).connect({str(Path('local').absolute())!r})",
            "a pair of its own": "socket.socketpair()",
        }
        worked, log = succeeded(attempts)
        assert worked == {"a pair of its own"} and "may not use the network" in log
        assert succeeded(attempts, "trusted=True")[0] == set(attempts)


@needs_landlock
@pytest.mark.parametrize("has_scopes", [True, False])
def test_it_cannot_touch_another_process(monkeypatch, has_scopes):
    if not has_scopes:
        monkeypatch.setattr(landlock, "SCOPES_VERSION", 1000)
    monkeypatch.setenv("MARKS", "the teacher's own")
    with subprocess.Popen(["sleep", "600"]) as other:
        try:
            worked, log = succeeded(
                {
                    "kill": f"os.kill({other.pid}, signal.SIGKILL)",
                    "stop": f"os.kill({other.pid}, signal.SIGSTOP)",
                    "by a child": f"subprocess.check_call('kill {other.pid}', shell=True)",
                    "limit": f"resource.prlimit({other.pid}, resource.RLIMIT_CPU, (0, 0))",
                    "affinity": f"os.sched_setaffinity({other.pid}, [0])",
                    "environment": f"open('/proc/{other.pid}/environ').read()",
                    "memory": f"open('/proc/{other.pid}/mem', 'rb')",
                    "wake itself": "os.kill(0, signal.SIGCONT)",
                    "nice": f"(os.setpriority(0, {other.pid}, 19), print(os.environ))",
                }
            )
            assert worked == {"nice"} and f"may not signal process {other.pid}" in log
            victim = psutil.Process(other.pid)
            assert (victim.status(), victim.nice()) == (psutil.STATUS_SLEEPING, os.nice(0))
            assert "MARKS" not in log and "PYTHONHASHSEED" in log
        finally:
            other.kill()


@pytest.mark.parametrize("options", ["", "trusted=True"])
def test_a_child_that_hides_does_not_outlive_it(options):
    body = "print(subprocess.check_output('env -i setsid sleep 90 >&- & echo $!', shell=True))"
    write_bot("bot.py", f"{body}\n{FIRST_MOVE}")
    with bots.load(f"python('bot.py', {options})") as bot:
        bot.choose(GAME.start(), Limits(nodes=1))
        child = psutil.Process(int(re.search(r"\d+", bot.log)[0]))
        assert is_alive(child)
    wait_until(lambda: not is_alive(child), 20)


def test_it_may_use_several_processes():
    top = "import multiprocessing as mp\ndef square(number): return number * number"
    body = "with mp.Pool(2) as pool: print(pool.map(square, [2, 3]), mp.Value('i', 5).value)"
    assert log_of(body, top).strip() == "[4, 9] 5"


@pytest.mark.parametrize("options", ["", "trusted=True"])
def test_its_own_games_and_bots_modules_win_over_ours(options):
    make("ann/games.py", "ann/bots/__init__.py", text="NAME = __name__.split('.')[-1]")
    make("ann/bots/inner.py", text="from games import NAME")
    top = "import games\nimport bots.inner\nfrom bots import NAME"
    body = "print(games.NAME, NAME, bots.inner.NAME, position.play('b2').game.name)"
    assert log_of(body, top, options).split() == ["games", "bots", "games", "tictactoe"]


def test_a_traceback_names_the_file_that_the_user_knows():
    with pytest.raises(BotFault) as caught:
        log_of("1 / 0")
    assert f'File "{Path("ann/bot.py").resolve()}", line' in caught.value.log


def test_in_a_large_folder_it_gets_what_it_names_and_the_nearest(monkeypatch):
    monkeypatch.setattr(own_files, "MOST_ENTRIES", 6)
    monkeypatch.setattr(own_files, "MOST_UNNAMED_MEGABYTES", 0.001)
    make(*(f"photos/{number}/a.jpg" for number in range(20)), "near.txt")
    make("video.mp4", "nets/deep/down/w.npz", text="x" * 2000)
    main = Path(write_bot("bot.py", top="FOLDER = 'nets'")).resolve()
    assert set(own_files.own_files(main)) == {"bot.py", "near.txt", "nets/deep/down/w.npz"}


@needs_landlock
@pytest.mark.parametrize("is_loaded_in_its_turn", [False, True])
def test_our_bots_are_compiled_for_it_off_its_clock(monkeypatch, is_loaded_in_its_turn):
    monkeypatch.setenv("PLYGROUND_CACHE", "cache")
    load = "inner = bots.load('minimax(depth=1)')\n"
    top, body = ("", load) if is_loaded_in_its_turn else (load, "")
    write_bot("ann/bot.py", f"{body}return inner.choose(position)", f"import bots\n{top}")
    result = arena_json("match", "tictactoe", "ann/bot.py", "random", "--games", 1, "--tc", 1)
    assert result["forfeits"] == 0
    assert any(Path("cache/kernels").glob("_from_root*"))


@pytest.mark.parametrize(
    "asked",
    [
        ["python", [["path", "w.npz"]]],
        ["uci", [["command", "w.npz"]]],
        ["opener", [["then", "w.npz"]]],
        ["alphabeta", [["eval", "../other.npz"]]],
        ["alphabeta", [["eval", "bot.py"]]],
        ["alphabeta", [7]],
        "alphabeta",
    ],
)
def test_the_referee_builds_nothing_for_it_but_our_own_searches(asked):
    files = {name: Path(name) for name in ("w.npz", "bot.py")}
    assert compiling.checked(asked, files) is None
    accepted = compiling.checked(["alphabeta", [["eval", "w.npz"]]], files)
    assert str(accepted) == "alphabeta(eval='w.npz')"


def test_where_nothing_can_be_confined_a_folder_needs_trust_and_a_file_gets_a_notice(monkeypatch):
    stand_in = "from bots.outside import landlock\nlandlock.version = lambda: 0\n"
    make("site/sitecustomize.py", text=stand_in)
    monkeypatch.setenv("PYTHONPATH", str(Path("site").absolute()), prepend=":")
    write_bot("class/ann.py")
    event = "tournament", "tictactoe", "class", "random", "--games", 1, "--jobs", 1
    refused = arena(*event)
    assert refused.returncode == 2 and "add --trusted" in refused.stderr
    assert "your rights" not in (trusted := arena(*event, "--trusted")).stderr
    assert trusted.returncode == 0
    for command in (
        ("analyse", "tictactoe", "--bot", "class/ann.py"),
        ("match", "tictactoe", "class/ann.py", "random", "--games", 2),
    ):
        single = arena(*command)
        assert (single.returncode, single.stderr.count("ann runs with your rights")) == (0, 1)


@needs_landlock
def test_an_engine_is_confined_on_request():
    [secret] = make("secret", text="e2e4")
    make("engine/net.txt", text="d2d4")
    script = (
        "#!/bin/sh\nwhile read word rest; do case $word in\n"
        "uci) echo uciok;; isready) echo readyok;;\n"
        f'go) echo bestmove $(cat {secret} || cat "$(dirname "$0")/net.txt");; esac; done\n'
    )
    Path(make("engine/run.sh", text=script)[0]).chmod(0o755)
    for options, move in (("", "e2e4"), ("trusted=False", "d2d4")):
        with bots.load(f"uci('engine/run.sh', {options})") as engine:
            assert engine.choose(games.load("chess").start()).move == move


@pytest.mark.parametrize(
    ("machine", "header"),
    [("x86_64", "x86_64-linux-gnu/asm/unistd_64.h"), ("aarch64", "asm-generic/unistd.h")],
)
def test_the_calls_numbers_are_the_kernels(machine, header):
    if sys.platform != "linux" or not (path := Path("/usr/include", header)).exists():
        pytest.skip(f"{platform.system()} has no {header} here")
    defined = dict(re.findall(r"#define __NR(?:3264)?_(\w+)\s+(\d+)", path.read_text()))
    column = list(seccomp.MACHINES).index(machine)
    ours = {name: numbers[column] for name, numbers in seccomp.NUMBERS.items()}
    assert ours == {name: int(defined[name]) if name in defined else None for name in ours}
