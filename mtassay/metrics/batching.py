"""Running metrics over any number of rows, a bounded batch at a time."""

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

# The characters of a batch, which takes some 30 bytes for each while it is scored.
BATCH_SIZE = 3_000_000
# What a row's statistics weigh, in characters.
ROW_SIZE = 30


@dataclass(frozen=True)
class Measured:
    """A metric's statistics for the rows that it can score, in the order of the rows."""

    metric: Metric
    rows: Rows
    statistics: Floats
    # How many references each row has, or VARYING.
    references: int
    # Their rows are numbered as `rows` are.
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


def reads_source(metrics: Iterable[Metric]) -> bool:
    return any(metric.needs_source for metric in metrics)


def measure(
    metrics: Sequence[Metric],
    batch_of: Callable[[Rows], Batch],
    sizes: Rows,
    reference_counts: Rows,
    visit: Visitor | None = None,
) -> Iterator[Measured]:
    """Score rows, given each one's size in characters and its number of references.

    Rows that share references should be neighbours, so that those are tokenised once.
    `visit` is given each batch of the rows that have a reference, in any thread and order.
    """
    for needs_reference in (True, False):
        group = [metric for metric in metrics if metric.reads_references == needs_reference]
        rows = np.flatnonzero(reference_counts >= needs_reference)
        visitor = visit if needs_reference else None
        if not ((group or visitor) and len(rows)):
            continue
        spans: list[list[ErrorSpan]] = [[] for _ in group]
        statistics = _statistics(group, batch_of, rows, sizes, visitor, spans)
        counts = reference_counts[rows] * needs_reference
        references = int(counts[0]) if (counts == counts[0]).all() else VARYING
        for metric, found, own in zip(group, statistics, spans, strict=True):
            yield Measured(metric, rows, found, references, sorted(own))


def _statistics(
    metrics: Sequence[Metric],
    batch_of: Callable[[Rows], Batch],
    rows: Rows,
    sizes: Rows,
    visit: Visitor | None,
    spans: list[list[ErrorSpan]],
) -> list[Floats]:
    """Return each metric's statistics, and add its error spans to its list in `spans`."""

    def of_part(part: Rows) -> list[Floats]:
        batch = batch_of(part)
        if visit:
            visit(part, batch)
        statistics = [metric.statistics(batch) for metric in metrics]
        for metric, own in zip(metrics, spans, strict=True):
            own += [span._replace(row=int(part[span.row])) for span in metric.error_spans(batch)]
        return statistics

    numbers = np.cumsum(sizes[rows] + ROW_SIZE) // BATCH_SIZE
    first, *others = np.split(rows, np.flatnonzero(np.diff(numbers)) + 1)
    # The first batch loads dictionaries and kernels, in the thread whose warnings are kept.
    found = of_part(first)
    if not others:
        return found
    from mtassay.core.progress import progress

    in_threads = all(metric.thread_safe for metric in metrics)
    results = chain([found], (parallel_map if in_threads else map)(of_part, others))
    statistics = [np.empty((len(rows), each.shape[1])) for each in found]
    done = 0
    with progress(label="Scoring", unit="segments", total=len(rows)) as bar:
        for part, found in zip((first, *others), results, strict=True):
            for whole, piece in zip(statistics, found, strict=True):
                whole[done : done + len(part)] = piece
            done += len(part)
            bar.update(len(part))
    return statistics
