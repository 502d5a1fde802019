"""Measures the first game from an empty cache: the wait for a move, and frames while compiling.

Run `python -m tests.benchmarks.first_move`. For a real window, set `SDL_VIDEODRIVER`.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from typing import Annotated, Any

import psutil
import typer

PLAYER = "from tests.benchmarks.first_move import play; play()"


def _processor_seconds() -> float:
    """Add up this process's and its children's. On one core, all of it comes before the move."""
    me = psutil.Process()
    seconds = sum(me.cpu_times()[:4])
    for child in me.children(recursive=True):
        with suppress(psutil.Error):
            seconds += sum(child.cpu_times()[:2])
    return seconds


def _click_a_move(app: Any) -> None:
    import pygame

    app.draw()  # This lays the board out.
    position = app.screen.session.position
    for cell in position.game.clicks(position, position.legal_moves()[0]):
        point = app.screen.view.board.square(cell).center
        for kind in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            pygame.event.post(pygame.Event(kind, pos=point, button=pygame.BUTTON_LEFT))


def play() -> None:
    """Run the real command. Press Play, and click a move, each as soon as it can be done."""
    from arena.cli.main import main
    from arena.window.app import App

    step, seen = App.step, {}
    frames: list[tuple[float, float]] = []

    def note(event: str) -> None:
        if event not in seen:
            seen[event] = (time.time(), _processor_seconds())

    def scripted(app: Any) -> float:
        if "move" in seen:
            app.ui.redraw()
        drawn_at, started, used = app.ui.now, time.perf_counter(), time.thread_time()
        wait = step(app)
        if app.ui.now != drawn_at and "move" in seen:
            frames.append((time.perf_counter() - started, time.thread_time() - used))
        if "window" not in seen:
            note("window")
            if not app.dialogs:
                app.actions()["play"].run()
        if session := getattr(app.screen, "session", None):
            position = session.position
            if position.ply:
                note("move")
            elif app.screen.view.is_movable:
                _click_a_move(app)
            if position.ply > 1:
                note("reply")
                app.is_running = False
                children = [child.pid for child in psutil.Process().children(recursive=True)]
                print(json.dumps([seen, frames, children]), flush=True)
        return wait

    App.step = scripted  # type: ignore[method-assign]
    main()


def _launch(arguments: list[str], folder: str) -> None:
    variables = {"PLYGROUND_CACHE": f"{folder}/cache", "PLYGROUND_DATA": f"{folder}/data"}
    variables = {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"} | os.environ | variables
    launched = time.time()
    output = subprocess.check_output([sys.executable, "-c", PLAYER, *arguments], env=variables)
    seen, frames, children = json.loads(output.splitlines()[-1])
    names = {"window": "The window is up", "move": "The move is accepted", "reply": "The reply"}
    for event, (at, used) in seen.items():
        print(f"  {names[event]}: {at - launched:.1f} s ({used:.1f} s of processor time)")
    wall, used = (1000 * sorted(each)[len(each) * 99 // 100] for each in zip(*frames, strict=True))
    print(
        f"  99% of the {len(frames)} frames between: {wall:.1f} ms ({used:.1f} of processor time)"
    )
    print(f"  Processes left after closing: {sum(map(psutil.pid_exists, children))}")


def measure(
    game: Annotated[str, typer.Argument(help="As for `arena play`. Else the home screen's.")] = "",
) -> None:
    """Launch from an empty cache, and then again, leaving your own cache and games alone."""
    with tempfile.TemporaryDirectory() as folder:
        for title in ("From an empty cache", "The second launch"):
            print(f"{title}, at a load of {psutil.getloadavg()[0]:.1f} on {os.cpu_count()} cores:")
            _launch(["play", game] if game else [], folder)


if __name__ == "__main__":
    typer.run(measure)
