"""The Go board: wood, lines, stones, and territory once the game is counted."""

import random
from typing import TYPE_CHECKING

import pygame
from pygame import Rect, Surface

from arena.window.boards.board import Board, Material, Scene, count, shaded_disc
from arena.window.model.cells import Cell
from arena.window.toolkit import paint
from arena.window.toolkit.theme import WORSE, mix

if TYPE_CHECKING:
    from games.position import Position

COLUMNS = "ABCDEFGHJKLMN"
PALE_WOOD, DARK_WOOD, INK = "#e9c582", "#dbaf65", "#4d3817"
STONES = {
    "X": shaded_disc(("#5a5e66", "#0b0c0f"), 46.5),
    "O": shaded_disc(("#ffffff", "#d2d1cb"), 46.5),
}
FLAT = {"X": "#16171b", "O": "#fbfbf8"}
LEAST_OWNERSHIP = 0.2
"""A point that is less certain than this is left unmarked."""


def _wood(size: tuple[int, int]) -> Surface:
    """Stretch a little noise into a straight grain."""
    chance, grain = random.Random(3), Surface((150, 4))
    for x in range(grain.width):
        streak = chance.random()
        for y in range(grain.height):
            share = round(0.55 * streak + 0.3 * chance.random(), 1)
            grain.set_at((x, y), mix(PALE_WOOD, DARK_WOOD, share))
    return pygame.transform.smoothscale(grain, size)


class GoBoard(Board):
    margin = 0.46
    badge = DARK_WOOD
    has_stones = True
    sprites = STONES
    sample = "..XO. .XXO. .XO.O X.XO. ....."

    def material(self, position: "Position", player: int) -> Material:
        """Count the opponent's stones that were played and are no longer there."""
        theirs, trail = self.symbols[1 - player], position.trail()
        first = 2 if trail[0].player == player else 1
        played = sum(later.last_move != "pass" for later in trail[first::2])
        captured = count(trail[0], theirs) + played - count(position, theirs)
        komi = f"  ·  komi {getattr(position.game, 'komi', 0):g}" if player else ""
        return Material(text=f"{captured} captured{komi}")

    def draw_background(self, surface: Surface, board: Rect) -> None:
        surface.blit(_wood(board.size), board)
        width = max(self.size // 60, 1)
        first = self.border + (self.size - width) // 2
        length = (self.rows - 1) * self.size + width
        for offset in range(first, first + length, self.size):
            surface.fill(INK, (first, offset, length, width))
            surface.fill(INK, (offset, first, width, length))
        frame = Rect(first, first, length, length).inflate(2, 2)
        pygame.draw.rect(surface, INK, frame, width + 1)
        star = paint.disc(INK, max(self.size // 16, 2) * 2 + width)
        for row, column in self._stars():
            point = (first + column * self.size + width / 2, first + row * self.size + width / 2)
            paint.blit_centred(surface, star, point)

    def draw_coordinates(self, surface: Surface, board: Rect) -> None:
        names = (*COLUMNS[: self.columns], *map(str, range(self.rows, 0, -1)))
        self.label_edges(surface, board, names, "#7a5a25", self.margin * 0.58)

    def draw_under(self, surface: Surface, scene: Scene) -> None:
        self.draw_ghost(surface, scene)

    def draw_over(self, surface: Surface, scene: Scene) -> None:
        for row, column in scene.last:
            ink = FLAT["O" if scene.cells[row][column] == "X" else "X"]
            marker = paint.ring(ink, self.size // 2 - (self.size // 2 - self.size) % 2, 12)
            paint.blit_centred(surface, marker, self.centre((row, column)))
        for cell, owner in scene.territory.items():
            self._draw_patch(surface, scene, cell, owner, 0.3)
        for cell, share in scene.ownership.items():
            if abs(share) >= LEAST_OWNERSHIP:
                self._draw_patch(surface, scene, cell, "XO"[share < 0], 0.5 * round(abs(share), 1))
        for cell in scene.open_cells:
            paint.blit_centred(surface, paint.ring(WORSE, self.size // 3, 22), self.centre(cell))

    def _draw_patch(
        self, surface: Surface, scene: Scene, cell: Cell, owner: str, width: float
    ) -> None:
        """Show who gets a point, unless their own stone is on it. `width` is in cells."""
        if scene.cells[cell[0]][cell[1]] != owner:
            patch = f'<rect width="100" height="100" rx="18" fill="{FLAT[owner]}"/>'
            image = paint.sprite(patch, max(round(self.size * width), 2))
            paint.blit_centred(surface, image, self.centre(cell))

    def _stars(self) -> list[Cell]:
        edge = 3 if self.rows > 11 else 2
        lines = (edge, self.rows - 1 - edge) if self.rows > 6 else ()
        middle = [(self.rows // 2, self.rows // 2)] if self.rows % 2 else []
        return [(row, column) for row in lines for column in lines] + middle
