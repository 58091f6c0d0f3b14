"""Lists of numbers, packed end to end in one array."""

from typing import NamedTuple

import numpy as np

from mtassay.kernels import kernel


class Bags(NamedTuple):
    """Bag k holds `items[starts[k] : starts[k + 1]]`."""

    starts: np.ndarray
    items: np.ndarray


def part(bags: Bags, start: int, stop: int) -> Bags:
    starts = bags.starts[start : stop + 1]
    return Bags(starts - starts[0], bags.items[starts[0] : starts[-1]])


def grouped(keys: np.ndarray, items: np.ndarray, count: int) -> Bags:
    """For each key below `count`, the items that stand beside it."""
    starts = np.concatenate([[0], np.cumsum(np.bincount(keys, minlength=count))])
    return Bags(starts, _placed(keys.astype(np.int32), items.astype(np.int32), starts.copy()))


@kernel
def _placed(keys: np.ndarray, items: np.ndarray, free: np.ndarray) -> np.ndarray:
    placed = np.empty(len(items), np.int32)
    for place in range(len(items)):
        placed[free[keys[place]]] = items[place]
        free[keys[place]] += 1
    return placed


@kernel
def tally(items: np.ndarray, size: int) -> np.ndarray:
    """As `np.bincount`, which would first copy the items at twice their size."""
    counts = np.zeros(size, np.int64)
    for item in items:
        counts[item] += 1
    return counts


def selection(wanted: np.ndarray) -> Bags:
    """The mapping that keeps the wanted features and drops the others."""
    features = np.flatnonzero(wanted)
    return grouped(features, features, len(wanted))


@kernel
def mapped(bags: Bags, spans: np.ndarray, mapping: Bags) -> Bags:
    """One bag for each span of bags, which holds, once, whatever their items map to."""
    room = 0
    for span in range(len(spans)):
        for at in places(bags.starts, spans[span, 0], spans[span, 1]):
            item = np.uint32(bags.items[at])
            room += mapping.starts[item + 1] - mapping.starts[item]
    starts, items = np.zeros(len(spans) + 1, np.int64), np.empty(room, np.int32)
    seen_in = np.full(len(mapping.starts), -1, np.int32)
    count = 0
    for span in range(len(spans)):
        for at in places(bags.starts, spans[span, 0], spans[span, 1]):
            item = np.uint32(bags.items[at])
            for place in places(mapping.starts, item, item + 1):
                image = np.uint32(mapping.items[place])
                items[count] = image
                count += seen_in[image] != span
                seen_in[image] = span
        starts[span + 1] = count
    return Bags(starts, items[:count].copy())


@kernel(inline="always")
def places(starts: np.ndarray, first: int, stop: int) -> range:
    """Where the items of some bags stand. Unsigned indices are not tested for a minus sign."""
    return range(np.uint64(starts[first]), np.uint64(starts[stop]))


def each(bags: Bags) -> np.ndarray:
    """The spans that leave each bag by itself."""
    numbers = np.arange(len(bags.starts))
    return np.column_stack([numbers[:-1], numbers[1:]])
