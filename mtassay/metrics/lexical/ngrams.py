"""Counting the n-grams, of words or of characters, that outputs share with references."""

import numpy as np
from numpy.typing import NDArray

from mtassay.core.arrays import Floats, Ids, Offsets
from mtassay.kernels.hashing import FREE, HALF, find_slot, table_bits
from mtassay.kernels.jit import kernel
from mtassay.kernels.threads import parallel_for


def ngram_counts(lengths: NDArray[np.number], orders: int) -> Floats:
    """Texts × orders: how many n-grams texts of these lengths have."""
    return np.maximum(lengths[:, None] - np.arange(orders, dtype=float), 0)


def clipped_matches(
    ids: Ids, offsets: Offsets, outputs: Ids, references: Ids, orders: int
) -> Floats:
    """Rows × orders: matching n-grams, each up to its highest count in any one reference."""
    matches = np.zeros((len(outputs), orders))
    longest = int(np.diff(offsets).max(initial=0))
    references = np.ascontiguousarray(references)
    parallel_for(_count_rows, len(outputs), ids, offsets, outputs, references, longest, matches)
    return matches


@kernel
def _count_rows(
    start: int,
    stop: int,
    ids: Ids,
    offsets: Offsets,
    outputs: Ids,
    references: Ids,
    longest: int,
    matches: Floats,
) -> None:
    orders = matches.shape[1]
    keys = np.empty(1 << table_bits(longest), np.int64)
    counts = np.empty(len(keys), np.int32)
    prefixes = np.empty((2, longest), np.uint32)
    # For each position of the output, bit n says that the (n + 1)-gram from there is matched.
    matched = np.empty(longest, np.uint32)
    for row in range(start, stop):
        output = ids[offsets[outputs[row]] : offsets[outputs[row] + 1]]
        matched[: len(output)] = 0
        for text in references[row]:
            if text >= 0:
                reference = ids[offsets[text] : offsets[text + 1]]
                _mark_matches(output, reference, orders, keys, counts, prefixes, matched)
        for order in range(orders):
            total = 0
            for position in range(len(output)):
                total += matched[position] >> order & 1
            matches[row, order] = total


@kernel
def _mark_matches(
    output: Ids,
    reference: Ids,
    orders: int,
    keys: Offsets,
    counts: Ids,
    prefixes: NDArray[np.uint32],
    matched: NDArray[np.uint32],
) -> None:
    """Mark each n-gram's first occurrences in the output, as many as the reference has.

    An n-gram is identified by its slot in the hash table. Its key is the slot of its (n - 1)-gram
    prefix together with its last symbol, so keys never collide, whatever n is.
    """
    bits = table_bits(len(reference))
    output_slots, reference_slots = prefixes[0], prefixes[1]
    output_slots[: len(output)] = 0
    reference_slots[: len(reference)] = 0
    for order in range(orders):
        keys[: 1 << bits] = FREE
        counts[: 1 << bits] = 0
        for position, symbol in enumerate(reference[order:]):
            key = np.int64(reference_slots[np.uint64(position)]) << HALF | symbol
            slot = find_slot(keys, key, bits)
            keys[slot] = key
            counts[slot] += 1
            reference_slots[np.uint64(position)] = slot
        # An n-gram missing from the reference lands on a free slot, which prefixes no later key.
        for position, symbol in enumerate(output[order:]):
            slot = find_slot(
                keys, np.int64(output_slots[np.uint64(position)]) << HALF | symbol, bits
            )
            matched[np.uint64(position)] |= (counts[slot] > 0) << order
            counts[slot] -= 1
            output_slots[np.uint64(position)] = slot
