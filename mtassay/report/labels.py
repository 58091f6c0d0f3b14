"""Relabels tables for readers: error classes, predictors, metrics and lists of tied engines."""

from collections.abc import Callable, Mapping
from typing import Any

import pyarrow as pa

from mtassay.answers.phrases import join_names
from mtassay.metrics.registry import BUILT_IN

ERROR_CLASSES = {
    "exa": "exact match",
    "lex": "wrong word",
    "inf": "wrong form",
    "mis": "missing",
    "ext": "extra",
    "reo": "moved",
    "syn": "synonym",
    "par": "paraphrase",
}
_CLASS_COLUMNS = {
    "error_profile": "kind",
    "error_changes": "kind",
    "confusions": "kind",
    "errors_by_pos": "kind",
    "error_impact": "term",
}
_PREDICTORS = {"levenshtein": "character edits", "word_levenshtein": "word edits"}


def with_labels(frames: Mapping[str, pa.Table]) -> dict[str, pa.Table]:
    """Each column of metrics gains two more: `<column>_label` and `<column>_order`."""
    metric_rows = frames["metrics"].to_pylist()
    arrows = {row["metric"]: " ↑" if row["higher_is_better"] else " ↓" for row in metric_rows}
    labels = _PREDICTORS | {row["metric"]: row["label"] for row in metric_rows}
    ordered = dict.fromkeys(row["metric"] for row in sorted(metric_rows, key=_place))
    order = {metric: position for position, metric in enumerate(ordered)}

    def label(metric: str) -> str:
        return labels.get(metric, metric.upper())

    def with_arrow(metric: str) -> str:
        return label(metric) + arrows.get(metric, "")

    labelled = {}
    for name, frame in frames.items():
        if column := _CLASS_COLUMNS.get(name):
            frame = _map_column(frame, column, lambda code: ERROR_CLASSES.get(code, code))
        frame = _map_column(frame, "predictor", label)
        frame = _map_column(frame, "tied_with", lambda names: join_names(names.split(", ")))
        for column in ("metric", "metric_a", "metric_b"):
            frame = _map_column(frame, column, with_arrow, "_label")
            frame = _map_column(frame, column, lambda m: order.get(m, len(order)), "_order")
        labelled[name] = frame
    return labelled


def _place(metric_row: Mapping[str, Any]) -> tuple[object, ...]:
    """The stronger kinds of evidence come first, as a wide chart hides its last columns."""
    metric, kind = metric_row["metric"], metric_row["evidence"]
    return kind != "people", kind != "learned", (*BUILT_IN, metric).index(metric), metric


def _map_column(
    frame: pa.Table, column: str, function: Callable[[str], object], suffix: str = ""
) -> pa.Table:
    """Replace a column with the function's values; or, given a suffix, add them as another."""
    if column not in frame.column_names or not len(frame):
        return frame
    encoded = frame[column].combine_chunks().dictionary_encode()
    if not len(encoded.dictionary):
        return frame
    values = pa.array(map(function, encoded.dictionary.to_pylist())).take(encoded.indices)
    return frame.drop_columns([] if suffix else [column]).append_column(column + suffix, values)
