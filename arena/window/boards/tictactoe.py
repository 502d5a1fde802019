"""The tic-tac-toe board, which outlines the winning line."""

from pygame import Rect, Surface

from arena.window.boards.board import Board, Scene
from arena.window.model.cells import EMPTY
from arena.window.toolkit import paint

SLATE, TILE, LAST_TILE = "#27304a", "#343f60", "#414e76"
PEN = 'fill="none" stroke-width="11" stroke-linecap="round"'
MARKS = {
    "X": f'<path d="M29 29L71 71M71 29L29 71" stroke="#62b2ff" {PEN}/>',
    "O": f'<circle cx="50" cy="50" r="23.5" stroke="#ffb648" {PEN}/>',
}
LINES = [
    *([(row, column) for column in range(3)] for row in range(3)),
    *([(row, column) for row in range(3)] for column in range(3)),
    [(0, 0), (1, 1), (2, 2)],
    [(0, 2), (1, 1), (2, 0)],
]


class TicTacToeBoard(Board):
    margin = 0.12
    side_colours = ("#62b2ff", "#ffb648")
    badge = TILE
    sprites = MARKS
    sample = "X.O .XO O.X"

    def draw_background(self, surface: Surface, board: Rect) -> None:
        surface.fill(SLATE)
        for cell in self.all_cells():
            self._draw_tile(surface, self.square(cell, board), TILE)

    def draw_coordinates(self, surface: Surface, board: Rect) -> None:
        self.label_edges(surface, board, (*"abc321",), "#97a3c9", self.margin * 0.62)

    def draw_under(self, surface: Surface, scene: Scene) -> None:
        for cell in scene.last:
            self._draw_tile(surface, self.square(cell), LAST_TILE)
        self.draw_ghost(surface, scene)

    def draw_over(self, surface: Surface, scene: Scene) -> None:
        for line in () if scene.motion else LINES:
            marks = {scene.cells[row][column] for row, column in line}
            if len(marks) == 1 and EMPTY not in marks:
                for cell in line:
                    tile, radius = self._tile(self.square(cell)), self.size // 10
                    paint.outline(surface, tile, "#ffffff", radius, max(self.size // 45, 2))

    def _tile(self, square: Rect) -> Rect:
        gap = 2 * max(self.size // 32, 1)
        return square.inflate(-gap, -gap)

    def _draw_tile(self, surface: Surface, square: Rect, colour: str) -> None:
        paint.rounded(surface, self._tile(square), colour, self.size // 10)
