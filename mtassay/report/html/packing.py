"""Encodes data for embedding in the page: column-wise JSON, deflated, in Base64.

Base64 has no markup characters, so no text can break out of its script element.
"""

import base64
import zlib

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mtassay.report.results import Results, Row, Texts

# Higher levels take several times as long, for output that is a tenth smaller.
_LEVEL = 2
_DECIMALS = 6


def compress(data: bytes) -> str:
    return base64.b64encode(zlib.compress(data, _LEVEL)).decode("ascii")


def pack(value: object) -> str:
    """Encode a JSON value, which may hold Arrow tables at any depth."""
    return compress(msgspec.json.encode(value, enc_hook=_by_column))


def pack_texts(texts: Texts, results: Results) -> str:
    return pack({**vars(texts), "scores": _score_lists(texts, results)})


def _by_column(frame: pa.Table) -> dict[str, object]:
    return {name: _column(frame[name].combine_chunks()) for name in frame.column_names}


def _column(values: pa.Array) -> object:
    """A list; or for strings that repeat, their distinct `levels` and each row's `code`."""
    if pa.types.is_string(values.type):
        encoded = values.dictionary_encode(null_encoding="encode")
        if len(encoded.dictionary) * 2 < len(values):
            return {"levels": encoded.dictionary.to_pylist(), "codes": _column(encoded.indices)}
    if pa.types.is_floating(values.type):
        # JSON has no NaN, so a NULL that NumPy turns into NaN is written as null.
        return np.round(values.to_numpy(zero_copy_only=False), _DECIMALS).tolist()
    if pa.types.is_integer(values.type) and not values.null_count:
        return values.to_numpy().tolist()
    return values.to_pylist()


def _score_lists(texts: Texts, results: Results) -> list[Row]:
    """For each reference and metric, a score or null for every row of the translations."""
    lists = []
    for number, metric_row in enumerate(texts.scores.select(["reference", "metric"]).to_pylist()):
        rows, scores = (texts.scores[name][number].values for name in ("rows", "scores"))
        dense = np.full(len(texts.translations), np.nan)
        dense[rows.to_numpy()] = pc.fill_null(scores, np.nan).to_numpy()
        rounded = np.round(dense, results.decimals(metric_row["metric"]))
        lists.append(metric_row | {"values": rounded.tolist()})
    return lists
