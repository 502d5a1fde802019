"""The residual network's forward pass, compiled, for one position at a time.

The weights are copied into a record, so their sizes are constants to the compiler, and a network of
another shape compiles another kernel, once. Channels are padded with zeros to whole vectors. Each
matrix is stored by input and then output, which is the transpose of what a file holds.
"""

from functools import cache
from typing import Any

import numpy as np

from engines.evaluation import residual
from engines.evaluation.residual import VALUE_UNITS
from engines.evaluation.winograd import (
    POINTS,
    Convolution,
    convolution_type,
    convolve,
    transform_filters,
)
from engines.memory import aligned_zeros
from engines.weights import Weights
from games.compiler import Array, Struct, Token, inline, kernel, record_type, routine, struct
from games.compiler.casts import float32, int64, uint64
from games.compiler.floats import (
    WIDTH,
    Floats,
    at_least,
    load,
    loose_add,
    multiply,
    padded,
    store,
    zeros,
)
from games.compiler.intrinsics import lowest_index
from games.encoding import WORD, Encoding
from games.errors import InputError
from games.position import Position

TANH_LIMIT = 4.97
"""Where the approximation in `_tanh` reaches 1."""


class Parameters:
    """The fields of the record that holds the weights. A layer has `weights` and `biases`."""

    stem: Struct
    blocks: Array
    """Each has the layers `first`, `second` and `pooled`."""
    by_cell: Struct
    """The layer that gives each cell its ownership, and then its policy for each action plane."""
    by_board: Struct
    """The layer that gives the value head's hidden units, and then the policy for passing."""
    value: Struct
    images: Array
    """By symmetry: where each cell goes."""
    ownership_share: float


class Activations:
    """The fields of the record in which one thread evaluates. The last three are the results."""

    convolution: Convolution
    trunk: Array
    """By row, column and channel."""
    cells: Array
    """The trunk's end, by cell and channel."""
    mean: Array
    """Each channel's mean over the board."""
    pooled: Array
    by_cell: Array
    by_board: Array
    value: Array
    owners: Array
    """By cell, from 1 if the mover will own it to -1."""
    logits: Array
    has_overflowed: bool


class ResidualNetwork:
    """Weights made ready for `forward`. Threads may share it, each with its own activations."""

    def __init__(self, encoding: Encoding, weights: Weights) -> None:
        residual.check(encoding, weights)
        self.encoding, self._source = encoding, weights.source
        size = residual.size_of(weights.arrays)
        parameters_type, self._activations_type = _record_types(encoding, *size)
        self.parameters = aligned_zeros(1, parameters_type)[0]
        _install(self.parameters, weights)
        self.parameters["images"] = encoding.cell_images
        self.parameters["ownership_share"] = residual.ownership_share(encoding)
        self._activations = self.new_activations()

    def new_activations(self) -> Struct:
        return aligned_zeros(1, self._activations_type)[0]

    def evaluate(self, words: Array, symmetry: int = 0) -> tuple[Array, Array, Array]:
        """Return the values, logits and owners of a stack of positions. It serves one thread."""
        encoding, activations = self.encoding, self._activations
        values, logits, owners = (
            np.empty((len(words), *shape), np.float32)
            for shape in ((), (encoding.actions,), (encoding.cells,))
        )
        _evaluate(self.parameters, activations, words, symmetry, values, logits, owners)
        self.check_overflow(activations)
        return values, logits, owners

    def owners(self, position: Position) -> Array:
        """Estimate who gets each cell, from 1 for the mover to -1, over all the symmetries."""
        words = np.zeros((1, self.encoding.words), np.uint64)
        _describe(self.encoding.token, position.state, words[0])
        symmetries = range(len(self.encoding.cell_images))
        return np.mean([self.evaluate(words, symmetry)[2][0] for symmetry in symmetries], axis=0)

    def check_overflow(self, activations: Struct) -> None:
        if activations["has_overflowed"]:
            fault = "its numbers are so large that they overflow"
            raise InputError(f"{self._source} is damaged: {fault}")


