"""Assets for segment scores: the lexical metrics, and the table that adds the model scores."""

from collections.abc import Iterator

import pyarrow as pa

from assets.building.declaration import Results, Scope, table_asset
from assets.building.stored_rows import StoredRows
from assets.errors import EDIT_CHECKS, EDIT_TABLES, score_with_edits
from mtassay.core.corpus import Corpus, System
from mtassay.core.errors import NotComputable
from mtassay.metrics.learned.base import ModelMetric
from mtassay.metrics.pairing import NONE, POST_EDIT, Pairing
from mtassay.metrics.registry import default_metrics, metric_class
from mtassay.metrics.settings import ScoringSettings
from resources.cluster import Compute
from warehouse.schema import Rows, Table
from warehouse.tables.scores import LEXICAL_SCORES, SEGMENT_SCORES


@table_asset(
    LEXICAL_SCORES, *EDIT_TABLES, scope=Scope.SYSTEM, roles=("engine",), checks=EDIT_CHECKS
)
def lexical_scores(
    corpus: Corpus,
    system: System,
    pairings: list[Pairing],
    scoring: ScoringSettings,
    compute: Compute,
) -> Results:
    """Score an engine and classify its errors, against each choice of references."""
    named = scoring.metrics or default_metrics()
    metrics = [name for name in named if not issubclass(metric_class(name), ModelMetric)]
    if len(pairings) == 1:
        yield NotComputable(
            "There is no reference, so there are no lexical scores or error classes.",
            "Add a human translation to references/, or labse to [scoring] metrics.",
        )
    for pairing in pairings:
        wanted = pairing.metrics(metrics)
        if wanted or pairing.reference != NONE:
            scores = yield from score_with_edits(corpus, system, pairing, wanted, scoring, compute)
            yield from score_table_rows(LEXICAL_SCORES, pairing, scores)
            # Post-editing only a part of an output is usual, and not worth reporting.
            missing = (
                pairing.reference not in (NONE, POST_EDIT) and pairing.segments_without_reference
            )
            if missing:
                yield NotComputable(
                    f"{missing:,} segments are not scored against '{pairing.reference}', "
                    "which lacks them.",
                    "Translate them in the reference.",
                )


@table_asset(SEGMENT_SCORES, scope=Scope.SYSTEM, roles=("engine",))
def segment_scores(lexical_scores: StoredRows, model_scores: StoredRows) -> pa.Table:
    """Bring lexical and model scores together: from here on, every metric is treated alike."""
    columns = SEGMENT_SCORES.schema.names
    return pa.concat_tables([lexical_scores.read(columns), model_scores.read(columns)])


def score_table_rows(table: Table, pairing: Pairing, scores: pa.Table) -> Iterator[Rows]:
    """Convert the result of `score_rows` to rows of a table of scores."""
    for batch in scores.to_batches():
        rows, positions = pa.table(batch), batch["row"]
        rows = rows.append_column("segment", pairing.rows["segment"].take(positions))
        rows = rows.append_column("reference_words", pairing.reference_words.take(positions))
        yield table.rows(rows, reference=pairing.reference)
