"""Tells from which side a chess or checkers board is seen."""

import numpy as np
from PIL import Image

from arena.pictures.network import CROP, LUMA, Grid, log_chances, outputs
from games.compiler import Array

LEAST_RANKS = 4
"""This many of the eight ranks' numbers must be read, each in its place."""
ZONES = (
    *((-0.75, 0.05, -0.02, 0.95), (8.02, 0.05, 8.75, 0.95)),
    *((0.02, 0.02, 0.24, 0.36), (7.76, 0.02, 7.98, 0.36), (0.02, 0.64, 0.24, 0.98)),
)
"""Where a rank's number may stand, in cells: beside the board, or in an outer square's corner."""
LEAST_INK = 25
"""How far a digit's luma must be from the paper's, of 255."""


def numbers_run_down(picture: Image.Image, grid: Grid) -> bool | None:
    """Say whether the top rank is numbered 1. Return None if no numbers can be read."""
    digits = []
    for left, top, right, bottom in ZONES:
        for row in range(8):
            xs = (round(grid.left + grid.cell_width * x) for x in (left, right))
            ys = (round(grid.top + grid.cell_height * (row + y)) for y in (top, bottom))
            (x0, x1), (y0, y1) = xs, ys
            zone = np.asarray(picture.crop((x0, y0, x1, y1))) @ LUMA
            digits.append(_isolated(zone, is_beside=not 0 < left < 8))
    read = log_chances(outputs(np.array(digits)), "tiles").argmax(1).reshape(-1, 8) - 1
    down, up = ((read == np.arange(1, 9)[::step]).sum(1).max() for step in (1, -1))
    return bool(down > up) if max(down, up) >= LEAST_RANKS else None


def advance(is_own: Array, is_theirs: Array) -> float:
    """Say how much further up the board one side stands than the other.

    It is a z-score: pieces scattered at random give about 0, give or take 1.
    """
    heights = np.arange(8)[::-1] - 3.5
    lead = heights @ (is_own.sum(1) - is_theirs.sum(1))
    return float(lead / heights.std() / np.sqrt(max((is_own | is_theirs).sum(), 1)))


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
