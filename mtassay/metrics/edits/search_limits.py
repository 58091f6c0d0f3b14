"""Selecting the segment scores whose shift search was cut short by its work limit."""

import pyarrow as pa

from mtassay.metrics.edits.rates import ShiftSearchMetric
from mtassay.metrics.registry import metric_class


def limited_rows(scores: pa.Table) -> pa.Table:
    """Filter a table from `score_rows`, which has one record batch for each metric."""
    parts = []
    for rows in scores.to_batches():
        if issubclass(metric := metric_class(rows["metric"][0].as_py()), ShiftSearchMetric):
            statistics = rows["statistics"].flatten().to_numpy().reshape(len(rows), -1)
            parts.append(rows.filter(metric.limited(statistics) > 0))
    return pa.Table.from_batches(parts, scores.schema)
