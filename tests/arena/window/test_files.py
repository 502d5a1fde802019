"""Saving, opening, pasting, and what the window remembers."""

import json

import pygame
import pytest

import games
from arena.window.screens.home import Home
from games import formats
from games.plumbing.folders import data_folder
from tests.support import random_game

TWO_GAMES = """[White "Ann"]\n[Black "Bo"]\n\n1. e4 e5 *\n
[White "Broken"]\n\n1. e4 Ke3 *\n
[White "Réti"]\n[Black "李\x00"]\n[Result "0-1"]\n\n1. f3 e5 {Oh.} 2. g4 Qh4# 0-1\n"""


def save_as(window, path):
    window.press("Ctrl+S")
    window.type(str(path))
    window.click("Save")


@pytest.mark.parametrize(
    ("game", "suffix"),
    [("chess", ".pgn"), ("checkers", ".pdn"), ("go5", ".sgf"), ("othello", ".txt")],
)
def test_a_saved_game_opens_when_dropped(window, tmp_path, game, suffix):
    moves = random_game(games.load(game), seed=1, plies=4).history
    window.start(game)
    window.move(*moves)
    save_as(window, tmp_path / "mine")
    window.until(lambda: window.app.notice == f"Saved mine{suffix}")
    window.press("Ctrl+N")
    window.drop(tmp_path / f"mine{suffix}")
    assert tuple(window.screen.line.moves) == moves and window.controller.ply == 0


def test_saving_asks_before_it_replaces(window, tmp_path):
    path = tmp_path / "precious.pgn"
    path.write_text("precious")
    window.start("chess")
    window.move("e4")
    save_as(window, path)
    window.click("Cancel")
    assert path.read_text() == "precious"
    save_as(window, path)
    window.click("Replace")
    window.until(lambda: window.app.notice)
    assert next(formats.read(path)).moves == ("e2e4",)


def test_saving_to_a_missing_folder_says_so(window, tmp_path):
    window.start("tictactoe")
    save_as(window, tmp_path / "nowhere" / "game.txt")
    window.until(lambda: window.dialog)
    assert "No such file" in window.dialog.text


def test_choosing_among_the_games_of_a_folders_file(window, tmp_path):
    (tmp_path / "games.pgn").write_text(TWO_GAMES, "utf-8")
    window.drop(tmp_path)
    window.until(lambda: window.dialog.rows)
    window.click("games.pgn")
    window.until(lambda: len(window.dialog.rows) == 3)
    assert window.dialog.rows[1].run is None and "game 2" in window.dialog.rows[1].title
    window.type("réti")
    window.press("↓", "Enter", "→", "→")
    assert window.session.name(0) == "Réti" and window.controller.navigator.node.comments == ["Oh."]
    window.click("Play on from here")
    assert window.session.is_persons_turn


@pytest.mark.parametrize("content", [b"", b"\x89PNG\r\n\x00\xff" * 9, b"(;SZ[19];B[aa])", None])
def test_a_bad_file_gives_a_message_and_the_game_survives(window, tmp_path, content):
    if content is not None:
        (tmp_path / "bad.sgf").write_bytes(content)
    window.start("tictactoe")
    window.move("b2")
    window.drop(tmp_path / "bad.sgf")
    assert "bad.sgf" in window.dialog.text
    window.press("Enter")
    window.move("a1")


def test_copy_and_paste(window):
    window.start("chess")
    window.move("e4")
    window.press("Ctrl+C")
    copied = pygame.scrap.get_text()
    window.move("e5")
    window.press("Ctrl+V")
    assert str(window.session.position) == copied and window.session.position.player == 1
    pygame.scrap.put_text("1. d4 d5 2. c4 *")
    window.press("Ctrl+V")
    assert window.screen.line.labels == ["d4", "d5", "c4"]
    pygame.scrap.put_text("8/8/8/8 w")
    window.press("Ctrl+V")
    assert "Bad chess position" in window.dialog.text


