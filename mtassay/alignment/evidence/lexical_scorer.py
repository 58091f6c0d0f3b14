"""Scoring every link of a band by the features that one of its sides predicts of the other."""

import math
from typing import NamedTuple

import numpy as np

from mtassay.alignment.evidence.bags import places
from mtassay.alignment.search.band import Band
from mtassay.kernels.jit import kernel
from mtassay.kernels.ragged import Ragged

LONG_AGO = np.iinfo(np.int8).max


class Clues(NamedTuple):
    """One direction's model: the *given* side predicts features of the *explained* side."""

    predicted: Ragged
    explained: Ragged
    # For each item of `explained`, how many sentences back its feature last stood.
    recency: np.ndarray
    # By feature. A hit among n given features scores weight * log(1 + odds / n).
    odds: np.ndarray
    weight: np.ndarray
    miss: np.ndarray
    # By explained sentence, its score if it misses every feature.
    misses: np.ndarray
    # Running totals of the given sentences' features.
    sizes: np.ndarray


@kernel
def recency(bags: Ragged, size: int) -> np.ndarray:
    last_seen = np.full(size, -len(bags.offsets))
    distances = np.empty(len(bags.ids), np.int8)
    for bag in range(len(bags.offsets) - 1):
        for place in range(bags.offsets[bag], bags.offsets[bag + 1]):
            distances[place] = min(bag - last_seen[bags.ids[place]], LONG_AGO)
            last_seen[bags.ids[place]] = bag
    return distances


@kernel
def totals(bags: Ragged, values: np.ndarray) -> np.ndarray:
    sums = np.zeros(len(bags.offsets) - 1)
    for bag in range(len(sums)):
        for place in range(bags.offsets[bag], bags.offsets[bag + 1]):
            sums[bag] += values[bags.ids[place]]
    return sums


@kernel
def count_hits(predicted: Ragged, found: Ragged, size: int) -> np.ndarray:
    """For each feature, in how many pairs of bags it is both predicted and found."""
    hits, predicted_in = np.zeros(size, np.int64), np.full(size, -1)
    for bag in range(len(found.offsets) - 1):
        for feature in predicted.ids[predicted.offsets[bag] : predicted.offsets[bag + 1]]:
            predicted_in[feature] = bag
        for feature in found.ids[found.offsets[bag] : found.offsets[bag + 1]]:
            hits[feature] += predicted_in[feature] == bag
    return hits


@kernel
def add_clue_scores(
    clues: Clues, band: Band, shapes: np.ndarray, layout: Band, swapped: bool, scores: np.ndarray
) -> None:
    """The rows of `band` are the given side; `scores` follows `layout`, `swapped` or not."""
    longest, predicted, starts = shapes.max(), clues.predicted, clues.explained.offsets
    last_seen = np.full(len(clues.odds), -longest - 1, np.int32)
    worths = np.empty(((band.high - band.low).max() + longest, longest, longest))
    hits = np.empty(starts[band.high[-1] - 1] - starts[band.low[0]] + 1, np.int64)
    for row in range(1, len(band.low)):
        end = band.first + row
        for place in range(predicted.offsets[end - 1], predicted.offsets[end]):
            last_seen[predicted.ids[place]] = end - 1
        left = max(band.low[row] - longest, band.low[0])
        _explain(clues, last_seen, end, left, band.high[row] - 1, hits, worths)
        for column in range(band.low[row], band.high[row]):
            i, j = (column, end) if swapped else (end, column)
            cell = layout.origin[i - layout.first] + j
            for shape in range(len(shapes)):
                start = column - shapes[shape, 1] - left
                for rank in range(shapes[shape, 1] if start >= 0 else 0):
                    scores[cell, shape] += worths[start + rank, rank, shapes[shape, 0] - 1]


@kernel
def _explain(
    clues: Clues,
    last_seen: np.ndarray,
    end: int,
    left: int,
    right: int,
    hits: np.ndarray,
    worths: np.ndarray,
) -> None:
    """Fill `worths[s, r, g]` for explained sentence `left + s`, with r others before it in its
    link, against the g + 1 given sentences before `end`.

    A feature is a hit once in a link. Otherwise a sentence that was left out would seem to be
    merged with a neighbour that shares its names.
    """
    longest, starts, items = worths.shape[1], clues.explained.offsets, clues.explained.ids
    worths[: right - left] = 0
    # Gathering the hits first spares the processor a branch that it cannot predict.
    count = np.uint64(0)
    for place in places(starts, left, right):
        hits[count] = place
        count += np.uint64(last_seen[np.uint32(items[place])] >= end - longest)
    here = 0
    for place in hits[:count]:
        while place >= starts[left + here + 1]:
            here += 1
        feature, recency = items[place], clues.recency[place]
        weight, odds, miss = clues.weight[feature], clues.odds[feature], clues.miss[feature]
        for span in range(end - last_seen[feature] - 1, longest):
            size = clues.sizes[end] - clues.sizes[max(end - span - 1, 0)]
            hit = weight * math.log(1 + odds / size)
            worths[here, 0, span] += hit - miss
            if recency < longest:
                worths[here, recency, span] -= hit
    for here in range(right - left):
        for span in range(longest):
            # Given sentences with no features at all cannot be said to miss any.
            if clues.sizes[end] > clues.sizes[max(end - span - 1, 0)]:
                worths[here, 0, span] += clues.misses[left + here]
            for rank in range(1, longest):
                worths[here, rank, span] += worths[here, rank - 1, span]
