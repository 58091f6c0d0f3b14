"""Each metric's agreement with people: Kendall's tau, and plain and soft pairwise accuracy."""

from collections.abc import Iterable, Iterator
from itertools import groupby

import numpy as np
import pandas as pd

from mtassay.core.arrays import Floats
from mtassay.human.pairs import TIE
from mtassay.human.preferences import Preferences
from mtassay.human.soft_accuracy import SoftAccuracy
from mtassay.statistics.resampling import TIE_TOLERANCE, difference_in, ratio, with_intervals
from mtassay.statistics.score_matrix import ScoreMatrix
from mtassay.statistics.units import Units


def agreement_frames(pairs: Preferences, matrices: Iterable[ScoreMatrix]) -> Iterator[pd.DataFrame]:
    """For each reference in turn, a row for each automatic metric that scores some human pair."""
    automatic = (matrix for matrix in matrices if matrix.metric.evidence != "people")
    for reference, group in groupby(automatic, key=lambda matrix: matrix.reference):
        rows, taus, human_pairs = [], [], None
        for matrix in group:
            gaps = pairs.gaps(_oriented_scores(matrix, pairs.systems))
            if (scored := ~np.isnan(gaps)).any():
                if human_pairs is None or not np.array_equal(human_pairs.scored, scored):
                    human_pairs = HumanPairs(pairs, scored)
                row, tau = human_pairs.measure(gaps[scored])
                rows.append({"reference": reference, "metric": matrix.metric.name, **row})
                taus.append(tau)
        if rows:
            frame = pd.DataFrame(rows)
            best = taus[frame["kendall_tau"].fillna(-1).argmax()]
            units = Units.of(pairs.clusters, np.any([tau[:, 1] > 0 for tau in taus], axis=0))
            beside_best = (units.totals(np.hstack([tau, best])) for tau in taus)
            tau_gaps = [with_intervals(["tau_gap"], t, difference_in(ratio)) for t in beside_best]
            yield frame.join(pd.DataFrame(tau_gaps))


def _oriented_scores(matrix: ScoreMatrix, systems: pd.Index) -> Floats:
    """Return systems × segments, with higher as better. An engine on its own post-edit is NaN."""
    rows = systems.get_indexer(pd.Index(matrix.names))
    usable = (rows >= 0) & matrix.comparable
    scores = np.full((len(systems), matrix.scores.shape[1]), np.nan)
    scores[rows[usable]] = matrix.direction * matrix.scores[usable]
    return scores


class HumanPairs:
    """The human pairs that a metric scores, shared by all metrics that score those pairs."""

    def __init__(self, pairs: Preferences, scored: np.ndarray) -> None:
        self.scored = scored
        self.pairs = pairs = pairs.where(scored)
        self.units = pairs.units
        self.tied = pairs.preference == TIE
        # Each segment counts once in the pairwise accuracy.
        self.weights = 1 / np.bincount(pairs.row)[pairs.row]
        self.soft = SoftAccuracy(pairs, self.units)

    def measure(self, gaps: Floats) -> tuple[dict[str, object], Floats]:
        """A metric's row, and segments × the statistics of its tau."""
        pairs, tied, sizes = self.pairs, self.tied, np.abs(gaps)
        concordant = gaps * pairs.preference > 0
        tau = pairs.by_segment(2 * concordant - ~tied, ~tied)
        threshold = _tie_threshold(sizes, self.weights * tied - self.weights * concordant)
        correct = np.where(sizes <= threshold, tied, concordant)
        accuracy = pairs.by_segment(self.weights * correct, self.weights)
        row: dict[str, object] = {
            **with_intervals(["kendall_tau"], self.units.totals(tau), ratio),
            **with_intervals(["pairwise_accuracy"], self.units.totals(accuracy), ratio),
            **self.soft.measure(gaps),
            "tie_threshold": threshold,
            "pairs": np.count_nonzero(~tied),
            "tied_pairs": np.count_nonzero(tied),
            "segments": self.units.rows,
            "unit": self.units.name,
        }
        return row, tau


def _tie_threshold(sizes: Floats, gains: Floats) -> float:
    """Return the smallest threshold with the best accuracy, given what each pair gains as a tie."""
    # Only a pair that people tied can gain, so the best threshold is the gap of such a pair.
    candidates = np.unique(np.append(sizes[gains > 0], 0.0))
    order = np.argsort(sizes)
    running = np.concatenate([[0], gains[order].cumsum()])
    gained = running[np.searchsorted(sizes[order], candidates, side="right")]
    return float(candidates[np.argmax(gained >= gained.max() - TIE_TOLERANCE)])
