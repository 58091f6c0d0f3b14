"""Finding the way through long texts, even where much is missing from one of them.

A few sentences from the middle of the source are looked for in the target: near the diagonal
first, then ever further from it. Where they are found, the texts are cut in two, and so on.
"""

import math
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from mtassay.alignment.search.band import Band, rectangle, widened
from mtassay.alignment.search.lattice import Ladder
from mtassay.alignment.search.model import Model

# Stretches of up to this many sentences need no anchor.
SHORT = 160
PROBE = 32
# A probe is found if its log likelihood ratio passes that of the number of places by this much.
FOUND, SURE = 3.0, 15.0
# What a sentence that stands alone costs a probe.
BREAK = -2.5
# Stretches whose sizes are in at least this proportion probably lack nothing.
BALANCED = 0.88
WIDENING = 6
MARGIN = 10
# Where no probe is found, the search keeps this near to the diagonal.
BLIND_MARGIN = 60

type Rung = tuple[int, int]


def first_band(model: Model, corners: np.ndarray) -> Band:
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
    return widened(least, greatest, MARGIN, corners)


def _corridor(height: int, width: int) -> tuple[np.ndarray, np.ndarray]:
    """The columns to search between two anchors, wherever the longer side has its surplus."""
    rows = np.arange(height + 1)
    surplus = width - height
    # Splits and merges may hide part of a gap.
    slack = abs(surplus) // 2
    low, high = rows + min(surplus, 0) - slack, rows + max(surplus, 0) + slack
    if min(height, width) > SHORT:
        low = rows * width // height - BLIND_MARGIN
        high = (rows + 1) * width // height + BLIND_MARGIN
    return low.clip(0, width), high.clip(0, width)


def _anchor(model: Model, start: Rung, end: Rung) -> Rung | None:
    shorter, longer = sorted((end[0] - start[0], end[1] - start[1]))
    if shorter <= SHORT:
        return None
    # Where something is missing, a probe may have no true place, so a weak find is only a reserve.
    enough = FOUND if shorter > BALANCED * longer else SURE
    best, anchor = FOUND, None
    for rows, columns in _probes(start, end):
        evidence, middle = _best_stretch(model.sketch(rectangle(rows, columns)))
        evidence -= math.log(len(columns))
        if evidence >= best and start[0] < middle[0] < end[0]:
            best, anchor = evidence, middle
            if best >= enough:
                break
    return anchor


def _best_stretch(ladder: Ladder) -> tuple[float, Rung]:
    """Its score and its middle. Scattered likenesses can be found anywhere, and do not count."""
    totals = np.append(0, np.where(ladder.sizes.all(axis=1), ladder.scores, BREAK).cumsum())
    gains = totals - np.minimum.accumulate(totals)
    last = gains.argmax()
    row, column = ladder.rungs[np.flatnonzero(gains[: last + 1] <= gains[last] / 2)[-1]].tolist()
    return gains[last], (row, column)


def _probes(start: Rung, end: Rung) -> Iterator[tuple[range, range]]:
    height, width = end[0] - start[0], end[1] - start[1]
    # One cut, however long, cannot cover both of the last two places.
    inset = min(height, width) // 3
    places = (height // 2, inset, height - inset, inset // 2, height - inset // 2)
    reach = PROBE
    while reach < WIDENING * width:
        for place in places:
            row, column = start[0] + place, start[1] + place * width // height
            columns = range(max(column - reach, start[1]), min(column + reach, end[1]))
            yield range(row - PROBE // 2, row + PROBE // 2), columns
        reach *= WIDENING
