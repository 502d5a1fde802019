"""Measures users' own code in Othello, checkers and chess: `python -m tests.benchmarks.users_code`.

Rates are nodes for each second of processor time, from positions 20 random plies into a game. The
sides take turns, and each one's best round counts. The times to get ready are those of a whole
`arena analyse`, in which a confined bot compiles, or loads what it compiled before.
"""

import math
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import bots
import games
from tests.support import ROOT, random_game

ROUNDS = 5
DEPTHS = {"othello": 6, "checkers": 8, "chess": 4}
EXAMPLE = ROOT / "docs" / "examples" / "alphabeta.py"
EVALUATION = """
import numpy as np
import bots

WEIGHTS = np.random.default_rng({seed}).integers(-50, 100, (8, 8))

@bots.compiled
def evaluate(position):
    return (position.grid * WEIGHTS).sum()
"""


def positions(name):
    return [random_game(games.load(name), seed, 20) for seed in range(4)]


def best_rates(*searches):
    """Each search returns the nodes that it visited."""
    best = [0.0] * len(searches)
    for _ in range(ROUNDS):
        for number, search in enumerate(searches):
            started = time.process_time()
            nodes = search()
            best[number] = max(best[number], nodes / (time.process_time() - started))
    return best


def report(work, ours, other):
    print(f"{work}: {ours:,.0f} against {other:,.0f} nodes/s, {ours / other:.2f}x")


def loaded(source, *, is_compiled):
    names = {}
    exec(source if is_compiled else source.replace("@bots.compiled", ""), names)
    return names


def our_search(evaluate, nodes):
    bot, starts = bots.load("alphabeta", eval=evaluate), positions("othello")

    def search():
        bot.new_game(0)
        return sum(bot.choose(each, bots.Limits(nodes=nodes)).nodes for each in starts)

    return search


def plain_search(evaluate):
    def alphabeta(position, depth, alpha, beta):
        nodes[0] += 1
        if position.outcome():
            return 0
        if depth == 0:
            return evaluate(position)
        for move in position.legal_moves():
            alpha = max(alpha, -alphabeta(position.play(move), depth - 1, -beta, -alpha))
            if alpha >= beta:
                break
        return alpha

    def search():
        nodes[0] = 0
        for position in positions("othello"):
            alphabeta(position, 5, -math.inf, math.inf)
        return nodes[0]

    nodes = [0]
    return search


def evaluations():
    source = EVALUATION.format(seed=0)
    compiled, plain = (loaded(source, is_compiled=each)["evaluate"] for each in (True, False))
    rates = best_rates(our_search(compiled, 10**6), our_search("handwritten", 10**6))
    report("A compiled evaluation, against the hand-written one", *rates)
    rates = best_rates(our_search(plain, 50_000), plain_search(plain))
    report("Interpreted, against a plain alpha-beta with the same function", *rates)


def example():
    source = EXAMPLE.read_text()
    compiled = {}
    exec(compile(source, EXAMPLE, "exec"), compiled)
    plain = loaded(source, is_compiled=False)
    for name, depth in DEPTHS.items():
        starts, limits, scores = positions(name), bots.Limits(depth=depth), set()

        def search(choose, starts=starts, limits=limits, scores=scores):
            choices = [choose(each, limits) for each in starts]
            scores.add(tuple(each.score for each in choices))
            return int(np.sum([each.nodes for each in choices]))

        rates = best_rates(
            *(lambda each=each: search(each["choose"]) for each in (compiled, plain))
        )
        assert len(scores) == 1
        report(f"The example alpha-beta in {name}, against the same file interpreted", *rates)


def seconds_to_answer(game, bot):
    started = time.perf_counter()
    command = [sys.executable, "-m", "arena", "analyse", game, "--bot", bot, "--depth", "1"]
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - started


def getting_ready():
    seed = random.getrandbits(32)  # So that no earlier run has compiled the same.
    with tempfile.TemporaryDirectory() as folder:
        evaluation, search = Path(folder, "evaluation.py"), Path(folder, "search.py")
        evaluation.write_text(EVALUATION.format(seed=seed))
        search.write_text(EXAMPLE.read_text().replace("1000.0", f"{1000 + seed}.0"))
        cases = [("othello", f'alphabeta(eval="{evaluation}")')]
        for game, bot in (*cases, *((name, str(search)) for name in DEPTHS)):
            first, later = seconds_to_answer(game, bot), seconds_to_answer(game, bot)
            print(f"{Path(bot).stem} in {game}: {first:.1f} s the first time, then {later:.1f} s")


if __name__ == "__main__":
    evaluations()
    example()
    getting_ready()
