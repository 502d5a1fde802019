"""How the board feels: clicks, drags, animation and marks."""

from types import SimpleNamespace

import pygame
import pytest

import games
from arena.window.boards import CARDS, board_for
from arena.window.boards.board import Board
from arena.window.boards.motion import Motion
from arena.window.toolkit import fonts
from games.tictactoe.game import TicTacToe


def square(name):
    return 8 - int(name[1]), "abcdefgh".index(name[0])


def dark(number):
    row, index = divmod(number - 1, 4)
    return row, 2 * index + (row + 1) % 2


def pixels(window):
    window.until(lambda: not window.screen.view.is_moving)
    window.app.draw()
    return pygame.image.tobytes(window.app.ui.surface.subsurface(window.board.rect), "RGB")


def test_a_drag_moves_and_an_illegal_drop_returns_with_a_reason(window):
    window.start("chess")
    before = pixels(window)
    window.drag(square("e2"), square("e5"))
    assert pixels(window) == before
    assert not window.dialog and "cannot move to e5" in window.app.notice
    window.drag(square("e2"), square("e4"))
    assert window.screen.line.labels == ["e4"]


def test_a_drag_starts_after_three_pixels(window):
    window.start("chess")
    x, y = window.point(square("g1"))
    window.down((x, y))
    window.hover((x + 2, y))
    assert not window.screen.view._is_dragging
    window.hover((x + 3, y))
    assert window.screen.view._is_dragging
    window.up((-5, -5))
    assert window.screen.view.selection.path == ()


def test_another_own_piece_reselects_and_the_same_one_deselects(window):
    window.start("chess")
    selection = window.screen.view.selection
    window.click(square("e2"), square("g1"))
    assert selection.targets == {square("f3"), square("h3")}
    window.click(square("g1"))
    assert selection.path == ()


@pytest.mark.parametrize("flips", [0, 1])
def test_promotion_puts_the_queen_under_the_pointer(window, flips):
    window.start("chess", position="7k/P7/8/8/8/8/7p/K7 w - - 0 1")
    window.press(*["Ctrl+F"] * flips)
    window.app.draw()
    window.click(square("a7"), square("a8"))
    assert window.find("choose a7a8q") == window.point(square("a8"))
    window.click(square("e4"))
    assert window.screen.line.moves == []
    window.drag(square("a7"), square("a8"))
    window.click(square("a7"))
    assert window.screen.line.moves == ["a7a8n"]


def test_castling_slides_both_pieces_and_check_is_marked(window):
    window.start("chess", position="5k2/8/8/8/8/8/8/4K2R w K - 0 1")
    window.move("O-O")
    view = window.screen.view
    assert view._highlights == [square("f8")]
    grids = [view.board.grid(each) for each in window.screen.line.positions]
    motion = Motion.between(*grids, (square("e1"), square("g1")), pieces_slide=True)
    assert motion.slides == [
        ("K", (square("e1"), square("g1"))),
        ("R", (square("h1"), square("f1"))),
    ]


@pytest.mark.parametrize(
    ("rank", "king", "rook", "slides"),
    [
        ("1K5R", "b1", "h1", {"Kb1g1", "Rh1f1"}),
        ("5KR1", "f1", "g1", {"Kf1g1", "Rg1f1"}),
        ("6KR", "g1", "h1", {"Rh1f1"}),
    ],
)
def test_a_chess960_king_castles_onto_its_rook(window, rank, king, rook, slides):
    window.start("chess960", position=f"k7/8/8/8/8/8/8/{rank} w K - 0 1")
    window.drag(square(king), square(rook))
    positions = window.screen.line.positions
    assert str(positions[-1]).startswith("k7/8/8/8/8/8/8/5RK1 b -")
    grids = [window.screen.view.board.grid(each) for each in positions]
    motion = Motion.between(*grids, (square(king), square(rook)), pieces_slide=True)
    assert set(motion.slides) == {(s[0], (square(s[1:3]), square(s[3:]))) for s in slides}


def test_chess960_is_chosen_in_the_set_up_and_starts_as_its_seed_says(window):
    window.click("Chess", "Variant: Chess960")
    assert window.screen.setup.game == "chess960"
    starts = []
    for seed in (1, 1, 2):
        window.start("chess960", seed=seed)
        starts.append(window.screen.line.positions[0])
    assert starts[0] == starts[1] != starts[2]


def test_a_jump_with_two_routes_is_chosen_hop_by_hop(window):
    window.start("checkers", position="B:W6,7,14,15,32:B2")
    window.click(dark(2), dark(18))
    assert window.screen.line.moves == []
    window.click(dark(2), dark(11))
    assert window.screen.line.moves == ["2x11x18"]


def test_a_jump_that_forks_waits_at_the_fork(window):
    window.start("checkers", position="B:W6,14,15,32:B1")
    window.drag(dark(1), dark(10))
    assert window.screen.view.selection.targets == {dark(17), dark(19)}
    window.drag(dark(10), dark(19))
    assert window.screen.line.moves == ["1x10x19"]


