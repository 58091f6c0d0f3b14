import numpy as np
import pytest

from mtassay.report.opening import opening
from tests.report.samples import MAIN, OUTLIER, SEGMENTS
from warehouse import report_frames
from warehouse.report_texts import read_texts


def test_every_pair_has_the_mean_and_deviation_of_its_differences(warehouse):
    scores = warehouse.sql(f"FROM segment_scores WHERE corpus = '{MAIN}' AND metric = 'ter'").df()
    capped = scores.pivot(index="segment", columns="system", values="score").clip(upper=100)
    bands = warehouse.sql(f"FROM residual_bands WHERE corpus = '{MAIN}' AND metric = 'ter'").df()
    assert len(bands) == 6
    assert set(bands["compared"]) == {True, False}
    for band in bands.itertuples():
        differences = capped[band.system] - capped[band.baseline]
        assert (band.mean, band.sd) == pytest.approx((np.mean(differences), differences.std()))


def test_peoples_bands_come_from_the_segments_that_both_engines_have(warehouse):
    warehouse.execute("UPDATE metrics SET evidence = 'people' WHERE metric = 'chrf'")
    warehouse.execute("DELETE FROM segment_scores WHERE segment <= 5")
    rows = f"WHERE corpus = '{MAIN}' AND metric = 'chrf'"
    scores = warehouse.sql(f"FROM segment_scores {rows}").df()
    scores = scores.pivot(index="segment", columns="system", values="score")
    bands = warehouse.sql(f"FROM residual_bands {rows} AND NOT compared").df()
    assert len(bands) and set(bands["segments"]) == {len(scores)}
    for band in bands.itertuples():
        differences = scores[band.system] - scores[band.baseline]
        assert (band.mean, band.sd) == pytest.approx((differences.mean(), differences.std()))


@pytest.mark.parametrize(
    ("mauchly_p", "sphericity", "p_value"),
    [(0.01, "violated", 0.07), (0.5, "holds", 0.03), (None, "untested", 0.07)],
)
def test_sphericity_decides_which_p_value_is_read(warehouse, mauchly_p, sphericity, p_value):
    warehouse.execute("UPDATE anova SET mauchly_p = ?, p_value = 0.03, p_gg = 0.07", [mauchly_p])
    query = "SELECT DISTINCT sphericity, p_value, significant FROM anova_verdicts WHERE df1 > 1"
    assert warehouse.sql(query).fetchall() == [(sphericity, p_value, p_value < 0.05)]


def test_a_small_project_is_embedded_whole(warehouse):
    assert all(len(texts.segments) == texts.total for texts in read_texts(warehouse).values())


def test_past_the_budget_the_outliers_stay(warehouse):
    warehouse.execute(f"DELETE FROM segments WHERE corpus <> '{MAIN}'")
    texts = read_texts(warehouse, budget=8000)[MAIN]
    numbers = texts.segments["segment"].to_pylist()
    assert OUTLIER in numbers
    assert 2 < len(numbers) < texts.total == SEGMENTS
    assert set(texts.translations["segment"].to_pylist()) == set(numbers)


def test_an_abridged_table_keeps_the_opening(warehouse, results, monkeypatch):
    monkeypatch.setattr(report_frames, "MAX_ROWS", 40)
    abridged = report_frames.read_results(warehouse, "project")
    assert "comparisons" in abridged.abridged
    assert len(abridged.frames["comparisons"]) <= 40
    assert [opening(abridged, name) for name in results.corpora] == [
        opening(results, name) for name in results.corpora
    ]
