"""Bots, pools and probes for the tests of tournaments."""

import random
import sqlite3
import subprocess
import sys
import textwrap
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import psutil

from arena.tournament.play import JobRunner
from arena.workers import WorkerPool
from games.plumbing import activity

RANDOM_MOVE = "return random.choice(position.legal_moves())"


def write_bot(path, body=RANDOM_MOVE, top=""):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    imports = "import ctypes, os, random, subprocess, sys, time\n"
    function = f"def choose(position, limits):\n{textwrap.indent(body, '    ')}\n"
    path.write_text(f"{imports}{top}\n{function}", encoding="utf-8")
    return str(path)


def randoms(count):
    return [f"random(name='r{number}')" for number in range(count)]


@contextmanager
def watching(look):
    """Call `look(event)` each time that a game ends or a moment passes."""

    def listen():
        if activity.running and activity.running[-1].subject and activity.running[-1].status:
            look(activity.running[-1].subject)

    activity.listeners.append(listen)
    try:
        yield
    finally:
        activity.listeners.remove(listen)


class InlinePool(WorkerPool):
    """Plays in this process. It holds `size` jobs, and ends them in a seeded, shuffled order."""

    def __init__(self, size=1, interrupt_after=None):
        self.size, self.interrupt_after = size, interrupt_after
        self.jobs, self.runner, self.chance, self.played = [], JobRunner(8), random.Random(size), 0

    @property
    def has_room(self):
        return len(self.jobs) < self.size

    def submit(self, job):
        self.jobs.append(job)

    def receive(self, seconds):
        if self.played == self.interrupt_after:
            raise KeyboardInterrupt
        self.played += 1
        return self.runner.play(self.jobs.pop(self.chance.randrange(len(self.jobs))))

    def close(self):
        self.runner.close()


def query(folder, sql):
    address = f"{Path(folder, 'results.sqlite').absolute().as_uri()}?mode=rw"
    with closing(sqlite3.connect(address, uri=True)) as connection:
        return connection.execute(sql).fetchall()


def games_in(folder):
    """List every stored game by all that should be the same in two runs."""
    return query(folder, "SELECT number, key, seed, moves, winner, reason FROM games ORDER BY 1, 2")


def count_games(folder):
    try:
        return query(folder, "SELECT count(*) FROM games")[0][0]
    except sqlite3.Error:
        return 0


def start_arena(*arguments, **options):
    command = [sys.executable, "-P", "-m", "arena", *map(str, arguments)]
    return subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options
    )


def wait_until(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False
