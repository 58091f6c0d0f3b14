"""Bit-parallel edit distance (Myers 1999, Hyyrö 2003): 64 columns of a row in one machine word.

A row is held as its differences: bit k of `rises` or `falls` is set where column k + 1 is one
more, or one less, than column k.
"""

from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic, register_jitable
from numpy.typing import NDArray

from mtassay.kernels.jit import kernel

type Bits = NDArray[np.uint64]
Word = np.uint64

WIDTH = 64
NONE, ONE, ALL = Word(0), Word(1), Word(2**WIDTH - 1)

# For kernels that allocate nothing: counting references to arrays would cost more than their work.
in_place = kernel(_nrt=False)
# For what only such kernels call: it compiles faster without the wrapper that Python would need.
inner = register_jitable(_nrt=False)
# Numba compiles a callee anew for each literal and each width of integer that it is given.
wide: Any = np.int64


@intrinsic
def _count_bits(_context: Any, _word: Any) -> Any:
    return types.int64(types.uint64), lambda _c, builder, _s, words: builder.ctpop(words[0])


@intrinsic
def _count_leading_zeros(_context: Any, _word: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, words: Any) -> Any:
        return builder.ctlz(words[0], context.get_constant(types.boolean, False))

    return types.int64(types.uint64), generate


count_bits: Any = _count_bits
leading_zeros: Any = _count_leading_zeros


@inner
def highest_bit(word: Word) -> int:
    return WIDTH - 1 - leading_zeros(word)


@inner
def lowest_bit(word: Word) -> int:
    return count_bits(~word & (word - ONE))


@inner
def low_bits(count: int) -> Word:
    return ALL if count >= WIDTH else (ONE << Word(count)) - ONE


@inner
def blocks_for(columns: int) -> int:
    return (columns + WIDTH - 1) // WIDTH


@inner
def advance(
    equal: Word, rises: Word, falls: Word, grew: Word, shrank: Word
) -> tuple[Word, Word, Word, Word, Word]:
    """The next row, given whether its column 0 `grew` or `shrank` by one from the row above.

    Returns its rises and falls, the columns that grew and shrank, and those that equal the cell
    diagonally above.
    """
    entry = equal | shrank
    level = (((entry & rises) + rises) ^ rises) | entry | falls
    growing = falls | ~(level | rises)
    shrinking = rises & level
    grown, shrunk = (growing << ONE) | grew, (shrinking << ONE) | shrank
    return shrunk | ~(level | grown), grown & level, growing, shrinking, level


@inner
def top_bit(word: Word) -> Word:
    return word >> Word(WIDTH - 1)
