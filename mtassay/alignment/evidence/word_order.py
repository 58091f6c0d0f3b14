"""Scoring links by word order: a word and its translation tend to have similar positions.

A position runs from 0 to 1 along one side of the link. The weight of this evidence is learnt, so it
fades out between languages that order their words differently. Each feature of the *given* side
*predicts* itself and its translations. A *hit* is such a feature on the other, *explained* side.
"""

from typing import NamedTuple

import numpy as np

from mtassay.alignment.evidence.word_matches import MatchModel
from mtassay.alignment.search.band import Band
from mtassay.kernels.jit import kernel
from mtassay.kernels.ragged import Ragged

# A word that has moved further than this might be anywhere.
MAX_DISTANCE = 0.4
# The mean distance, so capped, of two random positions.
CHANCE_DISTANCE = MAX_DISTANCE - MAX_DISTANCE**2 + MAX_DISTANCE**3 / 3
# The inverse of a distance's variance, less an allowance for words that move together.
SHARPNESS = 22.0
# The prior, that order says nothing, counts as much as hits whose strengths add up to this.
PRIOR_WEIGHT = 5.0
# A link that scores less than this on its lengths and words is skipped, to save time.
MIN_SCORE = -2.0
NEVER_SEEN = -1e9


class OrderModel(NamedTuple):
    """A hit scores its feature's `strength` times `slope * (neutral - distance)`."""

    strength: np.ndarray
    slope: float
    neutral: float


def learn_order(predicted: Ragged, found: Ragged, strength: np.ndarray) -> OrderModel:
    """A linear discriminant between the distances in these links and those of chance."""
    total, weight = _distances(predicted, found, strength)
    mean = (total + PRIOR_WEIGHT * CHANCE_DISTANCE) / (weight + PRIOR_WEIGHT)
    slope = SHARPNESS * max(CHANCE_DISTANCE - mean, 0.0)
    return OrderModel(strength, slope, (CHANCE_DISTANCE + mean) / 2)


@kernel
def add_order_scores(
    matches: MatchModel,
    order: OrderModel,
    band: Band,
    shapes: np.ndarray,
    layout: Band,
    swapped: bool,
    scores: np.ndarray,
) -> None:
    """Add to `scores`, with the same arguments as `add_match_scores`."""
    longest, sizes, starts = shapes.max(), matches.sizes, matches.explained.offsets
    # For each feature, the last two positions on the given side that predicted it, latest first.
    seen_at = np.full((len(matches.odds), 2), NEVER_SEEN)
    # Columns: a hit's strength, its position on the explained side, and its two from `seen_at`.
    hits = np.empty((len(matches.explained.ids), 4))
    first_hits = np.empty(len(starts), np.int64)
    for row in range(1, len(band.low)):
        end = band.first + row
        first, stop = matches.predicted.offsets[end - 1], matches.predicted.offsets[end]
        for item in range(first, stop):
            feature, share = matches.predicted.ids[item], (item - first + 0.5) / (stop - first)
            seen_at[feature, 1] = seen_at[feature, 0]
            seen_at[feature, 0] = sizes[end - 1] + share * (sizes[end] - sizes[end - 1])
        left, count = max(band.low[row] - longest, band.low[0]), 0
        first_hits[left] = 0
        for sentence in range(left, band.high[row] - 1):
            for item in range(starts[sentence], starts[sentence + 1]):
                feature = matches.explained.ids[item]
                hits[count, 0], hits[count, 1] = order.strength[feature], item + 0.5
                hits[count, 2], hits[count, 3] = seen_at[feature, 0], seen_at[feature, 1]
                count += seen_at[feature, 0] >= sizes[max(end - longest, 0)]
            first_hits[sentence + 1] = count
        for column in range(band.low[row], band.high[row]):
            i, j = (column, end) if swapped else (end, column)
            cell = layout.origin[i - layout.first] + j
            for shape in range(len(shapes)):
                begin, start = end - shapes[shape, 0], column - shapes[shape, 1]
                if begin >= 0 and start >= left and scores[cell, shape] > MIN_SCORE:
                    sides = sizes[begin], sizes[end], starts[start], starts[column]
                    closeness = _closeness(
                        hits, first_hits[start], first_hits[column], sides, order.neutral
                    )
                    scores[cell, shape] += order.slope * closeness


@kernel(inline="always")
def _closeness(
    hits: np.ndarray, first: int, stop: int, sides: tuple[int, int, int, int], neutral: float
) -> float:
    """Sum `strength * (neutral - distance)` over a link's hits. Positions count features."""
    given, given_end, explained, explained_end = sides
    given_step = 1 / max(given_end - given, 1)
    explained_step = 1 / max(explained_end - explained, 1)
    total = 0.0
    for hit in range(first, stop):
        if hits[hit, 2] >= given:
            position = (hits[hit, 1] - explained) * explained_step
            distance = abs(position - (hits[hit, 2] - given) * given_step)
            if hits[hit, 3] >= given:
                distance = min(distance, abs(position - (hits[hit, 3] - given) * given_step))
            total += hits[hit, 0] * (neutral - min(distance, MAX_DISTANCE))
    return total


@kernel
def _distances(predicted: Ragged, found: Ragged, strength: np.ndarray) -> tuple[float, float]:
    """The weighted sum of the hits' distances, and the sum of their weights."""
    predicted_at = np.full(len(strength), -1)
    total = weight = 0.0
    for bag in range(len(found.offsets) - 1):
        first, stop = predicted.offsets[bag], predicted.offsets[bag + 1]
        for item in range(first, stop):
            predicted_at[predicted.ids[item]] = item
        start, end = found.offsets[bag], found.offsets[bag + 1]
        for item in range(start, end):
            feature = found.ids[item]
            if predicted_at[feature] >= first:
                position = (item - start + 0.5) / (end - start)
                distance = abs(position - (predicted_at[feature] - first + 0.5) / (stop - first))
                total += strength[feature] * min(distance, MAX_DISTANCE)
                weight += strength[feature]
    return total, weight
