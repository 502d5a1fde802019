"""`python -m arena.pictures.training FOLDER`: draws the boards, and fits the network to them."""

import sys
from pathlib import Path
from random import Random
from typing import Annotated, Any

import numpy as np
import torch
import typer
from torch import nn
from torch.nn import functional

from arena.pictures import network
from arena.pictures.network import CONVOLUTIONS, CROP, HEADS, HIDDEN, LABELS, NO_CELL, WHITENESS
from arena.pictures.training.boards import SKETCHES
from arena.pictures.training.pieces import Artwork
from engines.weights import Arrays, Weights
from games.arranging import EMPTY
from games.compiler import Array

SHARES = {"chess": 0.45, "checkers": 0.15, "othello": 0.07, "go": 0.16, "tiles": 0.17}
BATCH, RATE, DECAY, SMOOTHING = 128, 0.004, 0.05, 0.01
UNKNOWN = -100
"""The target that torch's cross-entropy skips."""


def targets(kind: str, label: str) -> list[int]:
    """Return what each head should say of a cell, and then whether it is a White chessman.

    To the other heads it is no cell, unless their boards have cells that look just like it.
    """
    alike = [kind]
    if label == EMPTY and kind != "go":
        alike = [each for each in LABELS if each != "go"]
    elif label in ("disc", "ringed", "king"):
        alike = ["checkers", "othello", "go"]
    elif label == NO_CELL:
        alike = [*LABELS]  # Half a cell of one game can be a whole cell of another.
    heads = [
        names.index(label.lower()) if each == kind else UNKNOWN if each in alike else 0
        for each, names in LABELS.items()
    ]
    return [*heads, int(label.isupper()) if kind == "chess" and label.isalpha() else UNKNOWN]


def draw(artwork: Artwork, boards: int, seed: int) -> tuple[Array, Array]:
    """Return the crops of some boards, and their `targets`."""
    chance, cells, wanted = Random(seed), [], []
    for kind in chance.choices([*SHARES], [*SHARES.values()], k=boards):
        found, labels = SKETCHES[kind](artwork, chance).samples()
        cells.append(found)
        wanted += [targets(kind, label) for label in labels]
    return np.concatenate(cells), np.array(wanted)


def build() -> Any:
    """Make the network of `network.outputs`, with batch normalisation after each convolution."""
    layers, planes, side = [], network.PLANES, CROP
    for filters, size, stride in CONVOLUTIONS:
        convolution = nn.Conv2d(planes, filters, size, stride, 1, bias=False)
        layers += [convolution, nn.BatchNorm2d(filters), nn.ReLU(inplace=True)]
        planes, side = filters, side // stride
    layers += [nn.Flatten(), nn.Dropout(0.15), nn.Linear(planes * side**2, HIDDEN), nn.ReLU()]
    model = nn.Sequential(*layers, nn.Linear(HIDDEN, WHITENESS + 1))
    return model.to(memory_format=torch.channels_last)


def export(model: Any) -> Arrays:
    """Fold the normalisation into the convolutions, and put the channels last."""
    arrays = {}
    for index in range(len(CONVOLUTIONS)):
        fused = nn.utils.fuse_conv_bn_eval(model[3 * index].eval(), model[3 * index + 1].eval())
        arrays[f"kernel{index}"] = fused.weight.permute(2, 3, 1, 0).flatten(0, 2)
        arrays[f"bias{index}"] = fused.bias
    hidden, output = model[-3], model[-1]
    by_channel = hidden.weight.reshape(HIDDEN, CONVOLUTIONS[-1][0], -1)
    arrays |= {"hidden": by_channel.permute(2, 1, 0).flatten(0, 1), "hidden_bias": hidden.bias}
    arrays |= {"output": output.weight.T, "output_bias": output.bias}
    return {name: each.detach().contiguous().half().numpy() for name, each in arrays.items()}


def loss_of(found: Any, wanted: Any) -> Any:
    total = sum(
        functional.cross_entropy(
            found[:, head], wanted[:, at], reduction="sum", label_smoothing=SMOOTHING / 5
        )
        for at, head in enumerate(HEADS.values())
    )
    is_piece = wanted[:, -1] != UNKNOWN
    is_white = wanted[is_piece, -1] * (1 - SMOOTHING) + SMOOTHING / 2
    odds = found[is_piece, WHITENESS]
    total += functional.binary_cross_entropy_with_logits(odds, is_white, reduction="sum")
    return total / len(found)


def fit(cells: Array, wanted: Array, epochs: int, seed: int) -> Any:
    torch.manual_seed(seed)
    model, chance, batches = build(), np.random.default_rng(seed), len(cells) // BATCH
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, RATE, epochs * batches, pct_start=0.1)
    is_number = wanted[:, [*LABELS].index("tiles")] > LABELS["tiles"].index(EMPTY)
    for epoch in range(epochs):
        total = 0.0
        for batch in chance.permutation(len(cells))[: batches * BATCH].reshape(batches, BATCH):
            seen, is_mirrored = cells[batch], (chance.random(BATCH) < 0.5) & ~is_number[batch]
            seen[is_mirrored] = seen[is_mirrored, :, ::-1]
            with torch.autocast("cpu", torch.bfloat16):
                found = model(torch.from_numpy(network.planes(seen)).permute(0, 3, 1, 2))
            loss = loss_of(found.float(), torch.from_numpy(wanted[batch]))
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
            total += loss.item()
        print(f"epoch {epoch + 1}: loss {total / batches:.4f}", file=sys.stderr)
    return model.eval()


def main(
    folder: Annotated[Path, typer.Argument(help="Where the fonts and pieces were unpacked.")],
    out: Path = Path("pictures.npz"),
    boards: int = 36_000,
    epochs: int = 4,
    seed: int = 1,
) -> None:
    """Train the network that reads pictures of boards. `assets/README.md` lists what it needs."""
    model = fit(*draw(Artwork(folder), boards, seed), epochs, seed)
    options = f"--boards {boards} --epochs {epochs} --seed {seed}"
    command = f"python -m arena.pictures.training FOLDER {options}"
    Weights("pictures", export(model), {"command": command, "seed": seed}).save(out)


if __name__ == "__main__":
    typer.run(main)
