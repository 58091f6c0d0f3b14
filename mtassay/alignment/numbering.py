"""Numbering keys as they come, through a hash table: sorting them all takes ten times as long."""

import numpy as np

from mtassay.kernels import kernel

# 2**64 over the golden ratio, as a signed number. It spreads a key over the product's high bits.
_SPREAD = -0x61C8864680B583EB
_HIGH_BITS = 32
_FREE = -1


class Numbering:
    def __init__(self) -> None:
        self._count = 0
        self._keys = np.empty(0, np.int64)
        self._slots = np.empty(0, np.int32)

    @property
    def keys(self) -> np.ndarray:
        """The key of each number."""
        return self._keys[: self._count]

    def numbers(self, keys: np.ndarray) -> np.ndarray:
        if self._count + len(keys) > len(self._keys):
            known, room = self.keys, 1 << (self._count + len(keys)).bit_length()
            self._keys, self._slots = np.empty(room, np.int64), np.full(2 * room, _FREE, np.int32)
            _number(known, self._slots, self._keys, 0)
        numbers, self._count = _number(keys, self._slots, self._keys, self._count)
        return numbers


@kernel
def _number(
    keys: np.ndarray, slots: np.ndarray, known: np.ndarray, count: int
) -> tuple[np.ndarray, int]:
    numbers, mask = np.empty(len(keys), np.int32), len(slots) - 1
    for place, key in enumerate(keys):
        slot = (key * _SPREAD >> _HIGH_BITS) & mask
        while slots[slot] != _FREE and known[slots[slot]] != key:
            slot = (slot + 1) & mask
        if slots[slot] == _FREE:
            slots[slot], known[count] = count, key
            count += 1
        numbers[place] = slots[slot]
    return numbers, count
