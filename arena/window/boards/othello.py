"""The Othello board, on which discs flip in a wave from the one that was placed."""

import math
from typing import TYPE_CHECKING

from pygame import Rect, Surface, transform

from arena.window.boards.board import Board, Material, Scene, count, counter
from arena.window.boards.motion import Motion
from arena.window.toolkit import paint
from arena.window.toolkit.theme import WORSE
from arena.wording.numbers import counted

if TYPE_CHECKING:
    from games.position import Position

FRAME, CLOTH, LINE = "#1d3b31", "#2f8a62", "#1b5c41"
DISCS = {
    "X": counter(("#3c3f47", "#1a1b20"), "#08090b", 41),
    "O": counter(("#ffffff", "#e9e8e2"), "#b5b5ad", 41),
}
FLIP_SHARE = 0.6
"""How much of the whole animation one disc's flip takes."""


class OthelloBoard(Board):
    margin = 0.34
    badge = CLOTH
    hop_seconds = 0.4
    sprites = DISCS
    sample = ".XO. XXOO .OXX O.X."

    def material(self, position: "Position", player: int) -> Material:
        discs = count(position, self.symbols[player])
        return Material(text=counted(discs, "disc"))

    def draw_background(self, surface: Surface, board: Rect) -> None:
        width = max(self.size // 44, 1)
        surface.fill(FRAME)
        surface.fill(LINE, board.inflate(-2 * self.border, -2 * self.border))
        for cell in self.all_cells():
            square = self.square(cell, board)
            surface.fill(CLOTH, square.inflate(-width, -width))
        for row, column in ((2, 2), (2, 6), (6, 2), (6, 6)) if self.rows == 8 else ():
            point = (self.border + column * self.size, self.border + row * self.size)
            paint.blit_centred(surface, paint.disc(LINE, self.size // 14 * 2), point)

    def draw_coordinates(self, surface: Surface, board: Rect) -> None:
        self.label_edges(surface, board, (*"abcdefgh12345678",), "#a9cbbb", self.margin / 2)

    def draw_under(self, surface: Surface, scene: Scene) -> None:
        dot = paint.disc("#ffffff73" if scene.mover else "#00000059", self.size // 4)
        for cell in scene.targets:
            if cell != scene.hover:
                paint.blit_centred(surface, dot, self.centre(cell))
        self.draw_ghost(surface, scene)

    def draw_motion(self, surface: Surface, motion: Motion) -> None:
        flipped = motion.gone.keys() & motion.new.keys()
        placed = motion.gone.keys() ^ motion.new.keys()
        gone = {cell: motion.gone[cell] for cell in motion.gone.keys() - flipped}
        new = {cell: motion.new[cell] for cell in motion.new.keys() - flipped}
        super().draw_motion(surface, Motion(gone, new, progress=min(2 * motion.progress, 1)))
        for cell in flipped:
            distance = min((math.dist(cell, other) for other in placed), default=1)
            delay = (1 - FLIP_SHARE) * min((distance - 1) / 4, 1)
            turn = math.cos(math.pi * paint.ease((motion.progress - delay) / FLIP_SHARE))
            image = self.piece((motion.gone if turn > 0 else motion.new)[cell], self.size)
            size = (max(round(image.width * abs(turn)), 1), image.height)
            paint.blit_centred(surface, transform.smoothscale(image, size), self.centre(cell))

    def draw_over(self, surface: Surface, scene: Scene) -> None:
        for cell in scene.last:
            paint.blit_centred(surface, paint.disc(WORSE, self.size // 6), self.centre(cell))
