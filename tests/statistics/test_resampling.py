import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from mtassay.statistics import resampling
from mtassay.statistics.resampling import bootstrap_interval, randomisation_test, ratio
from mtassay.statistics.units import Clusters, Units


def means(values):
    return np.column_stack([values, np.ones(len(values))])


@pytest.mark.parametrize("alternative", ["two-sided", "greater", "less"])
def test_p_is_near_scipys_exact_test(rng, alternative):
    a, b = rng.integers(0, 10, (2, 12)) + np.array([[2], [0]])
    exact = stats.permutation_test(
        (a, b),
        lambda x, y, axis: (x - y).mean(axis),
        permutation_type="samples",
        alternative=alternative,
    ).pvalue
    p = randomisation_test(means(a), means(b), ratio, alternative)
    assert p == pytest.approx(exact, abs=4 * np.sqrt(exact * (1 - exact) / 1000) + 1e-3)


@pytest.mark.parametrize(("articles", "length"), [(40, 15), (1500, 1)])
def test_a_true_null_is_rejected_one_time_in_twenty(rng, articles, length):
    codes = np.repeat(np.arange(articles), length)
    outputs = rng.normal(size=(2, len(codes))) + 2 * rng.normal(size=(2, articles))[:, codes]
    units = Units.of(Clusters.of(pd.DataFrame({"article": codes})))

    def p_after_swapping():
        swapped = (rng.random(articles) < 0.5)[codes]
        a, b = np.where(swapped, outputs[::-1], outputs)
        return randomisation_test(units.totals(means(a)), units.totals(means(b)), ratio)

    assert 0.025 < np.mean([p_after_swapping() < 0.05 for _ in range(400)]) < 0.08


def test_an_unreached_difference_takes_the_normal_tail(rng):
    differences = rng.normal(0.6, 1, 200)
    p = randomisation_test(means(differences), means(np.zeros(200)), ratio)
    z = differences.sum() / np.linalg.norm(differences)
    assert stats.norm.isf(p / 2) == pytest.approx(z, rel=0.07)


def test_the_interval_is_near_scipys(rng):
    values = rng.exponential(size=300)
    oracle = stats.bootstrap((values,), np.mean, method="percentile", rng=rng).confidence_interval
    assert bootstrap_interval(means(values), ratio) == pytest.approx(tuple(oracle), abs=0.012)


def test_intervals_cover_the_truth_when_articles_differ(rng):
    codes = np.repeat(np.arange(60), 20)
    units = Units.of(Clusters.of(pd.DataFrame({"article": codes})))
    samples = (rng.normal(size=60)[codes] + rng.normal(size=len(codes)) for _ in range(400))
    intervals = np.array([bootstrap_interval(units.totals(means(s)), ratio) for s in samples])
    assert 0.91 < np.mean((intervals[:, 0] < 0) & (intervals[:, 1] > 0)) < 0.98


def test_several_values_get_an_interval_each(rng):
    totals = np.column_stack([rng.integers(1, 9, 30), np.zeros(30), np.ones(30)])
    low, high = bootstrap_interval(totals, lambda sums: sums[..., :1] * 0 / sums[..., 1:])
    np.testing.assert_equal([low, high], [[np.nan, 0], [np.nan, 0]])


def test_too_few_units_give_no_number():
    assert np.isnan(bootstrap_interval(means([3.0]), ratio)).all()
    assert np.isnan(randomisation_test(means([]), means([]), ratio))
    assert randomisation_test(means([1.0]), means([9.0]), ratio) == 1


def test_sacrebleus_draws_do_not_depend_on_the_block_size(rng, monkeypatch):
    statistics = rng.integers(1, 9, (37, 2, 2)).astype(float)

    def results():
        return (
            resampling.sacrebleu_bootstrap_scores(statistics, ratio, 300),
            resampling.sacrebleu_randomisation_tests(statistics, ratio, 300),
        )

    in_one_block = results()
    monkeypatch.setattr(resampling, "CELLS_PER_BLOCK", 1)
    np.testing.assert_equal(results(), in_one_block)


def test_importing_it_loads_neither_pandas_nor_scipy():
    code = "import sys, mtassay.statistics.resampling; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"pandas", "scipy", "statsmodels"}.isdisjoint(loaded)
