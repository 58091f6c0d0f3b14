"""Scoring links by meaning: the cosine of their two sides' multilingual sentence embeddings.

Each sentence is embedded once. Several sentences are the sum of their vectors, weighted by length.
"""

from collections.abc import Sequence

import numpy as np

from mtassay.alignment.search.band import Band
from mtassay.alignment.search.model import MAX_LINK_SIDE

# The slope of the log likelihood ratio in a link's cosine, as a share of true links' cosine.
SLOPE = 14.0
# A penalty for longer links: sums of vectors agree better, since their noise cancels.
SUM_BIAS = 1.5
# The share of that cosine at which a link is as likely to be false as true.
NEUTRAL_SHARE = 0.5
INITIAL_COSINE = 0.7
MIN_COSINE = 0.2
# How many sentences, or links, the initial values are worth.
PRIOR_COUNT = 10


class EmbeddingScorer:
    def __init__(self, sentences: Sequence[Sequence[str]], vectors: Sequence[np.ndarray]) -> None:
        """Both arguments hold the source's, then the target's."""
        self.totals = [_running_totals(*side) for side in zip(sentences, vectors, strict=True)]
        self.cosine = INITIAL_COSINE

    def learn(self, spans: np.ndarray) -> None:
        source, target = (
            _normalise(totals[spans[:, side, 1]] - totals[spans[:, side, 0]])
            for side, totals in enumerate(self.totals)
        )
        total = np.vdot(source, target) + PRIOR_COUNT * INITIAL_COSINE
        self.cosine = max(total / (len(spans) + PRIOR_COUNT), MIN_COSINE)

    def add_scores(self, band: Band, shapes: np.ndarray, scores: np.ndarray) -> None:
        pairs = shapes.min(axis=1)
        bias = SUM_BIAS * (pairs - 1)
        for row, low in enumerate(band.low):
            high, origin = band.high[row], band.origin[row]
            source = _vectors_before(self.totals[0], np.array([band.first + row]))[0]
            cosines = _vectors_before(self.totals[1], np.arange(low, high)) @ source.T
            shares = cosines[:, shapes[:, 1] - 1, shapes[:, 0] - 1] / self.cosine
            scores[origin + low : origin + high] += SLOPE * pairs * (shares - NEUTRAL_SHARE) - bias


def _running_totals(sentences: Sequence[str], vectors: np.ndarray) -> np.ndarray:
    # Remove what all sentences of a text share, such as its language and topic.
    centred = vectors - vectors.sum(axis=0) / (len(vectors) + PRIOR_COUNT)
    weighted = centred * np.sqrt([len(sentence) for sentence in sentences])[:, None]
    return np.vstack([np.zeros(vectors.shape[1]), np.cumsum(weighted, axis=0)])


def _vectors_before(totals: np.ndarray, rungs: np.ndarray) -> np.ndarray:
    """The unit vector of the last 1, 2, ... sentences before each rung."""
    starts = np.maximum(rungs[:, None] - np.arange(1, MAX_LINK_SIDE + 1), 0)
    return _normalise(totals[rungs, None] - totals[starts])


def _normalise(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
