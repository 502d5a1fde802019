"""How the board is drawn."""

from collections.abc import Sequence

from markupsafe import Markup

from games.drawing.style import BoardStyle, box
from games.game import Cell

PEN = 'fill="none" stroke-width="4.5" stroke-linecap="round"'
MARKS = {
    "X": Markup(f'<path d="M12 12L28 28M28 12L12 28" stroke="#62b2ff" {PEN}/>'),
    "O": Markup(f'<circle cx="20" cy="20" r="9.5" stroke="#ffb648" {PEN}/>'),
}


class Style(BoardStyle):
    frame, ink = "#27304a", "#97a3c9"
    cell_pixels = 52

    def square(self, cell: Cell) -> Markup:
        return box("#343f60", inset=1.2, radius=4)

    def piece(self, symbol: str) -> Markup:
        return MARKS[symbol]

    def last_move(self, route: Sequence[Cell]) -> tuple[Markup, Markup]:
        return box("#4a5988", inset=1.2, radius=4), Markup()
