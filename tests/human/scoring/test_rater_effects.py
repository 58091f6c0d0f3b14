"""Rater effects are removed where the design allows, and left, with a warning, where not."""

import numpy as np
import pandas as pd
import pytest

from mtassay.human.scoring import rater_effects
from mtassay.statistics.anova import AnovaDesign
from tests.human.designs import false_alarms, human_matrix, noise, planted, ranked

SEGMENTS = 200


def grid(systems, raters):
    """Every system on every segment. `raters` takes the segments' numbers and the systems."""
    cells = pd.MultiIndex.from_product([range(1, SEGMENTS + 1), systems])
    design = cells.to_frame(index=False, name=["segment", "system"])
    return design.assign(rater=raters(design["segment"], design["system"]))


def split(share):
    """One rater has this share of a's translations, and the other as much of b's."""
    return grid(["a", "b"], lambda n, system: (n <= share * SEGMENTS) == (system == "a"))


def test_identical_engines_do_not_differ_under_a_lenient_and_a_harsh_rater(rng, caplog):
    design = split(0.75)
    design["score"] = 70 + noise(rng, 10, design["segment"]) + np.where(design["rater"], 10, -10)
    matrix = human_matrix(design)
    assert matrix.scores[0] == pytest.approx(matrix.scores[1])
    assert matrix.scores.mean() == pytest.approx(design["score"].mean())
    assert ranked(matrix)[1]["p_raw"].item() == 1
    assert AnovaDesign.of(matrix).post_hoc["p_raw"].item() == 1
    assert "raters:adjusted" in matrix.systems["signature"][0] and not caplog.text


@pytest.mark.parametrize(
    ("raters", "treatment"),
    [
        (lambda n, system: "one", "unadjusted"),
        (lambda n, system: None, "unadjusted"),
        (lambda n, system: n // 50, "unadjusted"),
        (lambda n, system: system, "confounded"),
        (lambda n, system: system.isin(["a", "b"]), "confounded"),
    ],
    ids=["one rater", "no names", "by article", "by engine", "by pair of engines"],
)
def test_scores_stay_as_given_where_raters_cannot_be_compared(rng, caplog, raters, treatment):
    design = grid(["a", "b", "c", "d"], raters)
    design["score"] = rng.normal(70, 10, len(design))
    matrix = human_matrix(design)
    given = design.pivot_table("score", "system", "segment").to_numpy()
    assert matrix.scores == pytest.approx(given)
    assert matrix.completed.scores == pytest.approx(given)
    assert f"raters:{treatment}" in matrix.systems["signature"][0]
    assert ("Raters are confounded with engines" in caplog.text) == (treatment == "confounded")


def test_a_few_shared_segments_are_too_weak_a_link(rng, caplog):
    human_matrix(planted(split(0.98), None, {}, rng))
    assert "Raters are confounded with engines (a, b)" in caplog.text


def test_a_reference_that_every_rater_judged_links_them(rng, caplog):
    own = grid(["a", "b"], lambda n, system: system)
    design = pd.concat([own, own.assign(system="ref")], ignore_index=True)
    design["score"] = design["system"].map({"a": 60, "b": 65, "ref": 90})
    design["score"] += np.where(design["rater"] == "a", 10, -10) + rng.normal(0, 5, len(design))
    table, tests = ranked(human_matrix(design))
    assert table.index.tolist() == ["b", "a"] and not caplog.text
    assert tests["delta"].item() == pytest.approx(-5, abs=1.5)


def test_a_translation_rated_often_counts_once(rng):
    design = grid(["a", "b"], lambda n, system: "r").assign(score=50.0)
    again = pd.concat([design.iloc[:1].assign(score=90.0)] * 3)
    table, _ = ranked(human_matrix(pd.concat([design, again])))
    assert table["score"].to_dict() == pytest.approx({"a": 50 + 30 / SEGMENTS, "b": 50})


def test_an_easier_sample_is_no_advantage(rng):
    design = grid(["a", "b", "c"], lambda n, system: "r")
    design = design[(design["system"] != "a") | (design["segment"] > SEGMENTS / 2)].copy()
    design["score"] = design["segment"] / 2 + design["system"].map({"a": -3, "b": 0, "c": 3})
    table, _ = ranked(human_matrix(design))
    assert (table["score"] - table.loc["b", "score"]).to_dict() == pytest.approx(
        {"c": 3, "b": 0, "a": -3}
    )
    assert table["segments"].to_dict() == {"c": 200, "b": 200, "a": 100}


def test_the_rarest_raters_share_one_effect(rng, monkeypatch):
    monkeypatch.setattr(rater_effects, "MAX_RATERS", 2)
    design = split(0.75).astype({"rater": str})
    design["score"] = design["rater"].map({"True": 80, "False": 60})
    design.loc[:18:2, ["rater", "score"]] = [(f"rare{n}", 30) for n in range(10)]
    assert np.ptp(human_matrix(design).scores) == pytest.approx(0, abs=1e-6)


@pytest.mark.parametrize(
    ("design", "trials"),
    [
        (split(0.9), 200),
        (grid(list("abcde"), lambda n, s: np.random.default_rng(0).integers(200, size=len(n))), 50),
        (grid(list("abcde"), lambda n, s: n.index % 7).sample(frac=0.3, random_state=0), 50),
    ],
    ids=["nearly confounded", "a crowd", "a different sample for each engine"],
)
def test_equal_engines_differ_in_a_twentieth_of_trials(rng, design, trials):
    assert 0.02 <= false_alarms(design, None, trials, rng) <= 0.085
