"""The built wheel is whole, and works from a place and a folder that a stranger might choose."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

from bots.outside.processes import OUR_PACKAGES
from tests.manual import RANDOM_BOT
from tests.support import ROOT

OPEN_WINDOW = "import arena.window.app as app; app.App().close(); print(app.__file__)"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Build the wheel, and unpack it where the path has a space and an accent."""
    folder = tmp_path_factory.mktemp("wheel")
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(folder), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder / "my sité")
    return folder / "my sité"


def files_in(root):
    paths = (path for package in OUR_PACKAGES for path in (root / package).rglob("*"))
    kept = (path for path in paths if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(root): path.stat().st_size for path in kept}


def test_the_wheel_holds_every_file_of_the_packages(site):
    assert files_in(site) == files_in(ROOT)
    assert {".py", ".html", ".otf", ".rules"} <= {path.suffix for path in files_in(site)}
    [entry_points] = site.glob("*.dist-info/entry_points.txt")
    assert "arena = arena.cli.main:main" in entry_points.read_text()


def test_it_runs_beside_a_users_packages_of_the_same_names_and_writes_nothing_into_itself(
    site, tmp_path
):
    home = tmp_path / "café du jeu"
    for package in set(OUR_PACKAGES) - {"arena"}:
        (home / package).mkdir(parents=True)
        (home / package / "__init__.py").write_text("raise SystemExit('ours was hidden')")
    (home / "bots" / "zoë.py").write_text(RANDOM_BOT)
    drivers = {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}
    environment = os.environ | drivers | {"PYTHONPATH": str(site)}

    def python(*arguments):
        command = [sys.executable, *arguments]
        return subprocess.check_output(command, cwd=home, env=environment, encoding="utf-8")

    before = files_in(site)
    assert Path(python("-P", "-c", OPEN_WINDOW).strip()).is_relative_to(site)
    cup = "tournament tictactoe bots/ rules --games 2 --nodes 9 --openings none --jobs 1 --json"
    assert '"games": 2, "forfeits": 0' in python("-m", "arena", *cup.split())
    assert len([*home.glob("runs/*/report.html")]) == 1
    assert files_in(site) == before
