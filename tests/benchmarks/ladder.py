"""Measures a game's levels, and stores their ratings in `assets/levels.json`.

    python -m tests.benchmarks.ladder GAME [--games N] [--costly LEVEL] [--earlier]

Levels that are a half or a whole apart play each other, from the ordinary start. Only nodes and
depth limit them, so the games repeat on any machine. A smooth, rising curve is then fitted to all
the matches at once. Nobody plays above level 7.25, where games are slow: the curve goes on
at its last slope, and its interval widens.
"""

import argparse
import json
import math
import time

import numpy as np
from scipy.optimize import least_squares
from scipy.special import expit, xlogy

import bots
import games
from arena.clock import TimeControl
from arena.ratings.match import ELO_PER_LOGIT
from arena.referee import Referee
from arena.window.model.adaptive import Estimate
from arena.window.model.ladder import FILE, STEP, Ladder, earlier_spec
from arena.window.model.setup import level_spec

KNOTS = np.arange(1, 8.5, 0.5)
HIGHEST_PLAYED, LAST_CHEAP = 7.25, 4
"""Each level above the last cheap one gets two thirds of the games of the one before."""
BEND = 0.35
"""The prior's standard deviation for the change in the log of the slope, from knot to knot."""
USUAL_SLOPE, SLOPE_SPREAD = 300, 2
"""A weak prior on the slope itself: Elo a level, and the standard deviation of its log."""
FEW, MOST_PLIES = 4, 300
EARLIER_GAMES = {1: 30, 2: 30, 3: 30, 4: 24, 5: 16, 6: 10, 7: 8}


def play(game, first, second, seed):
    """Return the first bot's score. It has the first move if the seed is even."""
    players = [bots.load(spec, 2 * seed + side) for side, spec in enumerate((first, second))]
    side = seed % 2
    referee = Referee(game.start(), players[:: 1 - 2 * side], TimeControl(nodes=10**9))
    result = referee.play_out(MOST_PLIES)
    assert result.forfeit is None, result.forfeit
    return 0.5 if result.winner is None else float(result.winner == side)


def matches(game, most_games, costly):
    """Yield the higher level, the lower, and the wins, draws and losses of the higher."""
    levels = [float(level) for level in KNOTS if level < HIGHEST_PLAYED] + [HIGHEST_PLAYED]
    pairings = [(high, low) for high in levels for low in levels if 0.5 <= high - low <= 1.25]
    for number, (high, low) in enumerate(pairings):
        count = 2 * math.ceil(most_games / 1.5 ** max(high - LAST_CHEAP, 0) / 2)
        seeds = range(10_000 * number, 10_000 * number + count)[: FEW if high >= costly else None]
        scores = [play(game, level_spec(high), level_spec(low), seed) for seed in seeds]
        counts = [*map(scores.count, (1, 0.5, 0))]
        print(f"{high:g} against {low:g}: {counts}, {time.process_time():.0f} s")
        yield [high, low, *counts]


def fit(results):
    """Return the rating at each knot, as curves: the likeliest, and a sample of the posterior.

    The unknowns are the logs of the slopes, so the curve can only rise.
    """
    high, low, wins, draws, losses = np.array(results).T
    count, points = wins + draws + losses, wins + draws / 2
    # Draws make a score vary less than a coin's. One more win and loss keep this above 0.
    share = (points + 1) / (count + 2)
    dispersion = 1 - draws / (count + 2) / (4 * share * (1 - share))

    def curve(log_slopes):
        return np.append(0, np.cumsum(np.exp(log_slopes) * np.diff(KNOTS)))

    def residuals(log_slopes):
        elo = curve(log_slopes)
        lead = (np.interp(high, KNOTS, elo) - np.interp(low, KNOTS, elo)) / ELO_PER_LOGIT
        outcomes = ((points, count * expit(lead)), (count - points, count * expit(-lead)))
        deviance = 2 * sum(xlogy(seen, seen / expected) for seen, expected in outcomes)
        misfit = np.sign(points - count * expit(lead)) * np.sqrt(deviance.clip(0) / dispersion)
        level = (log_slopes.mean() - math.log(USUAL_SLOPE)) / SLOPE_SPREAD
        return np.concatenate([misfit, np.diff(log_slopes) / BEND, [level]])

    found = least_squares(residuals, np.full(len(KNOTS) - 1, math.log(USUAL_SLOPE)), diff_step=1e-4)
    covariance = np.linalg.inv(found.jac.T @ found.jac)
    sample = np.random.default_rng(0).multivariate_normal(found.x, covariance, 4000)
    return curve(found.x), np.array([*map(curve, sample)])


def entry_for(game, results):
    elo, sample = fit(results)
    low, high = np.quantile(sample, (0.025, 0.975), axis=0)
    steps = np.diff([elo, *sample]) * STEP / np.diff(KNOTS)
    widest = np.quantile(steps[1:].max(axis=1), 0.975)
    print(f"The widest step of {STEP} is {steps[0].max():.0f} Elo, at most {widest:.0f} at 95%.")
    return {
        "levels": KNOTS.tolist(),
        "elo": elo.round(1).tolist(),
        "low": [*map(round, low)],
        "high": [*map(round, high)],
        "people": [bots.load(level_spec(level)).claimed_rating(game) for level in KNOTS],
        "matches": results,
    }


def rate_earlier(game, ladder):
    """Rate version 0.1's levels as if each were a person who plays the adaptive opponent."""
    ratings = {}
    for level, count in EARLIER_GAMES.items():
        estimate, spec = Estimate(ladder), earlier_spec(level)
        if ratings:  # It is at least a match for the level below.
            estimate.update(max(ratings.values()), 1)
        for seed in range(count):
            opponent = ladder.setting(min(ladder.level(estimate.elo), HIGHEST_PLAYED))
            score = play(game, spec, level_spec(opponent), 100 * level + seed)
            estimate.update(ladder.rating(opponent), score)
        ratings[spec] = round(estimate.elo)
        print(f"{spec}: {ratings[spec]}, {time.process_time():.0f} s")
    return ratings


def store(name, changes):
    """Write a line for each list, so that a new measurement makes a readable diff."""
    stored = json.loads(FILE.read_text())
    stored[name] = stored.get(name, {}) | changes
    entries = (
        f'"{game}": {{\n' + ",\n".join(f'  "{k}": {json.dumps(v)}' for k, v in entry.items())
        for game, entry in sorted(stored.items())
    )
    FILE.write_text("{\n" + "\n},\n".join(entries) + "\n}\n}\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("game")
    parser.add_argument("--games", type=int, default=40, help="in each match of low levels")
    parser.add_argument("--costly", type=float, default=8, help=f"from here up, play only {FEW}")
    parser.add_argument("--earlier", action="store_true", help="rate version 0.1's levels instead")
    options = parser.parse_args()
    game = games.load(options.game)
    if options.earlier:
        store(game.name, {"earlier": rate_earlier(game, Ladder.of(game.name))})
        return
    entry = entry_for(game, [*matches(game, options.games, options.costly)])
    store(game.name, entry)
    for level, elo, low, high in zip(KNOTS, entry["elo"], entry["low"], entry["high"], strict=True):
        print(f"{level:3g} {elo:5.0f} ({low} to {high})")


if __name__ == "__main__":
    main()