@cache
def _record_types(encoding: Encoding, blocks: int, channels: int) -> tuple[Any, Any]:
    def floats(*shape: int) -> tuple[Any, tuple[int, ...]]:
        return np.float32, (*shape[:-1], padded(shape[-1]))

    def layer(*shape: int) -> np.dtype[Any]:
        return struct(weights=floats(*shape), biases=floats(shape[-1]))

    inputs, heads, board = (
        encoding.planes + 1,
        1 + encoding.action_planes,
        (encoding.rows, encoding.columns),
    )
    filters = layer(POINTS, channels, channels)
    block = struct(first=filters, second=filters, pooled=layer(channels, channels))
    parameters = record_type(
        Parameters,
        stem=layer(POINTS, inputs, channels),
        blocks=(block, (blocks,)),
        by_cell=layer(channels, heads),
        by_board=layer(channels, VALUE_UNITS + 1),
        value=layer(VALUE_UNITS, 1),
        images=(np.int32, encoding.cell_images.shape),
    )
    activations = record_type(
        Activations,
        convolution=convolution_type(*board, max(inputs, channels), channels),
        trunk=floats(*board, channels),
        cells=floats(encoding.cells, channels),
        mean=floats(1, channels),
        pooled=floats(1, channels),
        by_cell=floats(encoding.cells, heads),
        by_board=floats(1, VALUE_UNITS + 1),
        value=floats(1, 1),
        owners=floats(encoding.cells),
        logits=(np.float32, encoding.actions),
    )
    return parameters, activations


def _install(parameters: Struct, weights: Weights) -> None:
    def fill(layer: Struct, *names: str) -> None:
        matrix = np.vstack([weights.arrays[name] for name in names])
        is_dense = layer["weights"].ndim == 2
        layer["weights"][..., : len(matrix)] = matrix.T if is_dense else transform_filters(matrix)
        layer["biases"][: len(matrix)] = np.hstack(
            [weights.arrays[f"{name}.bias"] for name in names]
        )

    fill(parameters["stem"], "stem")
    for number, block in enumerate(parameters["blocks"]):
        for name in block.dtype.names:
            fill(block[name], f"{name}.{number}")
    fill(parameters["by_cell"], "ownership", "policy")
    fill(parameters["by_board"], "summary", "pass")
    fill(parameters["value"], "value")


@kernel
def _describe(encoding: Token, state: Struct, words: Array) -> None:
    encoding.describe(state, int64(state.player), words)


@kernel
def _evaluate(
    parameters: Parameters,
    work: Activations,
    words: Array,
    symmetry: int,
    values: Array,
    logits: Array,
    owners: Array,
) -> None:
    for number in range(len(words)):
        values[number] = forward(parameters, work, words[number], symmetry)
        for action in range(logits.shape[1]):
            logits[number, action] = work.logits[action]
        for cell in range(owners.shape[1]):
            owners[number, cell] = work.owners[cell]


@routine
def forward(parameters: Parameters, work: Activations, words: Array, symmetry: int) -> float:
    """Evaluate what `describe` gave, as seen under a symmetry. Return the value for a search."""
    images = parameters.images[symmetry]
    _unpack(work, words, images, parameters.stem.weights.shape[1] - 1)
    convolve(work.convolution, parameters.stem.weights)
    _start_trunk(work, parameters.stem)
    for number in range(len(parameters.blocks)):
        block = parameters.blocks[number]
        convolve(work.convolution, block.first.weights)
        _activate_and_pool(work, block.first)
        multiply(work.pooled, work.mean, block.pooled.weights)
        convolve(work.convolution, block.second.weights)
        _add_to_trunk(work, block)
    _end_trunk(work)
    multiply(work.by_cell, work.cells, parameters.by_cell.weights)
    multiply(work.by_board, work.mean, parameters.by_board.weights)
    _read_cells(work, parameters.by_cell, images)
    work.logits[-1] = work.by_board[0, VALUE_UNITS] + parameters.by_board.biases[VALUE_UNITS]
    return _read_value(work, parameters)


