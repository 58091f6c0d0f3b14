"""Searching a dictionary of simplemma's as it is packed: unpacking one takes seconds, and 100 MB.

Its records are sorted by key. Each holds how many bytes it shares with the key before, the rest of
its key, and its value as an edit of that key. So a search starts from a landmark: one of the
records, at even steps, that are kept unpacked.
"""

import lzma
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from simplemma.strategies.dictionaries.dictionary_factory import DATA_FOLDER

from mtassay.core.arrays import Ids
from mtassay.metrics.edits.bit_parallel import in_place, inner, wide

type Bytes = NDArray[np.uint8]
# Where the next record starts, and the lengths of the key and the value just read.
type Cursor = tuple[int, int, int]

MAGIC = b"SMFC1"
# In place of the number of bytes by which a key is cut to begin its value.
SAME_VALUE, WHOLE_VALUE = 254, 255
# A number takes seven bits of each byte, and the eighth says that more follow.
MORE, NUMBER_BITS = 0x80, 7
LANDMARK_STEP = 16
# Room for a key or a value. A record is read into a buffer with the value from here on.
LONGEST = 256
# simplemma's strategies try the same few forms again and again.
REMEMBERED_KEYS = 4096
NEWLINE = ord("\n")


class Lexicon:
    def __init__(self, code: str) -> None:
        packed = lzma.decompress((DATA_FOLDER / f"{code}.plzma").read_bytes())
        if not packed.startswith(MAGIC):
            raise ImportError("this version of simplemma packs its dictionaries in an unknown way")
        # A language of prefixes is spelt backwards.
        self._direction = -1 if packed[len(MAGIC)] & 1 else 1
        records = np.frombuffer(packed, np.uint8, offset=len(MAGIC) + 1)
        # Pages that stay unwritten cost no memory, so the bounds can be generous.
        landmarks = np.empty((len(records) // LANDMARK_STEP, 4), np.int32)
        spellings = np.empty(len(records), np.uint8)
        count = _set_landmarks(records, _room(2), landmarks, spellings)
        self._arrays = records, landmarks[:count], spellings
        self.get = lru_cache(REMEMBERED_KEYS)(lambda word: self.entries(word) or None)

    def entries(self, lines: str) -> str:
        """For a word on each line, its entry on that line, or nothing."""
        keys = lines.encode(errors="replace")[:: self._direction] + b"\n"
        values = _room(keys.count(NEWLINE))
        size = _look_up(*self._arrays, np.frombuffer(keys, np.uint8), _room(2), values)
        return values[: size - 1].tobytes()[:: self._direction].decode()

    def get_dictionary(self, lang: str) -> Lexicon:
        """With `get`, all that simplemma's strategies ask of a factory of dictionaries."""
        return self


def _room(spellings: int) -> Bytes:
    return np.empty(spellings * LONGEST, np.uint8)


@in_place
def _set_landmarks(records: Bytes, record: Bytes, landmarks: Ids, spellings: Bytes) -> int:
    """Gives their number. Each is a cursor, and where `spellings` has its key and its value."""
    count, position = _number(records, wide(0))
    size = wide(0)
    cursor = position, size, size
    for index in range(count):
        cursor = _read(records, cursor, record)
        if index % LANDMARK_STEP == 0:
            landmark = landmarks[index // LANDMARK_STEP]
            landmark[0], landmark[1], landmark[2] = cursor
            landmark[3] = size
            size = _copy(record, wide(0), cursor[1], spellings, size)
            size = _copy(record, wide(LONGEST), cursor[2], spellings, size)
    return -(-count // LANDMARK_STEP)


@in_place
def _look_up(
    records: Bytes, landmarks: Ids, spellings: Bytes, keys: Bytes, record: Bytes, values: Bytes
) -> int:
    start = size = wide(0)
    for stop in range(len(keys)):
        if keys[stop] == NEWLINE:
            length = _find(records, landmarks, spellings, keys[start:stop], record)
            size = _copy(record, wide(LONGEST), length, values, size) + 1
            values[size - 1], start = NEWLINE, stop + 1
    return size


@inner
def _find(records: Bytes, landmarks: Ids, spellings: Bytes, key: Bytes, record: Bytes) -> int:
    """The length of the key's value, which is left in `record`; 0 for none."""
    low, high = 0, len(landmarks)
    while high - low > 1:
        middle = (low + high) // 2
        if _order(spellings[landmarks[middle, 3] :], wide(landmarks[middle, 1]), key) > 0:
            high = middle
        else:
            low = middle
    landmark = landmarks[low]
    cursor, place = (wide(landmark[0]), wide(landmark[1]), wide(landmark[2])), wide(landmark[3])
    _copy(spellings, place, cursor[1], record, wide(0))
    _copy(spellings, place + cursor[1], cursor[2], record, wide(LONGEST))
    while True:
        order = _order(record, cursor[1], key)
        if order >= 0 or cursor[0] == len(records):
            return cursor[2] if order == 0 else 0
        cursor = _read(records, cursor, record)


@inner
def _read(records: Bytes, cursor: Cursor, record: Bytes) -> Cursor:
    """Turn the record in the buffer into the next."""
    shared, position = _number(records, cursor[0])
    added, position = _number(records, position)
    key_length = _copy(records, position, added, record, shared)
    cut, position = records[position + added], position + added + 1
    if cut == SAME_VALUE:
        return position, key_length, cursor[2]
    kept = 0 if cut == WHOLE_VALUE else key_length - cut
    added, position = _number(records, position)
    _copy(records, position, added, record, _copy(record, wide(0), kept, record, wide(LONGEST)))
    return position + added, key_length, kept + added


@inner
def _number(records: Bytes, position: int) -> tuple[int, int]:
    value = shift = 0
    while records[position] & MORE:
        value |= (records[position] ^ MORE) << shift
        position, shift = position + 1, shift + NUMBER_BITS
    return value | records[position] << shift, position + 1


@inner
def _order(spelling: Bytes, length: int, key: Bytes) -> int:
    """Negative, 0 or positive, as the spelling's first bytes sort before, with or after the key."""
    for place in range(min(length, len(key))):
        if spelling[place] != key[place]:
            return 1 if spelling[place] > key[place] else -1
    return length - len(key)


@inner
def _copy(source: Bytes, start: int, length: int, target: Bytes, place: int) -> int:
    """Gives the end of the copy."""
    if length >= LONGEST or place + length > len(target):
        raise ImportError("a dictionary of this version of simplemma has an overlong entry")
    for step in range(length):
        target[np.uint64(place + step)] = source[np.uint64(start + step)]
    return place + length
