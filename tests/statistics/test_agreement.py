import numpy as np
import pandas as pd
import pytest

from benchmarks import agreement as calibration
from mtassay.statistics.agreement import COEFFICIENTS, agreement
from mtassay.statistics.ranking import comparisons


def only_pair(matrix):
    (row,) = comparisons(matrix, 0.05).to_dict("records")
    return row


def test_agreement_ignores_the_scale_and_the_direction(matrix_of, rng):
    a, b = rng.normal(50, 10, 200), rng.normal(48, 10, 200)
    plain = only_pair(matrix_of({"a": a, "b": b}))["agreement"]
    rescaled = only_pair(matrix_of({"a": 1 - a / 100, "b": 1 - b / 100}, errors=True))["agreement"]
    assert 0.5 < plain < 0.99
    assert rescaled == pytest.approx(plain)


def test_more_segments_cannot_make_a_small_lexical_gap_certain():
    lexical, people = (agreement(0.5, 1e-6, 12, COEFFICIENTS[k]) for k in ("lexical", "people"))
    assert lexical < 0.65 < 0.95 < people


def test_identical_engines_are_a_toss_up_that_no_test_set_settles(matrix_of, rng):
    scores = rng.normal(50, 10, 50)
    row = only_pair(matrix_of({"a": scores, "b": scores}))
    assert row["agreement"] == 0.5
    assert pd.isna(row["segments_needed"])


def test_one_segment_gives_no_agreement(matrix_of):
    assert np.isnan(only_pair(matrix_of({"a": [60], "b": [40]}))["agreement"])


def test_a_detectable_difference_is_found_four_times_in_five(matrix_of, rng):
    """Articles differ in size and in which engine suits them, so segments are not independent."""
    articles = np.repeat(np.arange(60), rng.integers(1, 12, 60))

    def trial(gap):
        difference = gap + rng.normal(0, 4, 60)[articles] + rng.normal(0, 6, len(articles))
        scores = {"a": 50 + difference, "b": np.full(len(articles), 50.0)}
        return only_pair(matrix_of(scores, segments={"article": articles.astype(str)}))

    detectable = np.nanmean([trial(0)["detectable"] for _ in range(20)])
    found = np.mean([trial(detectable)["winner"] == "a" for _ in range(150)])
    assert found == pytest.approx(0.8, abs=0.1)


def test_the_segments_needed_settle_a_tie_four_times_in_five(matrix_of, rng):
    def trial(difference):
        return only_pair(matrix_of({"a": 50 + difference, "b": np.full(len(difference), 50.0)}))

    noise = rng.normal(0, 10, 50)
    needed = trial(2 + 10 * (noise - noise.mean()) / noise.std())["segments_needed"]
    found = np.mean([trial(rng.normal(2, 10, needed))["winner"] == "a" for _ in range(150)])
    assert found == pytest.approx(0.8, abs=0.1)


@pytest.mark.usefixtures("shared")
def test_chrf_is_calibrated_on_corpora_left_out_of_the_fit():
    pairs = pd.concat(calibration.lexical_pairs(c, ["chrf"]) for c in calibration.rated_corpora())
    predicted = calibration.cross_validate(pairs).query("sample == 'whole'")
    spread = (predicted[name] for name in ("delta", "standard_error", "deviation"))
    shipped = predicted.assign(stated=agreement(*spread, COEFFICIENTS["lexical"]))
    for table in map(calibration.calibration, (predicted, shipped)):
        errors = (table["stated"] - table["real"]).abs()
        assert errors["all"] < 6
        assert errors.max() < 10
