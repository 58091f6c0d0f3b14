"""Metrics and raters against the judgements. Expected values are mt-metrics-eval's (68a481a)."""

from itertools import combinations

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mtassay.human import preferences
from mtassay.human.metric_agreement import Yardstick
from mtassay.human.pairs import human_pairs
from mtassay.human.preferences import Preferences
from mtassay.human.ranks import human_ranks, standings
from mtassay.human.rater_agreement import rater_agreement

SCORES = ["segment", "system", "score"]


@pytest.fixture(scope="module")
def measure(judged):
    """The agreement of two tables of systems × segments."""

    def row(human, metric):
        human = np.array(human, float).reshape(len(human), -1)
        rows = [(n + 1, f"s{s}", score) for (s, n), score in np.ndenumerate(human)]
        pairs = Preferences.of(*judged(rows, SCORES))
        gaps = pairs.gaps(np.array(metric, float).reshape(human.shape))
        return Yardstick(pairs, ~np.isnan(gaps)).measure(gaps)[0]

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


MIXED = [
    *[(1, "a", "r", "x", 2, 10), (1, "b", "r", "x", 1, 5), (1, "c", "r", None, None, 7)],
    *[(2, "a", "r", None, None, 80), (2, "a", "s", None, None, 100)],
    *[(2, "b", "r", None, None, 90), (2, "c", "r", None, None, 20), (3, "a", "r", None, None, 0)],
]


def test_scores_are_ranked_where_there_is_no_screen(judged):
    judgements, segments = judged(MIXED)
    ranks = human_ranks(judgements)
    expected = [[1, "a", 2], [1, "b", 1], [2, "a", 1], [2, "b", 1], [2, "c", 3]]
    assert ranks[["segment", "system", "rank"]].to_numpy().tolist() == expected
    table = standings(Preferences.of(judgements, segments), ranks)
    assert table["win_share"].tolist() == [2.5 / 4, 2.5 / 4, 1 / 4]
    assert table["mean_score"].tolist() == pytest.approx([100 / 3, 47.5, 13.5])


def test_pairs_come_in_batches_and_beyond_a_limit_from_a_sample(judged, monkeypatch, caplog):
    rows = [(n, system, n * ord(system) % 7) for n in range(1, 41) for system in "abcde"]
    judgements, segments = judged(rows, SCORES)
    monkeypatch.setattr(preferences, "PAIRS_AT_ONCE", 150)
    pairs = Preferences.of(judgements, segments)
    order = np.lexsort([pairs.b, pairs.a, pairs.row])
    assert pairs.preference[order].tolist() == human_pairs(judgements)["preference"].tolist()
    monkeypatch.setattr(preferences, "MAX_PAIRS", 200)
    assert len(Preferences.of(judgements, segments)) == 200
    assert "a random 20 segments" in caplog.text


def raters(judgements, segments, text=None):
    texts = judgements[["corpus", "segment", "system"]].drop_duplicates()
    texts = pa.Table.from_pandas(texts.assign(text=texts["system"].replace(text or {})))
    return rater_agreement(Preferences.of(judgements, segments), judgements, segments, texts)


def test_alpha_is_that_of_krippendorffs_worked_example(judged):
    """From "Computing Krippendorff's Alpha-Reliability" (2011): 0.849 on interval data."""
    table = {"A": "123321412...", "B": "1233224125.3", "C": ".3332342251.", "D": "12332441251."}
    rows = [
        (segment, "a", rater, None, None, int(score))
        for rater, scores in table.items()
        for segment, score in enumerate(scores, 1)
        if score != "."
    ]
    [row] = raters(*judged(rows)).itertuples()
    assert (row.raters, round(row.agreement, 3), row.comparisons) == ("between", 0.849, 55)


def test_kappa_is_wmts_on_every_two_verdicts(judged):
    random = np.random.default_rng(0)
    rows = [
        (segment, system, f"r{screen % 2}", f"{segment}-{screen}", place + random.integers(1, 4))
        for segment in range(1, 16)
        for screen in range(3)
        for place, system in enumerate("abc")
    ]
    judgements, segments = judged(rows, ["segment", "system", "rater", "ranking", "rank"])
    pairs = human_pairs(judgements).query("system_a != 'a' or system_b != 'b'")
    both = pairs.merge(pairs, on=["segment", "system_a", "system_b"]).query(
        "ranking_x != ranking_y"
    )
    expected = []
    for _, own in both.groupby(both["rater_x"] == both["rater_y"]):
        observed = (own["preference_x"] == own["preference_y"]).mean()
        verdicts = own.drop_duplicates(["ranking_x", "system_a", "system_b"])["preference_x"]
        tied = (verdicts == 0).mean()
        chance = tied**2 + 2 * ((1 - tied) / 2) ** 2
        expected.append([len(own) / 2, observed, (observed - chance) / (1 - chance)])
    found = raters(judgements, segments, text={"b": "a"})
    assert found["raters"].tolist() == ["between", "within"]
    pd.testing.assert_frame_equal(
        found[["comparisons", "observed", "agreement"]],
        pd.DataFrame(expected, columns=["comparisons", "observed", "agreement"]),
    )
