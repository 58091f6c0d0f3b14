"""The human pairs of a corpus or a group, as arrays of numbers and in bounded memory."""

import logging
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from mtassay.core.arrays import Flags, Floats, Integers
from mtassay.human.pairs import human_pairs
from mtassay.statistics.units import SEED, Units, article_codes, group_sum_matrix

log = logging.getLogger(__name__)

# Pairs grow with the square of the systems on a segment, so beyond this segments are sampled.
MAX_PAIRS = 5_000_000
PAIRS_AT_ONCE = 250_000
NOBODY = -1


def segment_rows(frame: pd.DataFrame, segments: pd.DataFrame) -> Integers:
    """Where each row's `corpus` and `segment` are in `segments`."""
    key = ["corpus", "segment"]
    return pd.MultiIndex.from_frame(segments[key]).get_indexer(pd.MultiIndex.from_frame(frame[key]))


@dataclass(frozen=True)
class Preferences:
    # The judged systems, by name.
    systems: pd.Index
    # For each pair: its segment's row, its systems' places, and +1, 0 or -1 as a is better.
    row: Integers
    a: Integers
    b: Integers
    preference: np.ndarray
    # Whether the pair is from a screen, and then a number for its rater, or NOBODY.
    ranked: Flags
    rater: Integers
    # For each segment's row.
    articles: Integers
    # The mean score of each segment's row and system's place.
    means: pd.Series

    @classmethod
    def of(cls, judgements: pd.DataFrame, segments: pd.DataFrame) -> Self:
        places, systems = pd.factorize(judgements["system"], sort=True)
        coded = judgements[["rank", "score"]].assign(
            segment=segment_rows(judgements, segments),
            system=places,
            ranking=pd.factorize(judgements["ranking"])[0],
            rater=pd.factorize(judgements["rater"])[0],
        )
        batches = coded.groupby(_batches(coded, len(segments))[coded["segment"]])
        pieces = [_compact(human_pairs(batch)) for _, batch in batches]
        columns = map(np.concatenate, zip(*pieces, strict=True))
        row, a, b, preference, ranked, rater = columns
        means = coded.groupby(["segment", "system"])["score"].mean().dropna()
        articles = article_codes(segments)
        return cls(pd.Index(systems), row, a, b, preference, ranked, rater, articles, means)

    def __len__(self) -> int:
        return len(self.row)

    def where(self, kept: Flags) -> Self:
        by_pair = ("row", "a", "b", "preference", "ranked", "rater")
        return replace(self, **{name: getattr(self, name)[kept] for name in by_pair})

    def gaps(self, merits: Floats) -> Floats:
        """Each pair's a minus b, from systems × segments."""
        return merits[self.a, self.row] - merits[self.b, self.row]

    def by_segment(self, *statistics: np.ndarray) -> Floats:
        """Segments × the sum of each statistic over the segment's pairs."""
        return np.column_stack([np.bincount(self.row, s, len(self.articles)) for s in statistics])

    @property
    def judged(self) -> Flags:
        return np.bincount(self.row, minlength=len(self.articles)) > 0

    @property
    def units(self) -> Units:
        return Units.of(self.articles, self.judged)


def unit_totals(articles: Integers, rows: Integers, statistics: Floats) -> tuple[Floats, str]:
    """Sum statistics, each of some segment's row, into the units; and give the units' name."""
    units = Units.of(articles, np.bincount(rows, minlength=len(articles)) > 0)
    return units.totals(group_sum_matrix(rows, len(articles)) @ statistics), units.name


def _batches(coded: pd.DataFrame, segments: int) -> Floats:
    """Deal the segments into batches of few enough pairs; NaN for those left out of the sample."""
    screens = coded.dropna(subset="rank").groupby(["segment", "ranking"]).size()
    scored = coded.dropna(subset="score").groupby("segment")["system"].nunique()
    pairs = np.zeros((2, segments))
    for total, counts in zip(pairs, (screens, scored), strict=True):
        np.add.at(total, counts.index.get_level_values(0), (counts * (counts - 1) / 2).to_numpy())
    order = np.random.default_rng(SEED).permutation(segments)
    sizes = pairs.max(axis=0)
    before = np.empty(segments)
    before[order] = sizes[order].cumsum() - sizes[order]
    if (left_out := (before >= MAX_PAIRS) & (sizes > 0)).any():
        log.warning(
            f"People's judgements make over {MAX_PAIRS:,} pairs, so those of a random "
            f"{np.count_nonzero(sizes[~left_out]):,} segments are used."
        )
    return np.where(left_out, np.nan, before // PAIRS_AT_ONCE)


def _compact(pairs: pd.DataFrame) -> tuple[np.ndarray, ...]:
    ranked = pairs["ranking"].notna().to_numpy()
    return (
        *(pairs[name].to_numpy(np.int32) for name in ("segment", "system_a", "system_b")),
        pairs["preference"].to_numpy(np.int8),
        ranked,
        np.where(ranked, pairs["rater"], NOBODY).astype(np.int32),
    )
