"""Counting and mapping bags of features: ragged arrays with a row for each sentence or link."""

import numpy as np

from mtassay.kernels.jit import kernel
from mtassay.kernels.ragged import Ragged


@kernel
def count_ids(items: np.ndarray, size: int) -> np.ndarray:
    """`np.bincount`, without its copy of the items as 64-bit integers."""
    counts = np.zeros(size, np.int64)
    for item in items:
        counts[item] += 1
    return counts


def filter_mapping(wanted: np.ndarray) -> Ragged:
    """Return the mapping for `map_bags` that keeps the wanted features and drops the others."""
    features = np.flatnonzero(wanted)
    return Ragged.from_pairs(features, features, len(wanted))


@kernel
def map_bags(bags: Ragged, spans: np.ndarray, mapping: Ragged) -> Ragged:
    """Merge each span of bags into one, holding once each feature that its items map to."""
    room = 0
    for span in range(len(spans)):
        for at in positions(bags.offsets, spans[span, 0], spans[span, 1]):
            item = np.uint32(bags.ids[at])
            room += mapping.offsets[item + 1] - mapping.offsets[item]
    starts, items = np.zeros(len(spans) + 1, np.int64), np.empty(room, np.int32)
    seen_in = np.full(len(mapping.offsets), -1, np.int32)
    count = 0
    for span in range(len(spans)):
        for at in positions(bags.offsets, spans[span, 0], spans[span, 1]):
            item = np.uint32(bags.ids[at])
            for position in positions(mapping.offsets, item, item + 1):
                image = np.uint32(mapping.ids[position])
                items[count] = image
                count += seen_in[image] != span
                seen_in[image] = span
        starts[span + 1] = count
    return Ragged(items[:count].copy(), starts)


@kernel(inline="always")
def positions(starts: np.ndarray, first: int, stop: int) -> range:
    """The positions of some bags' items. Unsigned, they skip Numba's test for negative indices."""
    return range(np.uint64(starts[first]), np.uint64(starts[stop]))


def single_spans(bags: Ragged) -> np.ndarray:
    """Return spans for `map_bags` that hold one bag each."""
    numbers = np.arange(len(bags.offsets))
    return np.column_stack([numbers[:-1], numbers[1:]])
