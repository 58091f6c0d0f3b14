"""A small fixed-size sketch of each line, by which any two lines are compared in constant time."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from mtassay.core.arrays import Floats, Integers, Offsets
from mtassay.kernels.jit import kernel

BITS = 256
_WORD_BITS = 64
# In UTF-8, these bytes start the characters of Chinese, Japanese and Korean.
_FIRST_CJK_BYTE, _LAST_CJK_BYTE = 0xE3, 0xEE
# These two bytes, or the first and one of the next three, start a Thai or Lao character.
_THAI_BYTES = 0xE0, 0xB8
_MULTIPLIER, _MODULUS = 1_000_003, 2**31 - 1

type Rows = slice | Integers


@dataclass(frozen=True)
class Sketch:
    """Each line's length, and the set of its words as a Bloom filter."""

    characters: Integers
    # Machine words × lines.
    bits: NDArray[np.uint64]
    # How many of each line's bits are set.
    sizes: Floats

    @classmethod
    def of(cls, texts: pa.Array) -> Self:
        texts = pc.utf8_lower(texts.fill_null("").cast(pa.large_string()))
        _, offsets, data = texts.buffers()
        starts = np.frombuffer(offsets, np.int64, len(texts) + 1, 8 * texts.offset)
        bits = _word_bits(np.frombuffer(data or b"", np.uint8), starts)
        sizes = np.bitwise_count(bits).sum(axis=0, dtype=float)
        return cls(pc.utf8_length(texts).to_numpy(), bits, sizes)

    def __len__(self) -> int:
        return len(self.characters)

    def overlap(self, other: Self, rows: Rows = slice(None), others: Rows = slice(None)) -> Floats:
        """Dice's coefficient of the lines' words, less what colliding hashes would give."""
        shared = np.bitwise_count(self.bits[:, rows] & other.bits[:, others]).sum(0, dtype=float)
        a, b = self.sizes[rows], other.sizes[others]
        chance = a * b / BITS
        return (shared - chance) / np.maximum((a + b) / 2 - chance, 1)


@kernel
def _word_bits(data: NDArray[np.uint8], starts: Offsets) -> NDArray[np.uint64]:
    """Words end at ASCII spaces and punctuation. In scripts with no spaces, each character does."""
    bits = np.zeros((BITS // _WORD_BITS, len(starts) - 1), np.uint64)
    for line in range(len(starts) - 1):
        word, end = 0, starts[line + 1]
        for at in range(starts[line], end + 1):
            byte = data[at] if at < end else ord(" ")
            letter = byte > ord("~") or ord("a") <= byte <= ord("z") or ord("0") <= byte <= ord("9")
            unspaced = _FIRST_CJK_BYTE <= byte <= _LAST_CJK_BYTE or (
                byte == _THAI_BYTES[0] and 0 <= data[at + 1] - _THAI_BYTES[1] <= 3
            )
            if word and (unspaced or not letter):
                bit = word * _MULTIPLIER % _MODULUS % BITS
                bits[bit // _WORD_BITS, line] |= np.uint64(1) << np.uint64(bit % _WORD_BITS)
                word = 0
            if letter:
                word = (word * _MULTIPLIER + byte) % _MODULUS
    return bits
