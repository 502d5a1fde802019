"""The checkers board, with its dark squares numbered."""

from collections.abc import Collection
from typing import TYPE_CHECKING

from pygame import Rect, Surface

from arena.window.boards.board import Board, Material, Scene, count, counter
from arena.window.model.cells import Cell, Route
from arena.window.toolkit import fonts, paint

if TYPE_CHECKING:
    from games.position import Position

COLOURS = {
    "b": (("#545862", "#1b1d22"), "#121317", "#6a6f7b", "#f3c552"),
    "w": (("#fffdf6", "#ddd2b8"), "#a89b7d", "#bfb293", "#a86a10"),
}
"""For each side: its face, its edge, its grooves and its crown."""
CROWN = "M35 57L32 39L42 46L50 34L58 46L68 39L65 57Z M35 60H65V63H35Z"


def _man(symbol: str) -> str:
    face, edge, groove, gold = COLOURS[symbol.lower()]
    line = f'cx="50" cy="50" fill="none" stroke="{groove}" stroke-width="1.6"'
    top = f'<circle r="19" {line} opacity="0.7"/>'
    if symbol.isupper():
        top = f'<path d="{CROWN}" fill="{gold}" stroke="{gold}" stroke-linejoin="round"/>'
    return counter(face, edge, 38, f'<circle r="29" {line}/>{top}')


MEN = {symbol: _man(symbol) for symbol in "bBwW"}


class CheckersBoard(Board):
    symbols = ("b", "w")
    badge = "#7394ad"
    near_side = 1
    numbers_pairs = True
    pieces_slide = True
    squares = ("#e4e9ec", "#7394ad")
    last_tint = "#ffd95ca6"
    selected_tint = "#123f8c70"
    mark = "#0f2f6b8c"
    sprites = MEN
    palette = ("bB", "wW")
    sample = ".b.b b... .W.w w.w."

    def highlights(self, position: "Position", routes: Collection[Route]) -> Collection[Cell]:
        """Return the men that have a jump, since one of them must take it."""
        return {route[0] for route in routes if abs(route[0][0] - route[1][0]) == 2}

    def material(self, position: "Position", player: int) -> Material:
        theirs = self.symbols[1 - player]
        kinds = theirs + theirs.upper()
        taken = count(position.origin, kinds) - count(position, kinds)
        return Material((theirs,) if taken else (), f"{taken} taken" if taken else "")

    def draw_coordinates(self, surface: Surface, board: Rect) -> None:
        size, pad = max(round(self.size * 0.13), 8), max(self.size // 28, 2)
        dark = [cell for cell in self.all_cells() if sum(cell) % 2]
        for number, cell in enumerate(dark, 1):
            label = fonts.text(str(number), size, "#1f3d57", True)
            surface.blit(label, self.square(cell, board).move(pad + 1, pad - 1))

    def draw_under(self, surface: Surface, scene: Scene) -> None:
        super().draw_under(surface, scene)
        for cell in () if scene.selected or scene.motion else scene.highlights:
            if cell in scene.targets:
                surface.blit(paint.ring("#ffc93c", self.size, 5), self.square(cell))
