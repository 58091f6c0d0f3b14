"""Lists of numbers, packed end to end in one array."""

import numpy as np

from mtassay.kernels.jit import kernel
from mtassay.kernels.ragged import Ragged


@kernel
def tally(items: np.ndarray, size: int) -> np.ndarray:
    """As `np.bincount`, which would first copy the items at twice their size."""
    counts = np.zeros(size, np.int64)
    for item in items:
        counts[item] += 1
    return counts


def selection(wanted: np.ndarray) -> Ragged:
    """The mapping that keeps the wanted features and drops the others."""
    features = np.flatnonzero(wanted)
    return Ragged.grouped(features, features, len(wanted))


@kernel
def mapped(bags: Ragged, spans: np.ndarray, mapping: Ragged) -> Ragged:
    """One bag for each span of bags, which holds, once, whatever their items map to."""
    room = 0
    for span in range(len(spans)):
        for at in places(bags.offsets, spans[span, 0], spans[span, 1]):
            item = np.uint32(bags.ids[at])
            room += mapping.offsets[item + 1] - mapping.offsets[item]
    starts, items = np.zeros(len(spans) + 1, np.int64), np.empty(room, np.int32)
    seen_in = np.full(len(mapping.offsets), -1, np.int32)
    count = 0
    for span in range(len(spans)):
        for at in places(bags.offsets, spans[span, 0], spans[span, 1]):
            item = np.uint32(bags.ids[at])
            for place in places(mapping.offsets, item, item + 1):
                image = np.uint32(mapping.ids[place])
                items[count] = image
                count += seen_in[image] != span
                seen_in[image] = span
        starts[span + 1] = count
    return Ragged(items[:count].copy(), starts)


@kernel(inline="always")
def places(starts: np.ndarray, first: int, stop: int) -> range:
    """Where the items of some bags stand. Unsigned indices are not tested for a minus sign."""
    return range(np.uint64(starts[first]), np.uint64(starts[stop]))


def each(bags: Ragged) -> np.ndarray:
    """The spans that leave each bag by itself."""
    numbers = np.arange(len(bags.offsets))
    return np.column_stack([numbers[:-1], numbers[1:]])
