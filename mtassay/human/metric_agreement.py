"""Which metric to trust: each one's agreement with the human pairs."""

from collections.abc import Iterable, Iterator
from itertools import groupby

import numpy as np
import pandas as pd

from mtassay.core.arrays import Floats
from mtassay.human.pairs import TIE
from mtassay.human.preferences import Preferences
from mtassay.human.ranks import ratio
from mtassay.human.soft_accuracy import SoftAccuracy
from mtassay.statistics.resampling import TIE_TOLERANCE, Score, bootstrap_interval
from mtassay.statistics.score_matrix import ScoreMatrix
from mtassay.statistics.units import Units


def agreement_frames(pairs: Preferences, sheets: Iterable[ScoreMatrix]) -> Iterator[pd.DataFrame]:
    """For each reference in turn, a row for each metric that scores both sides of some pair."""
    for reference, own in groupby(sheets, key=lambda sheet: sheet.reference):
        rows, taus, yardstick = [], [], None
        for sheet in own:
            gaps = pairs.gaps(merits_of(sheet, pairs.systems))
            if (scored := ~np.isnan(gaps)).any():
                if yardstick is None or not np.array_equal(yardstick.scored, scored):
                    yardstick = Yardstick(pairs, scored)
                row, tau = yardstick.measure(gaps[scored])
                rows.append({"reference": reference, "metric": sheet.metric.name, **row})
                taus.append(tau)
        if rows:
            frame = pd.DataFrame(rows)
            best = taus[frame["kendall_tau"].fillna(-1).argmax()]
            units = Units.of(pairs.articles, np.any([tau[:, 1] > 0 for tau in taus], axis=0))
            behind = [estimate("tau_gap", units, np.hstack([tau, best]), lead) for tau in taus]
            yield frame.join(pd.DataFrame(behind))


def merits_of(sheet: ScoreMatrix, systems: pd.Index) -> Floats:
    """Systems × segments, with high for good. NaN for an engine on its own post-edit."""
    places = systems.get_indexer(pd.Index(sheet.names))
    usable = (places >= 0) & ~sheet.own_reference
    merits = np.full((len(systems), sheet.scores.shape[1]), np.nan)
    merits[places[usable]] = sheet.direction * sheet.scores[usable]
    return merits


class Yardstick:
    """The human side of the measures, which metrics that score the same pairs share."""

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
        right = np.where(sizes <= threshold, tied, concordant)
        accuracy = pairs.by_segment(self.weights * right, self.weights)
        row: dict[str, object] = {
            **estimate("kendall_tau", self.units, tau, ratio),
            **estimate("pairwise_accuracy", self.units, accuracy, ratio),
            **self.soft.measure(gaps),
            "tie_threshold": threshold,
            "pairs": np.count_nonzero(~tied),
            "tied_pairs": np.count_nonzero(tied),
            "segments": self.units.rows,
            "unit": self.units.name,
        }
        return row, tau


def estimate(name: str, units: Units, statistics: Floats, score: Score) -> dict[str, float]:
    """A score of segments × statistics, with its interval, as three columns."""
    totals = units.totals(statistics)
    low, high = map(float, bootstrap_interval(totals, score))
    with np.errstate(invalid="ignore"):
        value = float(score(totals.sum(axis=0)))
    return {name: value, f"{name}_low": low, f"{name}_high": high}


def lead(totals: Floats) -> Floats:
    """The ratio of the first two statistics minus that of the last two."""
    return ratio(totals[..., :2]) - ratio(totals[..., 2:])


def _tie_threshold(sizes: Floats, gains: Floats) -> float:
    """The least gap that gains the most, given what each pair gains by being called a tie."""
    # Only calling a human tie a tie can gain, so no other gap can be the best.
    candidates = np.unique(np.append(sizes[gains > 0], 0.0))
    order = np.argsort(sizes)
    running = np.concatenate([[0], gains[order].cumsum()])
    gained = running[np.searchsorted(sizes[order], candidates, side="right")]
    return float(candidates[np.argmax(gained >= gained.max() - TIE_TOLERANCE)])
