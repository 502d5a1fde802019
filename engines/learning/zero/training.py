"""The residual network in torch: for training, and for self-play on a GPU."""

import math
from typing import NamedTuple

import numpy as np
import torch
from torch.nn import functional

from engines.evaluation import residual
from engines.learning.zero.samples import Minibatch, boards_of
from engines.weights import Arrays
from games.compiler import Array
from games.encoding import Encoding, no_owners

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
HAS_GPU = DEVICE.type == "cuda"
HAS_BFLOAT = (
    torch.cuda.is_bf16_supported(including_emulation=False)
    if HAS_GPU
    else torch.cpu._is_avx512_bf16_supported()
)
"""Whether the device has instructions for 16-bit floats. Without them, they would be slower."""
POLICY_WEIGHT, VALUE_WEIGHT, OWNERSHIP_WEIGHT = 1.0, 1.5, 2.0
WEIGHT_DECAY, WARM_UP_STEPS, LARGEST_GRADIENT = 0.03, 50, 2.0
AVERAGED_STEPS, AVERAGED_SHARE = 400, 0.1
"""The average of the weights reaches back this many steps, or this share of them if fewer."""
MASKED_LOGIT = -1e4
ZERO_INITIALISED = ("second", "pooled", "policy", "pass", "value", "ownership")
"""Each block starts by passing its input on, so the network needs no normalising layers."""


class Outputs(NamedTuple):
    """All are from the mover's side. The last two become -1 to 1 under tanh."""

    logits: torch.Tensor
    value: torch.Tensor
    ownership: torch.Tensor


def initial_weights(encoding: Encoding, blocks: int, channels: int, seed: int) -> Arrays:
    """He initialisation, except for the layers that start at zero."""
    random, arrays = np.random.default_rng(seed), {}
    for name, shape in residual.shapes(encoding, blocks, channels).items():
        deviation = 0 if name.startswith(ZERO_INITIALISED) else math.sqrt(2 / shape[1])
        arrays[name] = random.normal(0, deviation, shape).astype(np.float32)
        arrays[f"{name}.bias"] = np.zeros(shape[0], np.float32)
    return arrays


def transplant(trained: Arrays, initial: Arrays) -> None:
    """Copy a network into initial weights that are at least as wide and deep, as Net2Net does.

    The old channels give the new ones no weight, and new blocks pass their input on. So the larger
    network at first gives the same outputs, and every new weight can still learn.
    """
    for name, old in trained.items():
        taps = residual.TAPS if old.ndim == 2 and name.startswith(residual.FILTERS) else 1
        old_rows = old.reshape(len(old), taps, -1)
        rows = initial[name][: len(old)].reshape(len(old), taps, -1)
        rows[:] = 0
        rows[..., : old_rows.shape[-1]] = old_rows


def forward(weights: dict[str, torch.Tensor], boards: torch.Tensor) -> Outputs:
    """Boards are laid out by row, column and channel."""

    def convolve(name: str, inputs: torch.Tensor) -> torch.Tensor:
        filters = weights[name].unflatten(1, (3, 3, -1)).permute(0, 3, 1, 2)
        biases = weights[f"{name}.bias"]
        outputs = functional.conv2d(inputs.permute(0, 3, 1, 2), filters, biases, padding=1)
        return outputs.permute(0, 2, 3, 1)

    def dense(name: str, inputs: torch.Tensor) -> torch.Tensor:
        return functional.linear(inputs, weights[name], weights[f"{name}.bias"])

    trunk = convolve("stem", boards)
    for block in range(residual.size_of(weights)[0]):
        inner = convolve(f"first.{block}", trunk.relu()).relu()
        # Global pooling tells every cell about the whole board, which filters alone reach slowly.
        whole = dense(f"pooled.{block}", inner.mean((1, 2)))[:, None, None]
        trunk = trunk + convolve(f"second.{block}", inner) + whole
    cells = trunk.relu().flatten(1, 2)
    whole = cells.mean(1)
    on_cells = dense("policy", cells).swapaxes(1, 2).flatten(1)
    return Outputs(
        logits=torch.hstack([on_cells, dense("pass", whole)]),
        value=dense("value", dense("summary", whole).relu())[:, 0],
        ownership=dense("ownership", cells)[..., 0],
    )


