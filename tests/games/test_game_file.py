"""A game in one file: every command takes it, and only the user can have it run."""

import json
import pickle
import shutil

import pytest

import bots
import games
from arena.window.model.setup import Setup
from games import formats, game_file
from games.plumbing.folders import data_folder
from tests.arena.window.driver import Driver
from tests.support import EXAMPLE, ROOT, arena, arena_json

SOURCE = (EXAMPLE / "connect_four.py").read_text()
FIRST_MOVE_BOT = "def choose(position, limits):\n    return position.legal_moves()[0]\n"
TRAP = "open('sprung', 'w').close()\n" + SOURCE


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    (tmp_path / "mine.py").write_text(SOURCE)
    return tmp_path


def edit(folder, old, new):
    text = (folder / "mine.py").read_text()
    assert old in text
    (folder / "mine.py").write_text(text.replace(old, new, 1))


def test_commands_take_a_file_whatever_it_is_called(folder):
    shutil.copy("mine.py", "random.py")
    assert arena_json("perft", "mine.py", 5)["nodes"] == 7**5
    assert arena_json("solve", "random.py", "--moves", "4 4 5 5")["value"] == 1
    assert arena_json("check", folder / "mine.py", "--games", 2)["broken"] == 0
    batch = games.load(folder / "mine.py").batch(3)
    assert batch.legal_mask.sum() == 21 and games.names()[-1] == "connect4"


def test_an_event_resumes_until_the_file_is_edited(folder):
    (folder / "ann.py").write_text(FIRST_MOVE_BOT)
    (folder / "bob.py").write_text(FIRST_MOVE_BOT)
    match = "match", "mine.py", "ann.py", "bob.py", "--games", 2, "--jobs", 1, "--seed", 1
    first = arena_json(*match, "--out", "cup")
    stored = (folder / "cup/games.txt").read_text()
    assert (first["games"], first["forfeits"]) == (2, 0) and "mine.py" not in stored
    assert arena_json(*match, "--out", "cup")["games"] == 2
    assert (folder / "cup/games.txt").read_text() == stored
    assert "--game" in arena("replay", "cup/games.txt").stderr
    assert len(arena_json("replay", "cup/games.txt", "--game", "mine.py")) == 2
    edit(folder, 'four in a row")', 'a line")')
    refusal = arena(*match, "--out", "cup")
    assert refusal.returncode == 2 and "game_file_version" in refusal.stderr


def test_training_resumes_until_the_file_is_edited_and_its_weights_outlive_that(folder):
    train = "train", "mine.py", "qlearning", "--jobs", 1, "--out", "run", "--games"
    arena_json(*train, 20)
    trained = arena_json(*train, 400)
    edit(folder, '"Connect Four"', '"Four in a Row"')
    assert "game_file_version" in arena(*train, 800).stderr
    assert bots.load(trained["bot"]).choose(games.load("mine.py").start()).move in "1234567"


def test_an_edit_makes_another_game_and_leaves_the_old_one_whole(folder):
    old = games.load("mine.py")
    sent = pickle.dumps(old.start().play("4"))
    assert games.load("./mine.py") is old
    edit(folder, "(3, 2, 4, 1, 5, 0, 6)", "(3, 2, 4)")
    new = games.load("mine.py")
    assert new != old and games.load("connect4") is new
    assert new.start().legal_moves() == ["4", "3", "5"]
    (folder / "mine.py").unlink()
    assert len(pickle.loads(sent).legal_moves()) == 7


def test_a_file_s_game_takes_options(folder):
    options = """
class Opened(ConnectFour):
    def __init__(self, column: int = 4):
        self.column = column
        self.start_text = "." * (34 + column) + "X" + "." * (7 - column)

    @property
    def spec(self):
        return f"connect4(column={self.column})"
"""
    (folder / "mine.py").write_text(SOURCE + options)
    game = games.load("mine.py(column=1)")
    assert str(game.start()).endswith("/X......") and games.load(game.argument) is game
    assert str(games.named("connect4(column=7)").start()).endswith("/......X")
    with pytest.raises(games.InputError, match=r"unknown mine\.py option 'colum'"):
        games.load("mine.py(colum=1)")


