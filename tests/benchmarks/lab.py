"""Measures the search lab's frames, with recordings as large as it makes.

Run `python -m tests.benchmarks.lab`. With no display, run it under
`xvfb-run -a -s "-screen 0 1920x1080x24"`.
"""

import os
import random
import sys
import tempfile
from functools import partial
from typing import Annotated

import typer

import games
from arena.cli.output import console, table
from arena.trees import MANHATTAN_ASTAR, TEXTBOOK_ALPHABETA
from arena.window.app import FRAME_SECONDS, SWITCH_SECONDS, App
from arena.window.model.lab import AMOUNTS, PLAIN_UCT, Lab
from arena.window.screens.lab.screen import LabScreen
from games.puzzle import Puzzle
from tests.benchmarks.window import Times, _frame, _row, _run

SEARCHES = (
    ("chess", ["alphabeta"]),
    ("chess", [TEXTBOOK_ALPHABETA, "minimax"]),
    ("go", ["mcts"]),
    ("othello", [PLAIN_UCT, "alphabeta"]),
    ("checkers", ["alphabeta", "mcts"]),
    ("puzzle15", [MANHATTAN_ASTAR]),
    ("puzzle15", ["dfs", "idastar(heuristic=manhattan)"]),
)


def open_lab(app: App, name: str, specs: list[str]) -> Lab:
    game = games.load(name)
    position = game.shuffle(1) if isinstance(game, Puzzle) else game.start()
    app.go_home()
    app.open_lab(position, specs=specs, amounts={unit: each[-1] for unit, each in AMOUNTS.items()})
    _run(app, lambda: not app.dialogs)
    assert isinstance(app.screen, LabScreen)
    lab = app.screen.lab
    _run(app, lambda: not any(each.task for each in lab.experiments))
    assert len(lab.replays) == len(specs), lab.experiments
    return lab


def frames(app: App, lab: Lab, seconds: float) -> Times:
    """Time frames that each show another step: the next in one half, and any in the other."""
    half, chance = int(seconds / FRAME_SECONDS / 2), random.Random(0)
    steps = [*range(lab.last // 2, lab.last // 2 + half), *chance.sample(range(lab.last), half)]
    return [_frame(app, partial(lab.go_to, step)) for step in steps]


def measure(
    seconds: Annotated[float, typer.Option(help="For each measurement.")] = 10,
    width: int = 1280,
    height: int = 800,
) -> None:
    """Measure the lab, leaving your settings and games alone."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ["PLYGROUND_DATA"] = folder
        sys.setswitchinterval(SWITCH_SECONDS)
        app, rows = App((width, height)), []
        for name, specs in SEARCHES:
            lab = open_lab(app, name, specs)
            title = f"{name}: {', '.join(each.name[:18] for each in lab.experiments)}"
            steps = sum(len(each.steps) for each in lab.replays)
            rows.append((*_row(title, frames(app, lab, seconds)), steps))
        headings = ("Searches", "Frames", "Median ms", "99%", "Slowest", "99%, processor", "Steps")
        console().print(table(headings, rows))
        app.close()


if __name__ == "__main__":
    typer.run(measure)
