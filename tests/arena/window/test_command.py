"""The real program, in a process of its own."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import time

import pytest

from arena.window.model.setup import seating
from games.plumbing.folders import data_folder
from tests.arena.window.driver import PATIENCE_SECONDS
from tests.support import arena, program

WIDTH, HEIGHT = 1000, 700


def without(*names):
    return {name: value for name, value in os.environ.items() if name not in names}


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_with_no_display_it_says_so_and_shows_a_command():
    finished = arena(env=without("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER"), timeout=120)
    assert finished.returncode == 2
    [line] = finished.stderr.splitlines()
    assert "no display" in line and "`arena match " in line


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["chesss"], "did you mean 'chess'"),
        (["missing.pgn"], "No such file"),
        (["--first", "best"], "need a game"),
        (["chess", "--tc", "soon"], "cannot read the clock"),
        (["tictactoe", "--position", "XXXX"], "bad tictactoe position"),
        (["tictactoe", "--second", "astar"], "does not suit"),
    ],
)
def test_bad_input_gets_one_line(arguments, cause):
    drivers = {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}
    finished = arena("play", *arguments, env=os.environ | drivers, timeout=120)
    assert finished.returncode == 2
    assert cause in finished.stderr.splitlines()[-1] and "Traceback" not in finished.stderr


def test_a_person_takes_the_side_that_is_left_open():
    assert seating(None, "best") == ("human", "best")
    assert seating(None, " Human") == ("adaptive", "human")
    assert seating("best", None) == ("best",)


def test_the_home_screen_needs_no_compiled_code():
    script = "import sys, arena.window.app as a; a.App(); print({'numba'} & {*sys.modules})"
    drivers = {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}
    output = subprocess.check_output([sys.executable, "-c", script], env=os.environ | drivers)
    assert output.split() == [b"set()"]


@pytest.fixture
def display():
    """Start a virtual screen, and return the environment that reaches it."""
    command = [program("Xvfb"), "-displayfd", "1", "-screen", "0", "1280x800x24", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        number = server.stdout.readline().strip()
        yield without("SDL_VIDEODRIVER", "WAYLAND_DISPLAY") | {"DISPLAY": f":{number}"}
        server.terminate()


def test_a_real_window_plays_survives_a_kill_and_plays_on(display, open_window):
    installed = shutil.which("arena", path=sysconfig.get_path("scripts"))
    command = [installed] if installed else [sys.executable, "-P", "-m", "arena"]

    def xdotool(*arguments):
        words = [program("xdotool"), *map(str, arguments)]
        return subprocess.check_output(words, env=display, text=True, timeout=120).split()

    def find_window():
        [window] = xdotool("search", "--sync", "--onlyvisible", "--class", "plyground")
        xdotool("windowsize", "--sync", window, WIDTH, HEIGHT, "windowmove", window, 0, 0)
        return window

    def stored():
        games = [json.loads(path.read_text()) for path in data_folder("games").glob("*.json")]
        return games[0] if games else {"moves": []}

    def click_until(window, point, condition):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition():
            assert time.monotonic() < deadline
            xdotool("mousemove", "--window", window, *point, "click", 1, "sleep", 0.2)

    def is_playing():
        return xdotool("getwindowname", window)[0] == "Tic-tac-toe"

    # The same layout without a screen tells where things are, and chooses two people to play.
    guide = open_window((WIDTH, HEIGHT))
    guide.click("Tic-tac-toe", "O", "Person")
    play = guide.find("Play")
    guide.click("Play")
    cells = {f"{'abc'[x]}{3 - y}": guide.point((y, x)) for x in range(3) for y in range(3)}
    board = guide.board
    guide = open_window((WIDTH, HEIGHT))

    # Continue lies where c3 will be. That cell is taken first, so a click too many does no harm.
    for moves in (["c3", "b1"], ["c2", "b2", "c1"]):
        with subprocess.Popen(command, env=display) as process:
            try:
                window = find_window()
                click_until(window, play, is_playing)
                for move in moves:
                    click_until(window, cells[move], lambda move=move: move in stored()["moves"])
            finally:
                process.kill()
        guide = open_window((WIDTH, HEIGHT))
        if not stored()["ending"]:
            guide.until(lambda guide=guide: guide.screen.unfinished)
            play = guide.find("Continue")
            assert board.cell_at(play) in (None, (0, 2))
    assert stored()["moves"] == ["c3", "b1", "c2", "b2", "c1"]
    assert stored()["ending"]["reason"] == "three in a row"
