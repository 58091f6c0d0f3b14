"""Metrics against human judgements. Expected values are mt-metrics-eval's (68a481a)."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mtassay.human.metric_agreement import HumanPairs
from mtassay.human.preferences import Preferences

SCORES = ["segment", "system", "score"]


@pytest.fixture(scope="module")
def measure(judged):
    """The agreement of two tables of systems × segments."""

    def row(human, metric):
        human = np.array(human, float).reshape(len(human), -1)
        rows = [(n + 1, f"s{s}", score) for (s, n), score in np.ndenumerate(human)]
        pairs = Preferences.of(*judged(rows, SCORES))
        gaps = pairs.gaps(np.array(metric, float).reshape(human.shape))
        return HumanPairs(pairs, ~np.isnan(gaps)).measure(gaps)[0]

    return row


def test_tau_drops_human_ties_and_counts_a_metrics_against_it(measure):
    row = measure([90, 70, 70, 40], [0.8, 0.62, 0.6, 0.6])
    assert (row["kendall_tau"], row["pairs"], row["tied_pairs"]) == (0.6, 5, 1)
    assert np.isnan([row["kendall_tau_low"], row["soft_pairwise_accuracy_low"]]).all()


@pytest.mark.parametrize(
    ("human", "metric", "expected"),
    [([90, 70, 70, 40], [80, 62, 60, 50], (1, 2)), ([3, 2, 1], [0.5, 0.9, 0.1], (2 / 3, 0))],
)
def test_tie_calibration(measure, human, metric, expected):
    row = measure(human, metric)
    assert (row["pairwise_accuracy"], row["tie_threshold"]) == pytest.approx(expected)


def test_soft_pairwise_accuracy(measure):
    human = [[80, 70, 90, 60, 75, 85], [78, 72, 80, 55, 77, 80], [60, 74, 70, 58, 65, 70]]
    metric = [[8, 6, 9, 5, 7, 8], [7, 7, 9, 6, 6, 7], [6, 7, 8, 6, 5, 6]]
    assert measure(human, metric)["soft_pairwise_accuracy"] == pytest.approx(0.8286666666666667)
    assert measure(human, human)["soft_pairwise_accuracy_low"] == 1


@settings(max_examples=25)
@given(st.integers(0, 2**32))
def test_the_threshold_is_the_least_of_the_best(measure, seed):
    random = np.random.default_rng(seed)
    human = random.integers(0, 3, (4, 5)).astype(float)
    metric = 2 * human + random.integers(0, 4, human.shape)
    human[2:][random.random((2, 5)) < 0.4] = np.nan

    def accuracy(threshold):
        by_segment = [
            [
                np.sign(h[a] - h[b]) == np.sign(m[a] - m[b]) * (abs(m[a] - m[b]) > threshold)
                for a, b in combinations(np.flatnonzero(~np.isnan(h)), 2)
            ]
            for h, m in zip(human.T, metric.T, strict=True)
        ]
        return round(np.mean([np.mean(right) for right in by_segment]), 9)

    best, row = max(range(8), key=accuracy), measure(human, metric)
    assert (row["tie_threshold"], row["pairwise_accuracy"]) == pytest.approx((best, accuracy(best)))


def test_identical_outputs_have_no_tau(measure):
    row = measure(np.ones((2, 3)), np.ones((2, 3)))
    assert np.isnan(row["kendall_tau"])
    assert (row["pairwise_accuracy"], row["soft_pairwise_accuracy"]) == (1, 1)
