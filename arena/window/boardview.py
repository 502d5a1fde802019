"""The board on the screen: it animates between positions, and takes clicks and drags."""

import math
import time
from collections.abc import Callable
from functools import partial

from pygame import Rect

from arena.window import paint
from arena.window.boards import board_for
from arena.window.boards.board import Scene
from arena.window.boards.motion import Cell, Grid, Motion, Route, carried, occupied
from arena.window.counting import Count
from arena.window.paint import Point
from arena.window.picker import Picker
from arena.window.ui import Ui
from games.position import Position

DRAG_PIXELS = 3
CORNER_RADIUS = 8


class BoardView:
    """`play` gets the moves that the clicks may mean; `touch` gets a click that is no move."""

    def __init__(
        self,
        ui: Ui,
        position: Position,
        play: Callable[[list[str]], None],
        touch: Callable[[Cell], None],
    ) -> None:
        self.board = board_for(position.game.name)(*position.board.shape)
        self.is_open = False
        """Whether a person may move."""
        self._ui, self._play, self._touch = ui, play, touch
        self._shown = self.board.grid(position)
        self._motion: Motion | None = None
        self._motion_began = self._motion_seconds = 0.0
        self._hover: Cell | None = None
        self._hops_shown = 0
        """How far along its route the selected piece is drawn."""
        self._grabbed: Point | None = None
        """Where the button went down on the selected piece, while it stays down."""
        self._take(position)

    @property
    def is_moving(self) -> bool:
        return self._motion is not None

    def show(self, position: Position, most_seconds: float = math.inf) -> str | None:
        """Go to a position. If that plays one move, name its sound."""
        before, cells, hops_shown = self.position, self._cells, self._hops_shown
        if position is before:
            return None
        route_back = self._last[::-1]
        self._take(position)
        if position.previous is before:
            self._animate(self._cells, self._last[hops_shown:], most_seconds)
            is_placed = len(self._last) == 1 and not self.board.pieces_slide
            lost = len([*occupied(cells)]) + is_placed - len([*occupied(self._cells)])
            return "capture" if lost else "move" if self._last else None
        self._animate(self._cells, route_back if before.previous is position else ())
        return None

    def deselect(self) -> None:
        self.picker.path = ()
        self._grabbed, self._is_dragging = None, False
        self._preview()

    def draw(self, count: Count | None, scroll: Callable[[float], None]) -> None:
        """Draw the board where it was placed. Marks go on top, and then `draw_top`."""
        ui, board = self._ui, self.board
        if self.picker.path and not self.is_open:
            self.deselect()
        ui.region("board", ui.box(board.rect), pointed=self, scroll=scroll)
        if self._motion:
            self._motion.progress = max(ui.now - self._motion_began, 0) / self._motion_seconds
            self._motion = self._motion if self._motion.progress < 1 else None
            ui.redraw()
        scene = Scene(self._shown, self._mover, self._motion, self._last, self.picker.path)
        scene.forced = self._forced
        if self.is_open:
            scene.targets, scene.hover = self.picker.targets, self._hover
            scene.lifted = self.picker.path[-1] if self._is_dragging else None
        if count and count.position is self.position:
            scene.dead, scene.territory = count.dead, count.territory
        with ui.clipped(ui.box(board.rect)):
            board.draw(ui.surface, scene)

    def draw_top(self) -> None:
        """Draw the choice of promotions, and round the corners."""
        ui, board = self._ui, self.board
        if choices := self._choices():
            paint.fill(ui.surface, board.rect, "#14161b99")
            ui.region("board veil", ui.box(board.rect), self.deselect)
            square = board.square(self.picker.path[-1])
            step = board.size if square.centery < board.rect.centery else -board.size
            for index, (move, symbol) in enumerate(choices):
                self._draw_choice(square.move(0, index * step), move, symbol)
        paint.round_off(ui.surface, board.rect, ui.theme.page, ui.px(CORNER_RADIUS))

    def draw_dragged(self) -> None:
        if self._is_dragging:
            row, column = self.picker.path[-1]
            image = self.board.piece(self._shown[row][column], self.board.size)
            paint.stamp(self._ui.surface, image, self._ui.pointer)

    def press(self, point: Point) -> None:
        cell = self.board.cell_at(point)
        if cell is None:
            self.deselect()
        elif not self.is_open:
            self._touch(cell)
        else:
            self._was_selected = self.picker.path == (cell,)
            if self.picker.path[-1:] != (cell,):
                self._click(cell)
            if self.picker.path[-1:] == (cell,) and not self.picker.moves:
                self._grabbed = point

    def move(self, point: Point) -> None:
        hover, self._hover = self._hover, self.board.cell_at(point)
        if self._grabbed and math.dist(point, self._grabbed) >= DRAG_PIXELS:
            self._is_dragging, self._motion = True, None
        if self._is_dragging or (self.is_open and hover != self._hover):
            self._ui.redraw()

    def release(self, point: Point) -> None:
        if not self._grabbed:
            return
        cell, picker = self.board.cell_at(point), self.picker
        was_dragged, self._grabbed, self._is_dragging = self._is_dragging, None, False
        if cell == picker.path[-1] or not was_dragged:
            if self._was_selected and not was_dragged:
                self.deselect()
        elif cell is not None and (path := picker.continued(cell)):
            self._hops_shown = path.index(cell, len(picker.path))
            self._shown = carried(self._cells, path[0], cell)
            self._click(cell)
        elif len(picker.path) == 1:
            self.deselect()

    def _take(self, position: Position) -> None:
        self.position, self.picker = position, Picker(position)
        self._cells, self._mover = self.board.grid(position), position.player
        previous, move = position.previous, position.last_move
        self._last = position.game.clicks(previous, move) if previous and move else ()
        self._forced = self.board.forced(position, self.picker.routes.values())
        self._hops_shown, self._grabbed = 0, None
        self._is_dragging = self._was_selected = False

    def _click(self, cell: Cell) -> None:
        had_selection = bool(self.picker.path)
        self.picker.click(cell)
        if (moves := self.picker.moves) and not self._choices():
            self.picker.path = ()
            self._play(moves)
            return
        self._preview()
        if not self.picker.path and not had_selection:
            self._touch(cell)

    def _preview(self) -> None:
        """Show the selected piece as far along its route as the clicks have taken it."""
        path = self.picker.path
        cells = carried(self._cells, path[0], path[-1]) if path else self._cells
        if cells != self._shown:
            self._animate(cells, path[self._hops_shown :])
        self._hops_shown = max(len(path) - 1, 0)

    def _animate(self, cells: Grid, route: Route, most_seconds: float = math.inf) -> None:
        self._motion = Motion.between(self._shown, cells, route, self.board.pieces_slide)
        self._motion_began = time.monotonic()
        self._motion_seconds = min(self.board.hop_seconds * self._motion.hops, most_seconds)
        self._shown = cells

    def _choices(self) -> list[tuple[str, str]]:
        """Return each move that the clicks may mean with its piece, if pieces tell them apart."""
        moves = self.picker.moves
        return self.board.choices(moves, self._mover) if len(moves) > 1 else []

    def _draw_choice(self, square: Rect, move: str, symbol: str) -> None:
        ui, size = self._ui, self.board.size
        if ui.region(f"choose {move}", ui.box(square), partial(self._play, [move])):
            paint.rounded(ui.surface, square, "#f2ad45", size // 8)
        else:
            ui.surface.blit(paint.disc("#e4e2dc", size), square)
        paint.stamp(ui.surface, self.board.piece(symbol, size * 5 // 6), square.center)
