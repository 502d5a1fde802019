"""Measures a batch against its peers: `python -m tests.benchmarks.batch [GAME]... [--pgx PYTHON]`.

Every side plays random legal moves, starts finished games again, and produces the observation
and the legal actions after each move. PYTHON is the interpreter of an environment that has Pgx.
Times are processor time. The sides take turns, and each one's best round counts.
"""

import argparse
import os
import random
import subprocess
import time

import pyspiel

import games

OPEN_SPIEL = {
    "tictactoe": "tic_tac_toe",
    "othello": "othello",
    "checkers": "checkers",
    "chess": "chess",
    "go5": "go(board_size=5)",
    "go7": "go(board_size=7)",
    "go": "go(board_size=9)",
    "go13": "go(board_size=13)",
}
PGX = {"tictactoe": "tic_tac_toe", "othello": "othello", "chess": "chess", "go": "go_9x9"}
SIZES = (1, 32, 1024, 16_384)
COMPARED_SIZE = 1024
ROUNDS, ROUND_SECONDS = 7, 0.1
WARM_UP_STEPS = 400
"""After these, a batch's games are at every stage, and no longer all in the opening."""
PGX_PROGRAM = f"""
import sys, time, jax, jax.numpy as jnp, pgx
from pgx.experimental import auto_reset
env, key = pgx.make(sys.argv[1]), jax.random.PRNGKey(1)
advance = jax.vmap(auto_reset(env.step, env.init))

@jax.jit
def step(state, key):
    key, first, second = jax.random.split(key, 3)
    actions = jax.random.categorical(first, jnp.log(state.legal_action_mask))
    return advance(state, actions, jax.random.split(second, {COMPARED_SIZE})), key

state = jax.jit(jax.vmap(env.init))(jax.random.split(key, {COMPARED_SIZE}))
state, key = jax.block_until_ready(step(state, key))
for _ in sys.stdin:
    began, steps = time.process_time(), 0
    while (seconds := time.process_time() - began) < {ROUND_SECONDS}:
        state, key = jax.block_until_ready(step(state, key))
        steps += {COMPARED_SIZE}
    print(steps / seconds, flush=True)
"""


def rate(work):
    """Repeat `work`, which returns the moves that it played, for a round. Return moves a second."""
    began, moves = time.process_time(), 0
    while (seconds := time.process_time() - began) < ROUND_SECONDS:
        moves += work()
    return moves / seconds


def ours(name, size):
    batch, steps = games.load(name).batch(size, seed=1), -(-COMPARED_SIZE // size)
    for _ in range(WARM_UP_STEPS):
        batch.step(batch.random_actions())

    def work():
        for _ in range(steps):
            batch.step(batch.random_actions())
        return steps * size

    return lambda: rate(work)


def open_spiel(name):
    game, choose = pyspiel.load_game(OPEN_SPIEL[name]), random.Random(1).choice

    def work():
        state, moves = game.new_initial_state(), 0
        while not state.is_terminal():
            state.observation_tensor()
            state.apply_action(choose(state.legal_actions()))
            moves += 1
        return moves

    return lambda: rate(work)


def pgx(name, python):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    process = subprocess.Popen([python, "-c", PGX_PROGRAM, PGX[name]], **pipes)

    def measure():
        print(file=process.stdin, flush=True)
        return float(process.stdout.readline())

    return measure


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=games.names())
    parser.add_argument("--pgx", metavar="PYTHON")
    options = parser.parse_args()
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    for name in options.games:
        sides = {size: ours(name, size) for size in SIZES}
        if name in OPEN_SPIEL:
            sides["OpenSpiel"] = open_spiel(name)
        if options.pgx and name in PGX:
            sides["Pgx"] = pgx(name, options.pgx)
        best = dict.fromkeys(sides, 0.0)
        for _ in range(ROUNDS):
            best = {side: max(best[side], measure()) for side, measure in sides.items()}
        figures = [
            f"{side}: {speed / 1e6:.3g}M"
            + ("" if side in SIZES else f" ({best[COMPARED_SIZE] / speed:.1f}x)")
            for side, speed in best.items()
        ]
        print(f"{name:10}", ", ".join(figures), flush=True)


if __name__ == "__main__":
    main()
