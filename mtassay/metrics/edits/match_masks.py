"""Which reference words each output word can match, as bits: `links[output position, block]`."""

from typing import NamedTuple

import numpy as np

from mtassay.core.arrays import Ids
from mtassay.kernels.ragged import Ragged
from mtassay.metrics.edits.bit_parallel import NONE, ONE, WIDTH, Bits, Word, inner
from mtassay.metrics.edits.pairs import text_at


class Relation(NamedTuple):
    """Two words are related if they share a key, such as a lemma or a set of synonyms.

    Each side lists the keys of every word in the vocabulary.
    """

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


def empty_links(outputs: int, references: int) -> Bits:
    """Room for one pair's links, with a spare block so that any `window` can be read."""
    return np.zeros((outputs, references // WIDTH + 2), np.uint64)


@inner
def mark(table: Bits, symbols: Ids) -> None:
    """Set bit k in the entry of the k-th of up to 64 symbols."""
    for position in range(len(symbols)):
        table[np.uint32(symbols[position])] |= ONE << Word(position)


@inner
def unmark(table: Bits, symbols: Ids) -> None:
    for position in range(len(symbols)):
        table[np.uint32(symbols[position])] = NONE


@inner
def link_equal(output: Ids, reference: Ids, table: Bits, links: Bits) -> None:
    """Link equal words. `table` has a zero for each word of the vocabulary, and is left so."""
    for block in range(len(reference) // WIDTH + 2):
        words = reference[block * WIDTH : (block + 1) * WIDTH]
        mark(table, words)
        for position in range(len(output)):
            links[position, block] = table[np.uint32(output[position])]
        unmark(table, words)


@inner
def link_related(output: Ids, reference: Ids, relation: Relation, table: Bits, links: Bits) -> None:
    """Link related words. `table` has a zero for each key, and is left so."""
    for block in range(len(reference) // WIDTH + 2):
        words = reference[block * WIDTH : (block + 1) * WIDTH]
        if len(words) == 0 or relation.keys == 0:
            links[: len(output), block] = NONE
            continue
        for position in range(len(words)):
            for key in text_at(relation.reference, words[position]):
                table[key] |= ONE << Word(position)
        for position in range(len(output)):
            columns = NONE
            for key in text_at(relation.output, output[position]):
                columns |= table[key]
            links[position, block] = columns
        for word in words:
            unmark(table, text_at(relation.reference, word))


@inner
def linked(links: Bits, word: int, column: int) -> bool:
    place = Word(column)
    return links[np.uint32(word), place // Word(WIDTH)] >> place % Word(WIDTH) & ONE != NONE


@inner
def window(links: Bits, word: int, first: int) -> Word:
    """An output word's links to the 64 reference words from `first` on."""
    row, block, offset = np.uint32(word), Word(first) // Word(WIDTH), Word(first) % Word(WIDTH)
    # Two steps, because a shift by the whole width is undefined.
    upper = links[row, block + ONE] << ONE << (Word(WIDTH - 1) - offset)
    return links[row, block] >> offset | upper
