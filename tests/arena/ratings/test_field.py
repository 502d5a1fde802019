from itertools import combinations

import numpy as np
import pytest
from scipy.stats import binom

from arena.ratings.field import Ratings
from arena.ratings.match import difference, elo_of
from tests.arena.ratings.simulation import pair_chances

SWEEP = [0, 0, 0, 0, 10]
CLOSE = [2, 4, 6, 5, 3]


def test_expected_results_give_back_the_ratings_exactly():
    true = [300, 120, 0, -50]
    results = {(a, b): 9 * pair_chances(true[a] - true[b]) for a, b in combinations(range(4), 2)}
    assert Ratings(4, results, anchor=2).elo == pytest.approx(true, abs=0.01)
    assert Ratings(4, results).elo == pytest.approx(true - np.mean(true), abs=0.01)


def test_two_bots_are_rated_as_in_a_match():
    counts = [50, 287, 610, 387, 73]
    ratings, lead = Ratings(2, {(0, 1): counts}, anchor=1), difference(counts)
    assert ratings.interval(0) == pytest.approx((lead.low, lead.high), abs=0.1)
    assert ratings.superiority(0, 1) == pytest.approx(lead.superiority, abs=1e-4)
    ratings = Ratings(2, {(0, 1): SWEEP}, anchor=1)
    assert ratings.interval(0) == (pytest.approx(difference(SWEEP).low, abs=0.5), None)


def test_bots_that_win_or_lose_everything_do_not_disturb_the_others():
    results = {(1, 2): CLOSE, (0, 1): SWEEP, (0, 2): SWEEP, (1, 3): SWEEP, (2, 3): SWEEP}
    ratings, alone = Ratings(5, results), Ratings(2, {(0, 1): CLOSE})
    assert ratings.elo[1:3] == pytest.approx(alone.elo)
    assert ratings.interval(1) == pytest.approx(alone.interval(0))
    (low, no_high), (no_low, high) = ratings.interval(0), ratings.interval(3)
    assert (no_high, no_low) == (None, None)
    assert ratings.elo[3] < high < 0 < low < ratings.elo[0] < 1000
    assert ratings.superiority(0, 3) > 0.99 > 0.01 > ratings.superiority(3, 1)
    assert (ratings.interval(4), ratings.superiority(4, 0)) == ((None, None), 0.5)


def test_nothing_but_draws_still_leaves_doubt_which_more_of_them_narrow():
    intervals = [Ratings(2, {(0, 1): [0, 0, n, 0, 0]}, 1).interval(0) for n in (1, 10, 100)]
    assert all(low == pytest.approx(-high) for low, high in intervals)
    one, ten, hundred = (high for _, high in intervals)
    # The exact bound for one drawn pair, from chi-squared at 95%.
    assert one >= elo_of(1 - np.exp(-3.84146 / 2) / 2) > ten > hundred > 0
    # A bot that wins a share p of its pairs, and draws the rest, draws all 100 with the chance
    # (1 - p)^100. The likelihood-ratio test rejects only shares above 1.9%, which is 6.6 Elo.
    share = 1 - np.exp(-3.84146 / 2 / 100)
    assert difference([0, 0, 100, 0, 0]).high == pytest.approx(elo_of(0.5 + share / 2), abs=0.01)
    # The field's normal approximation may be a little wider, but no narrower.
    assert 1 <= hundred / elo_of(0.5 + share / 2) <= 1.1


@pytest.mark.parametrize("wins", [1.5, 5])
def test_intervals_cover_a_small_lead_among_very_many_draws(wins):
    """Of 100 pairs, the stronger bot wins so many on average, and all others are drawn."""
    true, covered = elo_of(0.5 + wins / 200), 0
    for won in range(20):
        low, high = Ratings(2, {(0, 1): [0, 0, 100 - won, 0, won]}, 1).interval(0)
        covered += binom.pmf(won, 100, wins / 100) * (low < true < high)
    assert covered >= 0.95


@pytest.mark.parametrize(
    ("size", "spread", "pairs", "is_gauntlet", "runs"),
    [
        (6, 400, 10, False, 250),
        *(
            pytest.param(*case, marks=pytest.mark.slow)
            for case in [
                (30, 800, 1, False, 300),
                (30, 800, 5, False, 200),
                (3, 200, 10, False, 2000),
                (4, 600, 50, False, 1500),
                (6, 400, 25, True, 1000),
            ]
        ),
    ],
)
def test_intervals_cover_the_true_ratings(size, spread, pairs, is_gauntlet, runs):
    chance, covered = np.random.default_rng(3), []
    true = np.linspace(-spread / 2, spread / 2, size)
    anchor = size // 2 if is_gauntlet else None
    met = [pair for pair in combinations(range(size), 2) if anchor is None or anchor in pair]
    true -= true[anchor] if is_gauntlet else 0
    for _ in range(runs):
        results = {
            (a, b): chance.multinomial(pairs, pair_chances(true[a] - true[b])) for a, b in met
        }
        ratings = Ratings(size, results, anchor)
        for bot in set(range(size)) - {anchor}:
            low, high = ratings.interval(bot)
            covered.append((low or -1e9) < true[bot] < (high or 1e9))
    print(f"coverage of {size} bots with {pairs} pairs each: {np.mean(covered):.1%}")
    # A 95% interval. The margin is at least two standard errors of so many samples.
    assert 0.93 <= np.mean(covered) <= 0.97


def test_a_bound_depends_only_on_the_chain_of_results_between_two_bots():
    chain = {(0, 1): SWEEP, (1, 2): SWEEP}
    others = {(3, 0): SWEEP, (0, 4): SWEEP, (5, 2): SWEEP, (2, 6): SWEEP, (4, 7): CLOSE}
    alone, among = Ratings(3, chain, anchor=2), Ratings(8, chain | others, anchor=2)
    assert among.interval(0) == (pytest.approx(alone.interval(0)[0], abs=0.5), None)
    assert among.superiority(0, 2) == pytest.approx(alone.superiority(0, 2))
    assert among.superiority(4, 1) == 0.5


@pytest.mark.parametrize("anchor", [None, 1])
def test_a_bot_that_is_the_zero_by_itself_has_no_interval(anchor):
    ratings = Ratings(3, {(0, 1): SWEEP, (1, 2): SWEEP}, anchor)
    assert (ratings.elo[1], ratings.interval(1)) == (0, (None, None))
