"""Where two engines differ: one's segment scores minus the other's."""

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


def residual_series(sheet: ScoreMatrix, pairs: pd.DataFrame) -> Iterator[dict[str, Any]]:
    """For each (baseline, system) and corpus: the residuals, and the moments that scale them."""
    rows = {name: row for row, name in enumerate(sheet.names) if not sheet.own_reference[row]}
    members, corpora = pd.factorize(sheet.segments["corpus"])
    numbers = sheet.segments["segment"].to_numpy()
    for baseline, system in zip(pairs["baseline"], pairs["system"], strict=True):
        if baseline not in rows or system not in rows:
            continue
        pair = [rows[baseline], rows[system]]
        shared = np.flatnonzero(sheet.scored[pair].all(axis=0))
        if not len(shared):
            continue
        scores, capped = sheet.capped(sheet.scores[pair].take(shared, axis=1))
        residuals, either_capped = scores[1] - scores[0], capped[0] | capped[1]
        noise = ROUNDING * np.abs(scores).max()
        bands = length_bands(sheet.reference_words[shared])
        (mean,), (sd,) = _moments(residuals, np.zeros_like(bands), noise)
        band_means, band_sds = _moments(residuals, bands, noise)
        bounds = np.searchsorted(members[shared], np.arange(len(corpora) + 1))
        for corpus, own in zip(corpora, starmap(slice, pairwise(bounds)), strict=True):
            if len(segments := numbers[shared[own]]):
                yield {
                    "baseline": baseline,
                    "system": system,
                    "member_corpus": corpus,
                    "mean": mean,
                    "sd": sd,
                    "band_means": band_means,
                    "band_sds": band_sds,
                    "segment_numbers": None if segments[-1] == len(segments) else segments,
                    "residuals": residuals[own],
                    "bands": bands[own],
                    "capped": either_capped[own] if either_capped[own].any() else None,
                }


def length_bands(lengths: Integers) -> Integers:
    """Each segment's band: neighbouring lengths, joined until they are enough to standardise in."""
    least = max(MIN_BAND_SEGMENTS, MIN_BAND_SHARE * len(lengths))
    up_to = np.cumsum(np.bincount(lengths))
    bands = np.zeros(len(up_to), np.intp)
    last = np.searchsorted(up_to, least)
    while last < len(up_to) and len(lengths) - up_to[last] >= least:
        bands[last + 1 :] += 1
        last = np.searchsorted(up_to, up_to[last] + least)
    return bands[lengths]


def _moments(values: Floats, bands: Integers, noise: float) -> tuple[Floats, Floats]:
    """Each band's mean and sample standard deviation, which is 0 if it is only rounding error."""
    sizes = np.bincount(bands)
    means = np.bincount(bands, values) / sizes
    sds = np.sqrt(np.bincount(bands, np.square(values - means[bands])) / np.maximum(sizes - 1, 1))
    return means, np.where(sds > noise, sds, 0)
