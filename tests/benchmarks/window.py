"""Measures the window's start-up, its frames while bots think, and its cost when idle.

Run `python -m tests.benchmarks.window`. With no display, run it under
`xvfb-run -a -s "-screen 0 1280x800x24"`.
"""

import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from typing import Annotated

import typer

from arena.cli.output import console, table
from arena.window.app import FRAME_SECONDS, SWITCH_SECONDS, App
from arena.window.boards import CARDS
from arena.window.model.loading import suitable_bots
from arena.window.model.setup import HUMAN, Setup
from arena.window.screens.play import Play

SIZE = (1280, 800)
STARTS = 7
UNTIL_FIRST_FRAME = """
from arena.window.app import App
from arena.cli.main import main
App.run = lambda app: print(flush=True)
main()
"""
"""The real command, made to say when its first frame is on the screen and then to end."""


def start_up() -> list[float]:
    """Time from starting a process to the home screen's first frame."""
    times = []
    for _ in range(STARTS):
        started = time.perf_counter()
        command = [sys.executable, "-c", UNTIL_FIRST_FRAME]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
            if not (process.stdout and process.stdout.readline()):
                raise SystemExit("the window did not open")
            times.append(time.perf_counter() - started)
    return times


def frames(app: App, game: str, bot: str, seconds: float) -> list[tuple[float, float]]:
    """Time rounds of the loop that draw, while a bot plays itself with its thinking shown.

    Each has its time by the wall clock, and by the drawing thread's processor time.
    """
    times: list[tuple[float, float]] = []
    while len(times) < seconds / FRAME_SECONDS:
        screen = _begin(app, Setup(game, (bot, bot), clock=20.0, increment=0.5))
        _let_bots_load(app, screen)
        while screen.session.is_live and len(times) < seconds / FRAME_SECONDS:
            app.ui.redraw()
            drawn_at, started, used = app.ui.now, time.perf_counter(), time.thread_time()
            wait = app.step()
            if app.ui.now != drawn_at:
                times.append((time.perf_counter() - started, time.thread_time() - used))
            app.workers.wait(wait)
    return times


def _thinkers() -> list[tuple[str, str]]:
    """Pair each game with `best`, and with `zero` where a network ships for it."""
    # The puzzle and tic-tac-toe are solved at once, so no frame of theirs waits on a bot.
    names = [card.names[0] for card in CARDS[:4]]
    return [
        (game, bot) for game in names for bot, _ in suitable_bots(game) if bot in ("best", "zero")
    ]


def _milliseconds(times: Sequence[float], share: float) -> str:
    return f"{1000 * sorted(times)[math.ceil(share * len(times)) - 1]:.1f}"


def idle(app: App, seconds: float) -> float:
    """Return the share of a core that the whole process uses while nobody touches it."""
    _run_for(app, 2)
    used = time.process_time()
    _run_for(app, seconds)
    return (time.process_time() - used) / seconds


def _begin(app: App, setup: Setup) -> Play:
    app.begin(setup)
    _run(app, lambda: not app.dialogs)
    assert isinstance(app.screen, Play)
    return app.screen


def _let_bots_load(app: App, screen: Play) -> None:
    _run(app, lambda: len(screen.line.moves) >= 2)


def _run(app: App, is_done: Callable[[], bool]) -> None:
    while not is_done():
        app.workers.wait(app.step())
        if not app.is_running:
            raise SystemExit("the window was closed")


def _run_for(app: App, seconds: float) -> None:
    end = time.monotonic() + seconds
    _run(app, lambda: time.monotonic() >= end)


def measure(seconds: Annotated[float, typer.Option(help="For each measurement.")] = 10) -> None:
    """Measure the window at 1280x800, leaving your settings and games alone."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ["PLYGROUND_DATA"] = folder
        starts = start_up()
        print(f"Window up: median {statistics.median(starts):.2f} s, slowest {max(starts):.2f} s")
        sys.setswitchinterval(SWITCH_SECONDS)
        app = App(SIZE)
        app.settings.muted = True
        print(f"Idle at home: {idle(app, seconds):.1%} of a core")
        _begin(app, Setup("chess", (HUMAN, HUMAN), clock=600.0)).play(["e2e4"])
        print(f"Idle in a game, with a clock running: {idle(app, seconds):.1%} of a core")
        rows = []
        for game, bot in _thinkers():
            wall, processor = zip(*frames(app, game, bot, seconds), strict=True)
            marks = [_milliseconds(wall, share) for share in (0.5, 0.99, 1)]
            rows.append((f"{game}, {bot}", len(wall), *marks, _milliseconds(processor, 0.99)))
        headings = ("While bots think", "Frames", "Median ms", "99%", "Slowest", "99%, processor")
        console().print(table(headings, rows))
        app.close()


if __name__ == "__main__":
    typer.run(measure)
