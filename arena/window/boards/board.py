"""The base class of every game's board: its geometry, its layers and its animation."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING, ClassVar

from pygame import Rect, Surface, Vector2

from arena.window.boards.motion import Motion
from arena.window.model.cells import EMPTY, Cell, Grid, Route, occupied
from arena.window.toolkit import fonts, paint
from arena.window.toolkit.paint import Point
from arena.window.toolkit.theme import Colour
from arena.wording.numbers import counted

if TYPE_CHECKING:
    from games.position import Position

LIFTED, GHOST = 0.3, 0.5
"""The opacity of a piece that is being dragged, and of one that is dead or not yet played."""


@dataclass
class Scene:
    """All that a board shows in one frame."""

    cells: Grid
    mover: int = 0
    motion: Motion | None = None
    last: Route = ()
    selected: Route = ()
    targets: Collection[Cell] = ()
    """The cells that can be clicked next."""
    highlights: Collection[Cell] = ()
    """Cells to draw attention to, such as that of a king in check."""
    hover: Cell | None = None
    lifted: Cell | None = None
    dead: Collection[Cell] = ()
    territory: Mapping[Cell, str] = field(default_factory=dict)
    ownership: Mapping[Cell, float] = field(default_factory=dict)
    """An estimate of the territory, from 1 for player 0 to -1 for player 1."""
    open_cells: Collection[Cell] = ()
    """The cells that a count gives to nobody, because a border is still open."""


@dataclass(frozen=True)
class Material:
    """What is shown under a player's name: some pieces, then some words."""

    pieces: tuple[str, ...] = ()
    text: str = ""


