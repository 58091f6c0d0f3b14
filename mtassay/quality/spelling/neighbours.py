"""All strings one edit away from a word: the candidates for what a typo was meant to be.

There are hundreds, so they are made and hashed as one array. Searching the frequency list with
rapidfuzz instead makes `mtassay check` on 1,000 German lines take over four times as long.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mtassay.core.arrays import Flags, Integers
from mtassay.quality.spelling.frequency_list import DIGIT_BITS, PRIME
from mtassay.text.code_points import code_points


class Neighbours:
    """A word's neighbours. Near ones become the word if a letter is dropped, doubled or swapped.

    Far ones need one particular wrong letter, which is less likely.
    """

    def __init__(self, word: str, letters: str) -> None:
        edits = _edits(len(word), len(letters))
        pool = code_points(f"{word}{letters}\0").astype(np.int64)
        codes = pool.take(edits.picks)
        hashes = codes @ edits.powers % PRIME
        # The first row is the word itself.
        wanted = (hashes != hashes[0]) & (pool[edits.doubled] == pool[edits.twin])
        # A row of code points for each, which ends in at least one zero.
        self.codes: NDArray[np.int64] = codes[wanted]
        self.hashes: NDArray[np.int64] = hashes[wanted]
        self.far: Flags = edits.far[wanted]

    def words(self, rows: Integers) -> list[str]:
        return self.codes[rows].astype(np.uint32).view(f"U{self.codes.shape[1]}")[:, 0].tolist()


class _Edits(NamedTuple):
    """Every edit, as indices into a pool that holds the word, the alphabet and a zero."""

    picks: NDArray[np.int16]
    far: Flags
    # Undoubling needs the same letter at these two indices; for other edits both are 0.
    doubled: Integers
    twin: Integers
    powers: NDArray[np.int64]


@cache
def _edits(size: int, alphabet: int) -> _Edits:
    word, letters = list(range(size)), [[size + letter] for letter in range(alphabet)]
    near = [word, *(word[:cut] + new + word[cut:] for cut in range(size + 1) for new in letters)]
    near += [[*word[:cut], cut + 1, cut, *word[cut + 2 :]] for cut in word[:-1]]
    undouble = [word[:cut] + word[cut + 1 :] for cut in word[1:]]
    far = [word[:cut] + new + word[cut + 1 :] for cut in word for new in ([], *letters)]
    width = size + 2
    picks = [row + [size + alphabet] * (width - len(row)) for row in near + undouble + far]
    doubled = np.array([0] * len(near) + word[1:] + [0] * len(far))
    return _Edits(
        np.array(picks, np.int16),
        np.arange(len(picks)) >= len(picks) - len(far),
        doubled,
        np.maximum(doubled - 1, 0),
        np.array([pow(2, DIGIT_BITS * index, PRIME) for index in range(width)]),
    )
