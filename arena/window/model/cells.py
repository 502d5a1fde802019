"""A board as plain values, which need no compiled code."""

from collections.abc import Iterator

Cell = tuple[int, int]
Route = tuple[Cell, ...]
"""The cells that a person clicks to make a move, in order. A pass has none."""
Grid = tuple[tuple[str, ...], ...]
"""Each cell's symbol, top row first."""

EMPTY = "."


def occupied(cells: Grid) -> Iterator[tuple[Cell, str]]:
    """List each piece with its cell."""
    for row, symbols in enumerate(cells):
        for column, symbol in enumerate(symbols):
            if symbol != EMPTY:
                yield (row, column), symbol


def with_piece_moved(cells: Grid, source: Cell, target: Cell) -> Grid:
    """Return the grid with one piece moved and nothing else changed."""
    rows = [list(row) for row in cells]
    symbol, rows[source[0]][source[1]] = rows[source[0]][source[1]], EMPTY
    rows[target[0]][target[1]] = symbol
    return tuple(map(tuple, rows))