@inline
def _unpack(work: Activations, words: Array, images: Array, planes: int) -> None:
    """Give each plane a channel, and add one of ones that shows where the board ends."""
    inputs, (rows, columns, _) = work.convolution.inputs, work.trunk.shape
    for row in range(rows):
        for column in range(columns):
            for channel in range(0, planes, WIDTH):
                store(inputs, (row + 1, column + 1, channel), zeros())
            inputs[row + 1, column + 1, planes] = 1
    words_in_plane = -(-len(images) // WORD)
    for word in range(planes * words_in_plane):
        bits, first_cell = words[word], WORD * (word % words_in_plane)
        while bits:
            cell = first_cell + int64(lowest_index(bits))
            if cell < len(images):
                row, column = divmod(int64(images[cell]), columns)
                inputs[row + 1, column + 1, word // words_in_plane] = 1
            bits &= bits - uint64(1)


@inline
def _start_trunk(work: Activations, stem: Struct) -> None:
    rows, columns, channels = work.trunk.shape
    for channel in range(0, channels, WIDTH):
        biases = load(stem.biases, (channel,))
        for row in range(rows):
            for column in range(columns):
                trunk = load(work.convolution.outputs, (row, column, channel)) + biases
                store(work.trunk, (row, column, channel), trunk)
                store(work.convolution.inputs, (row + 1, column + 1, channel), at_least(trunk, 0))


@inline
def _activate_and_pool(work: Activations, layer: Struct) -> None:
    rows, columns, channels = work.trunk.shape
    for channel in range(0, channels, WIDTH):
        biases, total = load(layer.biases, (channel,)), zeros()
        for row in range(rows):
            for column in range(columns):
                inner = at_least(load(work.convolution.outputs, (row, column, channel)) + biases, 0)
                store(work.convolution.inputs, (row + 1, column + 1, channel), inner)
                total = total + inner
        store(work.mean, (0, channel), total * (1 / (rows * columns)))


@inline
def _add_to_trunk(work: Activations, block: Struct) -> None:
    rows, columns, channels = work.trunk.shape
    for channel in range(0, channels, WIDTH):
        biases = load(block.second.biases, (channel,)) + load(block.pooled.biases, (channel,))
        everywhere = biases + load(work.pooled, (0, channel))
        for row in range(rows):
            for column in range(columns):
                place = row, column, channel
                trunk = load(work.trunk, place) + load(work.convolution.outputs, place) + everywhere
                store(work.trunk, place, trunk)
                store(work.convolution.inputs, (row + 1, column + 1, channel), at_least(trunk, 0))


@inline
def _end_trunk(work: Activations) -> None:
    rows, columns, channels = work.trunk.shape
    for channel in range(0, channels, WIDTH):
        total = zeros()
        for row in range(rows):
            for column in range(columns):
                cell = at_least(load(work.trunk, (row, column, channel)), 0)
                store(work.cells, (row * columns + column, channel), cell)
                total = total + cell
        store(work.mean, (0, channel), total * (1 / (rows * columns)))


@inline
def _read_cells(work: Activations, layer: Struct, images: Array) -> None:
    """Fill in the owners and the cells' logits, turning the board back."""
    cells = len(images)
    for cell in range(cells):
        outputs = work.by_cell[uint64(images[cell])]
        work.owners[cell] = outputs[0] + layer.biases[0]
        for plane in range(len(work.logits) // cells):
            work.logits[plane * cells + cell] = outputs[1 + plane] + layer.biases[1 + plane]
    for cell in range(0, cells, WIDTH):
        store(work.owners, (cell,), _tanh(load(work.owners, (cell,))))


@inline
def _tanh(floats: Floats) -> Floats:
    """Lambert's continued fraction, cut to seven terms. It is within 0.0001."""
    x = 0 - at_least(0 - at_least(floats, -TANH_LIMIT), -TANH_LIMIT)
    square = x * x
    above = 135135 + square * (17325 + square * (378 + square))
    return x * above / (135135 + square * (62370 + square * (3150 + square * 28)))


@inline
def _read_value(work: Activations, parameters: Parameters) -> float:
    """Finish the value head, and blend the cells owned into it."""
    for unit in range(0, VALUE_UNITS, WIDTH):
        hidden = load(work.by_board, (0, unit)) + load(parameters.by_board.biases, (unit,))
        store(work.by_board, (0, unit), at_least(hidden, 0))
    multiply(work.value, work.by_board, parameters.value.weights)
    output, owned, logits = work.value[0, 0] + parameters.value.biases[0], float32(0), float32(0)
    for cell in range(len(work.cells)):
        owned = loose_add(owned, work.owners[cell])
    for action in range(len(work.logits)):
        logits = loose_add(logits, work.logits[action])
    work.has_overflowed |= not np.isfinite(output + owned + logits)
    value, lead = np.tanh(output), np.tanh(2 * owned / len(work.cells))
    return value + parameters.ownership_share * (lead - value)
