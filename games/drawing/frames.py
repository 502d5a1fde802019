"""A game as the changes to one picture, so that a page can replay it knowing none of its rules."""

from collections.abc import Sequence
from functools import cache
from itertools import chain

from markupsafe import Markup

from games.drawing.board import cell_group, mark, picture
from games.drawing.style import EMPTY, style_of
from games.game import Cell, Game
from games.position import Position

FIRST_CODE = ord("0")
"""A number is written as the character that many places after this one."""
SLOTS = tuple(Markup('<g class="{}"/>').format(name) for name in ("under", "piece", "over"))


class Frames:
    """Numbers the cells row by row, and the shapes as they are met. Shape 0 is nothing."""

    def __init__(self, game: Game) -> None:
        self._game, self._style = game, style_of(game)
        self._shapes: dict[Markup, int] = {Markup("<g/>"): 0}
        self._piece = cache(self._new_piece)
        self._route = cache(self._new_route)

    def encode(self, trail: Sequence[Position]) -> list[str]:
        """Write a frame for each position of a game.

        A frame holds the shapes under and over the last move's cells, the number of those cells,
        the cells, and then each cell that changed with its new shape.
        """
        columns, frames = self._style.columns, []
        before = [[EMPTY] * columns] * self._style.rows
        for position, earlier in zip(trail, (None, *trail), strict=False):
            move, rows = position.last_move, self._style.symbols(position)
            route = self._game.clicks(earlier, move) if earlier and move else ()
            frame = self._route(tuple(map(tuple, route)))
            for row, (old, new) in enumerate(zip(before, rows, strict=True)):
                for column in range(columns) if old != new else ():
                    if old[column] != new[column]:
                        frame += _written(row * columns + column) + self._piece(new[column])
            frames.append(frame)
            before = rows
        return frames

    def arrow(self, position: Position, move: str) -> int:
        """Return the shape that points out a move, to be laid over the whole board."""
        return self._number(mark(self._game.clicks(position, move)))

    def board(self) -> Markup:
        """Draw the empty board. Its `defs` hold every shape that has been met, in order."""
        cells = (cell_group(self._style, cell, *SLOTS) for cell in self._style.cells())
        extras = Markup('<g class="arrow"/><defs>{}</defs>').format(Markup().join(self._shapes))
        return picture(self._style, self._game.title, chain(cells, [extras]))

    def _new_piece(self, symbol: str) -> str:
        if symbol == EMPTY:
            return _written(0)
        return _written(self._number(self._style.piece(symbol), symbol))

    def _new_route(self, route: tuple[Cell, ...]) -> str:
        shapes = map(self._number, self._style.last_move(route))
        cells = (row * self._style.columns + column for row, column in route)
        return "".join(map(_written, (*shapes, len(route), *cells)))

    def _number(self, shape: Markup, symbol: str = "") -> int:
        group = Markup('<g data-symbol="{}">{}</g>').format(symbol, shape)
        return self._shapes.setdefault(group, len(self._shapes))


def _written(number: int) -> str:
    return chr(FIRST_CODE + number)
