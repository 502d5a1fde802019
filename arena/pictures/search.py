"""Chooses, among the grids in a picture, the one that the network takes for a game's board."""

from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image

from arena.pictures.decoding import DECODERS, Decoded, blackened, grounds
from arena.pictures.grid import FAINTEST, Pyramid
from arena.pictures.network import LUMA, Grid, crops, log_chances, outputs
from games.arranging import EMPTY
from games.compiler import Array

PROBED = 16
"""How many grids have a few of their cells read."""
READ = {"tiles": 8, "go": 2}
"""How many of those are then read whole, if not three. Few cells are soon read, and often found."""
LEAST_CHANCE = 0.6
"""It is no board unless its cells are, on average, this likely to be as they were read."""
SURE = 0.85
"""A cell that is less likely than this to be right is doubtful."""
MOST_ODD = 0.05
"""The share of cells that may be like nothing in the game, as under a mouse pointer."""
ZOOMS = {"tiles": (1, 2, 3), "chess": (1, 1.25, 0.9, 1.1)}
"""Digits and chessmen can be small in their cells, so a doubtful board gets a closer look."""
SLIDE = 2
"""The most cells by which a Go board's grid is moved."""

Proposals = list[tuple[float, Grid]]


class Board(NamedTuple):
    merit: float
    grid: Grid
    decoded: Decoded
    is_part: bool
    """Whether the cells go on, so that this is only part of a larger board."""

    @property
    def is_convincing(self) -> bool:
        """Whether it is surely this game's, since a crowded Go board looks much like Othello."""
        return _chance(self.decoded) > SURE and (self.decoded.chances < 1 - SURE).mean() < MOST_ODD


