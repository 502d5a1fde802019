"""Pictures of boards that are dropped on the window, or pasted."""

import pygame
import pytest
from PIL import Image, ImageDraw

import games
from arena.cli.play import play
from arena.window.screens.editor import EditorDialog
from games.arranging import cells_of
from tests.arena.pictures.screenshots import drawn
from tests.arena.pictures.test_pictures import ENDGAME, ITALIAN, saved
from tests.arena.window.test_explorer import analyse
from tests.support import random_game


def clipboard(monkeypatch, picture, text=""):
    monkeypatch.setattr("pygame.scrap.get_text", lambda: text)
    monkeypatch.setattr("PIL.ImageGrab.grabclipboard", lambda: picture)


@pytest.mark.parametrize("name", ["chess", "checkers", "othello", "go", "puzzle8"])
def test_a_screenshot_of_the_window_opens_in_the_editor(window, tmp_path, name):
    position = random_game(games.load(name), seed=1, plies=14)
    window.start(name, *["human"] * len(position.game.sides), position=position)
    window.app.draw()
    pygame.image.save(window.app.window.get_surface(), tmp_path / "shot.png")
    window.app.go_home()
    window.drop(tmp_path / "shot.png")
    assert window.dialog.draft.cells == cells_of(position)
    window.click("Play from here")
    assert cells_of(window.controller.shown) == cells_of(position)


def test_a_pasted_picture_has_its_doubtful_cells_marked(window, monkeypatch):
    picture = drawn("go5", "XO.../X..../..X../...../O..X. X", has_coordinates=False)
    middle = picture.width / 2
    ImageDraw.Draw(picture).circle((middle, middle), middle / 7, "gray")
    clipboard(monkeypatch, picture, "https://example.org/board.png")
    window.press("Ctrl+V")
    assert (window.dialog.draft.game.name, window.dialog.draft.doubtful) == ("go5", {(2, 2)})


def test_play_starts_from_a_picture_unless_it_needs_checking(window, tmp_path, monkeypatch):
    monkeypatch.setattr("arena.window.app.App", lambda: window.app)
    monkeypatch.setattr(window.app, "run", window.settle)
    play("chess", "human", "human", str(saved(drawn("chess", ITALIAN), tmp_path)))
    assert (window.dialog, str(window.controller.shown)) == (None, ITALIAN)
    in_check = saved(drawn("chess", "4k3/8/8/8/8/8/4R3/4K3 b - -"), tmp_path)
    play("chess", position=f"{in_check} white")
    assert "Black is in check" in window.dialog.draft.fault


def test_the_editor_takes_another_picture_and_can_turn_it(window, tmp_path, monkeypatch):
    window.drop(saved(drawn("chess", ITALIAN), tmp_path))
    turned = drawn("chess", ENDGAME, is_turned=True, has_coordinates=False)
    clipboard(monkeypatch, None, saved(turned, tmp_path, "end game.png").as_uri())
    window.press("Ctrl+V", "O")
    [editor] = window.app.dialogs
    assert isinstance(editor, EditorDialog)
    assert editor.draft.cells == cells_of(games.load("chess").parse(ENDGAME))


def test_a_picture_of_nothing_or_no_picture_gets_a_message(window, monkeypatch):
    for picture, words in ((Image.new("RGB", (300, 200)), "Found no board"), (None, "copy one")):
        clipboard(monkeypatch, picture)
        window.press("Ctrl+V")
        assert words in window.dialog.text
        window.press("Esc")


def test_a_picture_is_not_taken_for_the_explorers_games(window, tmp_path):
    analyse(window)
    window.click("Explorer")
    window.drop(saved(drawn("chess", ITALIAN), tmp_path))
    assert str(window.dialog.draft.position) == ITALIAN
