from itertools import combinations

import numpy as np
import pandas as pd
import pingouin
import pytest
from scipy import stats
from statsmodels.stats.anova import AnovaRM

from mtassay.core.errors import NotComputable
from mtassay.statistics.anova import AnovaDesign
from mtassay.statistics.repeated_measures import mauchly, repeated_anova

SMALL = np.array([[62, 48, 70, 55, 66, 51], [65, 55, 69, 61, 64, 58], [71, 54, 80, 59, 77, 63.0]])


def engines(rng, count, segments=40):
    spread = rng.uniform(2, 9, (count, 1))
    table = rng.normal(50, 9, segments) + spread * rng.normal(0.3, 1, (count, segments))
    return {f"e{i:03}": row for i, row in enumerate(table)}


def long_form(matrix):
    wide = pd.DataFrame(matrix.scores.T, columns=matrix.names).reset_index(names="segment")
    return wide.melt("segment", var_name="system", value_name="score").merge(matrix.systems)


def effects(matrix):
    return AnovaDesign.of(matrix).anova()[0].set_index("effect")


@pytest.mark.parametrize("scale", [1, 0.001])
def test_the_worked_example_at_any_scale(scale):
    test = repeated_anova(SMALL * scale)
    expected = {"df1": 2, "df2": 10, "p_value": 0.003022, "epsilon_gg": 0.613816, "p_gg": 0.013516}
    expected |= {"mauchly_w": 0.370847, "mauchly_chi2": 3.967866, "mauchly_p": 0.137527}
    assert {name: test[name] for name in expected} == pytest.approx(expected, abs=1e-6)
    assert test["f"] == pytest.approx(10.9554, abs=1e-4)


def test_mauchlys_chi_square():
    test = mauchly(np.log(0.849), segments=160, contrasts=3)
    assert (round(test["mauchly_chi2"], 1), test["mauchly_df"]) == (25.8, 5)


@pytest.mark.parametrize("count", [3, 4, 9])
def test_the_system_effect_equals_pingouins(matrix_of, rng, count):
    scores = engines(rng, count)
    ours = effects(matrix_of(scores)).loc["system"]
    oracle = pingouin.rm_anova(pd.DataFrame(scores), correction=True, effsize="np2").iloc[0]
    names = {"f": "F", "df1": "ddof1", "df2": "ddof2", "p_value": "p_unc", "p_gg": "p_GG_corr"}
    names |= {"epsilon_gg": "eps", "mauchly_w": "W_spher", "mauchly_p": "p_spher"}
    names |= {"partial_eta_squared": "np2"}
    assert ours[list(names)].tolist() == pytest.approx(oracle[list(names.values())].tolist(), 1e-9)


def test_a_full_grid_equals_statsmodels_two_way_anova(matrix_of, rng):
    matrix = matrix_of(
        engines(rng, 7), vendor=list("aabbccc"), approach=["smt", "nmt"] * 3 + ["nmt"]
    )
    factors = ["vendor", "approach"]
    oracle = AnovaRM(long_form(matrix), "score", "segment", factors, aggregate_func="mean").fit()
    ours = effects(matrix).loc[oracle.anova_table.index]
    np.testing.assert_allclose(ours[["f", "df1", "df2", "p_value"]], oracle.anova_table, 1e-9)
    assert not ours["confounded"].any()
    two_way = pingouin.rm_anova(long_form(matrix), "score", factors, "segment")
    np.testing.assert_allclose(ours[["epsilon_gg", "p_gg"]], two_way[["eps", "p_GG_corr"]], 1e-9)


def test_a_grid_with_holes_gives_marked_main_effects_and_its_full_part(matrix_of, rng):
    matrix = matrix_of(
        engines(rng, 6), vendor=[*"aabbc", None], approach=["smt", "nmt"] * 2 + ["smt"] * 2
    )
    ours, long = effects(matrix), long_form(matrix)
    approach = pingouin.rm_anova(long, "score", "approach", "segment")
    assert ours.loc["approach", "f"] == pytest.approx(approach["F"][0])
    full = long[long["vendor"].isin(["a", "b"])]
    two_way = pingouin.rm_anova(full, "score", ["vendor", "approach"], "segment")
    assert ours.loc["vendor:approach", "f"] == pytest.approx(two_way["F"][2])
    assert ours["levels"].tolist()[1:] == ["a, b, c", "nmt, smt", "a, b × nmt, smt"]
    assert ours["confounded"].tolist()[1:] == [True, True, False]


