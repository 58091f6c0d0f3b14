"""Words for the codes in the published tables."""

from collections.abc import Callable, Mapping

import pyarrow as pa

from mtassay.metrics.registry import BUILT_IN
from mtassay.report.wording import listed, metric_name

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


def labelled(frames: Mapping[str, pa.Table]) -> dict[str, pa.Table]:
    """Classes and predictors in words, ties in brief, and each metric's label and order."""
    sheets = frames["metrics"].to_pylist()
    arrows = {row["metric"]: " ↑" if row["higher_is_better"] else " ↓" for row in sheets}
    done = {}
    for name, frame in frames.items():
        if column := _CLASS_COLUMNS.get(name):
            frame = _mapped(frame, column, column, lambda code: ERROR_CLASSES.get(code, code))
        frame = _mapped(
            frame, "predictor", "predictor", lambda p: _PREDICTORS.get(p, metric_name(p))
        )
        frame = _mapped(frame, "tied_with", "tied_with", lambda names: listed(names.split(", ")))
        for column in ("metric", "metric_a", "metric_b"):
            frame = _mapped(
                frame, column, f"{column}_label", lambda m: metric_name(m) + arrows.get(m, "")
            )
            frame = _mapped(frame, column, f"{column}_order", metric_order)
        done[name] = frame
    return done


def metric_order(metric: str) -> int:
    return (*BUILT_IN, metric).index(metric)


def _mapped(frame: pa.Table, column: str, into: str, function: Callable[[str], object]) -> pa.Table:
    if column not in frame.column_names or not len(frame):
        return frame
    encoded = frame[column].combine_chunks().dictionary_encode()
    if not len(encoded.dictionary):
        return frame
    values = pa.array(map(function, encoded.dictionary.to_pylist())).take(encoded.indices)
    return frame.drop_columns([into] * (into == column)).append_column(into, values)
