"""How the board is drawn. The pieces are Colin M. L. Burnett's, from python-chess."""

import re

import chess.svg
from markupsafe import Markup

from games.drawing.style import BoardStyle


class Style(BoardStyle):
    frame, ink = "#4a3523", "#f0dab8"
    squares = ("#f0dab8", "#b68a64")

    def piece(self, symbol: str) -> Markup:
        shapes = re.sub(r' (id|class)="[^"]*"', "", chess.svg.PIECES[symbol])
        return Markup(f'<g transform="translate(.875 .875) scale(.85)">{shapes}</g>')
