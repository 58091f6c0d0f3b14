import numpy as np
import pytest

from mtassay.core.errors import NotComputable
from mtassay.judge.models.preprocessing import oversample
from tests.judge import planted


@pytest.mark.parametrize(("segments", "unit"), [(120, "article"), (60, "source")])
def test_folds_hold_out_whole_units_and_test_every_pair_once(segments, unit):
    _, dataset = planted.dataset(segments)
    folds = list(dataset.held_out("cv10", 0))
    assert len(folds) == 10
    assert (np.sum(folds, axis=0) == 1).all()
    [split] = dataset.held_out("split70", 0)
    assert 0.25 < split.mean() < 0.38
    for tested in (*folds, split):
        assert set(dataset.pairs[unit][tested]).isdisjoint(dataset.pairs[unit][~tested])


def test_a_fixed_pair_puts_its_first_engine_on_side_a_and_smote_balances_it(dataset):
    own = dataset.between(("GOOD", "smt"), planted.SYSTEMS)
    assert set(own.pairs["system_a"]) == {"good"}
    assert set(own.pairs["system_b"]) == {"fair", "poor"}
    assert (
        (own.examples.difference("repeated_words") < 0) == own.pairs["a_preferred"]
    ).mean() > 0.9
    assert own.training_set.labels.mean() > 0.8
    assert oversample(own.training_set, 0).labels.mean() == 0.5
    with pytest.raises(NotComputable, match="nearest known one is 'good'"):
        dataset.between(("god", "smt"), planted.SYSTEMS)
