import json
import math
from dataclasses import asdict

import numpy as np
import pytest

from arena.ratings.match import difference, elo_of
from tests.arena.ratings.simulation import counts_of, pair_chances
from tests.support import reference_rows


def test_a_published_run():
    lead = difference([50, 287, 610, 387, 73])
    figures = lead.elo, lead.error, lead.normalized, lead.normalized_error
    assert figures == pytest.approx((18.04, 8.23, 28.19, 12.84), abs=0.005)
    assert (lead.high - lead.low) / 2 == pytest.approx(lead.error, rel=0.005)
    assert lead.stronger == 0


def test_the_reference_figures_hold_to_their_last_digit():
    rows = reference_rows("ratings/elo.tsv")
    assert len(rows) == 12
    for row in rows:
        lead = difference(counts_of(row))
        ours = {
            "elo": lead.elo,
            "elo_error95": lead.error,
            "nelo": lead.normalized,
            "nelo_error95": lead.normalized_error,
            "los_percent": 100 * lead.superiority,
        }
        for name in filter(row.get, ours):
            assert f"{ours[name]:.{len(row[name].partition('.')[2])}f}" == row[name], row


@pytest.mark.parametrize("pairs", [0.5, 1, 20, 10**6])
def test_a_perfect_score_has_a_finite_bound_on_one_side(pairs):
    won, lost = difference([0, 0, 0, 0, pairs]), difference([pairs, 0, 0, 0, 0])
    json.dumps([asdict(won), asdict(lost)], allow_nan=False)
    assert (won.high, lost.low) == (None, None)
    # The score at which a sweep is as unlikely as chi-squared allows at 95%: 3.84146 / 2.
    assert won.low == pytest.approx(elo_of(math.exp(-1.92073 / pairs)), abs=0.1)
    assert (lost.high, lost.elo) == pytest.approx((-won.low, -won.elo), abs=0.1)
    assert won.low < won.elo
    assert won.stronger == (0 if pairs > 2 else None)


@pytest.mark.parametrize("counts", [[0, 0, 3, 0, 0], [0, 0, 0, 2, 0], [0, 0, 0, 1, 1]])
def test_a_few_pairs_that_agree_prove_nothing(counts):
    lead = difference(counts)
    assert lead.low < -50 < 50 < lead.high  # Neither a clear lead nor its opposite is ruled out.


@pytest.mark.parametrize(
    ("elo", "pairs", "runs"),
    [
        (60, 50, 600),
        *(
            pytest.param(elo, pairs, 4000, marks=pytest.mark.slow)
            for elo, pairs in [(0, 20), (0, 500), (30, 50), (200, 50), (400, 100)]
        ),
    ],
)
def test_intervals_cover_the_true_lead(elo, pairs, runs):
    samples = np.random.default_rng(1).multinomial(pairs, pair_chances(elo), runs)
    leads = [difference(counts.tolist()) for counts in samples]
    coverage = np.mean([(each.low or -1e9) < elo < (each.high or 1e9) for each in leads])
    print(f"coverage at {elo} Elo and {pairs} pairs: {coverage:.1%}")
    # A 95% interval. The margin is at least two standard errors of so many samples.
    assert 0.93 <= coverage <= 0.97
