"""Bit masks of the reference words that each output word matches: `masks[position, block]`."""

from typing import NamedTuple

import numpy as np
from numpy import uint64

from mtassay.core.arrays import Ids
from mtassay.kernels.jit import inner
from mtassay.kernels.ragged import Ragged, row_at
from mtassay.metrics.edits.bit_parallel import NONE, ONE, WIDTH, Bits


class Relation(NamedTuple):
    """Two words are related if they share a key, such as a lemma or a set of synonyms."""

    # Each side lists the keys of every word in the vocabulary.
    output: Ragged
    reference: Ragged
    keys: int

    @classmethod
    def none(cls, words: int) -> Relation:
        nothing = Ragged(np.empty(0, np.int32), np.zeros(words + 1, np.int64))
        return cls(nothing, nothing, 0)

    @classmethod
    def identity(cls, words: int) -> Relation:
        itself = Ragged(np.arange(words, dtype=np.int32), np.arange(words + 1))
        return cls(itself, itself, words)


def empty_masks(outputs: int, references: int) -> Bits:
    """Allocate one pair's masks, with a spare block so that any `window` can be read."""
    return np.zeros((outputs, references // WIDTH + 2), uint64)


@inner
def mark(table: Bits, symbols: Ids) -> None:
    """Set bit k in the entry of the k-th of up to 64 symbols."""
    for position in range(len(symbols)):
        table[np.uint32(symbols[position])] |= ONE << uint64(position)


@inner
def unmark(table: Bits, symbols: Ids) -> None:
    for position in range(len(symbols)):
        table[np.uint32(symbols[position])] = NONE


@inner
def mask_equal(output: Ids, reference: Ids, table: Bits, masks: Bits) -> None:
    """Fill `masks` by equality. `table` has a zero for each word id, and is left that way."""
    for block in range(len(reference) // WIDTH + 2):
        words = reference[block * WIDTH : (block + 1) * WIDTH]
        mark(table, words)
        for position in range(len(output)):
            masks[position, block] = table[np.uint32(output[position])]
        unmark(table, words)


@inner
def mask_related(output: Ids, reference: Ids, relation: Relation, table: Bits, masks: Bits) -> None:
    """Fill `masks` by `relation`. `table` has a zero for each key, and is left that way."""
    for block in range(len(reference) // WIDTH + 2):
        words = reference[block * WIDTH : (block + 1) * WIDTH]
        if len(words) == 0 or relation.keys == 0:
            masks[: len(output), block] = NONE
            continue
        for position in range(len(words)):
            for key in row_at(relation.reference, words[position]):
                table[key] |= ONE << uint64(position)
        for position in range(len(output)):
            columns = NONE
            for key in row_at(relation.output, output[position]):
                columns |= table[key]
            masks[position, block] = columns
        for word in words:
            unmark(table, row_at(relation.reference, word))


@inner
def is_match(masks: Bits, word: int, column: int) -> bool:
    bit = uint64(column)
    return masks[np.uint32(word), bit // uint64(WIDTH)] >> bit % uint64(WIDTH) & ONE != NONE


@inner
def window(masks: Bits, word: int, first: int) -> uint64:
    """Return an output word's mask for the 64 reference words from `first` on."""
    row, block, offset = (
        np.uint32(word),
        uint64(first) // uint64(WIDTH),
        uint64(first) % uint64(WIDTH),
    )
    # Two steps, because a shift by the whole width is undefined.
    upper = masks[row, block + ONE] << ONE << (uint64(WIDTH - 1) - offset)
    return masks[row, block] >> offset | upper
