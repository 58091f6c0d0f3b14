"""Each engine's error rates by class, and how they change between engines, with intervals."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mtassay.core.arrays import Flags, Floats
from mtassay.metrics.edits.weighted_beam import CLASSES
from mtassay.statistics.resampling import difference_in, score_with_interval
from mtassay.statistics.units import Clusters, Units

ERRORS = CLASSES[1:]
_STATISTICS = ["reference_words", *CLASSES]


@dataclass(frozen=True)
class ErrorCounts:
    """The error counts against one choice of references, for a corpus or a group of corpora."""

    clusters: Clusters
    # For each engine, segments × (reference words, then CLASSES); zeros where it has no counts.
    counts: dict[str, np.ndarray]

    @classmethod
    def by_reference(
        cls, counts: pd.DataFrame, segments: pd.DataFrame
    ) -> Iterator[tuple[str, ErrorCounts]]:
        key, clusters = ["corpus", "segment"], Clusters.of(segments)
        index = pd.MultiIndex.from_frame(segments[key])
        for reference, rows in counts.groupby("reference"):
            by_system = {}
            for system, own in rows.groupby("system"):
                table = np.zeros((len(index), len(_STATISTICS)), np.int32)
                table[index.get_indexer(pd.MultiIndex.from_frame(own[key]))] = own[_STATISTICS]
                by_system[str(system)] = table
            yield str(reference), cls(clusters, by_system)

    def profile(self, system: str) -> dict[str, object]:
        """A row for each class, over the engine's own segments."""
        units = Units.of(self.clusters, self._has_counts(system))
        totals = units.totals(self.counts[system])
        rate, low, high = score_with_interval(totals, _rates)
        return {
            "kind": CLASSES,
            "errors": totals.sum(axis=0)[1:],
            "rate": rate,
            "ci_low": low,
            "ci_high": high,
            "segments": units.rows,
            "unit": units.name,
        }

    def changes(self, baseline: str, system: str) -> dict[str, object] | None:
        """A row for each class of error, over the shared segments; None if there are none."""
        if not self.counts.keys() >= {baseline, system}:
            return None
        shared = self._has_counts(baseline) & self._has_counts(system)
        if not shared.any():
            return None
        both = np.hstack([self.counts[system], self.counts[baseline]])
        after, before = (side[:, -len(ERRORS) :] for side in np.hsplit(both[shared], 2))
        persisted = np.minimum(before, after).sum(axis=0)
        totals = Units.of(self.clusters, shared).totals(both)
        change = difference_in(lambda side: _rates(side)[..., -len(ERRORS) :])
        delta, low, high = score_with_interval(totals, change)
        return {
            "kind": ERRORS,
            "vanished": before.sum(axis=0) - persisted,
            "persisted": persisted,
            "appeared": after.sum(axis=0) - persisted,
            "delta": delta,
            "ci_low": low,
            "ci_high": high,
            "segments": np.count_nonzero(shared),
        }

    def _has_counts(self, system: str) -> Flags:
        return self.counts[system][:, 0] > 0


def _rates(totals: Floats) -> Floats:
    return 100 * totals[..., 1:] / totals[..., :1]
