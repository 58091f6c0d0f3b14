"""The metric `learned`: the mean of a corpus's learned metrics, each on a standard scale.

Each metric declares the constants that standardise it, so no engine's score depends on another's.
"""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from mtassay.metrics.base import MeanMetric, Metric, sign

if TYPE_CHECKING:
    import pandas as pd

_MEAN, _DEVIATION = 50, 10


class Learned(MeanMetric):
    """A T-score: 50 is a typical translation of WMT23, and 10 is a standard deviation."""

    name = "learned"
    label = "Learned metrics"
    higher_is_better = True
    evidence = "learned"
    priority = 100
    cost = "slow"


def combine(members: Mapping[type[Metric], pd.Series]) -> pd.Series:
    """Combine the members' scores, for those translations (the index) that all of them scored."""
    # Imported late: the settings load this module, and not every command needs pandas.
    import pandas as pd

    standardised = {}
    for metric in sorted(members, key=lambda metric: metric.name):
        mean, deviation = _constants(metric)
        direction = 1 if metric.higher_is_better else -1
        standardised[metric.name] = direction * (members[metric] - mean) / deviation
    shared = pd.concat(standardised, axis=1, join="inner")
    return _MEAN + _DEVIATION * shared.mean(axis=1)


def combined_signature(members: Mapping[type[Metric], pd.Series], references: int) -> str:
    names = sorted(metric.name for metric in members)
    return sign(references, f"members:{'+'.join(names)}", "constants:wmt23")


def _constants(metric: type[Metric]) -> tuple[float, float]:
    if metric.standardisation is None:
        raise ValueError(f"{metric.name} declares no standardisation")
    return metric.standardisation
