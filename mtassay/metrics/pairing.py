"""Which references an engine is scored against."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mtassay.core.corpus import Corpus, System
from mtassay.metrics.registry import metric_class
from mtassay.text.words import UNSPACED_CHARACTER

ALL = "all"
POST_EDIT = "post_edit"
NONE = "none"


@dataclass(frozen=True)
class Pairing:
    """An engine's outputs beside one choice of references."""

    # A reference's name, `all`, `post_edit`, or `none` for the metrics that need no reference.
    reference: str
    # A row for each segment that the engine translated: segment, source, output, and
    # references, a list that is null or empty where a reference lacks the segment.
    rows: pa.Table

    def metrics(self, names: Sequence[str]) -> list[str]:
        """Those of the metrics that are scored here: with references, or with none."""
        return [n for n in names if metric_class(n).needs_reference == (self.reference != NONE)]

    @property
    def lacking_reference(self) -> int:
        """How many of the engine's segments no reference translates."""
        return int(np.count_nonzero(self.reference_words.to_numpy() == 0))

    @cached_property
    def reference_words(self) -> pa.Array:
        """Each segment's mean reference length; its source's, where references are not wanted."""
        if self.reference == NONE:
            return pa.array(_word_counts(self.rows["source"].combine_chunks()))
        lists = self.rows["references"].combine_chunks()
        words = _word_counts(lists.flatten()).reshape(len(lists), -1 if len(lists) else 0)
        return pa.array(words.sum(1) // np.maximum(1, np.count_nonzero(words, axis=1)))


def reference_choices(
    corpus: Corpus, engine: System, shared: Collection[str]
) -> dict[str, list[System]]:
    """The systems behind each value of the `reference` column, for one engine."""
    human = corpus.with_role("reference")
    post_edits = corpus.with_role("post_edit")
    choices = {reference.name: [reference] for reference in human}
    if len(human) > 1:
        choices[ALL] = human
    choices |= {edit.name: [edit] for edit in post_edits if edit.name in shared}
    if own := [edit for edit in post_edits if edit.parent == engine.name]:
        choices[POST_EDIT] = own
    return choices | {NONE: []}


def main_reference(corpus: Corpus, wanted: str | None) -> str:
    """The reference of the verdict: the wanted one if this corpus has it, else the best it has."""
    human = [reference.name for reference in corpus.with_role("reference")]
    post_edits = [edit.name for edit in corpus.with_role("post_edit")]
    ranked = [
        *([ALL] if len(human) > 1 else []),
        *human,
        *([POST_EDIT] if post_edits else []),
        NONE,
    ]
    return wanted if wanted is not None and wanted in (*ranked, *post_edits) else ranked[0]


def original_of(corpus: Corpus, post_edit: str) -> str:
    """The engine version that a post-edit, or a review of one, goes back to."""
    parents = {system.name: system.parent for system in corpus.systems}
    while parent := parents.get(post_edit):
        post_edit = parent
    return post_edit


def paired_rows(segments: pa.Table, outputs: pa.Table, references: Sequence[pa.Table]) -> pa.Table:
    """Line up tables of (segment, text) with an engine's segments."""
    numbers = outputs["segment"]

    def beside(table: pa.Table, column: str) -> pa.Array:
        places = pc.index_in(numbers, table["segment"].combine_chunks())
        return table[column].take(places).combine_chunks()

    count, width = len(outputs), len(references)
    streams = pa.chunked_array([beside(table, "text") for table in references], pa.string())
    row_by_row = np.arange(count * width).reshape(width, count).T.ravel()
    lists = pa.ListArray.from_arrays(
        np.arange(count + 1, dtype=np.int32) * width, streams.take(row_by_row).combine_chunks()
    )
    return pa.table(
        {
            "segment": numbers,
            "source": beside(segments, "source"),
            "output": outputs["text"],
            "references": lists,
        }
    )


def _word_counts(texts: pa.Array) -> np.ndarray:
    """Words between spaces; in scripts that have no spaces, each character counts as one."""
    texts = pc.utf8_trim_whitespace(texts.fill_null(""))
    spaced = pc.list_value_length(pc.utf8_split_whitespace(texts)).to_numpy()
    unspaced = pc.count_substring_regex(texts, UNSPACED_CHARACTER)
    return np.where(pc.equal(texts, ""), 0, np.maximum(spaced, unspaced.to_numpy()))
