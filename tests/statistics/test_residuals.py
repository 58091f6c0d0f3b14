import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from mtassay.statistics.residuals import MIN_BAND_SEGMENTS, length_bands, residual_series
from warehouse.tables.residuals import RESIDUAL_SERIES, RESIDUALS

PAIR = pd.DataFrame({"baseline": ["a"], "system": ["b"]})


def residuals(matrix):
    """The view's rows, made from the library's series."""
    series = pa.Table.from_pylist(list(residual_series(matrix, PAIR)))
    labels = {"corpus": "c", "reference": "ref", "metric": "m", "verdict": True}
    rows = RESIDUAL_SERIES.rows(series, higher_is_better=matrix.metric.higher_is_better, **labels)
    with duckdb.connect() as connection:
        connection.register(RESIDUAL_SERIES.name, rows.to_arrow())
        return connection.sql(RESIDUALS.query).to_arrow_table()


@pytest.mark.parametrize(("errors", "raised"), [(False, "better"), (True, "worse")])
def test_outliers_lie_beyond_two_deviations_and_follow_the_direction(
    matrix_of, rng, errors, raised
):
    a, b = rng.uniform(20, 80, (2, 200))
    a[0] = np.nan
    table = residuals(matrix_of({"a": a, "b": b}, errors=errors))
    frame, z = table.to_pandas(), stats.zscore((b - a)[1:], ddof=1)
    assert frame["segment"].tolist() == list(range(2, 201))
    np.testing.assert_allclose(frame[["residual", "z"]].T, [(b - a)[1:], z])
    assert frame["outlier"].notna().tolist() == list(abs(z) > 2)
    assert set(frame["outlier"][z > 2]) == {raised}


def test_z_length_lifts_a_long_segment_above_noisy_short_ones(matrix_of, rng):
    lengths = np.repeat([2, 30], 100)
    b = rng.normal(0, 1, 200) * 30 / lengths
    b[-1] = 12
    matrix = matrix_of({"a": b * 0, "b": b}, segments={"reference_words": lengths})
    table = residuals(matrix)
    assert np.abs(table["z_length"]).argmax() == 199 != np.abs(table["z"]).argmax()
    np.testing.assert_allclose(table["z_length"][:100], stats.zscore(b[:100], ddof=1))


def test_a_group_is_standardised_over_all_its_members(matrix_of):
    members = {"corpus": ["x", "x", "empty", "y"], "segment": [1, 2, 1, 1]}
    table = residuals(matrix_of({"a": [0, 0, 0, 0], "b": [1, 2, np.nan, 6]}, segments=members))
    assert table["member_corpus"].to_pylist() == ["x", "x", "y"]
    assert table["segment"].to_pylist() == [1, 2, 1]
    np.testing.assert_allclose(table["z"], stats.zscore([1, 2, 6], ddof=1))


def test_a_runaway_score_is_capped(matrix_of):
    table = residuals(matrix_of({"a": [10, 20], "b": [5000, 100]}, errors=True))
    assert table["residual"].to_pylist() == [90, 80]
    assert table["capped"].to_pylist() == [True, False]


@pytest.mark.parametrize("a", [np.array([3.0]), np.linspace(0, 77, 50)])
def test_a_constant_residual_has_no_z(matrix_of, a):
    table = residuals(matrix_of({"a": a, "b": a + 0.1}))
    assert table["z"].null_count == table["z_length"].null_count == len(a)
    assert table["outlier"].null_count == len(a)


def test_pairs_with_nothing_to_compare_give_no_rows(matrix_of):
    assert not len(residuals(matrix_of({"a": [1, np.nan], "b": [np.nan, 2]})))
    assert not len(residuals(matrix_of({"a": [1], "b": [2]}, own_reference=[True, False])))


@given(st.lists(st.integers(0, 60), min_size=1, max_size=40), st.integers(1, 20))
def test_bands_follow_length_and_are_never_thin(values, times):
    lengths = np.sort(np.repeat(values, times))
    bands = length_bands(lengths)
    assert (np.diff(bands) >= 0).all()
    assert np.bincount(bands).min() >= min(MIN_BAND_SEGMENTS, len(lengths))
