"""`Band`: the cells of the dynamic-programming table that the sentence aligner searches.

A cell (i, j) stands for the rung "i source sentences match j target sentences". A band holds a
few cells of each row, which is what keeps time and memory linear.
"""

from typing import NamedTuple

import numpy as np


class Band(NamedTuple):
    """Row `first + r` has the columns `low[r]` to `high[r] - 1`; neither bound ever falls."""

    first: int
    low: np.ndarray
    high: np.ndarray
    # A cell's number is `origin[r]` plus its column.
    origin: np.ndarray
    cells: int


def band_of(first: int, low: np.ndarray, high: np.ndarray) -> Band:
    ends = np.cumsum(high - low)
    return Band(int(first), low, high, ends - high, int(ends[-1]))


def rectangle(rows: range, columns: range) -> Band:
    """The band of every rung between these source and target sentences."""
    count = len(rows) + 1
    return band_of(rows.start, np.full(count, columns.start), np.full(count, columns.stop + 1))


def transpose(band: Band) -> Band:
    columns = np.arange(band.low[0], band.high[-1])
    low = band.first + np.searchsorted(band.high, columns, "right")
    return band_of(band.low[0], low, band.first + np.searchsorted(band.low, columns, "right"))


def hull(rungs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row's least and greatest column in the boxes that consecutive rungs span."""
    rows = np.arange(rungs[-1, 0] + 1)
    before = np.maximum(np.searchsorted(rungs[:, 0], rows, "left") - 1, 0)
    after = np.minimum(np.searchsorted(rungs[:, 0], rows, "right"), len(rungs) - 1)
    return rungs[before, 1], rungs[after, 1]


def widen(
    least: np.ndarray, greatest: np.ndarray, margin: int | np.ndarray, corners: np.ndarray
) -> Band:
    """The cells within `margin` (one, or one a row) of a region, and within the articles.

    `corners` are the rungs at which articles meet.
    """
    rows = np.arange(len(least))
    low = np.minimum(least - margin, least[np.maximum(rows - margin, 0)])
    high = np.maximum(greatest + margin, greatest[np.minimum(rows + margin, rows[-1])])
    low, high = np.minimum.accumulate(low[::-1])[::-1], np.maximum.accumulate(high)
    floor, ceiling = hull(corners)
    return band_of(0, np.maximum(low, floor), np.minimum(high, ceiling) + 1)
