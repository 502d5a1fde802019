"""Plays the adaptive opponent against simulated people, whose results follow Elo's formula.

python -m tests.benchmarks.adaptive
"""

import json
import random

import numpy as np

from arena.window.model.adaptive import FIRST_GUESS, SETTLING_GAMES, Estimate
from arena.window.model.ladder import FILE, Ladder

PEOPLE, STRENGTHS = 200, 9


def chance_after_settling(ladder, rating, dice, truth=None):
    """Return a person's expected score in game eleven. The `truth` may differ from the ladder."""
    estimate, level = Estimate(ladder), FIRST_GUESS
    for _ in range(SETTLING_GAMES + 1):
        opponent = ladder.rating(level)
        chance = 1 / (1 + 10 ** (((truth or ladder).rating(level) - rating) / 400))
        estimate.update(opponent, float(dice.random() < chance))
        level = ladder.setting(ladder.level(estimate.elo))
    return chance


def main():
    dice = random.Random(0)
    cases = {name: (Ladder.of(name),) * 2 for name in json.loads(FILE.read_text())}
    cases["checkers, as if unmeasured"] = Ladder.of(""), Ladder.of("checkers")
    for name, (ladder, truth) in cases.items():
        chances = np.array(
            [
                [chance_after_settling(ladder, rating, dice, truth) for _ in range(PEOPLE)]
                for rating in np.linspace(0, truth.elo[-1], STRENGTHS).tolist()
            ]
        )
        means = 1 - chances.mean(axis=1)
        print(
            f"{name}: it scores {means.min():.1%} to {means.max():.1%}, by the person's strength. "
            f"One person's chances are {abs(chances - 0.5).mean():.0%} from even, on average."
        )


if __name__ == "__main__":
    main()
