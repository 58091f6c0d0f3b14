import numpy as np
import pandas as pd
import pytest

from mtassay.core.errors import NotComputable
from mtassay.statistics.ranking import comparisons, standings, system_scores


def leaderboard(matrix):
    return standings(matrix, system_scores(matrix), comparisons(matrix, 0.05)).set_index("system")


def without(scores, positions):
    scores = scores.copy()
    scores[positions] = np.nan
    return scores


def test_identical_engines_tie_with_p_one(matrix_of, rng):
    scores = rng.random(200) * 100
    matrix = matrix_of({"a": scores, "b": scores})
    test = comparisons(matrix, 0.05).iloc[0]
    assert (test["delta"], test["p_raw"], test["p_value"]) == (0, 1, 1)
    assert leaderboard(matrix)[["rank", "tied_with"]].to_numpy().tolist() == [[1, "b"], [1, "a"]]


@pytest.mark.parametrize("engines", [13, 100])
def test_a_clear_difference_is_significant_among_many(matrix_of, rng, engines):
    scores = {f"e{i:03}": rng.normal(50, 10, 400) for i in range(engines)}
    scores["e000"] += 10
    tests = comparisons(matrix_of(scores, segments={"article": np.arange(400) // 5}), 0.05)
    assert len(tests) == engines * (engines - 1) // 2
    assert set(tests["unit"]) == {"article"}
    assert (tests["winner"] == "e000").sum() == tests["winner"].count() == engines - 1


@pytest.mark.parametrize("segments", [300, 2500])
def test_other_engines_change_no_interval_and_no_raw_p(matrix_of, rng, segments):
    pair = {name: without(rng.random(segments), [3, ord(name)]) for name in "mn"}
    others = {"a": without(rng.random(segments), slice(50)), "z": pair["m"] + 0.01}
    alone, crowded = matrix_of(pair), matrix_of(others | pair)
    for analyse, key, columns in [
        (system_scores, "system", ["score", "ci_low", "ci_high"]),
        (lambda matrix: comparisons(matrix, 0.05), ["system_a", "system_b"], ["delta", "p_raw"]),
    ]:
        few, many = (analyse(matrix).set_index(key)[columns] for matrix in (alone, crowded))
        pd.testing.assert_frame_equal(few, many.loc[few.index], check_exact=True)


def test_each_table_takes_its_own_segments(matrix_of, rng):
    a, b, c = rng.random((3, 100))
    matrix = matrix_of({"c": without(c, slice(90, 100)), "a": a, "b": without(b, slice(5))})
    own = system_scores(matrix).set_index("system").loc["b"]
    assert (own["score"], own["sd"]) == pytest.approx((b[5:].mean(), b[5:].std(ddof=1)))
    tests = comparisons(matrix, 0.05)
    assert tests["segments"].tolist() == [95, 90, 85]
    assert tests["delta"][0] == pytest.approx((a - b)[5:].mean())
    assert leaderboard(matrix).loc["a", ["score", "segments"]].tolist() == pytest.approx(
        [a[5:90].mean(), 85]
    )


def test_an_engine_under_ninety_percent_is_listed_apart(matrix_of, rng):
    a, b = rng.random((2, 100))
    table = leaderboard(matrix_of({"a": a, "b": without(b + 5, slice(11)), "c": a * np.nan}))
    assert table["segments"].tolist() == [100, 89, 0]
    assert table["rank"].fillna(0).tolist() == [1, 0, 0]
    assert "89 of 100" in table.loc["b", "note"]


def test_the_lowest_error_rate_wins(matrix_of, rng):
    matrix = matrix_of({"a": rng.normal(60, 5, 50), "b": rng.normal(30, 5, 50)}, errors=True)
    assert leaderboard(matrix).index.tolist() == ["b", "a"]
    assert comparisons(matrix, 0.05)["winner"].tolist() == ["b"]


def test_all_versions_are_scored_two_tested_and_one_ranked(matrix_of, rng):
    matrix = matrix_of({f"a@{i}": rng.random(30) for i in (1, 2, 3)}, age=[2, 1, 0])
    assert len(system_scores(matrix)) == 3
    assert comparisons(matrix, 0.05).iloc[:, :2].to_numpy().tolist() == [["a@2", "a@3"]]
    assert leaderboard(matrix).index.tolist() == ["a@3"]


def test_an_engine_is_not_ranked_against_its_own_post_edit(matrix_of, rng):
    scores = {"a": rng.random(30) + 9, "b": rng.random(30), "c": rng.random(30)}
    matrix = matrix_of(scores, own_reference=[True, False, False])
    assert len(comparisons(matrix, 0.05)) == 1
    last = leaderboard(matrix).iloc[-1]
    assert (last.name, last["own_reference"], np.isnan(last["rank"])) == ("a", True, True)


def test_one_engine_on_one_segment_has_a_score_and_no_more(matrix_of):
    matrix = matrix_of({"a": [40.0]})
    scores = system_scores(matrix)
    assert scores[["ci_low", "ci_high", "sd"]].isna().all(axis=None)
    assert standings(matrix, scores, None)[["rank", "score"]].to_numpy().tolist() == [[1, 40]]
    with pytest.raises(NotComputable, match="No two engines"):
        comparisons(matrix, 0.05)


def test_nobody_is_ranked_with_no_common_segment(matrix_of, rng):
    table = leaderboard(matrix_of({f"e{i}": without(rng.random(10), i) for i in range(10)}))
    assert table["rank"].isna().all()
    assert set(table["note"]) == {"not ranked: no segment is common to all engines"}


def test_a_group_says_where_an_engines_name_is_missing(matrix_of):
    scores = {"DeepL": [1, 2, np.nan, np.nan], "deepl": [np.nan, np.nan, 3, 4]}
    matrix = matrix_of(scores, segments={"corpus": ["sheet", "sheet", "memory", "memory"]})
    notes = standings(matrix, system_scores(matrix), None).set_index("system")["note"]
    assert notes["DeepL"].endswith("none of this name is scored in memory")
    assert notes["deepl"].endswith("none of this name is scored in sheet")
