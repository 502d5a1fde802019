"""Convolution with 3x3 filters by Winograd's minimal filtering, F(3x3, 3x3) (Lavin and Gray, 2016).

The board is cut into tiles of 3x3 cells. A tile with its border and a filter are each transformed
into 5x5 points, multiplied point by point, and transformed back. That takes 25 multiplications for
each pair of channels, where the direct way takes 81. The transforms are those of interpolating a
polynomial at 0, 1, -1, 2 and infinity. Vectors run along the channels.
"""

from typing import Any

import numpy as np

from games.compiler import Array, Struct, inline, record_type, routine
from games.compiler.floats import WIDTH, Floats, load, multiply, padded, store

TILE, SPAN = 3, 5
POINTS = SPAN * SPAN
FILTER_TRANSFORM = np.array([[3, 0, 0], [-3, -3, -3], [-1, 1, -1], [1, 2, 4], [0, 0, 6]]) / 6


class Convolution:
    """The fields of a record for one thread's work. Boards are by row, column and channel."""

    inputs: Array
    """The board, starting at row 1 and column 1. All around it must stay zero."""
    factors: Array
    """The transformed inputs, by point, tile and channel."""
    products: Array
    outputs: Array
    """The result, starting at row 0 and column 0. Any cells beyond the board mean nothing."""


def convolution_type(rows: int, columns: int, inputs: int, outputs: int) -> np.dtype[Any]:
    """Lay a `Convolution` out for a board, and for at most so many channels in and out."""
    down, across = -(-rows // TILE), -(-columns // TILE)
    return record_type(
        Convolution,
        inputs=(np.float32, (TILE * down + 2, TILE * across + 2, padded(inputs))),
        factors=(np.float32, (POINTS, down * across, padded(inputs))),
        products=(np.float32, (POINTS, down * across, padded(outputs))),
        outputs=(np.float32, (TILE * down, TILE * across, padded(outputs))),
    )


def transform_filters(filters: Array) -> Array:
    """Take filters by output, row, column and input. Return them by point, input and output."""
    both_ways = np.kron(FILTER_TRANSFORM, FILTER_TRANSFORM)
    return np.einsum("pt,oti->pio", both_ways, filters.reshape(len(filters), TILE * TILE, -1))


@inline
def convolve(work: Convolution, filters: Struct) -> None:
    """Fill `work.outputs` from `work.inputs`, with filters that are already transformed."""
    _transform_inputs(work, filters.shape[1])
    multiply(work.products, work.factors, filters)
    _transform_products(work)


@inline
def _to_points(a: Floats, b: Floats, c: Floats, d: Floats, e: Floats) -> tuple[Floats, ...]:
    odd = d - b
    return 2 * (a - c) + odd, odd - (b + c), 3 * (b - c) + odd, odd, (e - c) - 2 * odd


@inline
def _to_cells(a: Floats, b: Floats, c: Floats, d: Floats, e: Floats) -> tuple[Floats, ...]:
    even = b + c
    return a + even + d, 2 * d + (b - c), 4 * d + (even + e)


@inline
def _input_row(work: Convolution, row: int, left: int, channel: int) -> tuple[Floats, ...]:
    return _to_points(
        load(work.inputs, (row, left, channel)),
        load(work.inputs, (row, left + 1, channel)),
        load(work.inputs, (row, left + 2, channel)),
        load(work.inputs, (row, left + 3, channel)),
        load(work.inputs, (row, left + 4, channel)),
    )


@inline
def _product_row(work: Convolution, row: int, tile: int, channel: int) -> tuple[Floats, ...]:
    return _to_cells(
        load(work.products, (SPAN * row, tile, channel)),
        load(work.products, (SPAN * row + 1, tile, channel)),
        load(work.products, (SPAN * row + 2, tile, channel)),
        load(work.products, (SPAN * row + 3, tile, channel)),
        load(work.products, (SPAN * row + 4, tile, channel)),
    )


@routine
def _transform_inputs(work: Convolution, channels: int) -> None:
    """Transform each tile along its rows, and then along its columns."""
    across = work.outputs.shape[1] // TILE
    for tile in range(work.factors.shape[1]):
        top, left = TILE * (tile // across), TILE * (tile % across)
        for channel in range(0, channels, WIDTH):
            a = _input_row(work, top, left, channel)
            b = _input_row(work, top + 1, left, channel)
            c = _input_row(work, top + 2, left, channel)
            d = _input_row(work, top + 3, left, channel)
            e = _input_row(work, top + 4, left, channel)
            for column in range(SPAN):
                points = _to_points(a[column], b[column], c[column], d[column], e[column])
                for row in range(SPAN):
                    store(work.factors, (SPAN * row + column, tile, channel), points[row])


@routine
def _transform_products(work: Convolution) -> None:
    across = work.outputs.shape[1] // TILE
    for tile in range(work.products.shape[1]):
        top, left = TILE * (tile // across), TILE * (tile % across)
        for channel in range(0, work.products.shape[2], WIDTH):
            a = _product_row(work, 0, tile, channel)
            b = _product_row(work, 1, tile, channel)
            c = _product_row(work, 2, tile, channel)
            d = _product_row(work, 3, tile, channel)
            e = _product_row(work, 4, tile, channel)
            for column in range(TILE):
                cells = _to_cells(a[column], b[column], c[column], d[column], e[column])
                for row in range(TILE):
                    store(work.outputs, (top + row, left + column, channel), cells[row])