def find_board(
    picture: Image.Image, pyramid: Pyramid, kind: str, size: int, is_thorough: bool = True
) -> Board | None:
    if kind != "go":
        board = _best(picture, pyramid, kind, _distinct(pyramid.grids(size))[:PROBED])
        if board and kind == "tiles" and not board.is_convincing:
            # Lines of text beside a few tiles can draw the grid a row or a column away from them.
            steps = product((0, -1, 1), repeat=2)
            return _best(picture, pyramid, kind, [(0, _moved(board.grid, *at)) for at in steps])
        return board
    boards = []
    # Look for the lines and the stones' sides together, then the stones alone, then the lines.
    # Together they make twice the teeth, which more detail usually suits.
    ways = [(size, True, 1.5), (size, True), (size,), (size - 1,)]
    for way in ways if is_thorough else ways[:1]:
        apart = _distinct(pyramid.grids(*way), SLIDE - 0.75)[: PROBED // 2]
        # Stones' sides lie halfway between the lines, and edges do not tell one from the other.
        halves = product(apart, (0, -0.5), (0, -0.5))
        proposals = [
            (score, _moved(grid, x, y)._replace(size=size)) for (score, grid), x, y in halves
        ]
        if board := _best(picture, pyramid, kind, proposals):
            if board.is_convincing:
                return board
            boards.append(board)
    return max(boards, key=lambda board: _chance(board.decoded), default=None)


def _best(picture: Image.Image, pyramid: Pyramid, kind: str, proposals: Proposals) -> Board | None:
    boards = []
    for score, grid in _probed(picture, proposals, kind)[: READ.get(kind, 3)]:
        if kind == "go":
            grid, is_part = _slid(picture, grid)
        else:
            is_part = kind != "tiles" and pyramid.goes_on(grid)
        decoded = _read(picture, grid, kind)
        if _chance(decoded) > LEAST_CHANCE and _is_possible(decoded, kind):
            # Of two boards on one page, the larger is more likely to be the one meant.
            merit = 2 * decoded.chances.mean() + score + np.log(grid.cell_width) / 4
            boards.append(Board(merit, grid, decoded, is_part))
    return max(boards, key=lambda board: board.merit, default=None)


def _read(picture: Image.Image, grid: Grid, kind: str) -> Decoded:
    """Read every cell. While any is doubtful, look again at another zoom.

    For chess the looks are averaged. For tiles, whose zooms are far apart, the best one counts.
    """
    looks, readings = [], []
    for zoom in ZOOMS.get(kind, (1,)):
        cells = crops(picture, grid, zoom)
        found = outputs(cells)
        if kind == "chess" and (darker := blackened(found, cells)) is not None:
            found = outputs(darker)
        looks.append(found)
        readings.append(DECODERS[kind](np.mean(looks, 0) if kind == "chess" else found, cells))
        is_hopeless = kind == "chess" and _chance(readings[-1]) < LEAST_CHANCE / 2
        if is_hopeless or readings[-1].chances.min() > SURE:
            break
    return readings[-1] if kind == "chess" else max(readings, key=_chance)


def _probed(picture: Image.Image, proposals: Proposals, kind: str) -> Proposals:
    """Read a few cells of each grid, and keep those that may be boards, the likeliest first."""
    ranked = []
    for score, grid in proposals:
        # A Go board's grid may yet be moved, so only its middle counts.
        cells = crops(picture, _ringed(grid, -min(SLIDE, (grid.size - 2) // 2) * (kind == "go")))
        few = cells[np.linspace(0, len(cells) - 1, 6).round().astype(int)]
        if (fit := _is_cell(few, kind).mean()) > LEAST_CHANCE / 2:
            whole = _chequered(cells) if kind in ("chess", "checkers") else 0
            ranked.append((fit + score + whole, score + whole, grid))
    return [(score, grid) for _, score, grid in sorted(ranked, reverse=True)]


def _chequered(cells: Array) -> float:
    """Say, from 0 to 1, whether light and dark squares take turns along all four sides."""
    signed = (grounds(cells) @ LUMA).reshape(8, 8) * (-1) ** np.indices((8, 8)).sum(0)
    sides = np.array([signed[0], signed[-1], signed[:, 0], signed[:, -1]])
    # The medians overlook squares that are highlighted.
    contrasts = np.median(sides[:, 1:] + sides[:, :-1], axis=1)
    usual = np.median(signed[:, 1:] + signed[:, :-1])
    return float(np.clip(contrasts * usual / (usual**2 + FAINTEST**2), 0, 1).min())


def _is_cell(cells: Array, kind: str) -> Array:
    return 1 - np.exp(log_chances(outputs(cells), kind)[:, 0])


def _chance(decoded: Decoded) -> float:
    """Average the cells' chances. Any table has empty cells, so the pieces must do as well."""
    pieces = decoded.chances[decoded.symbols != EMPTY]
    return float(min(decoded.chances.mean(), pieces.mean() if len(pieces) else 1))


def _is_possible(decoded: Decoded, kind: str) -> bool:
    """Only Go starts with no pieces, and Othello starts with four in the centre."""
    is_piece = decoded.symbols != EMPTY
    if kind == "othello":
        return bool(is_piece.reshape(8, 8)[3:5, 3:5].sum() > 2)
    return kind == "go" or bool(is_piece.any())


def _moved(grid: Grid, across: float, down: float) -> Grid:
    return grid._replace(
        left=grid.left + across * grid.cell_width, top=grid.top + down * grid.cell_height
    )


def _ringed(grid: Grid, rings: int) -> Grid:
    """Add rings of cells around a grid, or take some away."""
    return _moved(grid, -rings, -rings)._replace(size=grid.size + 2 * rings)


def _slid(picture: Image.Image, grid: Grid) -> tuple[Grid, bool]:
    """Move a Go board's grid to take in the most points, and say whether still more lie outside."""
    size, around = grid.size, _ringed(grid, SLIDE)
    points = _is_cell(crops(picture, around), "go").reshape(around.size, -1)
    sums = sliding_window_view(points, (size, size)).sum((2, 3))
    down, across = divmod(int(sums.argmax()), len(sums))
    lines = (points[down : down + size].mean(0), points[:, across : across + size].mean(1))
    is_part = all((each > LEAST_CHANCE).sum() > size for each in lines)
    return _moved(grid, across - SLIDE, down - SLIDE), is_part


def _distinct(proposals: Proposals, cells: float = 0.2) -> Proposals:
    """Sort grids by score, less any of a better one's pitch that lie within `cells` of it."""
    kept: Proposals = []
    for score, grid in sorted(proposals, reverse=True):
        others = np.array([other for _, other in kept]).reshape(-1, len(grid))
        gaps = abs(others - grid) / grid.cell_width
        is_near = (gaps[:, :2].max(1) < cells) & (gaps[:, 2:4].max(1) * grid.size < 0.2)
        if not is_near.any():
            kept.append((score, grid))
    return kept
