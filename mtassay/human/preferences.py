"""Human pairs as NumPy arrays, sampled if too many, and intervals for statistics of them."""

import logging
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from mtassay.core.arrays import Flags, Floats, Integers
from mtassay.human.pairs import human_pairs
from mtassay.statistics.resampling import Score, score_with_interval, seeded_permutation
from mtassay.statistics.score_matrix import segment_rows
from mtassay.statistics.units import Clusters, Units, group_sum_matrix

log = logging.getLogger(__name__)

# Pairs grow with the square of the systems on a segment, so beyond this segments are sampled.
MAX_PAIRS = 5_000_000
PAIRS_AT_ONCE = 250_000
NO_RATER = -1


@dataclass(frozen=True)
class Preferences:
    systems: pd.Index
    # For each pair: its segment's row, its systems' indices, and A_BETTER, TIE or B_BETTER.
    row: Integers
    a: Integers
    b: Integers
    preference: np.ndarray
    # Whether the pair is from a ranking screen, and if so its rater's number, or NO_RATER.
    ranked: Flags
    rater: Integers
    clusters: Clusters
    # The mean human score, by segment row and system index.
    means: pd.Series

    @classmethod
    def of(cls, judgements: pd.DataFrame, segments: pd.DataFrame) -> Self:
        indices, systems = pd.factorize(judgements["system"], sort=True)
        coded = judgements[["rank", "score"]].assign(
            segment=segment_rows(judgements, segments),
            system=indices,
            ranking=pd.factorize(judgements["ranking"])[0],
            rater=pd.factorize(judgements["rater"])[0],
        )
        batches = coded.groupby(_segment_batches(coded, len(segments))[coded["segment"]])
        pieces = [_to_arrays(human_pairs(batch)) for _, batch in batches]
        row, a, b, preference, ranked, rater = map(np.concatenate, zip(*pieces, strict=True))
        means = coded.groupby(["segment", "system"])["score"].mean().dropna()
        clusters = Clusters.of(segments)
        return cls(pd.Index(systems), row, a, b, preference, ranked, rater, clusters, means)

    def __len__(self) -> int:
        return len(self.row)

    def where(self, kept: Flags) -> Self:
        by_pair = ("row", "a", "b", "preference", "ranked", "rater")
        return replace(self, **{name: getattr(self, name)[kept] for name in by_pair})

    def gaps(self, scores: Floats) -> Floats:
        """Return each pair's score of a minus that of b, from systems × segments."""
        return scores[self.a, self.row] - scores[self.b, self.row]

    def by_segment(self, *statistics: np.ndarray) -> Floats:
        """Segments × the sum of each statistic over the segment's pairs."""
        return np.column_stack([np.bincount(self.row, s, len(self.clusters)) for s in statistics])

    @property
    def judged(self) -> Flags:
        return np.bincount(self.row, minlength=len(self.clusters)) > 0

    @property
    def units(self) -> Units:
        return Units.of(self.clusters, self.judged)


def estimate_row(
    name: str, clusters: Clusters, rows: Integers, statistics: Floats, score: Score
) -> dict[str, object]:
    """Score statistics that belong to the segments `rows`, with an interval, as table columns."""
    units = Units.of(clusters, np.bincount(rows, minlength=len(clusters)) > 0)
    totals = units.totals(group_sum_matrix(rows, len(clusters)) @ statistics)
    value, low, high = score_with_interval(totals, score)
    return {name: value, "ci_low": low, "ci_high": high, "unit": units.name}


def _segment_batches(coded: pd.DataFrame, segments: int) -> Floats:
    """Assign segments to batches of few enough pairs, or NaN if they are not in the sample."""
    screens = coded.dropna(subset="rank").groupby(["segment", "ranking"]).size()
    scored = coded.dropna(subset="score").groupby("segment")["system"].nunique()
    pairs = np.zeros((2, segments))
    for total, counts in zip(pairs, (screens, scored), strict=True):
        np.add.at(total, counts.index.get_level_values(0), (counts * (counts - 1) / 2).to_numpy())
    order = seeded_permutation(segments)
    sizes = pairs.max(axis=0)
    before = np.empty(segments)
    before[order] = sizes[order].cumsum() - sizes[order]
    if (left_out := (before >= MAX_PAIRS) & (sizes > 0)).any():
        log.warning(
            f"People's judgements make over {MAX_PAIRS:,} pairs, so those of a random "
            f"{np.count_nonzero(sizes[~left_out]):,} segments are used."
        )
    return np.where(left_out, np.nan, before // PAIRS_AT_ONCE)


def _to_arrays(pairs: pd.DataFrame) -> tuple[np.ndarray, ...]:
    ranked = pairs["ranking"].notna().to_numpy()
    return (
        *(pairs[name].to_numpy(np.int32) for name in ("segment", "system_a", "system_b")),
        pairs["preference"].to_numpy(np.int8),
        ranked,
        np.where(ranked, pairs["rater"], NO_RATER).astype(np.int32),
    )
