"""The strings that lie one slip from a word. There are hundreds, so they are held as an array."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mtassay.quality.spelling.frequency_list import DIGIT_BITS, PRIME
from mtassay.text.code_points import code_points


class Neighbours:
    """Near ones give the word if a letter is dropped or doubled, or two are swapped.

    Far ones need one particular wrong letter, which is less likely.
    """

    def __init__(self, word: str, letters: str) -> None:
        slips = _slips(len(word), len(letters))
        pool = code_points(f"{word}{letters}\0").astype(np.int64)
        codes = pool.take(slips.picks)
        hashes = codes @ slips.powers % PRIME
        # The first row is the word itself.
        wanted = (hashes != hashes[0]) & (pool[slips.doubled] == pool[slips.twin])
        # A row of code points for each, which ends in at least one zero.
        self.codes: NDArray[np.int64] = codes[wanted]
        self.hashes: NDArray[np.int64] = hashes[wanted]
        self.far: NDArray[np.bool_] = slips.far[wanted]

    def words(self, rows: NDArray[np.intp]) -> list[str]:
        return self.codes[rows].astype(np.uint32).view(f"U{self.codes.shape[1]}")[:, 0].tolist()


class _Slips(NamedTuple):
    """For each slip, in positions of a pool that holds the word, the alphabet and a zero."""

    picks: NDArray[np.int16]
    far: NDArray[np.bool_]
    # The slip is possible only if these two hold the same letter.
    doubled: NDArray[np.intp]
    twin: NDArray[np.intp]
    powers: NDArray[np.int64]


@cache
def _slips(size: int, alphabet: int) -> _Slips:
    word, letters = list(range(size)), [[size + letter] for letter in range(alphabet)]
    near = [word, *(word[:cut] + new + word[cut:] for cut in range(size + 1) for new in letters)]
    near += [[*word[:cut], cut + 1, cut, *word[cut + 2 :]] for cut in word[:-1]]
    undoubled = [word[:cut] + word[cut + 1 :] for cut in word[1:]]
    far = [word[:cut] + new + word[cut + 1 :] for cut in word for new in ([], *letters)]
    width = size + 2
    picks = [row + [size + alphabet] * (width - len(row)) for row in near + undoubled + far]
    doubled = np.array([0] * len(near) + word[1:] + [0] * len(far))
    return _Slips(
        np.array(picks, np.int16),
        np.arange(len(picks)) >= len(picks) - len(far),
        doubled,
        np.maximum(doubled - 1, 0),
        np.array([pow(2, DIGIT_BITS * place, PRIME) for place in range(width)]),
    )
