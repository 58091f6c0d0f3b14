"""The judge's accuracy, precision, recall, MCC and tau, and gains on a baseline, with intervals.

Scores come from counts, so that all resamples are scored at once. scikit-learn takes one at a time.
"""

import numpy as np
import pandas as pd

from mtassay.core.arrays import Floats
from mtassay.statistics.resampling import difference_in, with_intervals
from mtassay.statistics.units import Clusters, Units, group_sum_matrix

SCORES = ("accuracy", "precision_a", "recall_a", "precision_b", "recall_b", "mcc", "kendall_tau")
# People chose a or b; the model chose a, neither or b.
OUTCOMES = 6


def agreement(pairs: pd.DataFrame, margins: Floats) -> dict[str, float]:
    """Each of the SCORES, with `_low` and `_high`."""
    return with_intervals(SCORES, _totals(pairs, margins), scores)


def changes(pairs: pd.DataFrame, margins: Floats, baseline: Floats) -> dict[str, float]:
    """Each of the SCORES minus a baseline's on the same pairs, as `_change`, with its interval."""
    names = [f"{name}_change" for name in SCORES]
    return with_intervals(names, _totals(pairs, margins, baseline), difference_in(scores))


def scores(totals: Floats) -> Floats:
    """The SCORES along the last axis. A tie goes half to each class, but wholly against tau."""
    right_a, tied_a, wrong_a, wrong_b, tied_b, right_b = np.moveaxis(totals, -1, 0)
    pairs = totals.sum(axis=-1)
    hit_a, miss_a = right_a + tied_a / 2, wrong_a + tied_a / 2
    hit_b, miss_b = right_b + tied_b / 2, wrong_b + tied_b / 2
    marginals = (hit_a + miss_a) * (hit_b + miss_b) * (hit_a + miss_b) * (hit_b + miss_a)
    with np.errstate(divide="ignore", invalid="ignore"):
        found = [
            (hit_a + hit_b) / pairs,
            hit_a / (hit_a + miss_b),
            hit_a / (hit_a + miss_a),
            hit_b / (hit_b + miss_a),
            hit_b / (hit_b + miss_b),
            np.where(marginals > 0, (hit_a * hit_b - miss_a * miss_b) / np.sqrt(marginals), 0),
            2 * (right_a + right_b) / pairs - 1,
        ]
    return np.stack(found, axis=-1)


def _totals(pairs: pd.DataFrame, *predictions: Floats) -> Floats:
    """Units × each prediction's OUTCOMES. A segment's pairs are never resampled apart."""
    first = np.where(pairs["a_preferred"], 0, OUTCOMES // 2)
    outcomes = [np.eye(OUTCOMES)[first + 1 - np.sign(each).astype(int)] for each in predictions]
    codes = pairs.groupby(["corpus", "segment"], sort=False).ngroup().to_numpy().astype(np.intp)
    segments = pairs.drop_duplicates(["corpus", "segment"])
    by_segment = group_sum_matrix(codes, len(segments)) @ np.hstack(outcomes)
    return Units.of(Clusters.of(segments)).totals(by_segment)
