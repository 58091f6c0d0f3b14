from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from mtassay.statistics.correlations import Correlator, SegmentScores


def correlations(matrices, main_reference):
    correlator = Correlator(main_reference)
    frames = [frame for matrix in matrices for frame in correlator.add(SegmentScores.of(matrix))]
    return pd.concat(frames + correlator.finish())


@pytest.fixture
def metric(matrix_of):
    def make(name, table, reference="ref"):
        scores = dict(zip(["a", "b", "nmt"], table, strict=True))
        matrix = matrix_of(scores, reference=reference, approach=["nmt", "nmt", None])
        return replace(matrix, metric=type(name, (matrix.metric,), {"name": name}))

    return make


def test_every_scope_equals_scipy_despite_ties_and_gaps(metric, rng):
    x = rng.integers(0, 12, (3, 60)).astype(float)
    tables = {"x": x, "y": rng.integers(0, 9, x.shape) - x, "z": rng.random(x.shape)}
    tables["z"][0, :7] = np.nan
    frame = correlations([metric(*item) for item in tables.items()], "ref")
    scopes = {("all", "all"): [0, 1, 2], ("approach", "nmt"): [0, 1], ("system", "nmt"): [2]}
    scopes |= {("system", "a"): [0], ("system", "b"): [1]}
    assert len(frame) == 3 * len(scopes)
    for row in frame.itertuples():
        a, b = (tables[name][scopes[row.scope_kind, row.scope]].ravel() for name in row[4:6])
        oracle = stats.spearmanr(a, b, nan_policy="omit")
        assert (row.spearman, row.p_value) == pytest.approx(tuple(oracle), rel=1e-9, abs=0)


def test_a_constant_metric_has_no_correlation(metric, rng):
    frame = correlations([metric("x", np.ones((3, 9))), metric("y", rng.random((3, 9)))], "ref")
    assert frame[["spearman", "p_value"]].isna().all(axis=None)


def test_metrics_with_no_reference_join_the_main_one(metric, rng):
    matrices = [("x", "a"), ("y", "a"), ("free", "none"), ("x", "ref")]
    metrics = [metric(name, rng.random((3, 9)), reference) for name, reference in matrices]
    frame = correlations(metrics, "ref").query("scope == 'all'")
    pairs = frame[["reference", "metric_a", "metric_b"]].to_numpy().tolist()
    assert pairs == [["a", "x", "y"], ["ref", "free", "x"]]
    assert correlations(metrics[:1], "ref").empty