def test_the_game_is_stored_after_each_move_and_offered_again(open_window):
    window = open_window()
    window.start("chess", "human", "alphabeta(depth=1)", clock=300.0, increment=3.0)
    window.move("e4")
    window.my_turn()
    [saved] = window.app.store.games()
    assert saved.moves == window.session.position.history
    window = open_window()
    window.until(lambda: window.screen.unfinished)
    window.click("Continue")
    assert window.session.position.history == saved.moves
    assert window.session.referee.remaining(1) == saved.clocks[1] != 300
    window.move("a3")
    window.press("Ctrl+X", "Enter", "Ctrl+N", "L")
    window.until(lambda: window.dialog.rows)
    assert window.screen.unfinished is None
    window.click("row 0: Chess")
    assert window.session.result.reason == "resignation"


def test_a_bot_keeps_its_own_clock_in_a_stored_game_of_chess960(open_window):
    window = open_window()
    window.start("chess960", "human", "alphabeta(depth=1, tc='40/60')", seed=1)
    window.move("e4")
    window.my_turn()
    position, left = window.session.position, window.session.referee.remaining(1)
    window = open_window()
    window.until(lambda: window.screen.unfinished)
    window.click("Continue")
    assert window.session.position == position
    assert [window.session.referee.remaining(player) for player in range(2)] == [None, left]
    assert left < 60


def test_a_game_continues_when_its_bot_has_gone(open_window, tmp_path):
    (tmp_path / "gone.py").write_text("def choose(position, limits): return 'a1'")
    window = open_window()
    window.start("tictactoe", "human", str(tmp_path / "gone.py"))
    window.move("b2")
    window.my_turn()
    window = open_window()
    (tmp_path / "gone.py").unlink()
    window.until(lambda: window.screen.unfinished)
    window.press("C")
    assert window.session.people == [0, 1] and "gone cannot play" in window.app.notice


def test_the_last_choices_are_remembered(open_window):
    window = open_window()
    window.click("Go", "Board size: More", "White", "Level: 3", "Swap sides", "Clock", "5 min")
    window.press("T", "M")
    setup = window.screen.setup
    window = open_window()
    assert window.screen.setup == setup
    assert (setup.game, setup.players) == ("go(size=10, komi=7.5)", ("level(3)", "human"))
    assert (setup.clock, window.app.settings.theme, window.app.settings.muted) == (
        300,
        "light",
        True,
    )


@pytest.mark.parametrize(
    "text",
    [
        '{"format": 1, "the',
        "[]",
        '{"format": 2}',
        '{"format": 1, "theme": "plaid"}',
        '{"format": 1, "setups": {"Go": {"game": "go", "clock": NaN}}}',
    ],
)
def test_unreadable_settings_are_set_aside(open_window, text):
    (data_folder("window") / "settings.json").write_text(text)
    window = open_window()
    assert "settings.json" in window.app.notice
    window.press("T")
    open_window()
    assert [path.read_text() for path in data_folder("window").glob("*.unread")] == [text]
    assert json.loads((data_folder("window") / "settings.json").read_text())["theme"] == "light"


@pytest.mark.parametrize("damage", [{"format": 9}, {"moves": 3}, {"moves": ["z9"]}, {"seats": []}])
def test_a_damaged_game_is_reported_and_left_alone(open_window, damage):
    window = open_window()
    window.start("tictactoe")
    window.move("b2")
    open_window()
    [path] = data_folder("games").glob("*.json")
    path.write_text(text := json.dumps(json.loads(path.read_text()) | damage))
    window = open_window()
    window.until(lambda: window.screen.unfinished or window.app.notice)
    window.press("C")
    assert isinstance(window.screen, Home) and (window.dialog or path.name in window.app.notice)
    window.press("Esc")
    window.start("tictactoe")
    window.move("a1")
    assert len([*window.app.store.games()]) == 2 and path.read_text() == text


def test_it_plays_where_nothing_can_be_stored(open_window, monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setenv("PLYGROUND_DATA", str(tmp_path / "file"))
    window = open_window()
    window.click("Tic-tac-toe", "Play")
    window.move("b2")
    window.until(lambda: window.app.notice.startswith("Not saved"))
