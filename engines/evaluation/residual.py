"""A residual convolutional network (ResNet) with policy, value and ownership heads.

`forward` is written once for NumPy's arrays, with which bots play, and torch's tensors, with
which it is trained. Boards are laid out by row, column and channel.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from engines.weights import Weights
from games.compiler import Array
from games.encoding import Encoding, no_owners

TAPS = 3 * 3
VALUE_UNITS = 64
OWNERSHIP_SHARE = 0.15
"""A search's value leans this much on the cells owned, so that a decided game is played well."""


class Outputs(NamedTuple):
    """All are from the mover's side. The last two become -1 to 1 under tanh."""

    logits: Array
    value: Array
    ownership: Array


def shapes(encoding: Encoding, blocks: int, channels: int) -> dict[str, tuple[int, int]]:
    """Give each layer's outputs and inputs. Each also has biases, under its name plus `.bias`."""
    layers = {"stem": (channels, TAPS * (encoding.planes + 1))}
    for block in range(blocks):
        layers[f"first.{block}"] = layers[f"second.{block}"] = (channels, TAPS * channels)
        layers[f"pooled.{block}"] = (channels, channels)
    return layers | {
        "policy": (encoding.action_planes, channels),
        "pass": (1, channels),
        "summary": (VALUE_UNITS, channels),
        "value": (1, VALUE_UNITS),
        "ownership": (1, channels),
    }


def check(encoding: Encoding, weights: Weights) -> None:
    """Refuse weights that are not a whole network for these planes. Any size of board will do."""
    with weights.being_checked():
        size = count_blocks(weights.arrays), max(len(weights.arrays["stem"]), 1)
        layers = shapes(encoding, *size)
        biases = {f"{name}.bias": shape[:1] for name, shape in layers.items()}
        weights.check_layout({name: (np.float32, each) for name, each in (layers | biases).items()})


def count_blocks(weights: Mapping[str, Array]) -> int:
    return sum(name.startswith("first.") for name in weights) // 2


def boards_of(encoding: Encoding, words: Array) -> Array:
    """Unpack positions into bytes, with a last channel of ones that shows where the board ends."""
    boards = np.ones((len(words), encoding.rows, encoding.columns, encoding.planes + 1), np.uint8)
    boards[..., :-1] = encoding.unpack(words).transpose(0, 2, 3, 1)
    return boards


def convolve(boards: Array, weights: Array, biases: Array) -> Array:
    """Apply 3x3 filters in NumPy by im2col: lay each neighbourhood out as a row, and multiply."""
    count, rows, columns, channels = boards.shape
    padded = np.zeros((count, rows + 2, columns + 2, channels), np.float32)
    padded[:, 1:-1, 1:-1] = boards
    windows = np.lib.stride_tricks.sliding_window_view(padded, (3, 3, channels), (1, 2, 3))
    result = windows.reshape(-1, TAPS * channels) @ weights.T
    result += biases
    return result.reshape(count, rows, columns, -1)


def forward(
    weights: Mapping[str, Array],
    boards: Array,
    convolve: Callable[[Array, Array, Array], Array] = convolve,
    join: Callable[[list[Array]], Array] = np.hstack,
) -> Outputs:
    def filtered(name: str, inputs: Array) -> Array:
        return convolve(inputs, weights[name], weights[f"{name}.bias"])

    def dense(name: str, inputs: Array) -> Array:
        return inputs @ weights[name].T + weights[f"{name}.bias"]

    trunk = filtered("stem", boards)
    for block in range(count_blocks(weights)):
        inner = filtered(f"first.{block}", trunk.clip(min=0)).clip(min=0)
        # Global pooling tells every cell about the whole board, which filters alone reach slowly.
        whole = dense(f"pooled.{block}", inner.mean((1, 2)))[:, None, None]
        trunk = trunk + filtered(f"second.{block}", inner) + whole
    cells = trunk.clip(min=0).reshape(len(boards), -1, trunk.shape[-1])
    whole = cells.mean(1)
    on_cells = dense("policy", cells).swapaxes(1, 2).reshape(len(boards), -1)
    return Outputs(
        logits=join([on_cells, dense("pass", whole)]),
        value=dense("value", dense("summary", whole).clip(min=0))[:, 0],
        ownership=dense("ownership", cells)[..., 0],
    )


def search_values(encoding: Encoding, outputs: Outputs) -> Array:
    """Return the values, from -1 to 1, for a search to back up. The outputs are NumPy's."""
    values = np.tanh(outputs.value)
    if encoding.owners is no_owners:
        return values
    lead = np.tanh(2 * np.tanh(outputs.ownership).mean(1))
    return values + OWNERSHIP_SHARE * (lead - values)
