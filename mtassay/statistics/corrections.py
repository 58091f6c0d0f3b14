"""Holm's and Bonferroni's corrections of p-values for multiple comparisons, by statsmodels."""

import gc

import numpy as np
from numpy.typing import ArrayLike

from mtassay.core.arrays import Floats


def holm(p_values: ArrayLike) -> Floats:
    # statsmodels runs a full garbage collection in this method, which takes 0.2 s a call with
    # Dagster loaded. A collection skips frozen objects.
    gc.freeze()
    try:
        return _correct(p_values, "holm")
    finally:
        gc.unfreeze()


def bonferroni(p_values: ArrayLike) -> Floats:
    return _correct(p_values, "bonferroni")


def _correct(p_values: ArrayLike, method: str) -> Floats:
    """A NaN is no test: it stays NaN, and is not counted."""
    from statsmodels.stats.multitest import multipletests

    corrected = np.array(p_values, dtype=np.float64)
    tested = ~np.isnan(corrected)
    with np.errstate(divide="ignore"):
        corrected[tested] = multipletests(corrected[tested], method=method)[1]
    return corrected
