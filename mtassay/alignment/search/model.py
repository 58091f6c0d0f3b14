"""The aligner's `Model`: adds scorers' evidence to link priors, finds a ladder, learns from it."""

import math
from collections.abc import Sequence
from typing import Protocol

import numpy as np

from mtassay.alignment.search.band import Band
from mtassay.alignment.search.lattice import IMPOSSIBLE, GapCosts, Ladder, best_ladder
from mtassay.kernels.jit import kernel

MAX_LINK_SIDE = 5
# The shapes of links, as counts of source and target sentences, simplest first.
SHAPES = np.array(
    [(a, size - a) for size in range(2, MAX_LINK_SIDE + 2) for a in range(1, size)], np.int64
)
# 1-to-1, 1-to-2 and 2-to-1 are enough for a rough ladder.
COMMON_SHAPES = 3
# Each further sentence makes a link this much rarer, until that is learnt from the texts.
INITIAL_RARITY = 0.08
INITIAL_GAP = 0.01
GAP_EXTENSION = 0.5
# How many links the initial values are worth.
PRIOR_LINKS = 30
# A translation may be nothing like its source, so a link's score has this floor.
MIN_SENTENCE_SCORE = -3.0
# The model learns from links with at least this probability.
TRUSTED = 0.5
# The scorers are not independent. Scaling them down calibrates the probabilities.
TEMPERING = 0.7


class Scorer(Protocol):
    def add_scores(self, band: Band, shapes: np.ndarray, scores: np.ndarray) -> None:
        """Add to `scores[cell, shape]` the log likelihood ratio of the link that ends there."""

    def learn(self, spans: np.ndarray) -> None:
        """Fit to some links; `spans[link, side]` holds the start and the stop."""


class Model:
    def __init__(
        self, scorers: Sequence[Scorer], corners: np.ndarray, expect_omissions: bool
    ) -> None:
        """With `expect_omissions`, omissions stay as likely as merges, however few are seen."""
        self.scorers, self.expect_omissions = scorers, expect_omissions
        numbers = np.arange(len(corners) - 1)
        self.articles = [np.repeat(numbers, sizes) for sizes in np.diff(corners, axis=0).T]
        self.fit_shapes(np.empty((0, 2), np.int64))

    def best_ladder(self, band: Band) -> Ladder:
        return self._search(band, SHAPES, self.gaps)

    def rough_ladder(self, band: Band) -> Ladder:
        """Search a wide band quickly, with the common shapes only."""
        # A gap could end anywhere in it, so without a penalty the links would scatter.
        penalty = math.log((band.high - band.low).max())
        gaps = GapCosts(self.gaps.omit - penalty, self.gaps.add - penalty, self.gaps.extend)
        return self._search(band, SHAPES[:COMMON_SHAPES], gaps)

    def _search(self, band: Band, shapes: np.ndarray, gaps: GapCosts) -> Ladder:
        scores = np.zeros((band.cells, len(shapes)), np.float32)
        for scorer in self.scorers:
            scorer.add_scores(band, shapes, scores)
        _add_priors(band, shapes, self.priors, *self.articles, scores)
        scores *= TEMPERING
        return best_ladder(band, shapes, scores, gaps)

    def learn(self, ladder: Ladder) -> None:
        spans = np.stack([ladder.rungs[:-1], ladder.rungs[1:]], axis=2)
        trusted = spans[ladder.sizes.all(axis=1) & (ladder.confidence >= TRUSTED)]
        for scorer in self.scorers:
            scorer.learn(trusted)
        self.fit_shapes(ladder.sizes)

    def fit_shapes(self, sizes: np.ndarray) -> None:
        counts = np.zeros((MAX_LINK_SIDE + 1, MAX_LINK_SIDE + 1))
        # A run of unlinked sentences is one event.
        extends = (sizes == np.roll(sizes, 1, axis=0)).all(axis=1) & ~sizes.all(axis=1)
        np.add.at(counts, tuple(sizes[~extends].T), 1)
        total = counts.sum() + PRIOR_LINKS
        linked = counts[tuple(SHAPES.T)]
        extra = SHAPES.sum(axis=1) - 2
        rarity = (linked @ extra / 2 + PRIOR_LINKS * INITIAL_RARITY) / (
            linked @ (1 + extra) + PRIOR_LINKS
        )
        guess = rarity**extra
        shares = (linked + PRIOR_LINKS * guess / guess.sum()) / total
        omit, add = (counts[(1, 0), (0, 1)] + PRIOR_LINKS * INITIAL_GAP) / total
        if self.expect_omissions:
            omit = max(omit, shares[SHAPES[:, 0] > 1].sum())
        self.priors = np.log(shares)
        self.gaps = GapCosts(*(TEMPERING * math.log(p) for p in (omit, add, GAP_EXTENSION)))


@kernel
def _add_priors(
    band: Band,
    shapes: np.ndarray,
    priors: np.ndarray,
    source_articles: np.ndarray,
    target_articles: np.ndarray,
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
                score = max(scores[cell, shape], MIN_SENTENCE_SCORE * (a + b)) + priors[shape]
                scores[cell, shape] = score if possible else IMPOSSIBLE
