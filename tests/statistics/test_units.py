import numpy as np
import pandas as pd
import pytest

from mtassay.statistics.resampling import MAX_UNITS
from mtassay.statistics.units import Units, article_codes


@pytest.mark.parametrize(("articles", "name", "count"), [(19, "segment", 60), (20, "article", 20)])
def test_articles_are_the_units_from_twenty_on(articles, name, count):
    units = Units.of(np.arange(60) % articles)
    assert (units.name, len(units.totals(np.ones((60, 1))))) == (name, count)


def test_only_articles_in_use_count():
    units = Units.of(np.arange(60) // 2, used=np.arange(60) < 30)
    assert (units.name, units.rows) == ("segment", 30)


def test_a_segment_with_no_article_is_its_own_unit():
    units = Units.of(np.r_[np.arange(40) // 2, -1, -1, -1])
    assert units.totals(np.ones((43, 1))).ravel().tolist() == [2] * 20 + [1] * 3


def test_articles_of_different_corpora_differ():
    frame = pd.DataFrame({"corpus": list("aabbb"), "article": ["x", "x", "x", None, "y"]})
    assert article_codes(frame).tolist() == [0, 0, 1, -1, 2]


def test_merged_units_keep_articles_whole_and_lose_nothing():
    articles = np.arange(9000) // 3
    totals = Units.of(articles).totals(np.eye(3)[np.arange(9000) % 3])
    assert totals.shape == (MAX_UNITS, 3)
    assert (totals == totals[:, :1]).all()
    assert totals.sum() == 9000
