"""The convolutional network that says what a cell holds. NumPy runs it, and `training/` fits it.

One trunk serves every kind of board. Each kind has its own softmax over its own labels, since a
ring is a hint in Othello but a man in checkers.
"""

from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image

import assets
from engines.weights import Arrays, Weights
from games.arranging import EMPTY
from games.compiler import Array

WEIGHTS = Path(assets.__file__).parent / "pictures.npz"
CROP, CELL = 32, 28
"""The pixels across what the network sees, and across the cell in the middle of that."""
CONVOLUTIONS = ((32, 4, 2), (32, 3, 1), (64, 3, 2), (64, 3, 1), (96, 3, 2))
"""The filters, kernel size and stride of each layer. All are padded by one pixel."""
PLANES, HIDDEN = 4, 128
LUMA = np.array([0.299, 0.587, 0.114], np.float32)
LEAST_CONTRAST = 0.04
"""Keeps the noise of a plain cell from being stretched into a pattern."""

NO_CELL = "no cell"
"""The label of anything but a whole cell of that kind of board, in the middle of the crop."""
LABELS = {
    "chess": (NO_CELL, EMPTY, *"pnbrqk"),
    "checkers": (NO_CELL, EMPTY, "disc", "ringed", "king"),
    "othello": (NO_CELL, EMPTY, "disc"),
    "go": (NO_CELL, EMPTY, "disc"),
    "tiles": (NO_CELL, EMPTY, *map(str, range(1, 16))),
}
_ENDS = [*accumulate(map(len, LABELS.values()))]
HEADS = {kind: slice(end - len(LABELS[kind]), end) for kind, end in zip(LABELS, _ENDS, strict=True)}
WHITENESS = _ENDS[-1]
"""The last output: the log odds that a chess piece is White's."""


class Grid(NamedTuple):
    """Where a board of `size` by `size` cells lies, in pixels. A Go stone fills a cell."""

    left: float
    top: float
    cell_width: float
    cell_height: float
    size: int


def crops(picture: Image.Image, grid: Grid, zoom: float = 1) -> Array:
    """Cut out every cell, row by row. With a `zoom`, only its middle."""
    stride = round(CELL * zoom)
    side = stride * (grid.size - 1) + CROP
    reach = np.array([grid.cell_width, grid.cell_height]) * side / stride
    low = np.array(grid[:2]) + (np.array(grid[2:4]) * grid.size - reach) / 2
    corner, end = np.floor(low), np.ceil(low + reach)
    part = picture.crop((*corner, *end))  # Unlike `resize`, this may reach past the picture's edge.
    box = (*(low - corner), *(low + reach - corner))
    pixels = np.asarray(part.resize((side, side), Image.Resampling.BILINEAR, box, 2.0))
    windows = sliding_window_view(pixels, (CROP, CROP, 3))[::stride, ::stride]
    return windows.reshape(-1, CROP, CROP, 3)


def planes(cells: Array) -> Array:
    """Return the network's input: each crop's colours at a standard contrast, and its luma."""
    colours = cells.reshape(len(cells), -1, 3) * np.float32(1 / 255)
    luma = colours @ LUMA - 0.5
    colours -= np.full((1, CROP**2), CROP**-2, np.float32) @ colours
    colours /= np.sqrt(np.square(colours).mean((1, 2), keepdims=True)) + LEAST_CONTRAST
    return np.dstack([colours, 3 * luma]).reshape(-1, CROP, CROP, PLANES)


def outputs(cells: Array, weights: Arrays | None = None) -> Array:
    """Run the network on some crops."""
    weights, layer = weights or _shipped(), planes(cells)
    for index, (filters, size, stride) in enumerate(CONVOLUTIONS):
        padded = np.pad(layer, ((0, 0), (1, 1), (1, 1), (0, 0)))
        patches = sliding_window_view(padded, (size, size, layer.shape[3]), (1, 2, 3))
        patches = patches[:, ::stride, ::stride]
        kernel = weights[f"kernel{index}"]
        sums = patches.reshape(-1, len(kernel)) @ kernel + weights[f"bias{index}"]
        layer = np.maximum(sums, 0).reshape(*patches.shape[:3], filters)
    hidden = layer.reshape(len(cells), -1) @ weights["hidden"] + weights["hidden_bias"]
    return np.maximum(hidden, 0) @ weights["output"] + weights["output_bias"]


def log_chances(found: Array, kind: str) -> Array:
    """Turn outputs into the log probability of each of a kind's `LABELS`."""
    logits = found[:, HEADS[kind]]
    return logits - np.logaddexp.reduce(logits, axis=1, keepdims=True)


@cache
def _shipped() -> Arrays:
    return {name: each.astype(np.float32) for name, each in Weights.read(WEIGHTS).arrays.items()}
