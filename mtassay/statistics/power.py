"""How precise a difference between two systems is, and what it would take to settle a tie."""

import numpy as np
import pandas as pd
from scipy.special import ndtri

from mtassay.core.arrays import Floats, Integers
from mtassay.statistics.resampling import Score

# The chance with which a test finds a difference that is called detectable.
POWER = 0.8
# No test set is larger, so a greater need is given as unknown.
MAX_SEGMENTS_NEEDED = 10**9


def standard_errors(totals: Floats, pairs: Integers, score: Score) -> Floats:
    """The jackknife standard error of each pair's difference, from systems × units × statistics."""
    units = totals.shape[1]
    if units < 2:
        return np.full(len(pairs), np.nan)
    with np.errstate(divide="ignore", invalid="ignore"):
        leave_one_out = score(totals.sum(axis=1, keepdims=True) - totals)
    return difference_deviations(leave_one_out, pairs) * np.sqrt(units - 1)


def difference_deviations(values: Floats, pairs: Integers) -> Floats:
    """The standard deviation of row a minus row b, for each pair (a, b) of rows."""
    centred = values - values.mean(axis=1, keepdims=True)
    # One product serves all pairs, which matters with a hundred engines.
    covariance = centred @ centred.T / values.shape[1]
    a, b = pairs.T
    return np.sqrt(np.maximum(covariance[a, a] + covariance[b, b] - 2 * covariance[a, b], 0))


def tie_power(tests: pd.DataFrame, alpha: float) -> pd.DataFrame:
    """Return `detectable` and `segments_needed` for the ties among one family of tests.

    The first is the true difference that the test finds four times in five. The second is the
    size of the test set at which the observed difference would be that one.
    """
    tied = tests["p_value"] >= alpha
    # Holm's procedure stopped at this level.
    level = alpha / max(int(tied.sum()), 1)
    error = tests["standard_error"].where(tied & (tests["standard_error"] > 0))
    detectable = error * (ndtri(1 - level / 2) + ndtri(POWER))
    # With very few units no p-value is small enough, whatever the normal approximation says.
    detectable = detectable.where(detectable > tests["delta"].abs())
    needed = np.ceil(tests["segments"] * (detectable / tests["delta"]) ** 2)
    needed = needed.where(needed <= MAX_SEGMENTS_NEEDED).astype("Int64")
    return pd.DataFrame({"detectable": detectable, "segments_needed": needed})
