"""The formulas that turn summed weights of findings into error score, quality and grade."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mtassay.quality.settings import BEST_QUALITY, WORST_QUALITY

DECAY = 0.7
# The highest error score of grades 5, 4, 3 and 2.
GRADE_LIMITS = (0, 0.5, 1, 2)
STANDARD_WORDS = 100
# Weights are decimal fractions, whose sum in binary can overshoot a grade's limit.
_DECIMALS = 9


def round_score(error_score: ArrayLike) -> NDArray[np.float64]:
    return np.round(np.asarray(error_score, dtype=float), _DECIMALS)


def quality(error_score: ArrayLike) -> NDArray[np.float64]:
    share = np.exp(-DECAY * round_score(error_score))
    return WORST_QUALITY + (BEST_QUALITY - WORST_QUALITY) * share


def grade(error_score: ArrayLike) -> NDArray[np.intp]:
    return np.asarray(BEST_QUALITY - np.searchsorted(GRADE_LIMITS, round_score(error_score)))


def per_100_words(error_score: ArrayLike, words: ArrayLike) -> NDArray[np.float64]:
    """Return the error score for each 100 words. A shorter text counts as 100 words."""
    counted = np.maximum(words, STANDARD_WORDS)
    return round_score(round_score(error_score) * STANDARD_WORDS / counted)
