"""An Othello agent that learns by playing itself, with the REINFORCE policy gradient.

Train it with `python agent.py`. The same file is then a bot: `arena match othello agent.py random`.
"""

from pathlib import Path

import numpy as np

import games

WEIGHTS = Path(__file__).with_name("agent.npy")


def policy(weights, batch):
    """Return the inputs, and the chance of each action: a softmax over the legal ones."""
    inputs = batch.observations.reshape(len(batch), -1).astype(np.float32)
    odds = np.exp((inputs @ weights).clip(-30, 30)) * batch.legal_mask
    return inputs, odds / odds.sum(axis=1, keepdims=True).clip(1e-30)


def train(rounds=500, size=256, rate=0.2, seed=1):
    batch, dice = games.load("othello").batch(size, restarts=False), np.random.default_rng(seed)
    weights = np.zeros((batch.observations[0].size, batch.action_count), np.float32)
    for _ in range(rounds):
        batch.reset()
        steps, results = [], np.zeros(size, np.float32)  # The results are player 0's.
        while (playing := batch.legal_mask.any(axis=1)).any():
            inputs, chances = policy(weights, batch)
            actions = (chances.cumsum(axis=1) > 0.9999 * dice.random((size, 1))).argmax(axis=1)
            signs = playing * (1 - 2 * batch.players).astype(np.float32)
            chances[range(size), actions] -= 1
            steps.append((inputs, -chances * signs[:, None]))
            rewards, _ = batch.step(actions)
            results += rewards * signs
        for inputs, gradient in steps:  # Make the winner's moves likelier, and the loser's less so.
            weights += rate / size * inputs.T @ (gradient * results[:, None])
    np.save(WEIGHTS, weights)


def choose(position, limits):
    batch = position.game.batch(1, starts=[position])
    _, chances = policy(np.load(WEIGHTS), batch)
    return batch.to_moves(chances.argmax(axis=1))[0]


if __name__ == "__main__":
    train()
