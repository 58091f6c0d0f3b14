"""Splitting texts at whitespace, in kernels, into ragged arrays of word ids and a vocabulary."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from mtassay.core.arrays import Ids, Offsets
from mtassay.kernels.hashing import FREE, GOLDEN, HALF, find_slot, table_bits
from mtassay.kernels.jit import kernel
from mtassay.kernels.ragged import Ragged, offsets_of
from mtassay.text.code_points import code_points, from_code_points

if TYPE_CHECKING:
    import pyarrow as pa

type Spans = NDArray[np.uint32]

LAST_SPACE = 0x3000
# Unicode's whitespace as `str.split` knows it. The last entry stands for every later character.
IS_SPACE = np.array([chr(code).isspace() for code in range(LAST_SPACE + 2)])
# The block that both the `zh` tokeniser and TER's Asian support split into characters.
FIRST_IDEOGRAPH, LAST_IDEOGRAPH = 0x4E00, 0x9FBB
SPACE = ord(" ")


def characters_of(texts: Sequence[str]) -> Ragged:
    offsets = offsets_of(np.fromiter(map(len, texts), np.int64, len(texts)))
    return Ragged(code_points("".join(texts)), offsets)


@dataclass(frozen=True)
class Tokens:
    """Text i has the words `ids[offsets[i]:offsets[i + 1]]`, which index the vocabulary."""

    ids: Ids
    offsets: Offsets
    # The vocabulary's code points, each word followed by one space.
    spellings: Ragged

    @classmethod
    def split(cls, characters: Ragged, ideographs: bool = False) -> Tokens:
        """Split at whitespace and, if asked, around each Chinese character."""
        spans, offsets = _find_words(*characters, ideographs)
        ids, *spellings = _factorize_words(characters.ids, spans)
        return cls(ids, offsets, Ragged(*spellings))

    @cached_property
    def words(self) -> list[str]:
        return from_code_points(self.spellings.ids).split()

    @cached_property
    def vocabulary(self) -> pa.LargeStringArray:
        """The vocabulary in Arrow, built from buffers because `pa.array` imports pandas."""
        import pyarrow as pa

        encoded = [word.encode(errors="replace") for word in self.words]
        buffers = offsets_of(list(map(len, encoded))), b"".join(encoded)
        return pa.LargeStringArray.from_buffers(len(encoded), *map(pa.py_buffer, buffers))

    @cached_property
    def lengths(self) -> Offsets:
        return np.diff(self.offsets)

    def join(self, rows: Ids, offsets: Offsets) -> Tokens:
        """New texts, of which the i-th joins our texts `rows[offsets[i]:offsets[i + 1]]`."""
        return Tokens(*Ragged(self.ids, self.offsets).join(rows, offsets), self.spellings)


@kernel(inline="always")
def is_space(code: int) -> bool:
    return IS_SPACE[np.uint32(min(code, LAST_SPACE + 1))]


@kernel
def without_spaces(characters: Ragged) -> Ragged:
    codes, offsets = characters
    kept = np.empty(len(codes), np.int32)
    kept_offsets = np.zeros(len(offsets), np.int64)
    size = 0
    for text in range(len(offsets) - 1):
        for code in codes[offsets[text] : offsets[text + 1]]:
            kept[size] = code
            size += not is_space(code)
        kept_offsets[text + 1] = size
    return Ragged(kept[:size], kept_offsets)


@kernel
def _find_words(codes: Ids, offsets: Offsets, ideographs: bool) -> tuple[Spans, Offsets]:
    """Each word's start, end and hash, and the offsets of each text's words."""
    # Memory pages that are never written cost nothing, so this upper bound can be generous.
    spans = np.empty((len(codes) if ideographs else (len(codes) + len(offsets)) // 2, 3), np.uint32)
    word_offsets = np.zeros(len(offsets), np.int64)
    last_ideograph = LAST_IDEOGRAPH if ideographs else 0
    words = 0
    for text in range(len(offsets) - 1):
        position, stop = offsets[text], offsets[text + 1]
        while position < stop:
            start, code = position, codes[np.uint64(position)]
            position += 1
            if is_space(code):
                continue
            digest = np.uint64(code) * GOLDEN
            if not FIRST_IDEOGRAPH <= code <= last_ideograph:
                while position < stop:
                    code = codes[np.uint64(position)]
                    if is_space(code) or FIRST_IDEOGRAPH <= code <= last_ideograph:
                        break
                    digest = (digest + np.uint64(code)) * GOLDEN
                    position += 1
            spans[words, 0], spans[words, 1], spans[words, 2] = start, position, digest >> HALF
            words += 1
        word_offsets[text + 1] = words
    return spans[:words], word_offsets


@kernel
def _factorize_words(codes: Ids, spans: Spans) -> tuple[Ids, Ids, Offsets]:
    """Give equal words one id, in order of first appearance. Also return the vocabulary."""
    ids = np.empty(len(spans), np.int32)
    letters = np.empty(len(codes) + len(spans), np.int32)
    starts = np.empty(len(spans) + 1, np.int64)
    starts[0] = 0
    bits = table_bits(len(spans))
    table, slot_ids = np.full(1 << bits, FREE), np.empty(1 << bits, np.int32)
    distinct = 0
    for index in range(len(spans)):
        word = codes[spans[index, 0] : spans[index, 1]]
        key = np.int64(spans[index, 2])
        slot = find_slot(table, key, bits)
        # Different words with one hash get keys that differ in their upper half.
        while table[slot] != FREE and not _entry_equals(letters, starts, slot_ids[slot], word):
            key += 1 << HALF
            slot = find_slot(table, key, bits)
        if table[slot] == FREE:
            table[slot], slot_ids[slot] = key, distinct
            start = starts[distinct]
            for position in range(len(word)):
                letters[start + position] = word[position]
            letters[start + len(word)] = SPACE
            distinct += 1
            starts[distinct] = start + len(word) + 1
        ids[index] = slot_ids[slot]
    return ids, letters[: starts[distinct]], starts[: distinct + 1]


@kernel(inline="always")
def _entry_equals(letters: Ids, starts: Offsets, entry: int, word: Ids) -> bool:
    start = starts[entry]
    if starts[entry + 1] - start != len(word) + 1:
        return False
    position = 0
    while position < len(word) and letters[start + position] == word[position]:
        position += 1
    return position == len(word)
