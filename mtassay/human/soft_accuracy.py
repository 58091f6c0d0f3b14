"""Soft pairwise accuracy: how close a metric's p-values between systems are to people's.

Each pair of systems is tested on the segments where people compared them.
"""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.special import ndtr

from mtassay.core.arrays import Floats
from mtassay.human.preferences import Preferences
from mtassay.statistics import resampling
from mtassay.statistics.units import Units

NAME = "soft_pairwise_accuracy"
# Segments beyond this many share their flips with earlier ones, so that the cost stops growing.
MAX_FLIPPED = 4096
# The interval's width is measured on at most this many pairs of systems.
MAX_RESAMPLED = 200
Z_95 = 1.959964


class SoftAccuracy:
    def __init__(self, pairs: Preferences, units: Units) -> None:
        self.units, self.rows = units, pairs.row
        self.pair_ids, names = pd.factorize(pairs.a.astype(np.int64) * len(pairs.systems) + pairs.b)
        self.shape = len(names), len(pairs.clusters)
        # A pair that was judged on several screens counts once in its segment.
        cells = pd.factorize(self.pair_ids * self.shape[1] + pairs.row)[0]
        self.weights = 1 / np.bincount(cells)[cells]
        self.columns = (pairs.judged.cumsum() - 1)[pairs.row] % MAX_FLIPPED
        self.flips = resampling.sign_flips(int(self.columns.max()) + 1)
        self.sample = resampling.seeded_permutation(len(names))[:MAX_RESAMPLED]
        self.human = self._p_values(_human_gaps(pairs))

    def measure(self, gaps: Floats) -> dict[str, float]:
        """The accuracy of a metric's gaps, with an interval from the resamples' spread.

        Resampling adds noise to both sides, which lowers the accuracy: percentiles would miss it.
        """
        (human, human_resampled), (metric, resampled) = self.human, self._p_values(gaps)
        accuracy = 1 - np.abs(human - metric).mean()
        margin = np.nan
        if self.units.members.shape[0] > 1:
            margin = Z_95 * np.abs(human_resampled - resampled).mean(axis=1).std()
        low, high = np.clip([accuracy - margin, accuracy + margin], 0, 1)
        return {NAME: accuracy, f"{NAME}_low": low, f"{NAME}_high": high}

    def _p_values(self, gaps: Floats) -> tuple[Floats, Floats]:
        """Each system pair's one-sided p-value, and resamples × sampled pairs of p-values."""
        gaps = gaps * self.weights
        width = len(self.flips)
        cells = np.bincount(self.pair_ids * width + self.columns, gaps, self.shape[0] * width)
        p_values = resampling.sign_flip_tests(cells.reshape(-1, width), self.flips)
        by_segment = csr_array((gaps, (self.pair_ids, self.rows)), self.shape)[self.sample].T
        sums, squares = (self.units.members @ each for each in (by_segment, by_segment.power(2)))
        totals = np.hstack([sums.toarray(), squares.toarray()])
        return p_values, resampling.bootstrap_scores(totals, _normal_p)


def _normal_p(totals: Floats) -> Floats:
    """The flips' p-value by its normal approximation, which needs only sums and sums of squares."""
    sums, squares = np.split(totals, 2, axis=-1)
    return np.where(squares > 0, ndtr(-sums / np.sqrt(squares)), 1)


def _human_gaps(pairs: Preferences) -> Floats:
    """Score differences or, if any pair is ranked, wins and losses, which all pairs have."""
    if pairs.ranked.any():
        return pairs.preference.astype(float)
    scores = np.full((len(pairs.systems), len(pairs.clusters)), np.nan)
    index = pairs.means.index
    scores[index.get_level_values("system"), index.get_level_values("segment")] = pairs.means
    return pairs.gaps(scores)
