import numpy as np
import pytest
from scipy import stats

from mtassay.statistics.normality import normality, shapiro_wilk


@pytest.mark.parametrize("size", [3, 4, 5, 6, 11, 12, 100, 3000])
def test_shapiro_wilk_equals_scipys(rng, size):
    for sample in (rng.normal(size=size), rng.exponential(size=size).round(1)):
        w, p = shapiro_wilk(sample)
        oracle = stats.shapiro(sample)
        assert w == pytest.approx(oracle.statistic, abs=1e-8)
        assert p == pytest.approx(oracle.pvalue, rel=1e-4, abs=0)


def test_constant_or_few_scores_get_no_normality_test(matrix_of):
    tests = normality(matrix_of({"a": [5, 5, 5], "b": [1, 2, np.nan]}))
    assert tests[["statistic", "p_value"]].isna().all(axis=None)
    assert tests["segments"].tolist() == [3, 2]


@pytest.mark.filterwarnings("error")
def test_a_large_sample_gives_no_warning(rng):
    assert shapiro_wilk(rng.exponential(size=6000))[1] < 1e-9
