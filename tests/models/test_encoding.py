from hypothesis import given
from hypothesis import strategies as st

from mtassay.models.encoding import batches


@given(st.lists(st.integers(0, 80)), st.integers(1, 200))
def test_batches_hold_every_text_once_within_the_budget(lengths, budget):
    found = list(batches(lengths, budget))
    assert sorted(index for batch in found for index in batch) == list(range(len(lengths)))
    for batch in found:
        assert len(batch) == 1 or len(batch) * max(lengths[index] for index in batch) <= budget
