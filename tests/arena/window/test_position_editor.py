"""Setting up a position."""

import pygame
import pytest

import games
from arena.window.model.editor import Draft
from arena.window.model.setup import Setup
from arena.window.screens import editor
from games.arranging import cells_of
from tests.arena.window.test_board import dark, square
from tests.support import EXAMPLE, random_game

CONNECT_FOUR = str(EXAMPLE / "connect_four.py")


def point(window, target):
    window.app.draw()
    return (
        window.find(target)
        if isinstance(target, str)
        else window.dialog.board.square(target).center
    )


def drag(window, source, target):
    window.down(point(window, source))
    window.up(point(window, target))


def click(window, *targets):
    for target in targets:
        drag(window, target, target)


@pytest.mark.parametrize("name", [*games.names(), CONNECT_FOUR])
def test_every_game_can_be_arranged_from_its_cells(name):
    game = games.load(name)
    for plies in range(5):
        position = random_game(game, seed=plies, plies=plies)
        draft = Draft.of(position)
        draft.set_player(position.player)  # This builds it from the cells.
        assert (cells_of(draft.position), draft.position.player) == (
            cells_of(position),
            position.player,
        )
        assert draft.position.legal_moves() == position.legal_moves()


def test_a_chess_position_is_set_up_and_played(window):
    window.start("chess")
    window.click("Set up a position", "Clear")
    assert window.dialog.draft.fault == "White needs one king, not 0"
    window.press("Enter")
    for symbol, name in (
        ("K", "e1"),
        ("k", "e8"),
        ("R", "h1"),
        ("R", "a1"),
        ("p", "d4"),
        ("Q", "b5"),
    ):
        drag(window, f"piece {symbol}", square(name))
    drag(window, square("b5"), "Cancel")
    click(
        window,
        "piece P",
        square("e3"),
        square("c2"),
        square("c2"),
        "Move",
        square("e3"),
        square("e4"),
    )
    click(window, "Mover: Black to move", "White O-O-O", "En passant e3")
    window.click("Play from here")
    assert str(window.session.position) == "4k3/8/8/8/3pP3/8/8/R3K2R b K e3 0 1"
    assert window.session.people == [1]


def test_rights_and_counters_survive_the_editor(window):
    fen = "r3k2r/8/8/3pP3/8/8/8/R3K2R w Kq d6 0 30"
    window.start("chess")
    window.press("Ctrl+K")
    pygame.scrap.put_text(fen)
    window.press("Ctrl+V")
    granted = [name for name, is_granted in window.dialog.draft.rights.items() if is_granted]
    assert granted == ["White O-O", "Black O-O-O", "En passant d6"]
    window.click("Analyse")
    window.move("exd6")
    assert str(window.screen.line.positions[0]) == fen and window.screen.line.first_number == 30


def test_checkers_pieces_stand_only_on_dark_squares(window):
    window.start("checkers")
    window.press("Ctrl+K", "C")
    click(window, "piece W", dark(10), (0, 0), "piece b", dark(1))
    assert str(window.dialog.draft.position) == "B:WK10:B1"


def test_stones_are_painted_by_a_drag_and_removed_by_the_right_button(window):
    window.start("go5")
    window.press("Ctrl+K")
    drag(window, (0, 0), (0, 1))
    for kind in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
        window.post(kind, pos=point(window, (0, 0)), button=pygame.BUTTON_RIGHT)
    assert str(window.dialog.draft.position) == ".X.../...../...../...../..... X"


def test_tiles_change_places_and_an_unsolvable_order_is_refused(window):
    window.start("puzzle8", "human", position="1 2 3 4 5 6 7 0 8")
    window.press("Ctrl+K")
    drag(window, (0, 0), (0, 1))
    assert "unsolvable" in window.dialog.draft.fault
    click(window, (0, 1), (0, 2))
    window.press("P")
    assert str(window.session.position) == "2 3 1 4 5 6 7 0 8"


def test_a_users_game_can_be_set_up_and_given_side_lines(window):
    window.app.settings.thinking_when_watching = False  # That would compile a search for it.
    window.start(CONNECT_FOUR)
    window.press("Ctrl+K")
    click(window, (4, 3))
    assert window.dialog.draft.fault == "a disc has nothing under it"
    click(window, "piece O", (5, 3))
    window.click("Analyse")
    window.enter("4")
    window.press("←")
    window.move("1")
    assert [node.move for node in window.screen.line.root.children] == ["4", "1"]


def test_a_misread_board_opens_with_its_doubtful_cells_marked(window):
    game = games.load("tictactoe")
    draft = Draft(game, ["XXX", "...", "..O"], 0, doubtful=[(0, 0), (2, 2)])
    editor.edit(window.app, draft, lambda position: Setup(game.spec))
    window.settle()
    assert draft.position is None
    click(window, "Erase", (0, 0), "Move", (2, 2))
    assert (str(draft.position), draft.doubtful) == (".XX.....O", set())
