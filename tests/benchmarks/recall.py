"""Times `recall` on a large file, and sees whether its moves lose anything.

    python -m tests.benchmarks.recall GAME FILE [GAMES]

It reads the file into an empty cache. Then it forgets the last GAMES games, and asks for a move in
each of their positions. All times are processor time.
"""

import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from unittest import mock

import numpy as np

import bots
import games
from engines.recall.collection import Collection
from engines.recall.memory import AssociativeMemory
from games import formats

JUDGE = bots.Limits(nodes=30_000)


def timed(work):
    started = time.process_time()
    return work(), time.process_time() - started


def main(spec, name, count="60"):
    game, path, count = games.load(spec), Path(name), int(count)
    with tempfile.TemporaryDirectory() as folder:
        small = Path(folder, "small")
        small.write_text(formats.write(next(formats.read(path, game))), "utf-8")
        bot = bots.load("recall", 0, games=str(small), then="random")
        bot.prepare(game)  # Compiling is no part of what is timed.
        with (
            mock.patch("games.plumbing.tables.cache_folder", lambda name: Path(folder)),
            mock.patch("games.plumbing.folders.cache_folder", lambda name: Path(folder)),
        ):
            for title in ("first load", "later load"):
                memory, seconds = timed(lambda: AssociativeMemory(Collection.read(path, game)))
                print(f"{title}: {seconds:.2f} s")
    whole = memory.collection
    print(f"{len(whole.games):,} games, {len(whole.moves):,} positions")
    kept = whole.games[:-count]
    moves = whole.moves[: sum(each.plies for each in kept)]
    bot._memory = AssociativeMemory(replace(whole, games=kept, moves=moves))
    asked, codes = [], iter(whole.moves[len(moves) :].tolist())
    for stored in whole.games[-count:]:
        position = game.parse(stored.start or game.start_text)
        for _ in range(stored.plies):
            asked.append(position)
            position = position.play(game.move_text(next(codes)))
    choices, seconds = zip(*(timed(lambda: bot.choose(each)) for each in asked), strict=True)  # noqa: B023
    mean, high = 1000 * np.mean(seconds), 1000 * np.percentile(seconds, 99)
    print(f"{len(asked):,} moves: mean {mean:.2f} ms, 99th percentile {high:.2f} ms")
    judge = bots.load("alphabeta", 0, endgames=False)
    for kind in ("this position", "a similar position"):
        chosen = [at for at, each in enumerate(choices) if kind in (each.explanation or "")]
        losses = [loss(judge, asked[at], choices[at].move) for at in chosen]
        mean = 1000 * np.mean([seconds[at] for at in chosen])
        figures = f"mean loss {np.mean(losses):.2f}, worst {max(losses):.2f}"
        print(f"{len(losses)} moves from {kind}: {mean:.2f} ms, {figures} {game.evaluation_unit}")


def loss(judge, position, move):
    best = judge.choose(position, JUDGE)
    if best.move == move:
        return 0
    played = judge.choose(position.restricted_to([move]), JUDGE)
    return max((best.score or 0) - (played.score or 0), 0)


if __name__ == "__main__":
    main(*sys.argv[1:])
