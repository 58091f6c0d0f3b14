"""The oracle is lists of lists."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from mtassay.kernels.ragged import Ragged, offsets_of

ROWS = st.lists(st.lists(st.integers(0, 4)), min_size=5)


def packed(rows):
    ids = np.array([each for row in rows for each in row], np.int32)
    return Ragged(ids, offsets_of([len(row) for row in rows]))


def unpacked(ragged):
    return [row.tolist() for row in np.split(ragged.ids, ragged.offsets[1:-1])]


@given(ROWS, ROWS)
def test_rows_are_sliced_appended_and_joined(rows, picks):
    assert unpacked(packed(rows).rows(1, 4)) == rows[1:4]
    assert unpacked(packed(rows).followed_by(packed(picks))) == rows + picks
    expected = [[each for pick in row for each in rows[pick]] for row in picks]
    assert unpacked(packed(rows).join(*packed(picks))) == expected


@given(st.lists(st.integers(0, 4)))
def test_ids_are_grouped_in_their_order(rows):
    grouped = Ragged.from_pairs(np.array(rows, int), np.arange(len(rows)), 5)
    assert unpacked(grouped) == [[i for i, r in enumerate(rows) if r == row] for row in range(5)]
