import gc

import numpy as np
import pytest

from mtassay.statistics.corrections import bonferroni, holm


@pytest.mark.parametrize(
    ("correct", "expected"),
    [(holm, [0.09, np.nan, 0.04, 0.09, 1]), (bonferroni, [0.16, np.nan, 0.04, 0.12, 1])],
)
def test_a_nan_is_not_counted_as_a_test(correct, expected):
    np.testing.assert_allclose(correct([0.04, np.nan, 0.01, 0.03, 1]), expected)
    np.testing.assert_equal(correct([np.nan]), [np.nan])
    assert not len(correct([]))


def test_holm_leaves_no_object_frozen():
    holm([0.5])
    assert gc.get_freeze_count() == 0
