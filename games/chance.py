"""Seeded random numbers for compiled code: the SplitMix64 generator."""

import numpy as np

from games.compiler import Array, Bits, inline

STEP = np.uint64(0x9E3779B97F4A7C15)
FINEST_ROLL = 2**31


def new_dice(seed: int) -> Array:
    """Return a generator's state, for `roll` to advance. Each thread needs its own."""
    return np.random.SeedSequence(seed % 2**64).generate_state(1, np.uint64)


def random_keys(seed: int, *shape: int) -> Array:
    """Return a fixed table of random 64-bit words, for Zobrist hashing."""
    return scramble(
        np.arange(1, np.prod(shape) + 1, dtype=np.uint64) * STEP + np.uint64(seed)
    ).reshape(shape)


@inline
def scramble(bits: Bits) -> Bits:
    """Map a word to a random-looking one. No two words give the same result."""
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return bits ^ bits >> np.uint64(31)


@inline
def roll(dice: Array, sides: int) -> Bits:
    """Return a `uint64` from 0 to `sides - 1`, where `sides` is below 2**32."""
    dice[0] += STEP
    return (scramble(dice[0]) >> np.uint64(32)) * np.uint64(sides) >> np.uint64(32)


@inline
def uniform(dice: Array) -> float:
    """Return a number between 0 and 1, and neither of those."""
    return (roll(dice, FINEST_ROLL) + 0.5) / FINEST_ROLL


@inline
def chance(dice: Array, probability: float) -> bool:
    return uniform(dice) < probability
