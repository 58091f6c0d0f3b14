"""How often a language uses each word, and what its words look like."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import cache, cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from mtassay.quality.spelling import frequency_list
from mtassay.quality.spelling.frequency_list import (
    BANDS_PER_ZIPF,
    DIGIT_BITS,
    ZIPF_OF_CERTAINTY,
    Frequencies,
)
from mtassay.quality.spelling.neighbours import Neighbours
from mtassay.text.code_points import code_points

# How many words' answers are kept.
REMEMBERED = 500_000
_SIEVE_SIZE = 2**23
_ORDER = 4
# Two primes, with which letters are hashed into a table.
_TABLE_SIZE, _MULTIPLIER = 1_000_003, 7919
# How many observations a shorter context is worth, when it smooths a longer one.
_SMOOTHING = 4.0
_UNSEEN_LETTER = 1e-4


class WordFrequencies:
    """Called with a word in any case, it gives its Zipf value, or 0 if it is not listed."""

    def __init__(self, listed: Frequencies) -> None:
        self._keys = np.frombuffer(listed.keys, np.uint64)
        # One look here tells of most strings that they are not listed.
        self._sieve = np.zeros(_SIEVE_SIZE, bool)
        self._sieve[(self._keys >> DIGIT_BITS).view(np.int64) % _SIEVE_SIZE] = True
        self._bands = np.frombuffer(listed.bands, np.uint16)
        self._sample = listed.sample
        # Unlike arrays, these give Python's own numbers quickly.
        self._key_at, self._band_at = self._keys.data, self._bands.data
        self._sieve_at = self._sieve.data
        self._zipf = lru_cache(REMEMBERED)(self._look_up)
        self.size = len(self._keys)
        self.letters = listed.letters
        self.endings = listed.endings
        self.rarest = _zipf(listed.band_count)
        self.commonest = _zipf(int(self._bands.min()) if self.size else 0)

    def __call__(self, word: str) -> float:
        return self._zipf(word)

    def _look_up(self, word: str) -> float:
        key = frequency_list.key(word.casefold())
        if not self._sieve_at[(key >> DIGIT_BITS) % _SIEVE_SIZE]:
            return 0.0
        at = bisect_left(self._key_at, key)
        return _zipf(self._band_at[at]) if at < self.size and self._key_at[at] == key else 0.0

    def listed_among(self, others: Neighbours) -> list[tuple[str, bool]]:
        """The listed ones, the commonest first, each with whether it is far."""
        rows = np.flatnonzero(self._sieve[others.hashes % _SIEVE_SIZE])
        hashes = others.hashes[rows].astype(np.uint64)
        nearest = self._keys.take(self._keys.searchsorted(hashes << DIGIT_BITS), mode="clip")
        rows = rows[nearest >> DIGIT_BITS == hashes]
        zipf = self._zipf
        found = zip(others.words(rows), others.far[rows].tolist(), strict=True)
        return sorted((each for each in found if zipf(each[0])), key=lambda each: -zipf(each[0]))

    def plausibility(self, word: str) -> float:
        """log10 of the chance that a new word of the language is spelt just so."""
        return float(self.plausibilities(code_points(f"{word.casefold()}\0")[np.newaxis])[0])

    def plausibilities(self, words: NDArray[np.integer]) -> NDArray[np.float32]:
        """The same for rows of code points, each of which ends in zeros."""
        sizes = np.count_nonzero(words, axis=1) + 1
        codes = words[np.arange(words.shape[1]) < sizes[:, np.newaxis]]
        chance: NDArray[np.float32] | float = _UNSEEN_LETTER
        for (contexts, grams), (context_counts, gram_counts) in zip(
            _grams(codes), self._counts, strict=True
        ):
            seen = context_counts.take(contexts)
            together = np.minimum(gram_counts.take(grams), seen)
            chance = (together + _SMOOTHING * chance) / (seen + _SMOOTHING)
        return np.add.reduceat(np.log10(chance), np.cumsum(sizes) - sizes)

    @cached_property
    def _counts(self) -> NDArray[np.float32]:
        counts = np.zeros((_ORDER, 2, _TABLE_SIZE), np.float32)
        for tables, hashes in zip(counts, _grams(code_points(f"{self._sample}\0")), strict=True):
            for table, cells in zip(tables, hashes, strict=True):
                np.add.at(table, cells, np.float32(1))
        return counts


def _zipf(band: int) -> float:
    return ZIPF_OF_CERTAINTY - band / BANDS_PER_ZIPF


def _grams(codes: NDArray[np.integer]) -> Iterator[tuple[NDArray[np.int64], NDArray[np.int64]]]:
    """For each order, the hash of each letter's context, and of the context with the letter."""
    letters, starts = codes.astype(np.int64) + 1, np.flatnonzero(codes[:-1] == 0) + 1
    contexts, grams = np.zeros_like(letters), letters % _TABLE_SIZE
    yield contexts, grams
    for _ in range(1, _ORDER):
        contexts = np.concatenate([[1], grams[:-1]])
        # A context reaches no further back than the start of its word.
        contexts[starts] = 1
        grams = contexts * _MULTIPLIER + letters
        # NumPy divides several times faster than it finds a remainder.
        grams -= grams // _TABLE_SIZE * _TABLE_SIZE
        yield contexts, grams


@cache
def usage_of(language: str) -> WordFrequencies | None:
    """The usage of a base language, if wordfreq covers it."""
    listed = frequency_list.listed(language)
    return WordFrequencies(listed) if listed else None
