"""A frequency list, in a form that loads at once and can be asked about many words together."""

import gzip
from collections import Counter
from collections.abc import Iterable, Sequence
from importlib.util import find_spec
from itertools import chain, islice, repeat
from pathlib import Path
from zlib import crc32

import msgspec
import numpy as np

from mtassay.core.user_cache import cached_bytes

# Frequencies are Zipf values: log10 of the uses in a billion words. "the" has 7.7, "ferry" 4.
ZIPF_OF_CERTAINTY = 9
COMMON = 3.0
FUNCTION_WORD = 5.8
# Band n holds the words whose frequency is n centibels below certainty.
BANDS_PER_ZIPF = 100
# A word's hash is the number whose digits are its code points, modulo a prime.
DIGIT_BITS, PRIME = 32, 2_654_435_761
_LISTS = {"no": "nb", "hr": "sh", "bs": "sh", "tl": "fil"}
_MODEL_WORDS = 40_000
_RAREST_LETTER = 1e-4
_LONGEST_ENDING, _SHORTEST_STEM = 5, 3
# The words that must take an ending. Any single letter turns some word into another.
_ENDING_STEMS, _LETTER_STEMS = 10, 100


class Frequencies(msgspec.Struct, frozen=True):
    """Words are case-folded."""

    # Each word's `key` as uint64, in rising order, and its band as uint16.
    keys: bytes
    bands: bytes
    band_count: int
    # The commonest words, parted by NULs, from which the language's spelling is learnt.
    sample: str
    letters: str
    # What the language often adds to one word to make another.
    endings: frozenset[str]


def key(word: str) -> int:
    """The word's hash, and then a checksum, as many words share a hash."""
    codes = word.encode("utf-32-le", "surrogatepass")
    return int.from_bytes(codes, "little") % PRIME << DIGIT_BITS | crc32(codes)


def listed(language: str) -> Frequencies | None:
    """Those of a base language, if wordfreq covers it."""
    # Importing wordfreq would take longer than reading its file.
    package = find_spec("wordfreq")
    assert package and package.origin
    folder, code = Path(package.origin).with_name("data"), _LISTS.get(language, language)
    paths = (folder / f"{size}_{code}.msgpack.gz" for size in ("large", "small"))
    if not (path := next(filter(Path.is_file, paths), None)):
        return None
    packed = path.read_bytes()

    def convert() -> bytes:
        _header, *bands = msgspec.msgpack.decode(gzip.decompress(packed))
        return msgspec.msgpack.encode(_from_bands(bands))

    version = crc32(packed, crc32(Path(__file__).read_bytes()))
    return msgspec.msgpack.decode(
        cached_bytes(f"words-{code}-{version:x}", convert), type=Frequencies
    )


def flat(words: Iterable[str]) -> Frequencies:
    """Words of unknown frequency. Their order is mixed, as the first ones stand for all."""
    mixed = sorted(dict.fromkeys(map(str.casefold, words)), key=lambda word: crc32(word.encode()))
    return _from_bands([*repeat([], round(BANDS_PER_ZIPF * (ZIPF_OF_CERTAINTY - COMMON))), mixed])


def _from_bands(bands: Sequence[Sequence[str]]) -> Frequencies:
    keys = np.fromiter(map(key, chain.from_iterable(bands)), np.uint64)
    numbers = np.repeat(np.arange(len(bands), dtype=np.uint16), list(map(len, bands)))
    order = keys.argsort()
    sample = list(islice(filter(str.isalpha, chain.from_iterable(bands)), _MODEL_WORDS))
    letters = Counter("".join(sample[: _MODEL_WORDS // 10]))
    least = letters.total() * _RAREST_LETTER
    return Frequencies(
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
