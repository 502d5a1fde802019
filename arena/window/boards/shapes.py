"""Marks moves on a board: an arrow where a piece travels, and a disc where one is placed."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from pygame import Rect, Surface, Vector2

from arena.window.boards.board import Board
from arena.window.model.analysis import LINES, score_text
from arena.window.model.cells import EMPTY, Cell, Grid, Route
from arena.window.model.markup import Shape
from arena.window.toolkit import fonts, paint
from arena.window.toolkit.theme import BETTER, WHITE, Colour, fade, mix
from arena.wording.numbers import compact
from engines.search import Candidate

MOST_ARROWS = 4
COOL = "#8fd3f4"
LEAST_SHARE_SHOWN, LEAST_SHARE_LABELLED = 0.01, 0.04
PENS = {"G": "#15781b", "R": "#b3261e", "B": "#1f4fb8", "Y": "#e68f00"}
OUTLINES = {
    "circle": '<circle cx="50" cy="50" r="26"/>',
    "triangle": '<path d="M50 20L76 65H24Z"/>',
    "square": '<rect x="28" y="28" width="44" height="44"/>',
    "cross": '<path d="M29 29L71 71M71 29L29 71"/>',
}
PREMOVE = "#6a3fd0"


def draw_move(
    surface: Surface, board: Board, route: Route, colour: Colour, weight: float = 1, label: str = ""
) -> None:
    """Mark one move. `weight`, from 0 to 1, is how strongly it is drawn."""
    weight = round(weight, 1)
    if len(route) == 1 and board.pieces_slide:
        width = max(board.size // 18, 2)
        paint.outline(surface, board.square(route[0]), colour, board.size // 7, width)
    elif len(route) == 1:
        size = min(board.size * 4 // 5, board.rect.width // 7)
        disc = paint.disc(fade(colour, 0.7 + 0.3 * weight if label else 0.35 + 0.55 * weight), size)
        paint.blit_centred(surface, disc, board.centre(route[0]))
        if label:
            ink = WHITE if weight > 0.45 else "#10233f"
            letters = fonts.text(label, max(size * 3 // 10, 8), ink, True)
            paint.blit_centred(surface, letters, board.centre(route[0]))
    for centre, end in pairwise(map(board.centre, route)):
        start = Vector2(centre).move_towards(end, board.size * 0.28)
        shaft = board.size * (0.07 + 0.09 * weight)
        paint.arrow(surface, (start.x, start.y), end, shaft, fade(colour, 0.35 + 0.45 * weight))


def draw_shape(surface: Surface, board: Board, cells: Grid, shape: Shape) -> None:
    """Draw what a person or a file has put on the board."""
    pen, cell = PENS[shape.colour], shape.route[0]
    centre = board.centre(cell)
    if len(shape.route) > 1:
        draw_move(surface, board, shape.route, pen)
    elif shape.label:
        draw_badge(surface, board, cell, shape.label[:3], pen, in_corner=False)
    elif shape.symbol == "circle" and not board.has_stones:
        paint.blit_centred(surface, paint.ring(fade(pen, 0.85), board.size, 7), centre)
    else:
        pen = "#7fe38a" if cells[cell[0]][cell[1]] == "X" else pen
        style = f'fill="none" stroke="{pen}" stroke-width="8" stroke-linejoin="round"'
        image = paint.sprite(f"<g {style}>{OUTLINES[shape.symbol]}</g>", board.size)
        paint.blit_centred(surface, image, centre)


def draw_badge(
    surface: Surface, board: Board, cell: Cell, text: str, colour: Colour, in_corner: bool = True
) -> None:
    """Put a sign such as `??` on a cell, or on its top right corner."""
    size = round(min(board.size * 0.66, board.rect.width / (19 if in_corner else 12)))
    spot = Rect(0, 0, size, size)
    square = board.square(cell)
    spot.center = square.move(-size // 4, size // 4).topright if in_corner else square.center
    centre = spot.clamp(board.rect).center
    paint.blit_centred(surface, paint.disc(WHITE, size + 2 * max(size // 24, 1)), centre)
    paint.blit_centred(surface, paint.disc(colour, size), centre)
    letters = fonts.text(text, max(size * 6 // (8 + 2 * len(text)), 8), WHITE, True)
    paint.blit_centred(surface, letters, centre)


def draw_premove(surface: Surface, board: Board, cells: Grid, route: Route, symbol: str) -> None:
    """Tint a premove's cells. If it places a piece, `symbol` is shown faintly."""
    for row, column in {*route}:
        paint.fill(surface, board.square((row, column)), fade(PREMOVE, 0.4))
        if len(route) == 1 and cells[row][column] == EMPTY:
            paint.blit_centred(
                surface, board.piece(symbol, board.size), board.centre(route[0]), 0.6
            )


def draw_candidates(
    surface: Surface,
    board: Board,
    routes: Mapping[str, Route],
    candidates: Sequence[Candidate],
    *,
    shows_values: bool = False,
) -> None:
    """Mark a search's candidate moves: as a heat map of their visits, or else by rank.

    A heat map is labelled with the visits, unless it `shows_values`.
    """
    most_visits = max((each.visits or 0 for each in candidates), default=0)
    for rank, candidate in reversed(list(enumerate(candidates))):
        route, visits = routes[candidate.move], candidate.visits or 0
        if rank >= MOST_ARROWS and (len(route) > 1 or not most_visits):
            continue
        if not most_visits:
            weight = 1 if rank == 0 else 0.4 / rank
            colour = BETTER if rank == 0 or len(route) > 1 else COOL
            draw_move(surface, board, route, colour, weight, score_text(candidate))
        elif (share := visits / most_visits) >= LEAST_SHARE_SHOWN:
            heat = round(share**0.5, 1)
            label = score_text(candidate) if shows_values else compact(visits)
            label = (
                label if share >= LEAST_SHARE_LABELLED or (shows_values and rank < LINES) else ""
            )
            colour = mix(COOL, BETTER, heat if len(route) == 1 else 1)
            draw_move(surface, board, route, colour, heat, label)
