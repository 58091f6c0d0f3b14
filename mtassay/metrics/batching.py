"""Building metrics by name, and running them in bounded batches for statistics and error spans."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from mtassay.core.arrays import Floats
from mtassay.kernels.threads import parallel_map
from mtassay.metrics.base import VARYING, ErrorSpan, Metric
from mtassay.metrics.batch import Batch
from mtassay.metrics.registry import canonical, metric_class
from mtassay.metrics.settings import ScoringSettings
from mtassay.models.settings import ModelSettings

type Rows = NDArray[np.int64]
type Visitor = Callable[[Rows, Batch], None]

# In characters. Scoring takes about 30 bytes of memory for each.
BATCH_SIZE = 3_000_000
# The memory of a row's statistics, counted as this many characters.
ROW_SIZE = 30


@dataclass(frozen=True)
class Statistics:
    """A metric's statistics for the rows that it can score, in the order of the rows."""

    metric: Metric
    rows: Rows
    statistics: Floats
    # How many references each row has, or VARYING.
    references: int
    # A span's `row` is a value of `rows`, not an index into it.
    spans: list[ErrorSpan]


def build_metrics(
    names: Iterable[str],
    settings: ScoringSettings,
    language: str | None,
    models: ModelSettings | None = None,
) -> list[Metric]:
    """The named metrics, each once."""
    distinct = dict.fromkeys(map(canonical, names))
    return [metric_class(name).build(settings, language, models) for name in distinct]


def run_metrics(
    metrics: Sequence[Metric],
    make_batch: Callable[[Rows], Batch],
    sizes: Rows,
    reference_counts: Rows,
    visit: Visitor | None = None,
) -> Iterator[Statistics]:
    """Score rows, given each one's size in characters and its number of references.

    Rows that share references should be neighbours, so that those are tokenised once.
    `visit` is given each batch of the rows that have a reference, in any thread and order.
    """
    for needs_reference in (True, False):
        group = [metric for metric in metrics if metric.reads_references == needs_reference]
        # True counts as 1 and False as 0: the rows that have a reference, or else all rows.
        rows = np.flatnonzero(reference_counts >= needs_reference)
        visitor = visit if needs_reference else None
        if not ((group or visitor) and len(rows)):
            continue
        counts = reference_counts[rows] * needs_reference
        references = int(counts[0]) if (counts == counts[0]).all() else VARYING
        batch_numbers = np.cumsum(sizes[rows] + ROW_SIZE) // BATCH_SIZE
        parts = np.split(rows, np.flatnonzero(np.diff(batch_numbers)) + 1)
        statistics, spans = _score_parts(group, make_batch, parts, visitor)
        for metric, values, kept in zip(group, statistics, spans, strict=True):
            yield Statistics(metric, rows, values, references, sorted(kept))


def _score_parts(
    metrics: Sequence[Metric],
    make_batch: Callable[[Rows], Batch],
    parts: list[Rows],
    visit: Visitor | None,
) -> tuple[list[Floats], list[list[ErrorSpan]]]:
    """Return each metric's statistics and error spans, making one batch of each part."""
    spans: list[list[ErrorSpan]] = [[] for _ in metrics]

    def score_part(part: Rows) -> list[Floats]:
        batch = make_batch(part)
        if visit:
            visit(part, batch)
        statistics = [metric.statistics(batch) for metric in metrics]
        for metric, kept in zip(metrics, spans, strict=True):
            kept += [span._replace(row=int(part[span.row])) for span in metric.error_spans(batch)]
        return statistics

    # The first batch loads dictionaries and kernels, in the thread whose warnings are kept.
    values = score_part(parts[0])
    if len(parts) == 1:
        return values, spans
    from mtassay.core.progress import progress

    in_threads = all(metric.thread_safe for metric in metrics)
    results = chain([values], (parallel_map if in_threads else map)(score_part, parts[1:]))
    total, done = sum(map(len, parts)), 0
    statistics = [np.empty((total, each.shape[1])) for each in values]
    with progress(label="Scoring", unit="segments", total=total) as bar:
        for part, values in zip(parts, results, strict=True):
            for whole, piece in zip(statistics, values, strict=True):
                whole[done : done + len(part)] = piece
            done += len(part)
            bar.update(len(part))
    return statistics, spans
