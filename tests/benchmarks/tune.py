"""What `arena tune` costs and gains with its defaults: `python -m tests.benchmarks.tune [GAME]`.

MCTS starts with ten times the exploration that we ship. The time is that of the processor, for
the command and its one worker together.
"""

import os
import sys
from tempfile import TemporaryDirectory

import bots
import games
from tests.support import arena_json

SEEDS = (1, 2, 3)


def main(name="othello", *seeds):
    shipped = bots.load("mcts").options(games.load(name))["exploration"]
    bot = f"mcts(exploration={10 * shipped:g})"
    vary = f"exploration={shipped / 10:g}:{25 * shipped:g}"
    for seed in seeds or SEEDS:
        with TemporaryDirectory() as folder:
            before = sum(os.times()[2:4])
            found = arena_json(
                "tune", name, bot, "--vary", vary, "--seed", seed, "--jobs", 1, cwd=folder
            )
            seconds = sum(os.times()[2:4]) - before
        print(
            f"{bot}, seed {seed}: {found['best']} in {seconds:.0f} s. {found['verdict']}",
            flush=True,
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
