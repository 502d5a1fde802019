"""Compiling happens in another process, which ends with the window."""

import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import CancelledError, ThreadPoolExecutor

import psutil
import pytest

from arena.window.model.precompiler import Job, Precompiler
from games.plumbing import activity
from tests.arena.window.driver import PATIENCE_SECONDS

FIRST_MOVE = """
from numba.core.dispatcher import Dispatcher
from arena.window.model.precompiler import precompiler
import games

def refuse(*arguments):
    raise SystemExit("it compiled in the window's process")

Dispatcher.compile = refuse
precompiler.prepare_rules(games.load("tictactoe"))
print(games.load("tictactoe").start().play("b2").history)
"""
LOOKS_AHEAD = """
from arena.window.model.precompiler import precompiler
precompiler.look_ahead(["chess"])
input()
"""


def until(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result


def compilers(process):
    found = []
    for child in process.children(recursive=True):
        try:
            found += [child] * any("precompiling" in word for word in child.cmdline())
        except psutil.Error:
            continue
    return found


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("PLYGROUND_CACHE", str(tmp_path))


def test_a_first_game_is_compiled_elsewhere_and_not_again(empty_cache):
    output = subprocess.check_output([sys.executable, "-c", FIRST_MOVE], text=True)
    assert output.strip() == "('b2',)" and Job("tictactoe").receipt.exists()


def test_jobs_go_by_likelihood_and_a_receipt_spares_one(empty_cache, monkeypatch):
    precompiler = Precompiler()
    monkeypatch.setattr(precompiler, "_start", lambda: None)
    Job("chess").receipt.touch()
    precompiler.look_ahead(["go(komi=6)", "chess", "go7", "puzzle8"])
    assert [" ".join(job).strip() for job in precompiler._likely] == [
        *("go(komi=6)", "go(komi=6) level(2)", "go(komi=6) best"),
        *("puzzle8", "chess level(2)", "chess best"),
    ]


def test_a_wait_can_be_stopped_and_closing_ends_the_process(empty_cache):
    def slow():
        with activity.announce("Compiling"):
            pytest.fail("it was not refused")

    precompiler, stop = Precompiler(), threading.Event()
    with ThreadPoolExecutor() as threads:
        stopped = threads.submit(precompiler._do, Job("chess", "best"), slow, stop)
        closed = threads.submit(precompiler._do, Job("go", "best"), slow, None)
        process = until(lambda: len(precompiler._needed) == 2 and compilers(psutil.Process()))[0]
        stop.set()
        assert isinstance(stopped.exception(), CancelledError) and not closed.done()
        precompiler.close()
        assert isinstance(closed.exception(), CancelledError)
    assert not process.is_running() and not activity.running


@pytest.mark.skipif(not psutil.POSIX, reason="it sends a signal")
def test_the_process_does_not_outlive_a_window_that_is_killed(empty_cache):
    with subprocess.Popen([sys.executable, "-c", LOOKS_AHEAD], stdin=subprocess.PIPE) as window:
        [process] = until(lambda: compilers(psutil.Process(window.pid)))
        os.kill(window.pid, signal.SIGKILL)

    def has_ended():
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    until(has_ended)
    assert not Job("chess", "level(2)").receipt.exists()
