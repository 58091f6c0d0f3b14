"""Turning sentences into the aligner's features: stems, numbers, punctuation, character n-grams."""

import re
import sys
from collections.abc import Sequence
from functools import cache

import numpy as np
from anyascii import anyascii

from mtassay.kernels.hashing import Factorizer
from mtassay.kernels.jit import kernel
from mtassay.kernels.ragged import Ragged
from mtassay.text.code_points import code_points

# A feature's kind is its key modulo KINDS.
STEM, NUMBER, MARK, GRAM = range(KINDS := 4)
STEM_LETTERS = 5
GRAM_LETTERS = 4
_MARKS = '!"%():;?'
# Thai, Lao, Tibetan, Burmese, Khmer, kana and Han, which have no spaces between words.
_UNSPACED = re.compile("[\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")
_BATCH = 1024
_HASH_BASE = 1_000_003
_A, _Z, _ZERO, _NINE, _BLANK, _NEWLINE, _LAST_ASCII = b"az09 \n\x7f"


def featurise(texts: Sequence[str]) -> tuple[Ragged, np.ndarray]:
    """Return each text's features as ids from 0, and the kind of each id."""
    batches = [texts[start : start + _BATCH] for start in range(0, len(texts), _BATCH)]
    folding, factorizer = _folding_table(batches), Factorizer()
    sizes, items = [np.zeros(1, np.int64)], []
    for batch in batches:
        codes = _codes(batch)
        starts, keys = _keys(folding.join(codes, np.array([0, len(codes)])).ids, len(batch))
        sizes.append(np.diff(starts))
        items.append(factorizer.codes(keys))
    # Ties are broken by a feature's number, which therefore must not depend on the texts' order.
    distinct, ranks = np.unique(factorizer.keys, return_inverse=True)
    ranked = np.concatenate(list(map(ranks.astype(np.int32).take, items)))
    return Ragged(ranked, np.concatenate(sizes).cumsum()), distinct % KINDS


def _codes(texts: Sequence[str]) -> np.ndarray:
    return code_points("".join([text.replace("\n", " ") + "\n" for text in texts]))


def _folding_table(batches: Sequence[Sequence[str]]) -> Ragged:
    """What each code point of the texts is folded to."""
    present = np.zeros(sys.maxunicode + 1, bool)
    for batch in batches:
        present[_codes(batch)] = True
    codes = np.flatnonzero(present)
    folded = [_fold(chr(code)) for code in codes]
    letters = code_points("".join(folded))
    return Ragged.from_pairs(codes.repeat([len(each) for each in folded]), letters, codes[-1] + 1)


@cache
def _fold(character: str) -> str:
    """Transliterate to lower-case ASCII, so that names match across alphabets."""
    if character == "\n" or _UNSPACED.match(character):
        return character
    latin = anyascii(character).lower()
    if character.isalnum():
        return re.sub("[^a-z0-9]", "", latin)
    if character in "«»„":
        return '"'
    return latin if latin in _MARKS or latin.isalpha() else " "


@kernel
def _keys(codes: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    starts, keys = np.zeros(count + 1, np.int64), np.empty(2 * len(codes), np.int64)
    text = size = position = 0
    while position < len(codes):
        code, end = codes[position], position + 1
        if code == _NEWLINE:
            text += 1
            starts[text] = size
        elif code > _LAST_ASCII:
            for length in range(1, 3 if codes[end] > _LAST_ASCII else 2):
                keys[size] = _key(codes, position, position + length, STEM)
                size += 1
        elif _A <= code <= _Z:
            while _A <= codes[end] <= _Z:
                end += 1
            keys[size] = _key(codes, position, min(end, position + STEM_LETTERS), STEM)
            size += 1
            for start in range(position, end - GRAM_LETTERS + 1):
                keys[size] = _key(codes, start, start + GRAM_LETTERS, GRAM)
                size += 1
        elif code != _BLANK:
            is_number = _ZERO <= code <= _NINE
            while is_number and _ZERO <= codes[end] <= _NINE:
                end += 1
            keys[size] = _key(codes, position, end, NUMBER if is_number else MARK)
            size += 1
        position = end
    return starts, keys[:size]


@kernel
def _key(codes: np.ndarray, start: int, stop: int, kind: int) -> int:
    key = 0
    for position in range(start, stop):
        key = key * _HASH_BASE + codes[position]
    return key * KINDS + kind
