import numpy as np
import pandas as pd
import pytest

from mtassay.statistics.anova import AnovaDesign
from mtassay.statistics.dependence import describe_dependence
from mtassay.statistics.ranking import comparisons, system_scores
from mtassay.statistics.resampling import MAX_UNITS
from mtassay.statistics.units import Clusters, Units, article_codes


def units_of(used=None, **columns):
    return Units.of(Clusters.of(pd.DataFrame({"article": None} | columns)), used)


def sizes(units):
    return units.members.sum(axis=1).tolist()


def documents(rng, lengths):
    """Lines of common words and of their document's own, and each line's document."""
    codes = np.repeat(np.arange(len(lengths)), lengths)
    words = [[*rng.integers(0, 500, 8), *(1000 + 30 * c + rng.integers(0, 30, 3))] for c in codes]
    return [" ".join(map(str, line)) for line in words], codes


@pytest.mark.parametrize(("articles", "name", "count"), [(19, "segment", 60), (20, "article", 20)])
def test_articles_are_the_units_from_twenty_on(articles, name, count):
    units = units_of(article=np.arange(60) % articles)
    assert (units.name, len(sizes(units))) == (name, count)


def test_only_articles_in_use_count():
    units = units_of(np.arange(60) < 30, article=np.arange(60) // 2)
    assert (units.name, units.rows) == ("segment", 30)


def test_a_segment_with_no_article_is_its_own_unit():
    assert sizes(units_of(article=[*np.arange(40) // 2, None, None, None])) == [2] * 20 + [1] * 3


def test_articles_of_different_corpora_differ():
    frame = pd.DataFrame({"corpus": list("aabbb"), "article": ["x", "x", "x", None, "y"]})
    assert article_codes(frame).tolist() == [0, 0, 1, -1, 2]


def test_merged_units_keep_articles_whole_and_lose_nothing():
    totals = units_of(article=np.arange(9000) // 3).totals(np.eye(3)[np.arange(9000) % 3])
    assert totals.shape == (MAX_UNITS, 3)
    assert (totals == totals[:, :1]).all()
    assert totals.sum() == 9000


@pytest.mark.parametrize("articles", [None, np.arange(300) // 10, np.arange(300)])
@pytest.mark.parametrize("repeat", [np.tile, np.repeat])
def test_repeating_ten_segments_thirty_times_changes_no_test(matrix_of, rng, repeat, articles):
    scores, order = rng.normal(size=(3, 10)), repeat(np.arange(10), 30)
    once = matrix_of(dict(zip("abc", scores, strict=True)))
    segments = {"source": [f"line {n}" for n in order], "article": articles}
    repeated = matrix_of(dict(zip("abc", scores[:, order], strict=True)), segments=segments)
    for analyse, columns in (
        (lambda matrix: comparisons(matrix, 0.05), ["p_raw"]),
        (system_scores, ["ci_low", "ci_high"]),
        (lambda matrix: AnovaDesign.of(matrix).anova()[0], ["f", "df2", "p_gg", "p_clustered"]),
        (lambda matrix: AnovaDesign.of(matrix).post_hoc, ["t", "df", "p_raw", "p_clustered"]),
    ):
        pd.testing.assert_frame_equal(analyse(repeated)[columns], analyse(once)[columns])


def test_a_repeat_may_differ_in_case_spacing_and_punctuation_but_not_in_numbers():
    sources = ["Save file", "save  file.", "SAVE\u00a0FILE!", "Page 1", "Page 2", "", "", "*", "*"]
    assert sizes(units_of(source=sources)) == [3, 1, 1, 1, 1, 2]
    assert sizes(units_of(source=["-"] * 5)) == [1] * 5


def test_a_source_is_repeated_only_within_one_target_language():
    keys = [describe_dependence(["Save"], each)["repeat_key"][0] for each in ("de", "de", "sk")]
    assert keys[0] == keys[1] != keys[2]


def test_a_line_that_every_article_repeats_does_not_join_the_articles():
    sources = [f"line {n}" if n % 3 else "Advertisement" for n in range(75)]
    assert sizes(units_of(source=sources, article=np.arange(75) // 3)) == [27] + [2] * 24


def test_a_sample_keeps_repeats_together_without_their_first_occurrence():
    assert sizes(units_of(np.arange(9) > 2, source=list("abc" * 3))) == [2, 2, 2]


def test_a_stray_repeat_changes_nothing():
    assert sizes(units_of(source=[*map(str, range(99)), "7"])) == [1] * 100


def test_blocks_follow_the_documents_of_running_text(rng):
    sources, codes = documents(rng, rng.integers(8, 30, 50))
    units = units_of(source=sources)
    assert units.name == "block"
    cuts, ends = np.flatnonzero(np.diff(units.members.indices)), np.flatnonzero(np.diff(codes))
    assert np.mean(np.abs(cuts[:, None] - ends).min(axis=1) <= 1) > 0.8


def test_shuffled_lines_stay_single(rng):
    sources, _ = documents(rng, [20] * 30)
    assert units_of(source=rng.permutation(sources)).name == "segment"


@pytest.mark.parametrize(("articles", "blocks"), [(12, 20), (5, 75)])
def test_few_articles_are_split_into_blocks(rng, articles, blocks):
    sources, codes = documents(rng, [600 // articles] * articles)
    units = units_of(source=sources, article=codes)
    assert (units.name, len(sizes(units))) == ("block", blocks)
    assert (pd.Series(codes).groupby(units.members.indices).nunique() == 1).all()


def test_a_sample_of_distant_lines_is_not_blocked_together(rng):
    sources, _ = documents(rng, [20] * 60)
    assert sizes(units_of(np.arange(1200) % 20 == 0, source=sources)) == [1] * 60


def test_a_group_blocks_the_corpus_that_has_no_articles(rng):
    sources, codes = documents(rng, [10] * 60)
    articles = np.where(codes < 30, codes, None)
    assert len(sizes(units_of(source=sources, article=articles, corpus=codes // 30))) == 30 + 20


@pytest.mark.parametrize("telling_source", [True, False])
def test_equal_engines_rarely_differ_on_documents_with_no_ids(matrix_of, rng, telling_source):
    sources, codes = documents(rng, rng.integers(5, 30, 60))
    segments = describe_dependence(sources).to_dict("series") if telling_source else {}
    # Segment by segment, a fifth of these pairs would differ.
    scores = rng.normal(size=(400, len(codes))) + 0.3 * rng.normal(size=(400, 60))[:, codes]
    pairs = (matrix_of({"a": a, "b": b}, segments=segments) for a, b in scores.reshape(200, 2, -1))
    p_values = [
        (comparisons(each, 0.05)["p_raw"][0], AnovaDesign.of(each).post_hoc["p_clustered"][0])
        for each in pairs
    ]
    assert np.mean(np.less(p_values, 0.05), axis=0) == pytest.approx([0.05, 0.05], abs=0.036)


@pytest.mark.parametrize("ruined", [15, 60])
def test_blocks_do_not_hide_an_outage_in_one_passage(matrix_of, rng, ruined):
    sources, _ = documents(rng, [20] * 30)
    old = rng.normal(60, 10, 600)
    new = np.concatenate([old[:200], np.zeros(ruined), old[200 + ruined :]])
    tests = comparisons(matrix_of({"new": new, "old": old}, segments={"source": sources}), 0.05)
    assert tests["winner"].tolist() == ["old"]


def test_blocks_have_similar_numbers_of_words(rng):
    sources, _ = documents(rng, [5] * 120)
    sources[:200] = [f"{line} " * 8 for line in sources[:200]]
    words = units_of(source=sources).totals(np.array([len(line.split()) for line in sources]))
    assert words.max() < 2 * words.mean()
