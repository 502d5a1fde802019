"""Training the residual network in torch, and evaluating large batches with it for self-play."""

import math

import numpy as np
import torch
from torch.nn import functional

from engines.evaluation import residual
from engines.learning.zero.samples import Batch
from engines.weights import Arrays
from games.compiler import Array
from games.encoding import Encoding, no_owners

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
HAS_GPU = DEVICE.type == "cuda"
POLICY_WEIGHT, VALUE_WEIGHT, OWNERSHIP_WEIGHT = 1.0, 1.5, 2.0
WEIGHT_DECAY, WARM_UP_STEPS, LARGEST_GRADIENT = 0.03, 50, 2.0
MASKED_LOGIT = -1e4
ZERO_INITIALISED = ("second", "pooled", "policy", "pass", "value", "ownership")
"""Each block starts by passing its input on, so the network needs no normalising layers."""


def initial_weights(encoding: Encoding, blocks: int, channels: int, seed: int) -> Arrays:
    """He initialisation, except for the layers that start at zero."""
    random, arrays = np.random.default_rng(seed), {}
    for name, shape in residual.shapes(encoding, blocks, channels).items():
        deviation = 0 if name.startswith(ZERO_INITIALISED) else math.sqrt(2 / shape[1])
        arrays[name] = random.normal(0, deviation, shape).astype(np.float32)
        arrays[f"{name}.bias"] = np.zeros(shape[0], np.float32)
    return arrays


class Network:
    """Weights on the device."""

    def __init__(self, encoding: Encoding, arrays: Arrays, threads: int = 1) -> None:
        torch.set_num_threads(threads)
        self.encoding = encoding
        self.weights = {name: torch.tensor(each, device=DEVICE) for name, each in arrays.items()}

    def outputs(self, boards: Array) -> residual.Outputs:
        has_bfloat = HAS_GPU and torch.cuda.is_bf16_supported(including_emulation=False)
        with torch.autocast(DEVICE.type, torch.bfloat16, enabled=has_bfloat):
            outputs = residual.forward(self.weights, _tensor(boards), _convolve, torch.hstack)
        return residual.Outputs(*(each.float() for each in outputs))

    def evaluate(self, words: Array) -> tuple[Array, Array]:
        with torch.inference_mode():
            found = self.outputs(residual.boards_of(self.encoding, words))
        outputs = residual.Outputs(*(each.cpu().numpy() for each in found))
        return residual.search_values(self.encoding, outputs), outputs.logits

    def arrays(self) -> Arrays:
        return {name: each.detach().cpu().numpy().copy() for name, each in self.weights.items()}


class Trainer(Network):
    """A network with its optimiser."""

    def __init__(self, encoding: Encoding, arrays: Arrays) -> None:
        super().__init__(encoding, arrays)
        self._parameters = [each.requires_grad_() for each in self.weights.values()]
        self._optimiser = torch.optim.AdamW(self._parameters, weight_decay=WEIGHT_DECAY, fused=True)
        self._steps = 0

    def use_threads(self, threads: int) -> None:
        torch.set_num_threads(threads)

    def validation_loss(self, batch: Batch) -> float:
        with torch.inference_mode():
            return float(self._loss(batch))

    def step(self, batch: Batch, rate: float) -> None:
        """Take a step of AdamW, with learning-rate warm-up and gradient clipping."""
        self._steps += 1
        self._optimiser.param_groups[0]["lr"] = rate * min(self._steps / WARM_UP_STEPS, 1)
        self._optimiser.zero_grad()
        torch.autograd.backward(self._loss(batch))
        torch.nn.utils.clip_grad_norm_(self._parameters, LARGEST_GRADIENT)
        self._optimiser.step()

    def _loss(self, batch: Batch) -> torch.Tensor:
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


def _convolve(boards: torch.Tensor, weights: torch.Tensor, biases: torch.Tensor) -> torch.Tensor:
    filters = weights.reshape(len(weights), 3, 3, -1).permute(0, 3, 1, 2)
    filtered = functional.conv2d(boards.permute(0, 3, 1, 2), filters, biases, padding=1)
    return filtered.permute(0, 2, 3, 1)
