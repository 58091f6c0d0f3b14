"""Fast tokenisation by word shape: `Hello,` and `svet,` have one shape, which is tokenised once.

A rule-based tokeniser treats all runs of letters alike, and all runs of digits. With a placeholder
for each run, thousands of words reduce to a few hundred shapes. Only those go through its slow
regular expressions, and then the runs are put back. On 100,000 lines, this makes `mtassay score`
three times as fast.
"""

from collections.abc import Callable
from itertools import count
from string import digits
from unicodedata import category

import numpy as np
from numpy.typing import NDArray

from mtassay.core.arrays import Ids, Offsets
from mtassay.kernels.jit import kernel
from mtassay.kernels.ragged import Ragged
from mtassay.text.code_points import from_code_points
from mtassay.text.tokens import FIRST_IDEOGRAPH, LAST_IDEOGRAPH, SPACE, Tokens, characters_of

LETTERS, DIGITS = ord("ß"), ord("0")
# From here on, the Chinese and Japanese tokenisers split some letters off.
END_OF_ALPHABETS = 0x2000
# Ideographs are safe to mask: for the tokenisers that split them, each is a word already.
HIRAGANA, KATAKANA, HANGUL = (0x3041, 0x3096), (0x30A1, 0x30FA), (0xAC00, 0xD7A3)
SYLLABLES = (HIRAGANA, KATAKANA, (FIRST_IDEOGRAPH, LAST_IDEOGRAPH), HANGUL)
FIRST_UNMASKED = HANGUL[1] + 1
FIRST_NON_ASCII = 0x80
PRIVATE_USE = 0xE000
# In a word with one of these, ASCII letters stay unmasked, as rules match &quot; <skipped> 's
AMPERSAND, LESS_THAN, APOSTROPHE = b"&<'"


def _placeholders() -> NDArray[np.uint8]:
    """Each character's placeholder, or 0 if it has none. Combining marks count as letters."""
    table = np.zeros(FIRST_UNMASKED + 1, np.uint8)
    table[[code for code in range(END_OF_ALPHABETS) if category(chr(code))[0] in "LM"]] = LETTERS
    for first, last in SYLLABLES:
        table[first : last + 1] = LETTERS
    table[list(map(ord, digits))] = DIGITS
    return table


PLACEHOLDERS = _placeholders()


def rewrite_words(words: Ragged, rewrite: Callable[[str], str]) -> Ragged:
    """Apply `rewrite` to each word, as if it stood between spaces."""
    # Most words are letters alone, and stay as they are.
    mixed = np.flatnonzero(_is_mixed(*words))
    codes, offsets, first_masked = _mask(*words, mixed)
    shapes = Tokens.split(Ragged(codes, offsets))
    present = set(from_code_points(shapes.spellings.ids))
    divider = next(mark for mark in map(chr, count(PRIVATE_USE)) if mark not in present)
    # tercom detaches 's only before a space. Other words end in a tab, which saves a regex match.
    line = f"\t{divider}\t".join(["", *shapes.words, ""]).replace("'s\t", "'s ")
    results = rewrite(line).split(divider)[1:-1]
    return Ragged(*_unmask(*words, mixed, first_masked, shapes.ids, *characters_of(results)))


@kernel(inline="always")
def _placeholder(code: int, first_masked: int) -> int:
    return PLACEHOLDERS[np.uint32(min(code, FIRST_UNMASKED))] * (code >= first_masked)


@kernel
def _is_mixed(codes: Ids, offsets: Offsets) -> NDArray[np.uint8]:
    """For each word, 1 if it has anything but letters. The loop is branch-free, for speed."""
    mixed, word, others = np.empty(len(offsets) - 1, np.uint8), np.uint64(0), False
    for code in codes:
        mixed[word] = others
        word += np.uint64(code == SPACE)
        others = (others | (_placeholder(code, 0) != LETTERS)) & (code != SPACE)
    return mixed


@kernel
def _mask(codes: Ids, offsets: Offsets, words: Offsets) -> tuple[Ids, Offsets, Ids]:
    """The shape of each of these words, and the lowest code point that may be masked in it."""
    shapes = np.empty(len(codes), np.int32)
    shape_offsets = np.zeros(len(words) + 1, np.int64)
    first_masked = np.empty(len(words), np.int32)
    size = 0
    for index, word in enumerate(words):
        letters = codes[offsets[word] : offsets[word + 1]]
        literal = False
        for code in letters:
            literal |= (code == AMPERSAND) | (code == LESS_THAN) | (code == APOSTROPHE)
        first_masked[index] = FIRST_NON_ASCII if literal else 0
        previous = 0
        for code in letters:
            placeholder = _placeholder(code, first_masked[index])
            shapes[size] = placeholder or code
            size += (placeholder == 0) | (placeholder != previous)
            previous = placeholder
        shape_offsets[index + 1] = size
    return shapes[:size], shape_offsets, first_masked


@kernel
def _unmask(
    codes: Ids,
    offsets: Offsets,
    words: Offsets,
    first_masked: Ids,
    shape_of: Ids,
    shapes: Ids,
    shape_offsets: Offsets,
) -> tuple[Ids, Offsets]:
    """Return all words, with each of `words` rebuilt from its tokenised shape."""
    capacity = len(codes)
    for shape in shape_of:
        capacity += shape_offsets[shape + 1] - shape_offsets[shape]
    result, result_offsets = np.empty(capacity, np.int32), np.zeros(len(offsets), np.int64)
    size = done = 0
    for index in range(len(words) + 1):
        word = words[index] if index < len(words) else len(offsets) - 1
        for plain in range(done, word):
            result_offsets[plain + 1] = offsets[plain + 1] - offsets[done] + size
        for code in codes[offsets[done] : offsets[word]]:
            result[np.uint64(size)] = code
            size += 1
        if index < len(words):
            shape = shapes[shape_offsets[shape_of[index]] : shape_offsets[shape_of[index] + 1]]
            size = _fill(shape, codes[offsets[word] :], first_masked[index], result, size)
            result_offsets[word + 1], done = size, word + 1
    return result[:size], result_offsets


@kernel(inline="always")
def _fill(shape: Ids, word: Ids, first_masked: int, result: Ids, size: int) -> int:
    position = 0
    for code in shape:
        if not _placeholder(code, first_masked):
            result[size] = code
            size += 1
            continue
        while not _placeholder(word[position], first_masked):
            position += 1
        # The space after the word ends its last run.
        while _placeholder(word[position], first_masked) == code:
            result[size] = word[position]
            size += 1
            position += 1
    return size
