"""How the tray is drawn."""

from collections.abc import Sequence

from markupsafe import Markup

from games.drawing.style import BoardStyle, box, label
from games.game import Cell


class Style(BoardStyle):
    frame = "#3a3160"
    cell_pixels = 52

    def square(self, cell: Cell) -> Markup:
        return Markup()

    def piece(self, symbol: str) -> Markup:
        return box("#f7f0e1", inset=1.2, radius=4) + label(symbol, self.frame)

    def last_move(self, route: Sequence[Cell]) -> tuple[Markup, Markup]:
        return Markup(), Markup()
