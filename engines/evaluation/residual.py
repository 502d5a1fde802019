"""A residual convolutional network (ResNet) with policy, value and ownership heads.

This is its layout in a file. Bots play by `inference.py`, and `learning/zero/training.py` has the
same network in torch, where it is easiest to read.
"""

import numpy as np

from engines.weights import Arrays, Weights
from games.encoding import Encoding, no_owners

TAPS = 3 * 3
FILTERS = ("stem", "first", "second")
"""The layers that convolve. The others are dense."""
VALUE_UNITS = 64
OWNERSHIP_SHARE = 0.15
"""A search's value leans this much on the cells owned, so that a decided game is played well."""


def shapes(encoding: Encoding, blocks: int, channels: int) -> dict[str, tuple[int, int]]:
    """Give each layer's outputs and inputs. Each also has biases, under its name plus `.bias`.

    A filter's inputs go by row, column and channel. The stem has a channel for each plane, and one
    of ones that shows where the board ends.
    """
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
        layers = shapes(encoding, *size_of(weights.arrays))
        biases = {f"{name}.bias": shape[:1] for name, shape in layers.items()}
        weights.check_layout({name: (np.float32, each) for name, each in (layers | biases).items()})


def ownership_share(encoding: Encoding) -> float:
    return 0 if encoding.owners is no_owners else OWNERSHIP_SHARE


def size_of(arrays: Arrays) -> tuple[int, int]:
    """Count a network's blocks and channels."""
    return sum(name.startswith("first.") for name in arrays) // 2, max(len(arrays["stem"]), 1)
