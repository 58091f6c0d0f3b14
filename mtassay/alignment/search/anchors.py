"""The aligner's first search band, narrowed by anchor points in long texts, even with large gaps.

A *probe*, a few sentences from the middle of the source, is looked for in the target: near the
diagonal first, then ever further. The texts are cut in two where it is found, and so on.
"""

import math
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from mtassay.alignment.search.band import Band, rectangle, widen
from mtassay.alignment.search.lattice import Ladder
from mtassay.alignment.search.model import Model

# Spans of up to this many sentences need no anchor.
SHORT = 160
PROBE_SIZE = 32
# How far a probe's log likelihood ratio must exceed the log of the number of positions tried.
MIN_EVIDENCE, STRONG_EVIDENCE = 3.0, 15.0
# The score of an unlinked sentence within a probe.
GAP_SCORE = -2.5
# Two spans whose sizes have at least this ratio probably have no gap.
BALANCED = 0.88
WIDENING = 6
MARGIN = 10
# Where no probe is found, the search keeps this near to the diagonal.
FALLBACK_MARGIN = 60

type Rung = tuple[int, int]


def initial_band(model: Model, corners: np.ndarray) -> Band:
    least = np.full(corners[-1, 0] + 1, corners[-1, 1])
    greatest = np.zeros_like(least)
    pending = list(pairwise(map(tuple, corners.tolist())))
    while pending:
        start, end = pending.pop()
        if anchor := _anchor(model, start, end):
            pending += [(start, anchor), (anchor, end)]
            continue
        rows = slice(start[0], end[0] + 1)
        low, high = _corridor(end[0] - start[0], end[1] - start[1])
        least[rows] = np.minimum(least[rows], start[1] + low)
        greatest[rows] = np.maximum(greatest[rows], start[1] + high)
    return widen(least, greatest, MARGIN, corners)


def _corridor(height: int, width: int) -> tuple[np.ndarray, np.ndarray]:
    """The columns to search between two anchors, wherever the longer side has its surplus."""
    rows = np.arange(height + 1)
    surplus = width - height
    # Splits and merges may hide part of a gap.
    slack = abs(surplus) // 2
    low, high = rows + min(surplus, 0) - slack, rows + max(surplus, 0) + slack
    if min(height, width) > SHORT:
        low = rows * width // height - FALLBACK_MARGIN
        high = (rows + 1) * width // height + FALLBACK_MARGIN
    return low.clip(0, width), high.clip(0, width)


def _anchor(model: Model, start: Rung, end: Rung) -> Rung | None:
    shorter, longer = sorted((end[0] - start[0], end[1] - start[1]))
    if shorter <= SHORT:
        return None
    # If text is missing, a probe may have no true match, so a weak match is only a fallback.
    enough = MIN_EVIDENCE if shorter > BALANCED * longer else STRONG_EVIDENCE
    best, anchor = MIN_EVIDENCE, None
    for rows, columns in _probes(start, end):
        evidence, middle = _best_run(model.rough_ladder(rectangle(rows, columns)))
        evidence -= math.log(len(columns))
        if evidence >= best and start[0] < middle[0] < end[0]:
            best, anchor = evidence, middle
            if best >= enough:
                break
    return anchor


def _best_run(ladder: Ladder) -> tuple[float, Rung]:
    """The score and middle of the best run of links. Scattered matches occur anywhere by chance."""
    totals = np.append(0, np.where(ladder.sizes.all(axis=1), ladder.scores, GAP_SCORE).cumsum())
    gains = totals - np.minimum.accumulate(totals)
    last = gains.argmax()
    row, column = ladder.rungs[np.flatnonzero(gains[: last + 1] <= gains[last] / 2)[-1]].tolist()
    return gains[last], (row, column)


def _probes(start: Rung, end: Rung) -> Iterator[tuple[range, range]]:
    height, width = end[0] - start[0], end[1] - start[1]
    # One gap, however long, cannot cover both of the last two offsets.
    inset = min(height, width) // 3
    offsets = (height // 2, inset, height - inset, inset // 2, height - inset // 2)
    reach = PROBE_SIZE
    while reach < WIDENING * width:
        for offset in offsets:
            row, column = start[0] + offset, start[1] + offset * width // height
            columns = range(max(column - reach, start[1]), min(column + reach, end[1]))
            yield range(row - PROBE_SIZE // 2, row + PROBE_SIZE // 2), columns
        reach *= WIDENING