class Network:
    """Weights on the device."""

    def __init__(self, encoding: Encoding, arrays: Arrays) -> None:
        torch.set_num_threads(1)
        self.encoding = encoding
        self.weights = {name: torch.tensor(each, device=DEVICE) for name, each in arrays.items()}

    def outputs(self, boards: Array) -> Outputs:
        with torch.autocast(DEVICE.type, torch.bfloat16, enabled=HAS_BFLOAT):
            outputs = forward(self.weights, _tensor(boards))
        return Outputs(*(each.float() for each in outputs))

    def evaluate(self, words: Array) -> tuple[Array, Array]:
        """Return the values for a search to back up, and the logits."""
        with torch.inference_mode():
            outputs = self.outputs(boards_of(self.encoding, words))
            lead = (2 * outputs.ownership.tanh().mean(1)).tanh()
            values = outputs.value.tanh().lerp(lead, residual.ownership_share(self.encoding))
        return values.cpu().numpy(), outputs.logits.cpu().numpy()


class Trainer(Network):
    """A network with its optimiser, and a moving average of its weights (Polyak averaging).

    The average is what plays. Most of the noise of the latest steps cancels in it.
    """

    def __init__(self, encoding: Encoding, arrays: Arrays) -> None:
        super().__init__(encoding, arrays)
        self._average = {name: each.clone() for name, each in self.weights.items()}
        self._parameters = [each.requires_grad_() for each in self.weights.values()]
        self._optimiser = torch.optim.AdamW(self._parameters, weight_decay=WEIGHT_DECAY, fused=True)
        self._steps = 0

    def arrays(self) -> Arrays:
        return {name: each.cpu().numpy().copy() for name, each in self._average.items()}

    def use_threads(self, threads: int) -> None:
        torch.set_num_threads(threads)

    def validation_loss(self, batch: Minibatch) -> float:
        with torch.inference_mode():
            return float(self._loss(batch))

    def step(self, batch: Minibatch, rate: float) -> None:
        """Take a step of AdamW, with learning-rate warm-up and gradient clipping."""
        self._steps += 1
        self._optimiser.param_groups[0]["lr"] = rate * min(self._steps / WARM_UP_STEPS, 1)
        self._optimiser.zero_grad()
        torch.autograd.backward(self._loss(batch))
        torch.nn.utils.clip_grad_norm_(self._parameters, LARGEST_GRADIENT)
        self._optimiser.step()
        reach = min(1 + AVERAGED_SHARE * self._steps, AVERAGED_STEPS)
        for name, average in self._average.items():
            average.lerp_(self.weights[name].detach(), 1 / reach)

    def _loss(self, batch: Minibatch) -> torch.Tensor:
        """AlphaZero's policy and value losses, and KataGo's auxiliary loss on ownership."""
        outputs, shares = self.outputs(batch.boards), _tensor(batch.shares)
        logits = outputs.logits.masked_fill(shares < 0, MASKED_LOGIT)
        loss = POLICY_WEIGHT * functional.cross_entropy(logits, shares.clip(min=0))
        loss += VALUE_WEIGHT * _binary_cross_entropy(outputs.value, batch.values)
        if self.encoding.owners is not no_owners:
            loss += OWNERSHIP_WEIGHT * _binary_cross_entropy(outputs.ownership, batch.owners)
        return loss


def _binary_cross_entropy(outputs: torch.Tensor, targets: Array) -> torch.Tensor:
    """The cross-entropy between `tanh(outputs)` and targets from -1 to 1."""
    return functional.binary_cross_entropy_with_logits(2 * outputs, (_tensor(targets) + 1) / 2)


def _tensor(array: Array) -> torch.Tensor:
    return torch.from_numpy(array).to(DEVICE).float()
