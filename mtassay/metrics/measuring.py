"""Running metrics over any number of rows, a bounded batch at a time."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mtassay.metrics.base import VARYING, Floats, Metric
from mtassay.metrics.batch import Batch
from mtassay.metrics.registry import LEXICAL, MODEL_METRICS, canonical, metric_class
from mtassay.metrics.settings import ScoringSettings
from mtassay.models.settings import ModelSettings

Rows = NDArray[np.int64]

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


def build_metrics(
    names: Iterable[str],
    settings: ScoringSettings,
    language: str | None,
    models: ModelSettings | None = None,
) -> list[Metric]:
    """The named metrics, each once."""
    built = []
    for name in dict.fromkeys(map(canonical, names)):
        extra = {"models": models or ModelSettings()} if name in MODEL_METRICS else {}
        built.append(metric_class(name)(settings, language, **extra))
    return built


def reads_sources(metrics: Iterable[Metric]) -> bool:
    return any(metric.name not in LEXICAL for metric in metrics)


def measure(
    metrics: Sequence[Metric],
    batch_of: Callable[[Rows], Batch],
    sizes: Rows,
    reference_counts: Rows,
    visit: Callable[[Rows, Batch], None] | None = None,
) -> Iterator[Measured]:
    """Score rows, given each one's size in characters and its number of references.

    Rows that share references should be neighbours, so that those are tokenised once.
    `visit` is given each batch of the rows that have a reference.
    """
    for needs_reference in (True, False):
        group = [metric for metric in metrics if metric.reads_references == needs_reference]
        scorable = reference_counts >= needs_reference
        visitor = visit if needs_reference else None
        if not ((group or visitor) and scorable.any()):
            continue
        rows = np.flatnonzero(scorable)
        places = np.cumsum(scorable) - 1
        statistics: dict[Metric, Floats] = {}
        for part in _parts(rows, sizes):
            batch = batch_of(part)
            for metric in group:
                found = metric.statistics(batch)
                if metric not in statistics:
                    statistics[metric] = np.empty((len(rows), found.shape[1]))
                statistics[metric][places[part]] = found
            if visitor:
                visitor(part, batch)
        counts = reference_counts[rows] * needs_reference
        references = int(counts[0]) if (counts == counts[0]).all() else VARYING
        for metric in group:
            yield Measured(metric, rows, statistics[metric], references)


def _parts(rows: Rows, sizes: Rows) -> Iterator[Rows]:
    """The rows in runs of about BATCH_SIZE, with a progress bar if there are several."""
    numbers = np.cumsum(sizes[rows] + ROW_SIZE) // BATCH_SIZE
    parts = np.split(rows, np.flatnonzero(np.diff(numbers)) + 1)
    if len(parts) == 1:
        yield rows
        return
    from mtassay.progress import progress

    with progress(label="Scoring", unit="segments", total=len(rows)) as bar:
        for part in parts:
            yield part
            bar.update(len(part))
