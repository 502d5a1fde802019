"""Measures how often unrelated bots choose the same move in the test positions of a grading.

python -m tests.benchmarks.similarity
"""

from itertools import combinations

import bots
import games
from arena.grading.positions import open_positions
from arena.grading.similarity import POSITIONS

EVALUATIONS = ("material", "handwritten", "best")
BOTS = [
    *(f"alphabeta(eval={name}, depth={depth})" for name in EVALUATIONS for depth in (2, 4)),
    "mcts(nodes=500)",
]


def main():
    for name in ("othello", "checkers", "chess"):
        positions = open_positions(games.load(name), 1, POSITIONS)
        moves = {}
        for spec in BOTS:
            with bots.load(spec, seed=1) as bot:
                moves[spec] = [bot.choose(each).move for each in positions]
        pairs = sorted(
            (sum(a == b for a, b in zip(moves[one], moves[other], strict=True)), one, other)
            for one, other in combinations(BOTS, 2)
        )
        print(f"{name}: median {pairs[len(pairs) // 2][0]}, most {pairs[-1]}, of {len(positions)}")


if __name__ == "__main__":
    main()
