"""Indexes a Parquet file of segment scores, so that one metric's rows can be read alone."""

from collections.abc import Callable
from functools import cache, partial
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

_LABELS = ["corpus", "reference", "metric", "system", "signature"]


class RowRange(NamedTuple):
    """The consecutive rows of one engine, reference and metric."""

    corpus: str
    reference: str
    metric: str
    system: str
    signature: str
    # Reads the named columns of these rows.
    read: Callable[..., pa.Table]


def find_row_ranges(path: Path, *, keep: bool) -> list[RowRange]:
    """The row ranges of a file of scores. With `keep`, no row group is read twice."""
    with pq.ParquetFile(path, read_dictionary=_LABELS) as file:
        metadata = file.metadata
        labels = file.read(_LABELS).unify_dictionaries().combine_chunks()
    codes = np.stack([labels[name].chunk(0).indices for name in _LABELS])
    bounds = [0, *(np.flatnonzero(np.diff(codes).any(axis=0)) + 1), len(labels)]
    sizes = [metadata.row_group(group).num_rows for group in range(metadata.num_row_groups)]
    group_starts = np.cumsum([0, *sizes])

    def read_group(columns: tuple[str, ...], number: int) -> pa.Table:
        # Opened each time: a project may have more engines than a process may have open files.
        with pq.ParquetFile(path, metadata=metadata) as file:
            return file.read_row_group(number, columns)

    group = cache(read_group) if keep else read_group

    def read(start: int, stop: int, *columns: str) -> pa.Table:
        first, last = np.searchsorted(group_starts, [start, stop - 1], side="right") - 1
        rows = pa.concat_tables(group(columns, number) for number in range(first, last + 1))
        return rows.slice(start - group_starts[first], stop - start)

    firsts = labels.take(bounds[:-1]).to_pylist()
    return [
        RowRange(**row, read=partial(read, start, stop))
        for row, (start, stop) in zip(firsts, pairwise(bounds), strict=True)
    ]
