"""How the board is drawn: the stones stand where its lines cross."""

from markupsafe import Markup

from games.drawing.style import DARK, LIGHT, BoardStyle, disc
from games.game import Cell


class Style(BoardStyle):
    frame, ink = "#e4bd77", "#4d3817"
    cell_pixels = 34

    def square(self, cell: Cell) -> Markup:
        last = self.rows - 1
        (top, bottom), (left, right) = ((20 * (at == 0), 40 - 20 * (at == last)) for at in cell)
        lines = f'<path d="M{left} 20H{right}M20 {top}V{bottom}" stroke="{self.ink}"/>'
        edge = 3 if self.rows > 11 else 2
        is_corner = self.rows > 6 and {*cell} <= {edge, last - edge}
        is_star = is_corner or cell == (last / 2, last / 2)
        return Markup(lines + f'<circle cx="20" cy="20" r="3" fill="{self.ink}"/>' * is_star)

    def piece(self, symbol: str) -> Markup:
        return disc(DARK if symbol == "X" else LIGHT, 18.5)
