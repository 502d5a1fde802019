"""Helpers that tests share."""

import csv
import json
import os
import random
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
REFERENCE = ROOT.parent / "shared" / "reference"
EXAMPLE = ROOT / "docs" / "examples" / "connect_four"


def reference(name):
    """Return the path of an outside reference file, or skip the test in a clone without it."""
    if not (REFERENCE / name).exists():
        pytest.skip(f"the reference data ../shared/reference/{name} is not beside this clone")
    return REFERENCE / name


def reference_rows(name):
    with reference(name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def program(name):
    """Return the path of an outside engine, or skip the test where it is not installed."""
    path = shutil.which(name, path=os.environ["PATH"] + os.pathsep + "/usr/games")
    return path or pytest.skip(f"{name} is not installed")


def arena(*arguments, **options):
    """Run the real command in a process of its own."""
    command = [sys.executable, "-P", "-m", "arena", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False, **options)


def arena_json(*arguments, **options):
    finished = arena(*arguments, "--json", **options)
    assert finished.returncode == 0, finished.stderr
    return json.loads(finished.stdout)


def random_game(game, seed, plies=10_000):
    """Return the last position of a seeded random game. Its `trail()` has all the others."""
    chance = random.Random(seed)
    position = game.start()
    while position.ply < plies and (moves := position.legal_moves()):
        position = position.play(chance.choice(moves))
    return position


def first_moves(game, plies, *, looks_ahead=False):
    """Two players who always take the first legal move, which makes for a very long game."""
    position = game.start()
    while position.ply < plies:
        if looks_ahead:
            other = position.play(position.legal_moves()[-1])
            other.play_all(other.legal_moves()[:1])
        position = position.play(position.legal_moves()[0])
    return position


def lay_out_example(site):
    """Put the manual's example package into a folder, as pip would."""
    site.mkdir(exist_ok=True)
    shutil.copy(EXAMPLE / "connect_four.py", site)
    project = tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]
    (metadata := site / "connect_four-1.0.dist-info").mkdir()
    (metadata / "METADATA").write_text(f"Name: {project['name']}\nVersion: 1.0\n")
    [(group, entries)] = project["entry-points"].items()
    lines = [f"[{group}]", *(f"{name} = {target}" for name, target in entries.items())]
    (metadata / "entry_points.txt").write_text("\n".join(lines))
    return site
