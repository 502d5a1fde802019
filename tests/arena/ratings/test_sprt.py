import math

import numpy as np
import pytest
from scipy.optimize import brentq, minimize

from arena.ratings.likelihood import filled, log_likelihood, moments, with_t_value
from arena.ratings.match import difference
from arena.ratings.sprt import Sprt
from games import InputError
from tests.arena.ratings.simulation import counts_of, pair_chances
from tests.support import reference_rows


def test_a_published_run():
    test = Sprt(0, 2, "normalized")
    assert test.ratio([365, 16618, 36229, 16974, 390]) == pytest.approx(2.25, abs=0.01)
    assert test.bounds == pytest.approx((-2.94, 2.94), abs=0.005)
    assert [test.accepted(ratio) for ratio in (-3, 2.25, 3)] == ["H0", None, "H1"]


def test_the_reference_ratios():
    rows = [
        r for r in reference_rows("ratings/sprt.tsv") if r["model"] in ("logistic", "normalized")
    ]
    assert len(rows) >= 10
    for row in rows:
        counts = counts_of(row)
        elo0, elo1, alpha, beta = (float(row[name]) for name in ("elo0", "elo1", "alpha", "beta"))
        test = Sprt(elo0, elo1, row["model"], alpha, beta)
        # The table has two decimals. Where counts are 0, programs differ in what they put there.
        allowed = 0.01 if any(counts[:-1]) else 0.03
        assert test.ratio(counts) == pytest.approx(float(row["llr"]), abs=allowed), row
        assert test.bounds[1] == pytest.approx(float(row["upper_bound"]), abs=0.005)


def test_a_rout_favours_the_lower_bound_even_when_both_are_far_below_zero():
    assert Sprt(-1500, -500, "normalized").ratio([144, 3, 1, 0, 0]) < 0


@pytest.mark.parametrize("model", ["logistic", "normalized"])
def test_lopsided_counts_and_bounds_give_a_finite_ratio(model):
    for counts in ([144, 3, 1, 0, 0], [0, 0, 1, 0, 0], [0, 0, 0, 0, 10**6], [0] * 5):
        for bounds in ((-1500, -500), (-2000, 2000), (0, 0.001)):
            assert math.isfinite(Sprt(*bounds, model).ratio(counts))


@pytest.mark.parametrize("t", [-6.1, -2, -0.3, 0.02, 1.5])
@pytest.mark.parametrize("counts", [[144, 3, 1, 0, 0], [5, 20, 40, 25, 9], [0, 1, 4, 0, 0]])
def test_the_normalized_fit_is_a_true_constrained_maximum(counts, t):
    counts = filled(counts)
    ours = with_t_value(counts, t)

    def excess(logs):
        mean, variance = moments(np.exp(logs))
        return (mean - 0.5) / math.sqrt(variance) - t

    def loss(logs):
        return -log_likelihood(counts, np.exp(logs) / np.exp(logs).sum())

    assert excess(np.log(ours)) == pytest.approx(0, abs=1e-6)
    constraint = {"type": "eq", "fun": excess}
    other = minimize(loss, np.log(ours) + 0.1, constraints=constraint, bounds=[(-40, 5)] * 5)
    assert loss(np.log(ours)) <= other.fun + 0.01


@pytest.mark.parametrize("arguments", [(5, 0), (0, 0), (0, math.nan), (0, 5, "logistic", 0.5)])
def test_a_senseless_test_is_refused(arguments):
    with pytest.raises(InputError):
        Sprt(*arguments)


@pytest.mark.parametrize(
    ("model", "elo1", "runs"),
    [
        ("logistic", 120, 100),
        pytest.param("logistic", 50, 1000, marks=pytest.mark.slow),
        pytest.param("normalized", 120, 500, marks=pytest.mark.slow),
    ],
)
def test_the_error_rates_hold(model, elo1, runs):
    test, chance = Sprt(0, elo1, model), np.random.default_rng(2)
    lead = elo1
    if model == "normalized":
        lead = brentq(lambda elo: difference(pair_chances(elo).tolist()).normalized - elo1, 0, 500)
    for elo, right in ((0, "H0"), (lead, "H1")):
        wrong = 0
        for _ in range(runs):
            counts, accepted = [0] * 5, None
            results = iter(chance.choice(5, 3000, p=pair_chances(elo)))
            while accepted is None:
                counts[next(results)] += 1
                accepted = test.accepted(test.ratio(counts))
            wrong += accepted != right
        print(f"{model}, {right} true: {wrong / runs:.1%} wrong")
        # The promised 5%, plus two standard errors of so many runs.
        assert 0 < wrong / runs <= 0.05 + 2 * math.sqrt(0.05 * 0.95 / runs)
