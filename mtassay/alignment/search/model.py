"""How likely each link is: how often its shape occurs, and what the evidence says."""

import math
from collections.abc import Sequence
from typing import Protocol

import numpy as np

from mtassay.alignment.search.band import Band
from mtassay.alignment.search.lattice import IMPOSSIBLE, GapCosts, Ladder, best_ladder
from mtassay.kernels.jit import kernel

LONGEST = 5
# Source and target sentences in a link, simplest first.
SHAPES = np.array(
    [(a, size - a) for size in range(2, LONGEST + 2) for a in range(1, size)], np.int64
)
# 1-to-1, 1-to-2 and 2-to-1 are enough to find the way.
COMMON_SHAPES = 3
# Each further sentence makes a link this much rarer, until the texts tell otherwise.
FIRST_RARITY = 0.08
FIRST_GAP = 0.01
GAP_GOES_ON = 0.5
# How many links the first guesses are worth.
PRIOR_LINKS = 30
# A translation may be nothing like its source, so evidence counts against it only this far.
LEAST_SCORE_A_SENTENCE = -3.0
# The model learns from links with at least this probability.
TRUSTED = 0.5
# The kinds of evidence are not independent. Scaling them down calibrates the probabilities.
TEMPERING = 0.7


class Evidence(Protocol):
    def add_scores(self, band: Band, shapes: np.ndarray, scores: np.ndarray) -> None:
        """Add to `scores[cell, shape]` the log likelihood ratio of the link that ends there."""

    def learn(self, spans: np.ndarray) -> None:
        """Fit to some links; `spans[link, side]` holds the start and the stop."""


class Model:
    def __init__(self, evidence: Sequence[Evidence], corners: np.ndarray, wary: bool) -> None:
        """A `wary` model expects omissions no less than merges, however few it has seen."""
        self.evidence, self.wary = evidence, wary
        numbers = np.arange(len(corners) - 1)
        self.articles = [np.repeat(numbers, sizes) for sizes in np.diff(corners, axis=0).T]
        self.fit_shapes(np.empty((0, 2), np.int64))

    def ladder(self, band: Band) -> Ladder:
        return self._ladder(band, SHAPES, self.gaps)

    def sketch(self, band: Band) -> Ladder:
        """A rough ladder through a wide band."""
        # A gap could end anywhere in it, so without a toll the links would scatter.
        toll = math.log((band.high - band.low).max())
        gaps = GapCosts(self.gaps.omit - toll, self.gaps.add - toll, self.gaps.extend)
        return self._ladder(band, SHAPES[:COMMON_SHAPES], gaps)

    def _ladder(self, band: Band, shapes: np.ndarray, gaps: GapCosts) -> Ladder:
        scores = np.zeros((band.cells, len(shapes)), np.float32)
        for evidence in self.evidence:
            evidence.add_scores(band, shapes, scores)
        _add_priors(band, shapes, self.priors, *self.articles, LEAST_SCORE_A_SENTENCE, scores)
        scores *= TEMPERING
        return best_ladder(band, shapes, scores, gaps)

    def learn(self, ladder: Ladder) -> None:
        spans = np.stack([ladder.rungs[:-1], ladder.rungs[1:]], axis=2)
        trusted = spans[ladder.sizes.all(axis=1) & (ladder.confidence >= TRUSTED)]
        for evidence in self.evidence:
            evidence.learn(trusted)
        self.fit_shapes(ladder.sizes)

    def fit_shapes(self, sizes: np.ndarray) -> None:
        counts = np.zeros((LONGEST + 1, LONGEST + 1))
        # A run of sentences that stand alone is one event.
        goes_on = (sizes == np.roll(sizes, 1, axis=0)).all(axis=1) & ~sizes.all(axis=1)
        np.add.at(counts, tuple(sizes[~goes_on].T), 1)
        total = counts.sum() + PRIOR_LINKS
        linked = counts[tuple(SHAPES.T)]
        further = SHAPES.sum(axis=1) - 2
        rarity = (linked @ further / 2 + PRIOR_LINKS * FIRST_RARITY) / (
            linked @ (1 + further) + PRIOR_LINKS
        )
        guess = rarity**further
        shares = (linked + PRIOR_LINKS * guess / guess.sum()) / total
        omit, add = (counts[(1, 0), (0, 1)] + PRIOR_LINKS * FIRST_GAP) / total
        if self.wary:
            omit = max(omit, shares[SHAPES[:, 0] > 1].sum())
        self.priors = np.log(shares)
        self.gaps = GapCosts(*(TEMPERING * math.log(p) for p in (omit, add, GAP_GOES_ON)))


@kernel
def _add_priors(
    band: Band,
    shapes: np.ndarray,
    priors: np.ndarray,
    source_articles: np.ndarray,
    target_articles: np.ndarray,
    floor: float,
    scores: np.ndarray,
) -> None:
    for row in range(len(band.low)):
        i = band.first + row
        for j in range(band.low[row], band.high[row]):
            cell = band.origin[row] + j
            for shape in range(len(shapes)):
                a, b = shapes[shape, 0], shapes[shape, 1]
                possible = (
                    a <= i
                    and b <= j
                    and source_articles[i - a] == target_articles[j - 1]
                    and source_articles[i - 1] == target_articles[j - b]
                )
                score = max(scores[cell, shape], floor * (a + b)) + priors[shape]
                scores[cell, shape] = score if possible else IMPOSSIBLE
