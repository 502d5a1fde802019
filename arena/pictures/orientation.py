"""Tells from which side a chess or checkers board is seen."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from arena.pictures.network import CROP, LUMA, Grid, log_chances, outputs
from games.compiler import Array

LEAST_DIGITS = 4
"""This many of the numbers 1 to 8 must be read, each in its place."""
ZONES = (
    *((-0.75, 0.05, -0.02, 0.95), (8.02, 0.05, 8.75, 0.95)),
    *((0.02, 0.02, 0.24, 0.36), (7.76, 0.02, 7.98, 0.36), (0.02, 0.64, 0.24, 0.98)),
)
"""Where a rank's number may stand, in cells: beside the board, or in an outer square's corner."""
CORNER, CORNERS = (0.03, 0.02, 0.25, 0.26), ((0, 0), (0.72, 0), (0, 0.72), (0.72, 0.72))
"""Where a checkers square's number may stand: a zone, and the steps that take it to each corner."""
LEAST_INK = 25
"""How far a digit's luma must be from the paper's, of 255."""


def numbers_run_down(picture: Image.Image, grid: Grid) -> bool | None:
    """Say whether a chessboard's top rank is numbered 1. Return None if no numbers can be read."""
    zones = [(x0, row + y0, x1, row + y1) for x0, y0, x1, y1 in ZONES for row in range(8)]
    read = _digits(picture, grid, zones)
    return _is_first_counted(read, read[:, ::-1])


def numbers_run_up(picture: Image.Image, grid: Grid) -> bool | None:
    """Say whether a checkers board's squares 1 to 8 are at the bottom, or None if unnumbered."""
    top = [(x, y) for y in range(2) for x in range(8) if (x + y) % 2]
    squares = [(7 - x, 7 - y) for x, y in top], top
    zones = [
        [np.tile(np.add(square, corner), 2) + CORNER for corner in CORNERS for square in each]
        for each in squares
    ]
    return _is_first_counted(*(_digits(picture, grid, each) for each in zones))


def advance(is_own: Array, is_theirs: Array) -> float:
    """Say how much further up the board one side stands than the other.

    It is a z-score: pieces scattered at random give about 0, give or take 1.
    """
    heights = np.arange(8)[::-1] - 3.5
    lead = heights @ (is_own.sum(1) - is_theirs.sum(1))
    return float(lead / heights.std() / np.sqrt(max((is_own | is_theirs).sum(), 1)))


def _digits(picture: Image.Image, grid: Grid, zones: Sequence[ArrayLike]) -> Array:
    """Read the digit in each zone, in rows of eight."""
    tiles = []
    for zone in np.array(zones):
        box = np.rint(np.tile(grid[:2], 2) + np.tile(grid[2:4], 2) * zone).tolist()
        tiles.append(_isolated(np.asarray(picture.crop(box)) @ LUMA, not 0 < zone[0] < 8))
    return log_chances(outputs(np.array(tiles)), "tiles").argmax(1).reshape(-1, 8) - 1


def _is_first_counted(first: Array, second: Array) -> bool | None:
    """Say which of two sets of rows has one that counts from 1 to 8, if either has."""
    ours, theirs = ((each == np.arange(1, 9)).sum(1).max() for each in (first, second))
    return bool(ours > theirs) if max(ours, theirs) >= LEAST_DIGITS else None


def _isolated(zone: Array, is_beside: bool) -> Array:
    """Cut out the heaviest blot in a zone, and draw it as the network would see a tile."""
    # A frame's lines run the whole height of a zone beside the board, and so count as paper.
    ink = abs(zone - (np.median(zone, axis=0) if is_beside else np.median(zone)))
    tile = Image.new("RGB", (CROP, CROP), "white")
    if ink.max() > LEAST_INK:
        for _ in "yx":
            weights = (ink * (ink > ink.max() * 0.35)).sum(1)
            runs = np.cumsum(weights == 0)
            ink = ink[(runs == np.bincount(runs, weights).argmax()) & (weights > 0)].T
        mask = Image.fromarray((np.pad(ink, 1) * 255 / ink.max()).astype(np.uint8))
        height = CROP // 2
        width = max(min(round(mask.width * height / mask.height), CROP), 1)
        tile.paste("black", ((CROP - width) // 2, CROP // 4), mask.resize((width, height)))
    return np.asarray(tile)
