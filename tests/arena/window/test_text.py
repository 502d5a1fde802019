"""Text fields, toasts and tooltips."""

import pygame
import pytest

from arena.window.toolkit import ui as ui_module
from arena.window.toolkit.dialogs import Prompt, TextDialog
from arena.window.toolkit.editor import LONGEST_LINE, Editor
from arena.window.toolkit.placement import free_place


def shown(editor):
    start, end = editor.selection
    middle = f"[{editor.text[start:end]}]" if start < end else "|"
    return editor.text[:start] + middle + editor.text[end:]


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ("Ctrl+←", "white to |move"),
        ("Alt+← Alt+←", "white |to move"),
        ("Home Ctrl+→", "white| to move"),
        ("Ctrl+Backspace", "white to |"),
        ("Home Ctrl+Delete", "| to move"),
        ("Shift+← Shift+←", "white to mo[ve]"),
        ("Ctrl+Shift+← ←", "white to |move"),
        ("Ctrl+← Shift+Home Delete", "|move"),
        ("Ctrl+A x", "x|"),
        ("Home Backspace End Delete", "white to move|"),
        ("a b c Ctrl+Z", "white to move|"),
        ("Ctrl+A x Ctrl+Z", "[white to move]"),
        ("Backspace Backspace x Ctrl+Z Ctrl+Z Ctrl+Shift+Z", "white to mo|"),
        ("Backspace Ctrl+Z x Ctrl+Y", "white to movex|"),
    ],
)
def test_the_usual_keys(keys, expected):
    editor = Editor("white to move")
    for key in keys.split():
        editor.type(key) if key.islower() else editor.key(key)
    assert shown(editor) == expected


def test_a_line_takes_no_line_break_and_has_an_end():
    editor = Editor()
    editor.type("a\r\nb\0" + "c" * 2 * LONGEST_LINE)
    assert editor.text.startswith("a bc") and len(editor.text) == LONGEST_LINE


def test_the_clipboard_and_the_mouse(window):
    window.app.open(Prompt(window.app, "Name", "", "one two three", print))
    window.press("End", "Ctrl+Shift+←", "Ctrl+X", "Home", "Ctrl+V")
    field = window.dialog.field
    assert shown(field) == "three|one two " and pygame.scrap.get_text() == "three"
    x, y = window.find("text field")
    left = next(each for each in window.app.ui.regions if each.handler is field)
    window.down((x, y))
    window.up((left.rect.left + 2, y))
    assert shown(field) == "[threeone two ]"
    window.press("End")
    for _ in range(2):
        window.down((left.rect.left + 25, y))
        window.up((left.rect.left + 25, y))
    assert shown(field) == "[threeone] two "


def test_a_comment_wraps_and_the_caret_goes_by_rows(window):
    saved, text = [], "word " * 400 + "\nlast"
    window.app.open(TextDialog(window.app, "Comment", text, saved.append))
    window.press("Home")
    field = window.dialog.field
    assert shown(field).endswith("\n|last")
    window.press("Ctrl+Home", "↓")
    row = field.caret
    assert 0 < row < 200 and row % len("word ") == 0
    window.press("Shift+↓", "Backspace", "Enter", "Ctrl+Enter")
    assert saved == [text[:row] + "\n" + text[2 * row :]]


@pytest.mark.parametrize("size", [(640, 480), (1920, 1080)])
def test_a_toast_covers_no_widget_and_goes_with_its_screen(open_window, size):
    window = open_window(size)
    window.start("tictactoe")
    window.app.notify("A long notice. " * 40)
    window.app.draw()
    *others, toast = window.app.ui.regions
    assert toast.name == "toast" and toast.rect.collidelist([each.rect for each in others]) < 0
    window.click("toast")
    assert window.dialog.text.count("long") == 40
    window.press("Esc")
    window.app.notify("About this game")
    assert "toast" in window.names()
    window.app.go_home()
    assert "toast" not in window.names()


@pytest.mark.parametrize("size", [(640, 480), (1920, 1080)])
def test_no_tooltip_covers_a_widget_or_any_text(open_window, monkeypatch, size):
    covered = {}

    def watched(size, about, bounds, needed, scale):
        place = free_place(size, about, bounds, needed, scale)
        covered[window.app.ui.hovered.name] = place.collidelistall([about, *needed])
        return place

    monkeypatch.setattr(ui_module, "TIP_DELAY_SECONDS", -1)
    monkeypatch.setattr(ui_module, "free_place", watched)
    window = open_window(size)
    window.start("tictactoe")
    window.move("a1", "b1", "a2", "b2", "a3")
    window.app.draw()
    with_tips = [each for each in window.app.ui.regions if each.tip]
    for region in with_tips:
        window.hover(region.rect.center)
        window.app.draw()
    assert covered == {region.name: [] for region in with_tips}
