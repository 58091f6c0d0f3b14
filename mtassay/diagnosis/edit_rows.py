"""Scoring an engine and building its tables of error counts, edits and confused words.

Both happen in one pass, so that TERp and the error classes share one word alignment.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mtassay.core.arrays import Ids, Offsets
from mtassay.diagnosis.error_classes import REFERENCE_CLASSES, count_classes
from mtassay.kernels.jit import in_place, inner
from mtassay.kernels.ragged import Ragged, offsets_of
from mtassay.metrics.arrow_scoring import score_rows
from mtassay.metrics.batch import Batch
from mtassay.metrics.batching import Rows
from mtassay.metrics.edits.pairs import Pairs, as_ragged
from mtassay.metrics.edits.weighted_beam import CLASSES, PAR, REO
from mtassay.metrics.lexical.terp import alignments
from mtassay.metrics.matching.words import TerpWords
from mtassay.metrics.settings import ScoringSettings

CONFUSIONS_PER_CLASS = 50
CONFUSION = ["kind", "written", "expected"]
# An edit's row in the batch, number and class; then its span and first word on each side.
_FIELDS = (
    *("row", "number", "kind"),
    *("output_start", "output_end", "written"),
    *("reference_start", "reference_end", "expected"),
)
_OUTPUT, _REFERENCE = _FIELDS.index("output_start"), _FIELDS.index("reference_start")


class ErrorTables(NamedTuple):
    """Each segment's errors against its cheapest reference. Each table is a list of parts."""

    counts: list[pa.Table]
    edits: list[pa.Table]
    confusions: list[pa.Table]


def score_and_classify(
    rows: pa.Table,
    names: Sequence[str],
    metrics: Sequence[str],
    settings: ScoringSettings,
    language: str,
) -> tuple[pa.Table, ErrorTables]:
    """Return the result of `score_rows`, and the errors. `names` name each row's references."""
    pieces: dict[int, tuple[pa.Table, pa.Table]] = {}

    def classify(part: Rows, batch: Batch) -> None:
        segments = rows["segment"].take(part)
        pieces[part[0]] = _classify_batch(batch, segments, names, settings, language)

    scores = score_rows(rows, metrics, settings, language, classify)
    counts, edits = ([pieces[start][side] for start in sorted(pieces)] for side in range(2))
    confusions = [_confusions(pa.concat_tables(edits).select(CONFUSION))] if edits else []
    return scores, ErrorTables(counts, edits, confusions)


def _classify_batch(
    batch: Batch,
    segments: pa.ChunkedArray,
    names: Sequence[str],
    settings: ScoringSettings,
    language: str,
) -> tuple[pa.Table, pa.Table]:
    aligned, pairs = alignments(batch, settings.matching, language), Pairs.of(batch)
    chosen, counts = pairs.cheapest(aligned.costs), count_classes(batch, aligned)
    streams = (pairs.of_rows == chosen[:, None]).argmax(axis=1).astype(np.int32)
    keys = {"segment": segments, "reference_system": _dictionary_array(streams, names)}
    totals = {"reference_words": counts[:, REFERENCE_CLASSES].sum(axis=1)}
    edits = _edit_columns(aligned.edits, chosen, pairs, TerpWords.of(batch))
    return (
        pa.table(keys | totals | dict(zip(CLASSES, counts.T, strict=True))),
        pa.table({name: column.take(edits["row"]) for name, column in keys.items()} | edits),
    )


def _dictionary_array(codes: Ids, names: Sequence[str] | pa.Array) -> pa.DictionaryArray:
    return pa.DictionaryArray.from_arrays(codes, names, safe=False)


def _confusions(words: pa.Table) -> pa.Table:
    """The commonest edits of single words in each class."""
    counted = words.unify_dictionaries().group_by(CONFUSION).aggregate([([], "count_all")])
    counted = counted.rename_columns({"count_all": "occurrences"})
    plain_text = pa.schema([*((name, pa.string()) for name in CONFUSION), counted.field(-1)])
    order = [("occurrences", "descending"), ("expected", "ascending"), ("written", "ascending")]
    parts = []
    for kind, name in enumerate(CLASSES):
        if kind not in (PAR, REO):
            own = counted.filter(pc.equal(counted["kind"], name))
            # Decode and sort only the words that are frequent enough to be listed.
            least = np.sort(own["occurrences"])[-CONFUSIONS_PER_CLASS:].min(initial=len(words))
            own = own.filter(pc.greater_equal(own["occurrences"], least)).cast(plain_text)
            parts.append(own.sort_by(order)[:CONFUSIONS_PER_CLASS])
    return pa.concat_tables(parts)


def _edit_columns(
    edits: np.ndarray, chosen: Offsets, pairs: Pairs, words: TerpWords
) -> dict[str, object]:
    """The _FIELDS of the edits of each row's chosen pair."""
    bounds = offsets_of(np.bincount(edits["pair"], minlength=len(pairs)))
    columns = np.empty((len(_FIELDS), np.diff(bounds)[chosen].sum()), np.int32)
    texts = as_ragged(words.tokens), words.spans, pairs.outputs, pairs.references
    _fill_edit_columns(edits, bounds, chosen, *texts, columns)
    found = dict(zip(_FIELDS, columns, strict=True))
    vocabulary = pa.array(["", *words.tokens.words])
    names = {"kind": CLASSES, "written": vocabulary, "expected": vocabulary}
    return found | {name: _dictionary_array(found[name], names[name]) for name in names}


@in_place
def _fill_edit_columns(
    edits: np.ndarray,
    bounds: Offsets,
    chosen: Offsets,
    tokens: Ragged,
    spans: Ids,
    outputs: Ids,
    references: Ids,
    columns: Ids,
) -> None:
    position = 0
    for row, pair in enumerate(chosen):
        output, reference = tokens.offsets[outputs[pair]], tokens.offsets[references[pair]]
        for number in range(1, bounds[pair + 1] - bounds[pair] + 1):
            # A pair's edits were traced from its end.
            edit, fields = edits[bounds[pair + 1] - number], columns[:, position]
            fields[0], fields[1], fields[2] = row, number, edit.kind
            _set_side(fields[_OUTPUT:], tokens.ids, spans, output, edit.start, edit.stop)
            _set_side(fields[_REFERENCE:], tokens.ids, spans, reference, edit.first, edit.end)
            position += 1


@inner
def _set_side(fields: Ids, ids: Ids, spans: Ids, text: int, start: int, stop: int) -> None:
    """Write a span of words as character offsets, and its first word's id plus 1.

    An empty span lies at the end of the word before it, and has word 0.
    """
    fields[1] = spans[text + stop - 1, 1] if stop > 0 else 0
    fields[0] = spans[text + start, 0] if stop > start else fields[1]
    fields[2] = ids[text + start] + 1 if stop > start else 0
