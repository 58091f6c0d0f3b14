"""Bit-parallel edit distance (Myers 1999, Hyyrö 2003): the step from one matrix row to the next.

Rows stand for output symbols, and columns for reference symbols. A block of 64 columns is stored as
differences: bit k of `rises` or `falls` is set where column k + 1 is one more, or one less, than
column k.
"""

from typing import Any

from numba import types
from numba.extending import intrinsic
from numpy import uint64
from numpy.typing import NDArray

from mtassay.kernels.jit import inner

type Bits = NDArray[uint64]

WIDTH = 64
NONE, ONE, ALL = uint64(0), uint64(1), uint64(2**WIDTH - 1)


@intrinsic
def _count_bits(_context: Any, _block: Any) -> Any:
    return types.int64(types.uint64), lambda _c, builder, _s, arguments: builder.ctpop(arguments[0])


@intrinsic
def _count_leading_zeros(_context: Any, _block: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.ctlz(arguments[0], context.get_constant(types.boolean, False))

    return types.int64(types.uint64), generate


count_bits: Any = _count_bits
leading_zeros: Any = _count_leading_zeros


@inner
def highest_bit(block: uint64) -> int:
    return WIDTH - 1 - leading_zeros(block)


@inner
def lowest_bit(block: uint64) -> int:
    return count_bits(~block & (block - ONE))


@inner
def low_bits(count: int) -> uint64:
    return ALL if count >= WIDTH else (ONE << uint64(count)) - ONE


@inner
def blocks_for(columns: int) -> int:
    return (columns + WIDTH - 1) // WIDTH


@inner
def advance(
    equal: uint64, rises: uint64, falls: uint64, grew: uint64, shrank: uint64
) -> tuple[uint64, uint64, uint64, uint64, uint64]:
    """Compute the next row, given whether its column 0 `grew` or `shrank` from the row above.

    Return its rises, falls, and the columns that grew, shrank, or equal the cell diagonally above.
    """
    entry = equal | shrank
    level = (((entry & rises) + rises) ^ rises) | entry | falls
    growing = falls | ~(level | rises)
    shrinking = rises & level
    grown, shrunk = (growing << ONE) | grew, (shrinking << ONE) | shrank
    return shrunk | ~(level | grown), grown & level, growing, shrinking, level


@inner
def net_rise(rises: uint64, falls: uint64, columns: int) -> int:
    """Return how much a block's value changes over its first `columns` columns."""
    return count_bits(rises & low_bits(columns)) - count_bits(falls & low_bits(columns))


@inner
def top_bit(block: uint64) -> uint64:
    return block >> uint64(WIDTH - 1)
