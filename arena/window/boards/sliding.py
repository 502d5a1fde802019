"""The sliding puzzle's tray. A tile is blue once it is home, and pale until then."""

from functools import lru_cache
from typing import TYPE_CHECKING

import pygame
from pygame import Rect, Surface

from arena.window.boards.board import Board, Scene
from arena.window.model.cells import EMPTY, Grid
from arena.window.toolkit import fonts, paint

if TYPE_CHECKING:
    from games.position import Position

TRAY, WELL = "#3a3160", "#2b2449"
COLOURS = {False: ("#f7f0e1", "#cdbf9f", "#3a3160"), True: ("#6f8df5", "#4a63c4", "#ffffff")}
"""A tile's face, edge and ink, by whether it is home."""


@lru_cache(96)
def _tile(number: str, is_home: bool, size: int) -> Surface:
    face, edge, ink = COLOURS[is_home]
    gap, lip, radius = max(size // 30, 1), max(size // 24, 1), size // 9
    image = Surface((size, size), pygame.SRCALPHA)
    body = image.get_rect().inflate(-2 * gap, -2 * gap)
    paint.rounded(image, body, edge, radius)
    body.height -= lip
    paint.rounded(image, body, face, radius)
    paint.blit_centred(image, fonts.text(number, size * 2 // 5, ink, True), body.center)
    return image


class SlidingBoard(Board):
    margin = 0.1
    symbols = ("1",)
    pieces_slide = True
    hop_seconds = 0.14
    sample = "1,2,3 4,8,5 7,.,6"

    def __init__(self, rows: int, columns: int) -> None:
        super().__init__(rows, columns)
        self._homes = {str(number): cell for number, cell in enumerate(self.all_cells(), 1)}
        self._at_home: set[str] = set()

    def grid(self, position: "Position") -> Grid:
        goal = position.game.goal  # type: ignore[attr-defined]
        self._homes = dict(zip(map(str, goal), self.all_cells(), strict=True))
        rows = super().grid(position)
        return tuple(tuple(EMPTY if tile == "0" else tile for tile in row) for row in rows)

    def piece(self, symbol: str, size: int) -> Surface:
        return _tile(symbol, symbol in self._at_home, size)

    def draw_background(self, surface: Surface, board: Rect) -> None:
        surface.fill(TRAY)
        well = board.inflate(-2 * self.border, -2 * self.border)
        paint.rounded(surface, well, WELL, self.size // 7)

    def draw_under(self, surface: Surface, scene: Scene) -> None:
        """Leave the well bare: the gap shows what can move."""

    def draw_pieces(self, surface: Surface, scene: Scene) -> None:
        moving = scene.motion.arrivals if scene.motion else ()
        self._at_home = {
            tile
            for tile, (row, column) in self._homes.items()
            if scene.cells[row][column] == tile and (row, column) not in moving
        }
        super().draw_pieces(surface, scene)

    def draw_over(self, surface: Surface, scene: Scene) -> None:
        if scene.hover is not None and scene.hover in scene.targets:
            width = max(self.size // 45, 2)
            paint.outline(surface, self.square(scene.hover), "#ffb648", self.size // 7, width)