def test_a_king_can_circle_back_to_its_own_square(window):
    window.start("checkers", position="B:W14,15,22,23,32:BK10")
    window.click(dark(10), dark(19))
    assert window.screen.line.moves == ["10x19x26x17x10"]


def test_each_jumped_man_goes_only_once_it_has_been_passed():
    before = games.load("checkers").parse("B:W14,23,32:B9")
    board = board_for("checkers")(8, 8)
    route = (dark(9), dark(18), dark(27))
    motion = Motion.between(board.grid(before), board.grid(before.play("9x18x27")), route, True)
    motion.progress = 0.5
    assert (motion.hops, motion.faded(dark(14)), motion.faded(dark(23))) == (2, 1, 0)


def test_othello_passes_by_itself_with_a_notice(window):
    window.start("othello")
    window.move("d3", "c3", "b3", "b2", "f5", "a3", "a1", "c1")
    window.my_turn()
    assert window.screen.line.moves[-1] == "pass"
    assert window.app.notice == "Black has no move, and passes"
    window.click("Take back")
    assert window.screen.line.moves[-1] == "a1"


def test_go_says_why_a_point_is_refused(window):
    window.start("go5")
    window.move("A2", "E5", "B1")
    window.click((4, 0))
    assert "suicide" in window.app.notice
    assert len(window.screen.line.moves) == 3


def test_arrow_keys_slide_tiles(window):
    window.start("puzzle8", "human", position="1 2 3 4 0 5 7 8 6")
    window.press("→", "→", "←", "←", "↑")
    assert window.screen.line.moves == ["4", "4", "5", "6"]
    assert window.session.result.reason == "solved"


@pytest.mark.parametrize("size", [(640, 480), (800, 600), (700, 1000), (2560, 1440)])
def test_it_fits_any_size_and_clicks_land_true(window, size):
    window.start("chess")
    window.resize(size)
    surface, board = window.app.ui.surface.get_rect(), window.board.rect
    assert surface.size == size and surface.contains(board)
    for outside in ((0, 0), (board.left - 1, board.centery), (board.right, board.bottom - 1)):
        window.down(outside)
        window.up(outside)
    assert window.screen.view.selection.path == () and not window.dialog
    window.down(window.board.square(square("a2")).topleft)
    window.up(window.board.square(square("a4")).move(-1, -1).bottomright)
    assert window.screen.line.moves == ["a2a4"]


def test_clicks_land_true_where_a_point_is_two_pixels(window, monkeypatch):
    window.start("tictactoe")
    real = window.app.window
    with monkeypatch.context() as patch:
        halved = SimpleNamespace(size=(400, 300), get_surface=real.get_surface, flip=real.flip)
        patch.setattr(window.app, "window", halved)
        x, y = window.point((2, 2))
        window.down((x // 2, y // 2))
    assert window.screen.line.moves == ["c1"]


def test_a_game_from_another_package_gets_the_plain_board(window):
    class Noughts(TicTacToe):
        name = "noughts"

    window.start("noughts", position=Noughts().start())
    assert type(window.board) is Board
    window.move("b2", "a1")
    pixels(window)
    for cell, symbol in (((1, 1), "X"), ((2, 0), "O")):
        place = window.board.square(cell)
        inside_the_disc = pygame.Rect(0, 0, *place.size).scale_by(0.5)
        drawn = window.app.ui.surface.subsurface(place).subsurface(inside_the_disc)
        piece = window.board.piece(symbol, place.width).subsurface(inside_the_disc)
        assert pygame.image.tobytes(drawn, "RGB") == pygame.image.tobytes(piece, "RGB")


def test_the_cards_agree_with_the_games():
    assert {name for card in CARDS for name in card.names} == set(games.names())
    for card in CARDS:
        assert games.load(card.spec({})) == games.load(card.names[0])
        assert games.load(card.spec({})).sides == card.sides


@pytest.mark.parametrize("size", [(800, 600), (1280, 800), (2560, 1440)])
def test_no_label_is_cut_short(window, monkeypatch, size):
    fits, shortened = {}, fonts.shortened

    def watch(line, *room):
        fits[line] = fits.get(line, True) and shortened(line, *room) == line
        return line

    monkeypatch.setattr(fonts, "shortened", watch)
    window.resize(size)
    window.press(*"123456?", "Esc")
    window.start("go5", clock=600.0)
    window.move("C3")
    window.press("?", "Esc", "Ctrl+X", "Enter", "←")
    window.start("puzzle8", "human")
    window.app.draw()
    assert {"Sliding puzzle", "Keys", "Resign?", "Rematch", "Solve"} <= fits.keys()
    assert [line for line in fits if not fits[line]] == []


def test_a_line_that_is_too_long_keeps_all_that_fits(window):
    room = fonts.width("Magnus Car…", 14)
    assert fonts.shortened("Magnus Carlsen", 14, False, room) == "Magnus Car…"
    assert fonts.shortened("Magnus Carlsen", 14, False, room - 1) == "Magnus Ca…"


def test_a_press_drops_a_piece_whose_release_never_came(window):
    window.start("chess")
    window.down(window.point((6, 4)))
    window.click((2, 0))
    assert window.screen.view.selection.path == ()
    assert not window.dialog
