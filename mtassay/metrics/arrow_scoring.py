"""Scoring an Arrow table of outputs for the pipeline: segment scores, statistics and signatures."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mtassay.metrics.batch import Batch
from mtassay.metrics.batching import Rows, Statistics, Visitor, build_metrics, run_metrics
from mtassay.metrics.settings import ScoringSettings

SCHEMA = pa.schema(
    [
        ("row", pa.int64()),
        ("metric", pa.string()),
        ("score", pa.float64()),
        ("statistics", pa.list_(pa.float64())),
        ("signature", pa.string()),
    ]
)


def score_rows(
    rows: pa.Table,
    metrics: Sequence[str],
    settings: ScoringSettings,
    language: str,
    visit: Visitor | None = None,
) -> pa.Table:
    """Score a table with the columns `output`, `source` and `references`.

    `references` holds lists of equal length, with null or blank for a missing one. The result has
    SCHEMA, with one record batch for each metric. A row with no reference gets only the scores that
    need none. `visit` is called with each batch of rows that have one, to share its `memo`.
    """
    built = build_metrics(metrics, settings, language)
    outputs = _strings(rows["output"])
    sources = _strings(rows["source"]) if any(metric.needs_source for metric in built) else None
    width = pc.max(pc.list_value_length(rows["references"])).as_py() or 0
    streams = [_strings(pc.list_element(rows["references"], k)) for k in range(width)]

    def make_batch(part: Rows) -> Batch:
        return Batch.of(
            outputs.take(part).to_pylist(),
            [stream.take(part).to_pylist() for stream in streams],
            None if sources is None else sources.take(part).to_pylist(),
        )

    sizes = np.sum([pc.binary_length(texts).to_numpy() for texts in (outputs, *streams)], axis=0)
    counts = sum((_is_not_blank(stream) for stream in streams), np.zeros(len(rows), int))
    results = run_metrics(built, make_batch, sizes, counts, visit)
    batches = {result.metric: _record_batch(result) for result in results}
    return pa.Table.from_batches([batches[m] for m in built if m in batches], SCHEMA)


def _strings(column: pa.ChunkedArray) -> pa.Array:
    return column.cast(pa.large_string()).fill_null("").combine_chunks()


def _is_not_blank(texts: pa.Array) -> np.ndarray:
    """Arrow and Python agree on what is whitespace."""
    blank = pc.or_(pc.utf8_is_space(texts), pc.equal(texts, ""))
    return ~blank.to_numpy(zero_copy_only=False)


def _record_batch(result: Statistics) -> pa.RecordBatch:
    metric, (count, width) = result.metric, result.statistics.shape
    offsets = pa.array(np.arange(count + 1) * width, pa.int32())
    scores = metric.segment_scores(result.statistics)
    statistics = pa.ListArray.from_arrays(offsets, result.statistics.ravel())
    signatures = pa.repeat(metric.signature(result.references), count)
    columns = [result.rows, pa.repeat(metric.name, count), scores, statistics, signatures]
    return pa.record_batch(columns, schema=SCHEMA)
