"""Measures the window's start-up, its frames in play and in analysis, and its cost when idle.

Run `python -m tests.benchmarks.window`. With no display, run it under
`xvfb-run -a -s "-screen 0 1280x800x24"`.
"""

import math
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Annotated

import pygame
import typer

import games
from arena.cli.output import console, table
from arena.window.app import FRAME_SECONDS, SWITCH_SECONDS, App
from arena.window.boards import CARDS
from arena.window.model.loading import suitable_bots
from arena.window.model.setup import HUMAN, Setup
from arena.window.screens.play import Play
from games import formats
from games.movetree import Node
from games.record import Record

SIZE = (1280, 800)
STARTS = 7
STUDY_NODES, MAIN_LINE_PLIES, SIDE_LINE_PLIES = 5000, 120, 12
FRAMES_BETWEEN_INPUTS = 12
"""Five inputs a second, which is about the pace of a key that is tapped."""
COMMENT = "The idea is to keep the tension, and to bring the last piece into play. " * 3

Times = list[tuple[float, float]]
"""For each frame: its time by the wall clock, and by the drawing thread's processor time."""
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


def frames(app: App, game: str, bot: str, seconds: float) -> Times:
    """Time frames while a bot plays itself with its thinking shown."""
    times: Times = []
    while len(times) < seconds / FRAME_SECONDS:
        screen = _begin(app, Setup(game, (bot, bot), clock=20.0, increment=0.5))
        _let_bots_load(app, screen)
        while screen.session.is_live and len(times) < seconds / FRAME_SECONDS:
            times.append(_frame(app))
    return times


def exploring(app: App, path: Path, seconds: float, is_reviewed: bool = False) -> Times:
    """Time frames while a file is analysed, and a person steps, scrolls, jumps and adds moves."""
    app.open_path(path)
    _run(app, lambda: not app.dialogs)
    screen, chance = app.screen, random.Random(0)
    assert isinstance(screen, Play)
    controller = screen.controller
    _run(app, lambda: controller.analysis is not None)
    if is_reviewed:
        controller.toggle_review()
        _run(app, lambda: bool(controller.review and controller.review.judgements))
    nodes = [node for _, node in controller.line.root.walk()]

    def act() -> None:
        roll, moves = chance.random(), controller.shown.legal_moves()
        if roll < 0.4:
            key = chance.choice([pygame.K_RIGHT, pygame.K_RIGHT, pygame.K_LEFT, pygame.K_DOWN])
            pygame.event.post(pygame.Event(pygame.KEYDOWN, key=key, mod=0, unicode=""))
        elif roll < 0.6:
            app.ui.move(next(each.rect.center for each in app.ui.regions if each.name == "moves"))
            pygame.event.post(pygame.Event(pygame.MOUSEWHEEL, y=-3))
        elif roll < 0.8 or not moves:
            controller.navigator.go(chance.choice(nodes))
        else:
            screen.play([chance.choice(moves)])

    count = int(seconds / FRAME_SECONDS)
    times = [_frame(app, None if at % FRAMES_BETWEEN_INPUTS else act) for at in range(count)]
    controller.navigator.is_edited = False
    return times


def analysis_frames(app: App, folder: Path, seconds: float) -> Iterator[tuple[str, Times]]:
    for game in (card.names[0] for card in CARDS[:4]):
        yield f"{game} is analysed", exploring(app, write_study(folder, game, 50), seconds)
    yield "chess is reviewed", exploring(app, write_study(folder, "chess", 100), seconds, True)
    for game in ("chess", "go"):
        study = write_study(folder, game, STUDY_NODES)
        yield f"a {game} study of {STUDY_NODES:,} nodes is open", exploring(app, study, seconds)


def write_study(folder: Path, name: str, size: int) -> Path:
    """Write a random game, with side lines and comments until it has `size` moves in all."""
    game, chance = games.load(name), random.Random(0)
    nodes = [root := Node(game.start())]
    while len(nodes) <= size:
        node = chance.choice(nodes)
        for _ in range(SIDE_LINE_PLIES if root.children else min(MAIN_LINE_PLIES, size)):
            moves = node.position.legal_moves() if node.position else []
            if new := sorted({*moves} - {child.move for child in node.children}):
                nodes.append(node := node.play(chance.choice(new)))
                node.comments += [COMMENT] if chance.random() < 0.1 else []
    path = folder / f"{name}-{size}{formats.suffix(game)}"
    path.write_text(formats.write(Record.of(game.start()).with_tree(root)), "utf-8")
    return path


def _frame(app: App, act: Callable[[], None] | None = None) -> tuple[float, float]:
    """Wait until a frame is due. Then time it, with any input that it answers."""
    time.sleep(max(app.ui.now + FRAME_SECONDS - time.monotonic(), 0))
    started, used = time.perf_counter(), time.thread_time()
    if act:
        act()
    app.ui.redraw()
    app.step()
    return time.perf_counter() - started, time.thread_time() - used


def _row(name: str, times: Times) -> tuple[object, ...]:
    wall, processor = zip(*times, strict=True)
    marks = [_milliseconds(wall, share) for share in (0.5, 0.99, 1)]
    return name, len(wall), *marks, _milliseconds(processor, 0.99)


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
        rows = [
            _row(f"{game}, {bot} plays", frames(app, game, bot, seconds))
            for game, bot in _thinkers()
        ]
        rows += [_row(*each) for each in analysis_frames(app, Path(folder), seconds)]
        headings = ("While", "Frames", "Median ms", "99%", "Slowest", "99%, processor")
        console().print(table(headings, rows))
        app.close()


if __name__ == "__main__":
    typer.run(measure)
