"""How the board is drawn, with its dark squares numbered."""

from markupsafe import Markup

from games.checkers.board import SQUARE_OF
from games.drawing.style import DARK, LIGHT, BoardStyle, disc
from games.game import Cell

CROWN = Markup('<path d="M13 25L11.5 15L16.5 19L20 13L23.5 19L28.5 15L27 25Z" fill="#d9a126"/>')


class Style(BoardStyle):
    frame = "#1f3d57"
    squares = ("#e4e9ec", "#8fadc4")
    cell_pixels = 44

    def cell_name(self, cell: Cell) -> str:
        return str(SQUARE_OF.get(8 * cell[0] + cell[1], ""))

    def piece(self, symbol: str) -> Markup:
        return disc(DARK if symbol in "bB" else LIGHT, 14) + CROWN * symbol.isupper()
