"""The compiled residual network, against the same network in torch."""

import os
import platform
import subprocess
import sys

import numpy as np
import pytest

import games
from engines.evaluation import residual
from engines.evaluation.inference import ResidualNetwork
from engines.weights import Weights
from games.compiler.floats import block_size

ROUNDING = 2e-4
"""`_tanh` is within 0.0001, and `float32` sums in another order differ by less."""


def random_network(encoding, blocks, channels):
    random, arrays = np.random.default_rng(0), {}
    for name, shape in residual.shapes(encoding, blocks, channels).items():
        arrays[name] = np.float32(random.normal(0, shape[1] ** -0.5, shape))
        arrays[f"{name}.bias"] = np.float32(random.normal(0, 0.3, shape[0]))
    return arrays, random.integers(2**64, size=(5, encoding.words), dtype=np.uint64)


@pytest.fixture
def training(monkeypatch):
    pytest.importorskip("torch")
    from engines.learning.zero import training

    monkeypatch.setattr(training, "HAS_BFLOAT", False)
    monkeypatch.setattr("torch.backends.cudnn.allow_tf32", False)
    return training


@pytest.mark.parametrize(
    ("name", "blocks", "channels"),
    [
        ("go", 2, 48),
        ("chess", 1, 5),
        *(
            pytest.param(*case, marks=pytest.mark.slow)
            for case in [
                ("go13", 1, 70),
                ("go(size=2)", 3, 1),
                ("checkers", 0, 16),
                ("go7", 1, 256),
            ]
        ),
    ],
)
def test_compiled_code_and_torch_run_the_same_network(training, name, blocks, channels):
    encoding = games.load(name).encoding
    arrays, words = random_network(encoding, blocks, channels)
    values, logits, owners = ResidualNetwork(encoding, Weights("zero", arrays)).evaluate(words)
    reference = training.Network(encoding, arrays)
    for found, wanted in zip((values, logits), reference.evaluate(words), strict=True):
        assert found == pytest.approx(wanted, abs=ROUNDING)
    ownership = reference.outputs(training.boards_of(encoding, words)).ownership
    assert owners == pytest.approx(ownership.tanh().cpu().numpy(), abs=ROUNDING)


def test_a_symmetry_turns_the_board_and_turns_the_outputs_back():
    encoding = games.load("go").encoding
    arrays, words = random_network(encoding, 2, 48)
    network = ResidualNetwork(encoding, Weights("zero", arrays))
    bits = np.unpackbits(words.view(np.uint8), axis=1, bitorder="little")
    for symmetry, images in enumerate(encoding.feature_images):
        turned = np.zeros_like(bits)
        turned[:, images] = bits
        plain = network.evaluate(np.packbits(turned, axis=1, bitorder="little").view(np.uint64))
        values, logits, owners = network.evaluate(words, symmetry)
        assert values == pytest.approx(plain[0], abs=ROUNDING)
        assert (logits == plain[1][:, encoding.action_images[symmetry]]).all()
        assert (owners == plain[2][:, encoding.cell_images[symmetry]]).all()


def test_blocks_fit_the_registers():
    """Nine tiles by 32 channels, with AVX-512, AVX2 and NEON."""
    sizes = [block_size(9, 32 // width, count) for width, count in ((16, 32), (8, 16), (4, 32))]
    assert sizes == [(9, 2), (5, 2), (5, 4)]


@pytest.mark.slow
@pytest.mark.skipif(platform.machine() != "x86_64", reason="it names features of x86")
@pytest.mark.parametrize("features", ["+avx,+avx2,+fma", "+sse2"])
def test_narrower_vectors_give_the_same(features):
    test = f"{__file__}::test_compiled_code_and_torch_run_the_same_network"
    processor = {"NUMBA_CPU_NAME": "x86-64", "NUMBA_CPU_FEATURES": features}
    command = [sys.executable, "-m", "pytest", f"{test}[go-2-48]", f"{test}[chess-1-5]"]
    finished = subprocess.run(command, env=os.environ | processor, capture_output=True, text=True)
    assert finished.returncode == 0, finished.stdout
