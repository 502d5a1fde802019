"""How the board is drawn."""

from markupsafe import Markup

from games.drawing.style import BoardStyle, box
from games.game import Cell


class Style(BoardStyle):
    frame, ink = "#1d3b31", "#a9cbbb"

    def square(self, cell: Cell) -> Markup:
        return box("#2f8a62", inset=0.5)