@pytest.mark.parametrize(
    ("old", "new", "line", "reason"),
    [
        ("@inline\ndef play", "def play", "def play", "play is not compiled: put @inline above it"),
        (
            "@inline\ndef count_lines",
            "def count_lines",
            "if count_lines",
            "count_lines is not comp",
        ),
        ("def result(state: Struct) -> int:", "def result(state)", "def result", "expected ':'"),
        ("def play(state: Struct, move: Move)", "def play(state)", "def play", r"\(state, move\)"),
        ("            count += 1\n    return count", "", "def legal_moves", "must return a value"),
        ("    key=key,\n", "", "RULES = ", "missing 1 required keyword-only argument: 'key'"),
        ("def clicks", "def click", "class Connect", "ConnectFour lacks clicks"),
        ("    title =", "    tilte =", "class Connect", "ConnectFour lacks title"),
        ('"connect4"', '"chess"', "class Connect", "give it a name of its own"),
        ('"connect4"', '"../Connect 4"', "class Connect", "one word in lower case"),
        (", player=np.uint64", "", "class Connect", "a field `player`"),
        ("import re\n", "import ree\n", "import ree", "No module named 'ree'"),
        ("state.player ^= ONE", "state.turn ^= ONE", "state.turn", "the state has no field turn"),
        ("    return -1 if", "    np.zeros(3)\n    return -1 if", "np.zeros", "cannot make"),
        ("    return -1 if", "    return -[state.mover][0] if", "[state.mover]", "cannot make"),
        ("count_lines(state.waiter):", "state.turn:", "state.turn", "has no field turn"),
        ("move % COLUMNS + 1", "move / 0", "move / 0", "ZeroDivisionError"),
    ],
)
def test_a_mistake_gets_one_line_with_its_place(folder, old, new, line, reason):
    edit(folder, old, new)
    lines = (folder / "mine.py").read_text().splitlines()
    number = next(number for number, text in enumerate(lines, 1) if line in text)
    with pytest.raises(games.InputError, match=f"^mine.py, line {number}: .*{reason}") as refusal:
        games.load("mine.py")
    assert "\n" not in str(refusal.value) and not game_file.opened


def test_a_mistake_that_shows_later_gets_one_line_too(folder):
    edit(folder, "return 20 *", "return WEIGHT *")
    with pytest.raises(games.InputError, match=r"^mine.py, line \d+: WEIGHT is not defined"):
        bots.load("minimax(depth=1)").choose(games.load("mine.py").start())
    edit(folder, "position.margin", "position.marign")
    finished = arena("match", "mine.py", "random", "random", "--jobs", 1)
    assert finished.returncode == 2 and "Traceback" not in finished.stderr
    assert finished.stderr.splitlines()[-1].startswith("arena: mine.py, line ")


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (TRAP + FIRST_MOVE_BOT, "it is a bot"),
        ("open('sprung', 'w')", "it has no class"),
        ("class Mine: pass", "no class of its own extends"),
        (SOURCE + "class A(ConnectFour): pass\nclass B(ConnectFour): pass", "this has A and B"),
        (None, "cannot read the game .*mine.py"),
    ],
    ids=range(5),
)
def test_a_file_that_is_no_game_is_refused(folder, text, reason):
    (folder / "mine.py").write_text(text) if text else (folder / "mine.py").unlink()
    with pytest.raises(games.InputError, match=reason):
        games.load("mine.py")
    assert not (folder / "sprung").exists()


@pytest.mark.parametrize("name", ["trap.py", "./trap.py()", "trap", "tictactoe #/../trap.py"])
def test_a_record_cannot_have_a_file_run(folder, name):
    (folder / "trap.py").write_text(TRAP)
    (folder / "sent.txt").write_text(f'[MoveList "1"]\n[Game "{name}"]\n\n4 4 *\n')
    [refusal] = formats.read(folder / "sent.txt")
    assert isinstance(refusal, games.InputError) and not (folder / "sprung").exists()


def continued():
    """Open a new window as a new process would, and continue the last game."""
    game_file.opened.clear()
    window = Driver()
    try:
        window.until(lambda: window.screen.unfinished)
        window.click("Continue")
        return window.dialog.text if window.dialog else window.session.position.history
    finally:
        window.app.close(60)


def test_the_window_continues_only_a_file_that_it_was_given_and_that_is_unchanged(folder):
    window = Driver()
    window.app.begin(Setup("mine.py", ("human", "human")))
    window.settle()
    window.move("4", "5")
    window.app.close(60)
    assert continued() == ("4", "5")

    (folder / "mine.py").write_text(TRAP)
    assert "its file has changed" in continued()
    [path] = data_folder("games").iterdir()
    saved = json.loads(path.read_text())
    saved["setup"]["game"] = str(folder / "mine.py")
    path.write_text(json.dumps(saved))
    assert "it is not run" in continued() and not (folder / "sprung").exists()
