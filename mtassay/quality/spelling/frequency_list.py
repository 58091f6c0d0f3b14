"""Packing and caching wordfreq's lists: word frequencies, plus common letters and endings.

wordfreq's own look-up builds a dictionary on every start, which makes `mtassay check` on 1,000
German lines take 60% longer.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, islice, repeat
from pathlib import Path
from zlib import crc32

import msgspec
import numpy as np

from mtassay.core.fingerprint import fingerprint
from mtassay.core.installation import library_versions
from mtassay.core.user_cache import cached_bytes

# Frequencies are Zipf values: log10 of the uses in a billion words. "the" has 7.7, "ferry" 4.
MAX_ZIPF = 9
COMMON = 3.0
FUNCTION_WORD = 5.8
# Band n holds the words whose Zipf value is n hundredths below the maximum.
BANDS_PER_ZIPF = 100
# A word's hash is the number whose digits are its code points, modulo a prime.
DIGIT_BITS, PRIME = 32, 2_654_435_761
_WORDFREQ_CODES = {"no": "nb", "hr": "sh", "bs": "sh", "tl": "fil"}
_MODEL_WORDS = 40_000
_RAREST_LETTER = 1e-4
_LONGEST_ENDING, _SHORTEST_STEM = 5, 3
# How many words must take an ending. One letter needs more: any turns some word into another.
_ENDING_STEMS, _LETTER_STEMS = 10, 100


class FrequencyList(msgspec.Struct, frozen=True):
    """A language's case-folded words with their frequencies, as stored in the cache."""

    # Each word's `key` as uint64, in rising order, and its band as uint16.
    keys: bytes
    bands: bytes
    band_count: int
    # The commonest words, separated by NULs, from which the language's spelling is learnt.
    sample: str
    letters: str
    # Suffixes that often turn one word of the language into another.
    endings: frozenset[str]


def key(word: str) -> int:
    """Return the word's hash followed by a checksum, since many words share a hash."""
    codes = word.encode("utf-32-le", "surrogatepass")
    return int.from_bytes(codes, "little") % PRIME << DIGIT_BITS | crc32(codes)


def load_list(language: str) -> FrequencyList | None:
    """Return the list of a base language, or None if wordfreq has none."""
    code = _WORDFREQ_CODES.get(language, language)

    def pack() -> bytes:
        import wordfreq

        # Unlike `get_frequency_list`, this neither picks a related language nor keeps the list.
        path = wordfreq.available_languages().get(code)
        return msgspec.msgpack.encode(path and _from_bands(wordfreq.read_cBpack(path)))

    installed = library_versions("wordfreq")
    packed = cached_bytes(f"words-{code}-{fingerprint(installed, Path(__file__))}", pack)
    return msgspec.msgpack.decode(packed, type=FrequencyList | None)


def uniform_list(words: Iterable[str]) -> FrequencyList:
    """Pack words of unknown frequency. They are shuffled, as the first ones are the sample."""
    shuffled = sorted(
        dict.fromkeys(map(str.casefold, words)), key=lambda word: crc32(word.encode())
    )
    return _from_bands([*repeat([], round(BANDS_PER_ZIPF * (MAX_ZIPF - COMMON))), shuffled])


def _from_bands(bands: Sequence[Sequence[str]]) -> FrequencyList:
    keys = np.fromiter(map(key, chain.from_iterable(bands)), np.uint64)
    numbers = np.repeat(np.arange(len(bands), dtype=np.uint16), list(map(len, bands)))
    order = keys.argsort()
    sample = list(islice(filter(str.isalpha, chain.from_iterable(bands)), _MODEL_WORDS))
    letters = Counter("".join(sample[: _MODEL_WORDS // 10]))
    least = letters.total() * _RAREST_LETTER
    return FrequencyList(
        keys[order].tobytes(),
        numbers[order].tobytes(),
        len(bands),
        "\0".join(sample),
        "".join(letter for letter, uses in letters.items() if uses >= least),
        _endings(sample),
    )


def _endings(words: list[str]) -> frozenset[str]:
    stems = set(words)
    counts = Counter(
        word[-size:]
        for size in range(1, _LONGEST_ENDING + 1)
        for word in words
        if word[:-size] in stems and len(word) - size >= _SHORTEST_STEM
    )
    return frozenset(
        end for end, n in counts.items() if n >= (_ENDING_STEMS if end[1:] else _LETTER_STEMS)
    )
