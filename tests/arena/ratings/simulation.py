"""A world in which the true ratings are known. Games are drawn, and openings favour a side."""

from functools import cache

import numpy as np
from scipy.optimize import brentq

from arena.ratings.match import score_of

DRAW_ELO = 120
OPENING_BIASES = (-200, -60, 60, 200)


def game_chances(lead):
    win, loss = score_of(lead - DRAW_ELO), score_of(-lead - DRAW_ELO)
    return [loss, 1 - win - loss, win]


def chances_at(lead):
    pairs = [np.convolve(game_chances(lead + b), game_chances(lead - b)) for b in OPENING_BIASES]
    return np.mean(pairs, axis=0)


@cache
def pair_chances(elo):
    """Return the chances of a pair's five results, whose mean score is that of `elo`."""
    worths = np.linspace(0, 1, 5)
    return chances_at(brentq(lambda lead: chances_at(lead) @ worths - score_of(elo), -3000, 3000))


def counts_of(row):
    """Read the counts in a row of the reference tables, worst result first."""
    if row["counts"] == "trinomial":
        return [int(row[name]) for name in ("losses", "draws", "wins")]
    return [int(row[f"pairs_{points}"]) for points in ("0", "0.5", "1", "1.5", "2")]
