"""The hash table of every kernel: integer keys, open addressing and linear probing.

A table is an array of `2**bits` keys, at first all `FREE`. Keys are never negative. A caller keeps
its values in an array of the same length, indexed by slot.
"""

import numpy as np

from mtassay.core.arrays import Ids, Integers
from mtassay.kernels.jit import kernel

FREE = -1
# Fibonacci hashing: the high bits of a product with 2**64 / golden ratio are well mixed.
GOLDEN = np.uint64(0x9E3779B97F4A7C15)
# Two 32-bit numbers make one key, as `high << HALF | low`.
HALF = 32
# A table has at least 2**_SPARE_BITS slots for each key, so that probes rarely collide.
_SPARE_BITS = 3
# Past this size memory matters more, and a table has only twice the slots that it needs.
_SPARSE_TABLE_BITS = 16
_WITHOUT_SIGN = 2**63 - 1


@kernel
def table_bits(keys: int) -> int:
    """Return the `bits` of a table for this many keys."""
    bits = 0
    while 1 << bits < keys:
        bits += 1
    return max(bits + 1, min(bits + _SPARE_BITS, _SPARSE_TABLE_BITS))


@kernel(inline="always")
def find_slot(table: Integers, key: int, bits: int) -> np.uint64:
    """Return the key's slot, or the free slot where it would go."""
    slot = np.uint64(key) * GOLDEN >> np.uint64(2 * HALF - bits)
    # One test for "neither free nor this key": separate tests would each be mispredicted.
    while table[slot] ^ key > 0:
        slot = slot + np.uint64(1) & np.uint64((1 << bits) - 1)
    return slot


class Factorizer:
    """Numbers 64-bit hashes in order of first appearance, as `pd.factorize` does, batch by batch.

    Sorting them all takes ten times as long. The sign bit does not tell two hashes apart.
    """

    def __init__(self) -> None:
        self._count = 0
        self._keys = self._table = np.empty(0, np.int64)
        self._codes = np.empty(0, np.int32)

    @property
    def keys(self) -> Integers:
        """The hash that each code stands for."""
        return self._keys[: self._count]

    def codes(self, keys: Integers) -> Ids:
        if self._count + len(keys) > len(self._keys):
            known, slots = self.keys, 1 << table_bits(self._count + len(keys))
            self._keys, self._table = np.empty(slots // 2, np.int64), np.full(slots, FREE)
            self._codes, self._count = np.empty(slots, np.int32), 0
            self.codes(known)
        bits = len(self._table).bit_length() - 1
        codes, self._count = _factorize(
            keys, self._table, bits, self._codes, self._keys, self._count
        )
        return codes


@kernel
def _factorize(
    keys: Integers, table: Integers, bits: int, slot_codes: Ids, known: Integers, count: int
) -> tuple[Ids, int]:
    codes = np.empty(len(keys), np.int32)
    for position, key in enumerate(keys):
        slot = find_slot(table, key & _WITHOUT_SIGN, bits)
        if table[slot] == FREE:
            table[slot], slot_codes[slot], known[count] = key & _WITHOUT_SIGN, count, key
            count += 1
        codes[position] = slot_codes[slot]
    return codes, count
