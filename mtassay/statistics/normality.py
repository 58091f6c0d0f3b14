"""The Shapiro-Wilk test, by Royston's approximations (1995, algorithm AS R94)."""

from functools import lru_cache

import numpy as np
import pandas as pd
from numpy.polynomial.polynomial import polyval
from scipy.special import ndtr, ndtri

from mtassay.core.arrays import Floats
from mtassay.statistics.score_matrix import ScoreMatrix

MIN_SAMPLE = 3
# Up to these sizes only the outermost weight is fitted, and W has its small-sample transform.
ONE_FITTED_WEIGHT = 5
SMALL_SAMPLE = 11
# Polynomials, constant term first: the two outermost weights, in 1/√n.
OUTER_WEIGHTS = (
    (0, 0.221157, -0.147981, -2.07119, 4.434685, -2.706056),
    (0, 0.042981, -0.293762, -1.752461, 5.682633, -3.582633),
)
# The bound, mean and log standard deviation of transformed W: in n if small, else in ln n.
SMALL_BOUND = (-2.273, 0.459)
SMALL_MOMENTS = ((0.544, -0.39978, 0.025054, -6.714e-4), (1.3822, -0.77857, 0.062767, -0.0020322))
LARGE_MOMENTS = ((-1.5861, -0.31082, -0.083751, 0.0038915), (-0.4803, -0.082676, 0.0030302))


def normality(sheet: ScoreMatrix) -> pd.DataFrame:
    """The test of each engine's own segment scores."""
    samples = ((sheet.names[row], sheet.scores[row, sheet.scored[row]]) for row in sheet.tested)
    return pd.DataFrame(
        [(name, *shapiro_wilk(sample), len(sample)) for name, sample in samples],
        columns=["system", "statistic", "p_value", "segments"],
    )


def shapiro_wilk(sample: Floats) -> tuple[float, float]:
    """W and its p-value; NaN for a sample that is constant or too small."""
    size = len(sample)
    ordered = np.sort(sample)
    if size < MIN_SAMPLE or ordered[0] == ordered[-1]:
        return np.nan, np.nan
    ordered -= ordered.mean()
    w = min(float((_weights(size) @ ordered) ** 2 / (ordered @ ordered)), 1.0)
    return w, _p_value(w, size)


def _p_value(w: float, size: int) -> float:
    if size == MIN_SAMPLE:
        return max(6 / np.pi * np.arcsin(np.sqrt(w)) - 2, 0.0)
    if w == 1:
        return 1.0
    transformed = np.log1p(-w)
    if size <= SMALL_SAMPLE:
        transformed = -np.log(polyval(size, SMALL_BOUND) - transformed)
        mean, log_sd = (polyval(size, terms) for terms in SMALL_MOMENTS)
    else:
        mean, log_sd = (polyval(np.log(size), terms) for terms in LARGE_MOMENTS)
    return ndtr((mean - transformed) / np.exp(log_sd))


@lru_cache(maxsize=8)
def _weights(size: int) -> Floats:
    # Blom's approximation of the expected order statistics of a normal sample.
    weights = ndtri((np.arange(size) + 5 / 8) / (size + 1 / 4))
    weights /= np.linalg.norm(weights)
    if size == MIN_SAMPLE:
        return weights
    fitted = 1 if size <= ONE_FITTED_WEIGHT else 2
    outer = weights[:fitted] - [polyval(size**-0.5, terms) for terms in OUTER_WEIGHTS[:fitted]]
    inner = weights[fitted:-fitted]
    inner *= np.sqrt(1 - 2 * outer @ outer) / np.linalg.norm(inner)
    return np.concatenate([outer, inner, -outer[::-1]])
