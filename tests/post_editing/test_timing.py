"""Time savings, breaks and standings, on simulated work with a known effect."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from mtassay.post_editing import summaries, timing
from mtassay.post_editing.effort import classify_times


def simulated(size=300):
    """A slow and a quick translator. The slow one mostly post-edits, which saves 30%."""
    rng = np.random.default_rng(0)
    slow = np.arange(size) % 2 == 0
    edited = rng.random(size) < np.where(slow, 0.8, 0.2)
    words, hter = rng.integers(5, 30, size), rng.uniform(0, 30, size) + 30 * ~slow
    seconds = words * np.where(slow, 9, 3) * np.where(edited, 0.7, 1) * rng.lognormal(0, 0.1, size)
    work = pd.DataFrame({"words": words, "seconds": seconds, "hter": hter, "segment": range(size)})
    return work.assign(
        corpus="c", article=None, origin="mt", timing="ok", passed=True, error_score=0.0,
        translator=np.where(slow, "slow", "quick"),
        task=np.where(edited, "post_edit", "translation"),
        seconds_per_word=seconds / words, levenshtein=hter, word_levenshtein=hter, edits=hter,
        edited_words=words, own_words=words, own_words_before=words, error_score_before=0.0,
    )  # fmt: skip


def test_savings_allow_for_translators_as_statsmodels_does():
    work = simulated()
    formula = "np.log(seconds) ~ I(task == 'post_edit') + np.log(words) + translator"
    fit = smf.ols(formula, work).fit(cov_type="HC1", use_t=True)
    high, low = -100 * np.expm1(fit.conf_int().iloc[1])
    row = timing.time_savings(work).iloc[0]
    assert [row["saving_low"], row["saving_high"]] == pytest.approx([low, high])
    assert low < 30 < high and row["within_translators"]


def test_correlations_allow_for_translators():
    work = simulated().assign(task="post_edit")
    rows = timing.time_correlations(work, []).set_index(["outcome", "predictor"])
    row = rows.loc["seconds_per_word", "hter"]
    assert row["pooled_spearman"] < -0.6
    assert row["spearman_low"] < 0 < row["spearman_high"]


def test_a_coffee_break_is_distinguished_from_a_slow_translator():
    work = simulated()
    work.loc[1, "seconds"] = 1800
    assert np.flatnonzero(classify_times(work) == "break").tolist() == [1]


@pytest.mark.parametrize(("segments", "standings"), [(10, []), (150, ["better", "worse"])])
def test_ten_segments_give_nobody_a_standing(segments, standings):
    work = simulated(2 * segments).assign(task="post_edit")
    work["error_score"] = 1.0 * (work["translator"] == "slow")
    assert summaries.scorecards(work)["standing"].dropna().tolist() == standings


@pytest.mark.filterwarnings("error")
def test_segments_of_one_length_still_give_a_saving():
    work = simulated()
    row = timing.time_savings(work.assign(seconds=7 * work["seconds_per_word"], words=7)).iloc[0]
    assert row["saving_low"] < 30 < row["saving_high"]
