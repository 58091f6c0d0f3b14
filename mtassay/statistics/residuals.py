"""Residuals (one engine's segment scores minus another's), with mean and SD by length band."""

from collections.abc import Iterator
from itertools import pairwise, starmap
from typing import Any

import numpy as np
import pandas as pd

from mtassay.core.arrays import Floats, Integers
from mtassay.statistics.repeated_measures import ROUNDING
from mtassay.statistics.score_matrix import ScoreMatrix

# A band of reference lengths holds at least this share of the segments, and at least this many.
MIN_BAND_SHARE = 0.05
MIN_BAND_SEGMENTS = 30


def residual_series(matrix: ScoreMatrix, pairs: pd.DataFrame) -> Iterator[dict[str, Any]]:
    """Yield the residuals, with their means and deviations, for each pair and each corpus."""
    rows = {name: row for row, name in enumerate(matrix.names) if matrix.comparable[row]}
    members, corpora = pd.factorize(matrix.segments["corpus"])
    numbers = matrix.segments["segment"].to_numpy()
    for baseline, system in zip(pairs["baseline"], pairs["system"], strict=True):
        if baseline not in rows or system not in rows:
            continue
        pair = [rows[baseline], rows[system]]
        shared = np.flatnonzero(matrix.scored[pair].all(axis=0))
        if not len(shared):
            continue
        scores, capped = matrix.apply_cap(matrix.scores[pair].take(shared, axis=1))
        residuals, either_capped = scores[1] - scores[0], capped[0] | capped[1]
        noise = ROUNDING * np.abs(scores).max()
        bands = length_bands(matrix.reference_words[shared])
        (mean,), (sd,) = _moments(residuals, np.zeros_like(bands), noise)
        band_means, band_sds = _moments(residuals, bands, noise)
        bounds = np.searchsorted(members[shared], np.arange(len(corpora) + 1))
        for corpus, part in zip(corpora, starmap(slice, pairwise(bounds)), strict=True):
            if len(segments := numbers[shared[part]]):
                yield {
                    "baseline": baseline,
                    "system": system,
                    "member_corpus": corpus,
                    "mean": mean,
                    "sd": sd,
                    "band_means": band_means,
                    "band_sds": band_sds,
                    "segment_numbers": None if segments[-1] == len(segments) else segments,
                    "residuals": residuals[part],
                    "bands": bands[part],
                    "capped": either_capped[part] if either_capped[part].any() else None,
                }


def length_bands(lengths: Integers) -> Integers:
    """Return each segment's band. Neighbouring lengths are joined until a band is large enough."""
    min_size = max(MIN_BAND_SEGMENTS, MIN_BAND_SHARE * len(lengths))
    cumulative = np.cumsum(np.bincount(lengths))
    bands = np.zeros(len(cumulative), np.intp)
    last = np.searchsorted(cumulative, min_size)
    while last < len(cumulative) and len(lengths) - cumulative[last] >= min_size:
        bands[last + 1 :] += 1
        last = np.searchsorted(cumulative, cumulative[last] + min_size)
    return bands[lengths]


def _moments(values: Floats, bands: Integers, noise: float) -> tuple[Floats, Floats]:
    """Each band's mean and sample standard deviation, which is 0 if it is only rounding error."""
    sizes = np.bincount(bands)
    means = np.bincount(bands, values) / sizes
    sds = np.sqrt(np.bincount(bands, np.square(values - means[bands])) / np.maximum(sizes - 1, 1))
    return means, np.where(sds > noise, sds, 0)
