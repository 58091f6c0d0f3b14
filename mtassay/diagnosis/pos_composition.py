"""Counting a text's parts of speech, and testing an engine's proportions against a reference's."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy.special import chdtrc

from mtassay.core.arrays import Floats


@dataclass(frozen=True)
class Comparison:
    segments: int
    chi_square: float
    df: int
    p_value: float
    p_paired: float
    cramers_v: float
    overused: str | None
    underused: str | None


def composition(tokens: pa.Table) -> pd.DataFrame:
    """A row for each tag of a text: its tokens and share, and its count in each segment."""
    counts = tokens.group_by(["upos", "segment"], use_threads=False).aggregate([([], "count_all")])
    sums = [("count_all", "sum"), ("segment", "list"), ("count_all", "list")]
    tags = counts.group_by("upos", use_threads=False).aggregate(sums).sort_by("upos").to_pandas()
    names = {"count_all_sum": "tokens", "segment_list": "segments", "count_all_list": "counts"}
    return tags.rename(columns=names).assign(share=lambda rows: rows["tokens"] / len(tokens))


def tag_counts(tags: pd.DataFrame) -> pd.DataFrame:
    """Segments × tags, from one text's `composition`."""
    columns = zip(tags["upos"], tags["counts"], tags["segments"], strict=True)
    return pd.DataFrame({tag: pd.Series(counts, at) for tag, counts, at in columns}).fillna(0)


def compare_tags(engine: pd.DataFrame, reference: pd.DataFrame) -> Comparison | None:
    """Two `tag_counts`, on the segments in which both have words; None if there are none."""
    segments = engine.index.intersection(reference.index)
    if segments.empty:
        return None
    engine, reference = engine.loc[segments].align(reference.loc[segments], axis=1, fill_value=0)
    tags = engine.columns[(engine.sum() + reference.sum()) > 0]
    counts = np.stack([engine[tags].to_numpy(float), reference[tags].to_numpy(float)])
    totals = counts.sum(axis=1)
    expected = np.outer(totals.sum(axis=1), totals.sum(axis=0)) / totals.sum()
    residuals = (totals - expected) / np.sqrt(expected)
    statistic, df = float(np.square(residuals).sum()), len(tags) - 1
    differs = not np.allclose(residuals, 0)
    return Comparison(
        segments=len(segments),
        chi_square=statistic,
        df=df,
        p_value=float(chdtrc(df, statistic)) if differs else 1.0,
        p_paired=_paired_p(counts) if differs else 1.0,
        cramers_v=float(np.sqrt(statistic / totals.sum())),
        overused=tags[residuals[0].argmax()] if differs else None,
        underused=tags[residuals[0].argmin()] if differs else None,
    )


def _paired_p(counts: Floats) -> float:
    """A score test with segments as the units, from text × segment × tag counts.

    Pearson's test takes words for independent draws. Two translations of one segment are much
    alike, so it overstates the noise and misses real differences.
    """
    lengths = counts.sum(axis=2, keepdims=True)
    pooled = counts.sum(axis=(0, 1)) / counts.sum()
    influence = (counts - lengths * pooled) / lengths.sum(axis=1, keepdims=True)
    differences = influence[0] - influence[1]
    # The statistic is the squared length of a vector of ones projected onto the differences.
    weights, _, rank, _ = np.linalg.lstsq(differences, np.ones(len(differences)), rcond=1e-9)
    return float(chdtrc(rank, differences.sum(axis=0) @ weights))