def test_effects_that_the_metadata_cannot_give_are_explained(matrix_of, rng):
    rows, skipped = AnovaDesign.of(matrix_of(engines(rng, 2), vendor=["a", "b"])).anova()
    assert rows["effect"].tolist() == ["system", "vendor"]
    assert ["interaction" in skip.reason for skip in skipped] == [False, True]


def test_post_hoc_tests_equal_pingouins(matrix_of, rng):
    matrix = matrix_of(engines(rng, 5))
    oracle = pingouin.pairwise_tests(
        long_form(matrix), "score", within="system", subject="segment", padjust="bonf"
    )
    ours = AnovaDesign.of(matrix).post_hoc
    assert ours[["system_a", "system_b"]].to_numpy().tolist() == oracle[["A", "B"]].values.tolist()
    np.testing.assert_allclose(
        ours[["t", "p_raw", "p_bonferroni"]], oracle[["T", "p_unc", "p_corr"]]
    )


@pytest.mark.parametrize("count", [2, 6, 30])
def test_engines_share_a_group_exactly_when_they_do_not_differ(matrix_of, rng, count):
    scores = {name: row + rng.normal(0, 4) for name, row in engines(rng, count).items()}
    design = AnovaDesign.of(matrix_of(scores, errors=True))
    groups = design.homogeneous_groups(0.05)
    together = {
        pair
        for _, members in groups.groupby("group_number")["system"]
        for pair in combinations(sorted(members), 2)
    }
    alike = design.post_hoc.query("p_bonferroni >= 0.05")
    assert together == set(zip(alike["system_a"], alike["system_b"], strict=True))
    assert set(groups["system"]) == set(scores)
    assert groups["mean"][0] == groups["mean"].min()


def test_a_runaway_output_is_capped_and_counted(matrix_of, rng):
    a, b = rng.normal(50, 5, 300), rng.normal(55, 5, 300)
    a[0] = 50_000
    test = effects(matrix_of({"a": a, "b": b}, errors=True)).loc["system"]
    assert test["p_value"] == pytest.approx(stats.ttest_rel(np.minimum(a, 100), b).pvalue)
    assert test["capped"] == 1


@pytest.mark.parametrize("scores", [np.linspace(0.1, 99.7, 30), np.full(30, 100.0), np.zeros(30)])
def test_identical_engines_have_p_one_in_every_test(matrix_of, scores):
    matrix = matrix_of(dict.fromkeys("abcde", scores), vendor=list("vvwww"), approach=list("xyxyy"))
    tests, design = effects(matrix), AnovaDesign.of(matrix)
    assert tests[["p_value", "p_gg"]].to_numpy().tolist() == [[1, 1]] * 4
    assert tests["f"].isna().all()
    assert set(design.post_hoc["p_bonferroni"]) == {1}
    assert set(design.homogeneous_groups(0.05)["group_number"]) == {1}


def test_two_identical_engines_among_three_break_sphericity():
    test = repeated_anova(SMALL[[0, 0, 1]])
    assert (test["mauchly_w"], test["mauchly_p"], test["epsilon_gg"]) == pytest.approx((0, 0, 0.5))


def test_sphericity_is_not_tested_on_fewer_segments_than_engines(matrix_of, rng):
    test = effects(matrix_of(engines(rng, 5, segments=4))).loc["system"]
    assert np.isnan(test["mauchly_p"])
    assert 0 < test["p_gg"] < 1


@pytest.mark.parametrize(
    "scores", [{"a": [1, 2, 3]}, {"a": [1], "b": [2]}, {"a": [1, np.nan], "b": [np.nan, 2]}]
)
def test_too_little_is_refused(matrix_of, scores):
    with pytest.raises(NotComputable, match="ANOVA needs two"):
        AnovaDesign.of(matrix_of(scores))
