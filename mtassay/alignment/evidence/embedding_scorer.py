"""The evidence of meaning: the cosine of multilingual sentence embeddings.

Each sentence is embedded once. Several sentences are the sum of their vectors, weighted by length.
"""

from collections.abc import Sequence

import numpy as np

from mtassay.alignment.search.band import Band
from mtassay.alignment.search.model import LONGEST

# The log likelihood ratio's slope in the cosine, taken as a share of that of true links.
WORTH = 14.0
# Sums agree better than their parts, since their noise cancels.
SUM_BIAS = 1.5
# The share of that cosine at which a link is as likely to be false as true.
UNDECIDED = 0.5
FIRST_COSINE = 0.7
LEAST_COSINE = 0.2
# How many sentences, or links, the first guesses are worth.
PRIOR_COUNT = 10


class Meanings:
    def __init__(self, sentences: Sequence[Sequence[str]], vectors: Sequence[np.ndarray]) -> None:
        """Both arguments hold the source's, then the target's."""
        self.totals = [_totals(*side) for side in zip(sentences, vectors, strict=True)]
        self.cosine = FIRST_COSINE

    def learn(self, spans: np.ndarray) -> None:
        source, target = (
            _unit(totals[spans[:, side, 1]] - totals[spans[:, side, 0]])
            for side, totals in enumerate(self.totals)
        )
        total = np.vdot(source, target) + PRIOR_COUNT * FIRST_COSINE
        self.cosine = max(total / (len(spans) + PRIOR_COUNT), LEAST_COSINE)

    def add_scores(self, band: Band, shapes: np.ndarray, scores: np.ndarray) -> None:
        pairs = shapes.min(axis=1)
        for row, (low, high, origin) in enumerate(
            zip(band.low, band.high, band.origin, strict=True)
        ):
            source = _before(self.totals[0], np.array([band.first + row]))[0]
            cosines = _before(self.totals[1], np.arange(low, high)) @ source.T
            shares = cosines[:, shapes[:, 1] - 1, shapes[:, 0] - 1] / self.cosine
            scores[origin + low : origin + high] += WORTH * pairs * (
                shares - UNDECIDED
            ) - SUM_BIAS * (pairs - 1)


def _totals(sentences: Sequence[str], vectors: np.ndarray) -> np.ndarray:
    # What all sentences of a text share (its language, its topic) tells none from another.
    centred = vectors - vectors.sum(axis=0) / (len(vectors) + PRIOR_COUNT)
    weighted = centred * np.sqrt([len(sentence) for sentence in sentences])[:, None]
    return np.vstack([np.zeros(vectors.shape[1]), np.cumsum(weighted, axis=0)])


def _before(totals: np.ndarray, rungs: np.ndarray) -> np.ndarray:
    """The direction of the 1, 2, ... sentences before each rung."""
    starts = np.maximum(rungs[:, None] - np.arange(1, LONGEST + 1), 0)
    return _unit(totals[rungs, None] - totals[starts])


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
