"""Time the compiled residual network against onnxruntime, and the whole `zero` search.

Run `python -m tests.benchmarks.network`. It needs `pip install torch onnx onnxruntime`. The two
take turns on one thread, and each one's best round counts, by CPU time.
"""

import io
import time
import warnings

import numpy as np
import onnxruntime
import torch

import bots
import games
from engines.evaluation.inference import ResidualNetwork
from engines.learning.zero import training
from engines.learning.zero.samples import boards_of
from engines.weights import Weights
from tests.learning.support import encoded
from tests.support import random_game

SIZES, BATCHES = ((3, 32), (6, 64)), (1, 8, 64)
POSITIONS, ROUNDS, SIMULATIONS = 128, 10, 3000


class Module(torch.nn.Module):
    def __init__(self, arrays):
        super().__init__()
        self.arrays = {name: torch.tensor(each) for name, each in arrays.items()}

    def forward(self, boards):
        return tuple(training.forward(self.arrays, boards))


def in_onnxruntime(arrays, boards):
    """Return a function that evaluates batches of the shape of `boards`."""
    file, options = io.BytesIO(), onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    with warnings.catch_warnings(action="ignore"):
        inputs = (torch.tensor(boards),)
        torch.onnx.export(Module(arrays), inputs, file, input_names=["boards"], dynamo=False)
    session = onnxruntime.InferenceSession(file.getvalue(), options)
    return lambda batch: session.run(None, {"boards": batch})


def rate(function, batches, count):
    started = time.process_time()
    for batch in batches:
        function(batch)
    return count / (time.process_time() - started)


def main():
    game, random = games.load("go"), np.random.default_rng(0)
    positions = [random_game(game, seed, seed % 60) for seed in range(POSITIONS)]
    words = np.array([encoded(position)[0] for position in positions])
    boards = np.float32(boards_of(game.encoding, words))
    for blocks, channels in SIZES:
        layout = training.initial_weights(game.encoding, blocks, channels, 0)
        arrays = {name: np.float32(random.normal(0, 0.05, a.shape)) for name, a in layout.items()}
        network = ResidualNetwork(game.encoding, Weights("zero", arrays))
        sides = {}
        for size in BATCHES:
            batches = np.split(boards, POSITIONS // size)
            theirs = in_onnxruntime(arrays, batches[0])
            ours = network.evaluate(words[:size])
            np.testing.assert_allclose(ours[1], theirs(batches[0])[0], rtol=1e-3, atol=1e-3)
            sides[f"ours by {size}"] = network.evaluate, np.split(words, POSITIONS // size)
            sides[f"onnxruntime by {size}"] = theirs, batches
        rounds = [[rate(*side, POSITIONS) for side in sides.values()] for _ in range(ROUNDS)]
        best = zip(sides, np.max(rounds, axis=0), strict=True)
        print(f"{blocks}x{channels}, positions/s:", ", ".join(f"{n} {r:,.0f}" for n, r in best))
    bot = bots.load(f"zero(nodes={SIMULATIONS})")
    bot.prepare(game)
    chosen = positions[:60:10]
    rates = [rate(bot.choose, chosen, len(chosen) * SIMULATIONS) for _ in range(3)]
    print(f"zero, simulations/s: {max(rates):,.0f}")


if __name__ == "__main__":
    main()
