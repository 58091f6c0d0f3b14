"""Ragged arrays: rows of different lengths, packed end to end so that kernels can read them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mtassay.core.arrays import Ids, Offsets
from mtassay.kernels.jit import kernel


class Ragged(NamedTuple):
    """Row i holds `ids[offsets[i]:offsets[i + 1]]`: code points, words or features."""

    ids: Ids
    offsets: Offsets

    @classmethod
    def from_pairs(cls, rows: np.ndarray, ids: np.ndarray, count: int) -> Ragged:
        """Make `count` rows, and put each id in the row that `rows` gives for it."""
        offsets = offsets_of(np.bincount(rows, minlength=count))
        return cls(_scatter(rows.astype(np.int32), ids.astype(np.int32), offsets.copy()), offsets)

    def rows(self, start: int, stop: int) -> Ragged:
        offsets = self.offsets[start : stop + 1]
        return Ragged(self.ids[offsets[0] : offsets[-1]], offsets - offsets[0])

    def followed_by(self, others: Ragged) -> Ragged:
        offsets = np.concatenate([self.offsets[:-1], others.offsets + len(self.ids)])
        return Ragged(np.concatenate([self.ids, others.ids]), offsets)

    def join(self, picks: Ids, offsets: Offsets) -> Ragged:
        """Make new rows, of which the i-th joins the rows `picks[offsets[i]:offsets[i + 1]]`."""
        return Ragged(*_join(*self, picks, offsets))


@kernel(inline="always")
def row_at(ragged: Ragged, row: int) -> Ids:
    return ragged.ids[ragged.offsets[row] : ragged.offsets[row + 1]]


@kernel
def _scatter(rows: Ids, ids: Ids, next_free: Offsets) -> Ids:
    scattered = np.empty(len(ids), np.int32)
    for position in range(len(ids)):
        scattered[next_free[rows[position]]] = ids[position]
        next_free[rows[position]] += 1
    return scattered


def offsets_of(lengths: Sequence[int] | NDArray[np.integer]) -> Offsets:
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, dtype=np.int64, out=offsets[1:])
    return offsets


@kernel
def _join(ids: Ids, offsets: Offsets, picks: Ids, pick_offsets: Offsets) -> tuple[Ids, Offsets]:
    size = 0
    for pick in picks:
        size += offsets[pick + 1] - offsets[pick]
    joined = np.empty(size, np.int32)
    joined_offsets = np.zeros(len(pick_offsets), np.int64)
    size = 0
    for new_row in range(len(pick_offsets) - 1):
        for pick in picks[pick_offsets[new_row] : pick_offsets[new_row + 1]]:
            for position in range(offsets[pick], offsets[pick + 1]):
                joined[size] = ids[position]
                size += 1
        joined_offsets[new_row + 1] = size
    return joined, joined_offsets