class Board:
    """Draws any game whose position is a grid, and is the base of each game's own board."""

    margin: ClassVar[float] = 0
    """The border around the cells, in cells."""
    symbols: ClassVar[tuple[str, ...]] = ("X", "O")
    """The piece that stands for each player."""
    side_colours: ClassVar[tuple[Colour, Colour]] = ("#383b44", "#f4f2ec")
    """The colour that stands for each player."""
    badge: ClassVar[Colour] = "#afbccd"
    """A background on which both players' pieces show well."""
    near_side: ClassVar[int | None] = None
    """Whose pieces start at the bottom, in a game where it matters."""
    numbers_pairs: ClassVar[bool] = False
    """Whether a move and its reply share one number."""
    pieces_slide: ClassVar[bool] = False
    has_stones: ClassVar[bool] = False
    """Whether a piece fills its cell, so that a circle must be drawn on it and not around it."""
    hop_seconds: ClassVar[float] = 0.2
    squares: ClassVar[tuple[Colour, Colour]] = ("#c9d3df", "#afbccd")
    last_tint: ClassVar[Colour] = "#f5d33d6b"
    selected_tint: ClassVar[Colour] = "#1f6fe566"
    mark: ClassVar[Colour] = "#1552b899"
    sprites: ClassVar[Mapping[str, str]] = {}
    """The SVG shapes of each symbol's piece. One that has none is drawn as a lettered disc."""
    palette: ClassVar[tuple[str, ...]] = ()
    """Each player's kinds of piece, for the editor. Left empty, they are found by playing."""
    sample: ClassVar[str] = ""
    """The rows of the picture on the game's card."""

    def __init__(self, rows: int, columns: int) -> None:
        self.rows, self.columns = rows, columns
        self.rect = Rect(0, 0, 0, 0)
        self.size = 1
        """The side of a cell, in pixels."""
        self.border = 0
        self.flipped = False
        self._background: Surface | None = None

    def grid(self, position: "Position") -> Grid:
        """Return the symbol on each of a position's cells."""
        return tuple(tuple(map(str, row)) for row in position.board.tolist())

    @classmethod
    @lru_cache(16)
    def picture(cls, size: int) -> Surface:
        """Draw the sample, for a card."""
        cells = tuple(tuple(row.split(",") if "," in row else row) for row in cls.sample.split())
        board = cls(len(cells), len(cells[0]))
        board.place(Rect(0, 0, size, size), flipped=False)
        board.rect.topleft = (0, 0)
        surface = Surface(board.rect.size)
        board.draw_background(surface, Rect(board.rect))
        board.draw_pieces(surface, Scene(cells))
        return surface

    @classmethod
    def length(cls, plies: int) -> str:
        """Say how long a game is, counting moves as its players do."""
        moves = (plies + 1) // 2 if cls.numbers_pairs else plies
        return counted(moves, "move")

    def place(self, room: Rect, flipped: bool) -> None:
        """Fit the board in `room`, with cells a whole number of pixels wide."""
        across, down = self.columns + 2 * self.margin, self.rows + 2 * self.margin
        size = max(int(min(room.width / across, room.height / down)), 2)
        spare = min(room.width - size * self.columns, room.height - size * self.rows)
        border = max(spare // 2, 0) if self.margin else 0
        if (size, border, flipped) != (self.size, self.border, self.flipped):
            self.size, self.border, self.flipped, self._background = size, border, flipped, None
        self.rect = Rect(0, 0, size * self.columns + 2 * border, size * self.rows + 2 * border)
        self.rect.center = room.center

    def turned(self, cell: Cell) -> Cell:
        """Return where a cell is seen, which differs when the board is flipped."""
        return (self.rows - 1 - cell[0], self.columns - 1 - cell[1]) if self.flipped else cell

    def square(self, cell: Cell, board: Rect | None = None) -> Rect:
        """Return a cell's pixels, on the screen or on a board that lies at `board`."""
        (row, column), (left, top) = self.turned(cell), (board or self.rect).topleft
        corner = (left + self.border + column * self.size, top + self.border + row * self.size)
        return Rect(corner, (self.size, self.size))

    def centre(self, cell: Cell) -> Point:
        left, top = self.square(cell).topleft
        return left + self.size / 2, top + self.size / 2

    def cell_at(self, point: Point) -> Cell | None:
        row = int((point[1] - self.rect.top - self.border) // self.size)
        column = int((point[0] - self.rect.left - self.border) // self.size)
        inside = 0 <= row < self.rows and 0 <= column < self.columns
        return self.turned((row, column)) if inside else None

    def all_cells(self) -> list[Cell]:
        return [(row, column) for row in range(self.rows) for column in range(self.columns)]

    # A game's own board overrides these.

    def piece(self, symbol: str, size: int) -> Surface:
        """Return the image of a piece that fills a cell of this size."""
        if symbol in self.sprites:
            return paint.sprite(self.sprites[symbol], size)
        is_second = symbol == self.symbols[-1] or symbol.islower()
        face, ink = ("#fbfaf6", "#23262e") if is_second else ("#2c3340", "#ffffff")
        shape = f'<circle cx="50" cy="50" r="40" fill="{face}" stroke="#2c3340" stroke-width="2"/>'
        image = paint.sprite(shape, size).copy()
        paint.blit_centred(
            image, fonts.text(symbol, size * 2 // 5, ink, True), (size / 2, size / 2)
        )
        return image

    def highlights(self, position: "Position", routes: Collection[Route]) -> Collection[Cell]:
        """Return the cells for `Scene.highlights`, given the routes of the legal moves."""
        return ()

    def material(self, position: "Position", player: int) -> Material:
        """Say what a player has captured or scored."""
        return Material()

    def choices(self, moves: list[str], player: int) -> list[tuple[str, str]]:
        """Pair moves that have the same clicks with the pieces that tell them apart, best first."""
        return []

    # The layers, from the bottom up.

    def draw(self, surface: Surface, scene: Scene) -> None:
        if self._background is None:
            self._background = Surface(self.rect.size)
            self.draw_background(self._background, self._background.get_rect())
            self.draw_coordinates(self._background, self._background.get_rect())
        surface.blit(self._background, self.rect)
        self.draw_under(surface, scene)
        self.draw_pieces(surface, scene)
        self.draw_over(surface, scene)

    def draw_background(self, surface: Surface, board: Rect) -> None:
        for cell in self.all_cells():
            surface.fill(self.squares[sum(cell) % 2], self.square(cell, board))

    def draw_coordinates(self, surface: Surface, board: Rect) -> None:
        """Label the cells as the game's moves name them."""

    def label_edges(
        self, surface: Surface, board: Rect, names: tuple[str, ...], ink: Colour, inset: float
    ) -> None:
        """Write the columns' names, then the rows', `inset` cells in from two edges."""
        size, inset = max(round(min(self.size * 0.26, board.width / 48)), 9), inset * self.size
        for column, name in enumerate(names[: self.columns]):
            x = self.square((0, column), board).centerx
            paint.blit_centred(
                surface, fonts.text(name, size, ink, True), (x, board.bottom - inset)
            )
        for row, name in enumerate(names[self.columns :]):
            y = self.square((row, 0), board).centery
            paint.blit_centred(surface, fonts.text(name, size, ink, True), (board.left + inset, y))

    def draw_under(self, surface: Surface, scene: Scene) -> None:
        """Tint the last move and the selection, and mark where a piece may go."""
        for cell in {*scene.last} - {*scene.selected}:
            paint.fill(surface, self.square(cell), self.last_tint)
        for cell in {*scene.selected}:
            paint.fill(surface, self.square(cell), self.selected_tint)
        for cell in scene.targets:
            is_empty = scene.cells[cell[0]][cell[1]] == EMPTY
            if cell == scene.hover and (is_empty or scene.selected):
                paint.fill(surface, self.square(cell), self.selected_tint)
            elif is_empty:
                dot = paint.disc(self.mark, self.size * 7 // 25)
                paint.blit_centred(surface, dot, self.centre(cell))
            elif scene.selected:
                surface.blit(paint.ring(self.mark, self.size, 8), self.square(cell))

    def draw_pieces(self, surface: Surface, scene: Scene) -> None:
        arrivals = scene.motion.arrivals if scene.motion else ()
        for cell, symbol in occupied(scene.cells):
            if cell not in arrivals:
                opacity = LIFTED if cell == scene.lifted else GHOST if cell in scene.dead else 1
                self._draw_piece(surface, symbol, cell, opacity)
        if scene.motion:
            self.draw_motion(surface, scene.motion)

    def draw_motion(self, surface: Surface, motion: Motion) -> None:
        for cell, symbol in motion.gone.items():
            self._draw_piece(surface, symbol, cell, 1 - paint.ease(motion.faded(cell)))
        for cell, symbol in motion.new.items():
            self._draw_piece(surface, symbol, cell, min(0.4 + 2 * motion.progress, 1))
        for symbol, route in reversed(motion.slides):
            travelled = motion.progress * (len(route) - 1)
            hop = min(int(travelled), len(route) - 2)
            start, end = Vector2(self.centre(route[hop])), self.centre(route[hop + 1])
            x, y = start.lerp(end, paint.ease(travelled - hop))
            paint.blit_centred(surface, self.piece(symbol, self.size), (x, y))

    def draw_over(self, surface: Surface, scene: Scene) -> None:
        """Draw what lies on top of the pieces."""

    def draw_ghost(self, surface: Surface, scene: Scene) -> None:
        """Show faintly the piece that a click would place."""
        if scene.hover is not None and scene.hover in scene.targets:
            self._draw_piece(surface, self.symbols[scene.mover], scene.hover, GHOST)

    def _draw_piece(self, surface: Surface, symbol: str, cell: Cell, opacity: float) -> None:
        paint.blit_centred(surface, self.piece(symbol, self.size), self.centre(cell), opacity)


def count(position: "Position", symbols: str) -> int:
    """Count the pieces of some kinds."""
    return sum(symbol in symbols for symbol in position.board.flat)


def shaded_disc(colours: tuple[Colour, Colour], radius: float, *, shadow: bool = True) -> str:
    """Write a round piece that is lit from the top left and casts a soft shadow."""
    reach = min(radius + 4, 48)
    under = paint.glow("shadow", "#000000", ((0.8, 0.5), (1, 0)), (51.5, 52), reach) * shadow
    return (
        f'{under}<radialGradient id="face" gradientUnits="userSpaceOnUse" cx="36" cy="32" r="62">'
        f'<stop offset="0" stop-color="{colours[0]}"/><stop offset="1" stop-color="{colours[1]}"/>'
        f'</radialGradient><circle cx="50" cy="50" r="{radius}" fill="url(#face)"/>'
    )


def counter(face: tuple[Colour, Colour], edge: Colour, radius: float, pattern: str = "") -> str:
    """Write a flat round piece whose edge shows below its face."""
    under = paint.glow("under", "#000000", ((0.8, 0.45), (1, 0)), (50.5, 54), radius + 4.5)
    side = f'<circle cx="50" cy="52" r="{radius}" fill="{edge}"/>'
    top = shaded_disc(face, radius, shadow=False) + pattern
    return f'{under}{side}<g transform="translate(0 -2)">{top}</g>'
