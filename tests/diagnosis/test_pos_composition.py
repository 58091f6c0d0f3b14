import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from scipy.stats import chi2_contingency
from scipy.stats.contingency import association

from mtassay.diagnosis.pos_composition import compare_tags, composition, tag_counts

TAGS = ["ADJ", "DET", "NOUN", "VERB"]


def translations(rng, segments=150, more_nouns=0.0):
    """Two texts' counts, which share most of each segment's words, as translations do."""
    shared = rng.poisson(rng.gamma(2, 2, (segments, len(TAGS))))
    rates = np.array([[1, 1, 1 + more_nouns, 1], [1, 1, 1, 1]]) / 2
    return [pd.DataFrame(shared + rng.poisson(rate, shared.shape), columns=TAGS) for rate in rates]


def counted(tokens):
    return tag_counts(composition(pa.table(tokens)))


def test_pearsons_test_equals_scipys():
    engine, reference = translations(np.random.default_rng(0), more_nouns=2)
    table = [engine.sum(), reference.sum()]
    expected, found = chi2_contingency(table), compare_tags(engine, reference)
    assert (found.chi_square, found.df) == pytest.approx((expected.statistic, expected.dof))
    assert (found.p_value, found.cramers_v) == pytest.approx((expected.pvalue, association(table)))
    assert found.overused == "NOUN"


def test_the_paired_test_keeps_its_level_and_finds_what_pearsons_misses():
    rng = np.random.default_rng(1)
    alike = [compare_tags(*translations(rng)).p_paired < 0.05 for _ in range(300)]
    assert 0.02 < np.mean(alike) < 0.08
    unlike = [compare_tags(*translations(rng, more_nouns=1)) for _ in range(30)]
    assert np.mean([found.p_paired < 0.05 for found in unlike]) > 0.9
    assert np.mean([found.p_value < 0.05 for found in unlike]) < 0.5


def test_only_shared_segments_count_and_identical_texts_do_not_differ():
    engine = counted({"segment": [1, 1, 2], "upos": ["DET", "NOUN", "VERB"]})
    reference = counted({"segment": [1, 1, 3], "upos": ["NOUN", "DET", "ADJ"]})
    found = compare_tags(engine, reference)
    assert (found.segments, found.df, found.p_value, found.p_paired) == (1, 1, 1, 1)
    assert found.overused is None
    assert compare_tags(engine.loc[[2]], reference) is None
