"""The lexical scorer's kernels: scoring candidate links by the features their sides share.

Features of the *given* side predict features of the *explained* side. An explained feature is a
*hit* if the link's given side predicts it, and otherwise a *miss*.
"""

import math
from typing import NamedTuple

import numpy as np

from mtassay.alignment.evidence.bags import positions
from mtassay.alignment.search.band import Band
from mtassay.kernels.jit import kernel
from mtassay.kernels.ragged import Ragged

MAX_RECENCY = np.iinfo(np.int8).max


class MatchModel(NamedTuple):
    """The features and weights that score links in one direction."""

    # By given sentence, the features that it predicts.
    predicted: Ragged
    explained: Ragged
    # For each item of `explained`, how many sentences back its feature last occurred.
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
        for position in range(bags.offsets[bag], bags.offsets[bag + 1]):
            distances[position] = min(bag - last_seen[bags.ids[position]], MAX_RECENCY)
            last_seen[bags.ids[position]] = bag
    return distances


@kernel
def bag_sums(bags: Ragged, values: np.ndarray) -> np.ndarray:
    sums = np.zeros(len(bags.offsets) - 1)
    for bag in range(len(sums)):
        for position in range(bags.offsets[bag], bags.offsets[bag + 1]):
            sums[bag] += values[bags.ids[position]]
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
def add_match_scores(
    matches: MatchModel,
    band: Band,
    shapes: np.ndarray,
    layout: Band,
    swapped: bool,
    scores: np.ndarray,
) -> None:
    """Add to `scores`, indexed as `layout`. `band` is its transpose if `swapped`, else itself."""
    longest, predicted, starts = shapes.max(), matches.predicted, matches.explained.offsets
    last_seen = np.full(len(matches.odds), -longest - 1, np.int32)
    partial = np.empty(((band.high - band.low).max() + longest, longest, longest))
    hits = np.empty(starts[band.high[-1] - 1] - starts[band.low[0]] + 1, np.int64)
    for row in range(1, len(band.low)):
        end = band.first + row
        for position in range(predicted.offsets[end - 1], predicted.offsets[end]):
            last_seen[predicted.ids[position]] = end - 1
        left = max(band.low[row] - longest, band.low[0])
        _score_sentences(matches, last_seen, end, left, band.high[row] - 1, hits, partial)
        for column in range(band.low[row], band.high[row]):
            i, j = (column, end) if swapped else (end, column)
            cell = layout.origin[i - layout.first] + j
            for shape in range(len(shapes)):
                start = column - shapes[shape, 1] - left
                for rank in range(shapes[shape, 1] if start >= 0 else 0):
                    scores[cell, shape] += partial[start + rank, rank, shapes[shape, 0] - 1]


@kernel
def _score_sentences(
    matches: MatchModel,
    last_seen: np.ndarray,
    end: int,
    left: int,
    right: int,
    hits: np.ndarray,
    partial: np.ndarray,
) -> None:
    """Score the explained sentences `left` to `right` against the given ones before `end`.

    `partial[s, r, g]` is for sentence `left + s`, with r others before it in its link, against g +
    1 given sentences. A feature is a hit only once in a link: otherwise an omitted sentence would
    seem to be merged with a neighbour that shares its names.
    """
    longest, starts, items = partial.shape[1], matches.explained.offsets, matches.explained.ids
    partial[: right - left] = 0
    # Gathering the hits first spares the processor a branch that it cannot predict.
    count = np.uint64(0)
    for position in positions(starts, left, right):
        hits[count] = position
        count += np.uint64(last_seen[np.uint32(items[position])] >= end - longest)
    here = 0
    for position in hits[:count]:
        while position >= starts[left + here + 1]:
            here += 1
        feature, recency = items[position], matches.recency[position]
        weight, odds, miss = matches.weight[feature], matches.odds[feature], matches.miss[feature]
        for span in range(end - last_seen[feature] - 1, longest):
            size = matches.sizes[end] - matches.sizes[max(end - span - 1, 0)]
            hit = weight * math.log(1 + odds / size)
            partial[here, 0, span] += hit - miss
            if recency < longest:
                partial[here, recency, span] -= hit
    for here in range(right - left):
        for span in range(longest):
            # Given sentences with no features at all cannot be said to miss any.
            if matches.sizes[end] > matches.sizes[max(end - span - 1, 0)]:
                partial[here, 0, span] += matches.misses[left + here]
            for rank in range(1, longest):
                partial[here, rank, span] += partial[here, rank - 1, span]
