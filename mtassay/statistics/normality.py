"""Tests whether each engine's segment scores are normally distributed (Shapiro-Wilk)."""

import warnings

import numpy as np
import pandas as pd

from mtassay.core.arrays import Floats
from mtassay.statistics.score_matrix import ScoreMatrix

MIN_SAMPLE = 3
# SciPy warns that p is extrapolated for a larger sample, which the manual already says.
MAX_FITTED_SAMPLE = 5000


def normality(matrix: ScoreMatrix) -> pd.DataFrame:
    samples = {matrix.names[row]: matrix.scores[row, matrix.scored[row]] for row in matrix.tested}
    return pd.DataFrame(
        [(name, *shapiro_wilk(sample), len(sample)) for name, sample in samples.items()],
        columns=["system", "statistic", "p_value", "segments"],
    )


def shapiro_wilk(sample: Floats) -> tuple[float, float]:
    """Return W and its p-value, or NaN for a sample that is constant or too small."""
    from scipy.stats import shapiro

    if len(sample) < MIN_SAMPLE or np.ptp(sample) == 0:
        return np.nan, np.nan
    if len(sample) > MAX_FITTED_SAMPLE:
        # Not `catch_warnings`, which is unsafe when several threads are here at once.
        warnings.filterwarnings("ignore", "scipy.stats.shapiro: For N >")
    return shapiro(sample)
