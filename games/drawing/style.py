"""How a game's board looks. The base class draws any grid, from `cells` and `clicks` alone."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import product
from pkgutil import resolve_name
from string import ascii_lowercase, ascii_uppercase
from typing import ClassVar

from markupsafe import Markup

from games.game import Cell, Game
from games.position import Position

EMPTY = "."
CELL = 40
"""The side of a cell. The shapes of a cell or a piece are drawn with its top left at the origin."""
DARK, LIGHT = "#1b1d22", "#fbfbf8"


class BoardStyle:
    """A game names a subclass in `Game.board_style`. Shapes are SVG elements, as `Markup`."""

    frame: ClassVar[str] = "#39445a"
    ink: ClassVar[str] = "#d5dbe6"
    """The colour of the coordinates, which stand on the frame."""
    squares: ClassVar[tuple[str, str]] = ("#c9d3df", "#afbccd")
    cell_pixels: ClassVar[int] = 40

    def __init__(self, game: Game) -> None:
        self.game = game
        self.rows, self.columns = game.start().board.shape

    def symbols(self, position: Position) -> list[list[str]]:
        """Return the text of each cell, top row first."""
        return [[*map(_symbol, row)] for row in position.board.tolist()]

    def cells(self) -> Iterator[Cell]:
        """List the cells, row by row from the top."""
        return product(range(self.rows), range(self.columns))

    @cached_property
    def coordinates(self) -> tuple[Sequence[str], Sequence[str]]:
        """The names of the columns and of the rows, if the game's first moves show any."""
        start = self.game.start()
        routes = {move: self.game.clicks(start, move) for move in start.legal_moves()}
        cells = {move: route[0] for move, route in routes.items() if route}
        alphabets = (ascii_lowercase, ascii_uppercase.replace("I", ""), ascii_uppercase)
        across = [*map(list, alphabets), *(_numbers(first, self.columns) for first in (1, 0))]
        down = (_numbers(1, self.rows)[::-1], _numbers(1, self.rows), [""] * self.rows)
        for columns, rows in product(across, down) if not self.game.is_puzzle else ():
            names = [*columns, *[""] * self.columns][: self.columns]
            if cells and all(
                names[column] and re.match(rf"{names[column]}{rows[row]}(?!\d)", move)
                for move, (row, column) in cells.items()
            ):
                return names, rows if any(rows) else ()
        return (), ()

    def cell_name(self, cell: Cell) -> str:
        """Return what is written in a cell's corner, in a game whose cells are numbered."""
        return ""

    def square(self, cell: Cell) -> Markup:
        """Draw an empty cell."""
        return box(self.squares[sum(cell) % 2])

    def piece(self, symbol: str) -> Markup:
        """Draw a piece: a stone for `X` and `O`, and for any other a disc that bears its text."""
        if symbol in ("X", "O"):
            return disc(DARK if symbol == "X" else LIGHT)
        is_dark = symbol.upper() == self.game.sides[0][:1].upper()
        return disc(DARK if is_dark else LIGHT) + label(symbol, LIGHT if is_dark else DARK)

    def last_move(self, route: Sequence[Cell]) -> tuple[Markup, Markup]:
        """Draw what goes under and over the piece on each cell of the last move."""
        return (box("#f5d33d", opacity=0.45), Markup()) if len(route) > 1 else (Markup(), DOT)


@cache
def style_of(game: Game) -> BoardStyle:
    """Return the style that a game names."""
    return resolve_name(game.board_style)(game)


def printable(text: str) -> str:
    """Replace what a terminal or an SVG file cannot hold."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def box(fill: str, inset: float = 0, radius: float = 0, opacity: float = 1) -> Markup:
    """Fill a cell."""
    shape = '<rect x="{0}" y="{0}" width="{1}" height="{1}" rx="{2}" fill="{3}" opacity="{4}"/>'
    return Markup(shape).format(inset, CELL - 2 * inset, radius, fill, opacity)


def disc(fill: str, radius: float = 16.5) -> Markup:
    """Draw a round piece."""
    shape = '<circle cx="20" cy="20" r="{}" fill="{}" stroke="#000" stroke-opacity=".4"/>'
    return Markup(shape).format(radius, fill)


def label(text: str, fill: str, size: float = 17, x: float = 20, y: float = 20) -> Markup:
    """Write text, centred on a point."""
    shape = '<text x="{:g}" y="{:g}" font-size="{:g}" fill="{}">{}</text>'
    return Markup(shape).format(x, y + 0.35 * size, size, fill, text)


@cache
def _symbol(content: object) -> str:
    return EMPTY if content == 0 else printable(str(content))


def _numbers(first: int, count: int) -> list[str]:
    return [*map(str, range(first, first + count))]


DOT = Markup('<circle cx="20" cy="20" r="3.5" fill="#e5484d"/>')
