"""The program that `Precompiler` runs. It reads a job from each line, and answers once done."""

import json
import sys
from contextlib import suppress

import psutil

import bots
import games
from arena.window.model.precompiler import USUAL_BOTS, Job
from bots.outside.processes import private_streams
from games.plumbing.modules import end_with

LOW_PRIORITY = getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 5)
"""It cannot be raised again, and somebody may yet come to wait, so it is not the lowest."""


def do(job: Job) -> None:
    game = games.load(job.game)
    start = game.start()
    if job.bot:
        with bots.load(job.bot) as bot:
            bot.prepare(game)
        if game.scoring:
            game.scoring.dead_stones(start)
    if not game.file and job.bot in ("", *USUAL_BOTS):
        job.receipt.touch()


def main() -> None:
    end_with(int(sys.argv[1]))
    jobs, answers = private_streams()
    for line in jobs:
        game, bot, is_urgent = json.loads(line)
        if not is_urgent:
            with suppress(psutil.Error):
                psutil.Process().nice(LOW_PRIORITY)
        with suppress(Exception):  # The window meets the same error itself, and reports it.
            do(Job(game, bot))
        answers.write(b"\n")
        answers.flush()


if __name__ == "__main__":
    main()
