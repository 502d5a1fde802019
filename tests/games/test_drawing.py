"""Positions and records as text, SVG and HTML."""

from dataclasses import replace
from xml.etree import ElementTree

import pytest

import games
from games.drawing.record import as_text
from games.drawing.style import BoardStyle
from games.record import Record
from games.tictactoe.game import TicTacToe
from tests.support import random_game

SVG = "{http://www.w3.org/2000/svg}"


class Scribbled(TicTacToe):
    """A plug-in with no style of its own, whose text is not fit for a page."""

    name = "scribbled"
    board_style = "games.drawing.style:BoardStyle"

    def cells(self, state):
        cells = super().cells(state).astype("U3")
        cells[cells == "X"] = "<&\x01"
        return cells


def test_the_text_board_has_coordinates_and_the_mover():
    position = games.load("tictactoe").start().play_all(["a1", "b3"])
    assert position.diagram() == "3  . O .\n2  . . .\n1  X . .\n   a b c\nX to move"
    assert str(position) == ".O....X.."


@pytest.mark.parametrize(
    ("name", "columns", "top"),
    [("chess", "abcdefgh", "8"), ("othello", "abcdefgh", "1"), ("go13", "ABCDEFGHJKLMN", "13")],
)
def test_coordinates_are_those_of_the_moves(name, columns, top):
    across, down = BoardStyle(games.load(name)).coordinates
    assert ("".join(across), down[0]) == (columns, top)


def test_checkers_shows_its_numbers_and_a_puzzle_its_blank():
    top = games.load("checkers").start().diagram().splitlines()[0]
    assert top.split() == [*".b.b.b.b", *"1234"]
    solved = games.load("puzzle8").parse("1 2 3 4 5 6 7 8 0")
    assert solved.diagram() == "1 2 3\n4 5 6\n7 8 .\nSolved"


@pytest.mark.parametrize("name", games.names())
def test_every_game_draws_its_pieces_and_its_record(name):
    end = random_game(games.load(name), seed=1, plies=30)
    for position in (end.origin, end.previous, end):
        picture = ElementTree.fromstring(position.svg(position.legal_moves()[:2]))
        assert sum("transform" in each.attrib for each in picture) == position.board.size
        assert not any("id" in each.attrib for each in picture.iter())
    assert end.svg() != end.previous.svg()
    shown = end.game.display_move(end.previous, end.last_move)
    assert shown in Record.of(end)._repr_html_()
    assert as_text(Record.of(end)).endswith(f"{shown}\n{end.diagram()}")


def test_users_text_stays_text():
    position = Scribbled().start().play_all(["b2", "a1"])
    picture = ElementTree.fromstring(position._repr_svg_())
    assert "<& " in [each.text for each in picture.iter(f"{SVG}text")]
    record = Record.of(position, "<u>", ("<b>", "Bo"), {"<s>": "<s>"})
    page = replace(record, comments={0: "<q>", 1: "<q>"})._repr_html_()
    assert not any(f"<{tag}>" in page for tag in "ubsq")
    assert all(f"&lt;{tag}&gt;" in page for tag in "ubsq")
