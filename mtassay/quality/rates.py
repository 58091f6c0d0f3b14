"""Scoring groups of segments: errors per 100 words with an interval, quality and grade."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import gammaincinv

from mtassay.quality import scores
from mtassay.quality.settings import WEIGHTS
from mtassay.statistics.resampling import INTERVAL_QUANTILES


def error_rates(rows: pd.DataFrame, keys: list[str], sums: Sequence[str] = ()) -> pd.DataFrame:
    """Score each group of `keys` from `words`, `error_score` and `passed`, and add up `sums`."""
    errors = rows["error_score"].to_numpy()
    parts = {"errors": errors, "squares": errors**2, "below_bar": ~rows["passed"].to_numpy(bool)}
    given = {name: rows[name] for name in ("words", *keys, *sums)}
    totals = pd.DataFrame({**parts, **given}).groupby(keys).sum()
    total, squares, words = (totals[name].to_numpy() for name in ("errors", "squares", "words"))
    rate = scores.per_100_words(total, words)
    low, high = _gamma_interval(total, squares)
    rates = {
        "error_score": rate,
        "error_score_low": scores.per_100_words(low, words),
        "error_score_high": scores.per_100_words(high, words),
        "quality": scores.quality(rate),
        "grade": scores.grade(rate),
    }
    return pd.DataFrame({name: totals[name] for name in (*sums, "below_bar")} | rates)


def _gamma_interval(total: np.ndarray, squares: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Fay and Feuer's interval for a weighted count.

    A bootstrap would give ten clean segments the interval [0, 0]. This allows for one more error
    that has not been seen yet.
    """

    def quantile(mean: np.ndarray, variance: np.ndarray, share: float) -> np.ndarray:
        with np.errstate(invalid="ignore"):
            return np.nan_to_num(gammaincinv(mean**2 / variance, share) * variance / mean)

    unseen, (low, high) = WEIGHTS["critical"], INTERVAL_QUANTILES
    return quantile(total, squares, low), quantile(total + unseen, squares + unseen**2, high)
