"""The board as a widget: it animates between positions, and takes clicks and drags."""

import math
import time
from collections.abc import Callable
from functools import partial

from pygame import Rect

from arena.window.boards import board_for
from arena.window.boards.board import Scene
from arena.window.boards.motion import Motion
from arena.window.model.cells import Cell, Grid, Route, occupied, with_piece_moved
from arena.window.model.counting import Count, Estimate
from arena.window.model.selection import Selection
from arena.window.toolkit import paint
from arena.window.toolkit.layout import Box
from arena.window.toolkit.paint import Point
from arena.window.toolkit.ui import Ui
from games.position import Position

DRAG_PIXELS = 3
CORNER_RADIUS = 8


class BoardView:
    """`on_move` gets the moves that the clicks may mean, and `on_select` any other click."""

    cells: Grid
    last_route: Route
    """The cells of the move that led to the position."""
    legal: Selection
    selection: Selection
    """What clicks choose from: the `legal` moves, or else the premoves."""
    _is_dragging: bool

    def __init__(
        self,
        ui: Ui,
        position: Position,
        orientation: int | None,
        on_move: Callable[[list[str]], None],
        on_select: Callable[[Cell], None],
    ) -> None:
        self.board = board_for(position.game.name)(*position.board.shape)
        self.is_movable = False
        """Whether a person may move."""
        self.on_press: Callable[[], object] = lambda: None
        """Called when the left button goes down on the board, before anything is selected."""
        self.on_sketch: Callable[[Route], object] | None = None
        """Gets the one or two cells of a click or a drag with the right button."""
        self.on_refusal: Callable[[str], object] = lambda reason: None
        """Gets the sentence that says why a move that was tried is not allowed."""
        self._ui, self.on_move, self._on_select = ui, on_move, on_select
        self._shown = self.board.grid(position)
        self._motion: Motion | None = None
        self._motion_began = self._motion_seconds = 0.0
        self._hover: Cell | None = None
        self._hops_shown = 0
        """How far along its route the selected piece is drawn."""
        self._grabbed: Point | None = None
        """Where the button went down on the selected piece, while it stays down."""
        self._set_position(position)
        self.orientation = (self.board.near_side or 0) if orientation is None else orientation
        """The player who is shown at the bottom."""
        self._upright = self.orientation if self.board.near_side is None else self.board.near_side

    @property
    def is_moving(self) -> bool:
        return self._motion is not None

    @property
    def routes(self) -> dict[str, Route]:
        """The cells of each legal move."""
        return self.legal.routes

    @property
    def sketched(self) -> Route:
        """The cells that the right button spans, while it is held on the board."""
        region, start = self._ui.right_pressed or (None, self._ui.pointer)
        return self._span(start, self._ui.pointer) if region and region.handler is self else ()

    def allow_premoves(self, is_allowed: bool) -> None:
        """Let clicks choose a move for the player who is waiting, or stop that."""
        if is_allowed != self.selection.is_premove:
            self.selection = Selection(self.position, is_premove=True) if is_allowed else self.legal
            self.deselect()

    def show(self, position: Position, most_seconds: float = math.inf) -> str | None:
        """Go to a position. If that plays one move, name its sound."""
        before, cells, hops_shown = self.position, self.cells, self._hops_shown
        if position is before:
            return None
        route_back = self.last_route[::-1]
        held = self.selection.path if self.selection.is_premove else ()
        hand = self._grabbed, self._is_dragging
        self._set_position(position)
        if position.previous == before:
            if len(held) == 1 and self.selection.continued(held[0]):
                # The piece that was picked up for a premove stays in hand, now for a move.
                self.selection.path, (self._grabbed, self._is_dragging) = held, hand
            hops_shown = 0 if held else hops_shown
            self._animate(self.cells, self.last_route[hops_shown:], most_seconds)
            is_placed = len(self.last_route) == 1 and not self.board.pieces_slide
            lost = len([*occupied(cells)]) + is_placed - len([*occupied(self.cells)])
            return "capture" if lost else "move" if self.last_route else None
        self._animate(self.cells, route_back if before.previous == position else ())
        return None

    def flip(self) -> None:
        self.orientation = 1 - self.orientation

    def place(self, room: Box) -> Box:
        """Fit the board in `room`, and return the part that it takes."""
        self.board.place(self._ui.rect(room), self.orientation != self._upright)
        return self._ui.box(self.board.rect)

    def deselect(self) -> None:
        self.selection.path = ()
        self._grabbed, self._is_dragging = None, False
        self._preview()

    def draw(
        self, count: Count | None, scroll: Callable[[float], None], estimate: Estimate | None = None
    ) -> None:
        """Draw the board where it was placed. Shapes go on top, and then `draw_top`."""
        ui, board = self._ui, self.board
        if self.selection.path and not self._takes_clicks:
            self.deselect()
        ui.region("board", ui.box(board.rect), handler=self, scroll=scroll, right_drag=self._sketch)
        if self._motion:
            self._motion.progress = max(ui.now - self._motion_began, 0) / self._motion_seconds
            self._motion = self._motion if self._motion.progress < 1 else None
            ui.redraw()
        scene = Scene(self._shown, self._mover, self._motion, self.last_route, self.selection.path)
        scene.highlights = self._highlights
        if self.is_movable or self.selection.path:
            scene.targets, scene.hover = self.selection.targets, self._hover
            scene.lifted = self.selection.path[-1] if self._is_dragging else None
        if count and count.position is self.position:
            scene.dead, scene.territory = count.dead, count.territory
            scene.open_cells = count.open_cells
        elif estimate:
            scene.ownership = estimate.ownership
        with ui.clipped(ui.box(board.rect)):
            board.draw(ui.surface, scene)

    def draw_top(self) -> None:
        """Draw the choice of promotions, and round the corners."""
        ui, board = self._ui, self.board
        if choices := self._choices():
            paint.fill(ui.surface, board.rect, "#14161b99")
            ui.region("board backdrop", ui.box(board.rect), self.deselect)
            square = board.square(self.selection.path[-1])
            step = board.size if square.centery < board.rect.centery else -board.size
            for index, (move, symbol) in enumerate(choices):
                self._draw_choice(square.move(0, index * step), move, symbol)
        paint.round_off(ui.surface, board.rect, ui.theme.page, ui.px(CORNER_RADIUS))

    def draw_dragged(self) -> None:
        if self._is_dragging:
            row, column = self.selection.path[-1]
            image = self.board.piece(self._shown[row][column], self.board.size)
            paint.blit_centred(self._ui.surface, image, self._ui.pointer)

    def press(self, point: Point) -> None:
        self._grabbed, self._is_dragging = None, False  # The last release may have been lost.
        self.on_press()
        cell = self.board.cell_at(point)
        if cell is None:
            self.deselect()
        elif not self._takes_clicks:
            self._on_select(cell)
        else:
            self._was_selected = self.selection.path == (cell,)
            if self.selection.path[-1:] != (cell,):
                self._click(cell)
            if self.selection.path[-1:] == (cell,) and not self.selection.moves:
                self._grabbed = point

    def move(self, point: Point) -> None:
        hover, self._hover = self._hover, self.board.cell_at(point)
        if self._grabbed and math.dist(point, self._grabbed) >= DRAG_PIXELS:
            self._is_dragging, self._motion = True, None
        if self._is_dragging or (self.is_movable and hover != self._hover):
            self._ui.redraw()

    def release(self, point: Point) -> None:
        if not self._grabbed:
            return
        cell, selection = self.board.cell_at(point), self.selection
        was_dragged, self._grabbed, self._is_dragging = self._is_dragging, None, False
        if cell == selection.path[-1] or not was_dragged:
            if self._was_selected and not was_dragged:
                self.deselect()
        elif cell is not None and (path := selection.continued(cell)):
            self._hops_shown = path.index(cell, len(selection.path))
            self._shown = with_piece_moved(self.cells, path[0], cell)
            self._click(cell)
        else:
            if cell is not None:
                self._explain((*selection.path, cell))
            if len(selection.path) == 1:
                self.deselect()

    @property
    def _takes_clicks(self) -> bool:
        return self.is_movable or self.selection.is_premove

    def _span(self, start: Point, end: Point) -> Route:
        first, last = self.board.cell_at(start), self.board.cell_at(end)
        return () if first is None or last is None else tuple(dict.fromkeys((first, last)))

    def _sketch(self, start: Point, end: Point) -> None:
        if self.selection.path:
            self.deselect()
        elif self.on_sketch and (route := self._span(start, end)):
            self.on_sketch(route)

    def _set_position(self, position: Position) -> None:
        self.position = position
        self.legal = self.selection = Selection(position)
        self.cells, self._mover = self.board.grid(position), position.player
        previous, move = position.previous, position.last_move
        self.last_route = position.game.clicks(previous, move) if previous and move else ()
        self._highlights = self.board.highlights(position, self.selection.routes.values())
        self._hops_shown, self._grabbed = 0, None
        self._is_dragging = self._was_selected = False

    def _click(self, cell: Cell) -> None:
        selected = self.selection.path
        self.selection.click(cell)
        if (moves := self.selection.moves) and not self._choices():
            self.selection.path = ()
            self.on_move(moves)
            return
        self._preview()
        if not self.selection.path:
            self._explain((*selected, cell))
            if not selected:
                self._on_select(cell)

    def _explain(self, cells: Route) -> None:
        if self.is_movable and (reason := self.position.game.why_refused(self.position, cells)):
            self.on_refusal(f"Not allowed: {reason}")

    def _preview(self) -> None:
        """Show the selected piece as far along its route as the clicks have taken it."""
        path = self.selection.path
        cells = with_piece_moved(self.cells, path[0], path[-1]) if path else self.cells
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
        moves = self.selection.moves
        mover = self._mover ^ self.selection.is_premove
        return self.board.choices(moves, mover) if len(moves) > 1 else []

    def _draw_choice(self, square: Rect, move: str, symbol: str) -> None:
        ui, size = self._ui, self.board.size
        if ui.region(f"choose {move}", ui.box(square), partial(self.on_move, [move])):
            paint.rounded(ui.surface, square, "#f2ad45", size // 8)
        else:
            ui.surface.blit(paint.disc("#e4e2dc", size), square)
        paint.blit_centred(ui.surface, self.board.piece(symbol, size * 5 // 6), square.center)
