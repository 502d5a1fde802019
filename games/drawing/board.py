"""Draws a position in its game's style."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from markupsafe import Markup

from games.drawing.style import CELL, EMPTY, BoardStyle, label, printable, style_of
from games.game import Cell
from games.position import Position

WIDE_FRAME, NARROW_FRAME = 18, 5
"""With coordinates, and without."""
MARK_COLOUR = "#1f6fe5"
PICTURE = Markup(
    '<svg xmlns="http://www.w3.org/2000/svg" width="{width:g}" height="{height:g}" '
    'viewBox="{corner} {corner} {across} {down}" font-family="system-ui, sans-serif" '
    'font-weight="600" text-anchor="middle" role="img"><title>{title}</title>'
    '<rect x="{corner}" y="{corner}" width="{across}" height="{down}" rx="4" fill="{frame}"/>'
    "{shapes}</svg>"
)


def status(position: Position) -> str:
    """Say who is to move, or how the game ended."""
    game, outcome = position.game, position.outcome()
    if outcome is None:
        return "Unsolved" if game.is_puzzle else f"{game.sides[position.player]} to move"
    if game.is_puzzle:
        return outcome.reason.capitalize()
    result = "Drawn" if outcome.winner is None else f"{game.sides[outcome.winner]} wins"
    return f"{result}{f' by {abs(outcome.score):g}' if outcome.score else ''} ({outcome.reason})"


def diagram(position: Position) -> str:
    """Write the board as lines of text, with its coordinates and its `status`."""
    style = style_of(position.game)
    columns, rows = style.coordinates
    symbols = style.symbols(position)
    names = [[style.cell_name((r, c)) for c in range(style.columns)] for r in range(style.rows)]
    width = max(len(each) for row in (columns, *symbols) for each in row)
    margin = max(map(len, rows), default=0)

    def line(name: str, cells: Sequence[str], width: int = width) -> str:
        return f"{name:>{margin}}  " * bool(margin) + " ".join(each.rjust(width) for each in cells)

    lines = [line(rows[at] if rows else "", row) for at, row in enumerate(symbols)]
    if widest := max(len(name) for row in names for name in row):
        lines = [f"{a}    {line('', row, widest)}" for a, row in zip(lines, names, strict=True)]
    if columns:
        lines.append(line("", columns))
    return "\n".join([*map(str.rstrip, lines), printable(status(position))])


def svg(position: Position, marked: Sequence[str] = (), width: float | None = None) -> Markup:
    """Draw the board, with its last move shown and an arrow or a ring for each `marked` move.

    The picture has no ids, classes or scripts, so any number of them can stand in one page.
    """
    game, style = position.game, style_of(position.game)
    marks = (mark(game.clicks(position, position.standard_move(move))) for move in marked)
    shapes = [*_cells(position, style), *marks]
    return picture(style, f"{status(position)}: {position}", shapes, width)


def picture(
    style: BoardStyle, title: str, shapes: Iterable[Markup], width: float | None = None
) -> Markup:
    """Put the cells, and whatever lies over them, in a frame with the coordinates."""
    frame = WIDE_FRAME if any(style.coordinates) else NARROW_FRAME
    across, down = style.columns * CELL + 2 * frame, style.rows * CELL + 2 * frame
    scale = style.cell_pixels / CELL if width is None else width / across
    return PICTURE.format(
        width=across * scale,
        height=down * scale,
        corner=-frame,
        across=across,
        down=down,
        title=printable(title),
        frame=style.frame,
        shapes=Markup().join([*shapes, *_coordinates(style)]),
    )


def cell_group(style: BoardStyle, cell: Cell, under: Markup, piece: Markup, over: Markup) -> Markup:
    """Draw one cell in its place, with a piece and what shows the last move."""
    name = style.cell_name(cell)
    corner = label(name, style.frame, 7.5, 6, 5.5) if name else ""
    layers = Markup().join([style.square(cell), under, corner, piece, over])
    group = Markup('<g transform="translate({} {})">{}</g>')
    return group.format(cell[1] * CELL, cell[0] * CELL, layers)


def _cells(position: Position, style: BoardStyle) -> Iterator[Markup]:
    symbols, before, move = style.symbols(position), position.previous, position.last_move
    route = position.game.clicks(before.play_on(), move) if before and move else ()
    under, over = style.last_move(route)
    for cell in style.cells():
        symbol = symbols[cell[0]][cell[1]]
        piece = Markup() if symbol == EMPTY else style.piece(symbol)
        yield cell_group(style, cell, under * (cell in route), piece, over * (cell in route))


def _coordinates(style: BoardStyle) -> Iterator[Markup]:
    columns, rows = style.coordinates
    size, middle = 11 * (CELL / style.cell_pixels) ** 0.5, WIDE_FRAME / 2
    for place, name in enumerate(columns):
        yield label(name, style.ink, size, (place + 0.5) * CELL, style.rows * CELL + middle)
    for place, name in enumerate(rows):
        yield label(name, style.ink, size, -middle, (place + 0.5) * CELL)


def mark(route: Sequence[Cell]) -> Markup:
    """Draw a ring on the one cell of a move, or arrows through its several."""
    points = [complex(column + 0.5, row + 0.5) * CELL for row, column in route]
    shapes = [f'<circle cx="{at.real:g}" cy="{at.imag:g}" r="14"/>' for at in points[:1]]
    if len(points) > 1:
        shapes = [_arrow(start, end) for start, end in pairwise(points) if start != end]
    pen = f'fill="none" stroke="{MARK_COLOUR}" stroke-width="5" stroke-linecap="round"'
    return Markup(f'<g {pen} stroke-linejoin="round" opacity=".75">{"".join(shapes)}</g>')


def _arrow(start: complex, end: complex) -> str:
    back = (start - end) / abs(start - end)
    corners = (start, end, end + back * (9 + 8j), end, end + back * (9 - 8j))
    return '<path d="M{} L{} M{} L{} L{}"/>'.format(*(f"{p.real:g} {p.imag:g}" for p in corners))
