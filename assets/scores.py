"""Assets that compute lexical segment scores and error classes, and merge in the model scores."""

from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc

from assets.building.declaration import CheckFailure, Results, Scope, table_asset
from assets.building.inputs import Pairings, ScoreRows
from mtassay.core.corpus import Corpus, System
from mtassay.core.errors import NotComputable
from mtassay.diagnosis.edit_rows import score_and_classify
from mtassay.metrics.edits.search_limits import limited_rows
from mtassay.metrics.learned.base import ModelMetric
from mtassay.metrics.pairing import NONE, POST_EDIT, Pairing
from mtassay.metrics.registry import default_metrics, metric_class
from mtassay.metrics.settings import ScoringSettings
from resources.cluster import Compute
from warehouse.schema import Rows, Table
from warehouse.tables.errors import CONFUSIONS, EDITS, ERROR_COUNTS, LIMITED_SCORES
from warehouse.tables.scores import LEXICAL_SCORES, SEGMENT_SCORES

_EDIT_TABLES = (ERROR_COUNTS, EDITS, CONFUSIONS, LIMITED_SCORES)


@table_asset(
    LEXICAL_SCORES,
    *_EDIT_TABLES,
    stage="scores",
    scope=Scope.SYSTEM,
    roles=("engine",),
    checks={"within_limit": "Every search for shifts ended within its work limit."},
)
def lexical_scores(
    corpus: Corpus,
    pairings: Pairings,
    scoring: ScoringSettings,
    compute: Compute,
) -> Results:
    """Score an engine and classify its errors, against each choice of references."""
    named = scoring.metrics or default_metrics()
    metrics = [name for name in named if not issubclass(metric_class(name), ModelMetric)]
    if len(pairings.references) == 1:
        yield NotComputable(
            "There is no reference, so there are no lexical scores or error classes.",
            "Add a human translation to references/, or labse to [scoring] metrics.",
        )
    for pairing in pairings.all:
        reference, wanted = pairing.reference, pairing.metrics(metrics)
        if reference == NONE and not wanted:
            continue
        names = list(pairings.references[reference])
        scores, edits = compute(
            score_and_classify, pairing.rows, names, wanted, scoring, corpus.target_language
        )
        limited = limited_rows(scores)
        limited = limited.append_column("segment", pairing.rows["segment"].take(limited["row"]))
        for table, frames in zip(_EDIT_TABLES, (*edits, [limited]), strict=True):
            yield from (table.rows(frame, reference=reference) for frame in frames)
        # Free the edits before the next reference is scored.
        del edits, frames
        if count := len(limited["segment"].unique()):
            yield CheckFailure(
                "within_limit",
                f"Against '{reference}', the search for shifts met its work limit on {count:,} "
                "of the segments; see limited_scores.",
            )
        yield from score_table_rows(LEXICAL_SCORES, pairing, scores)
        # Post-editing only a part of an output is usual, and not worth reporting.
        if reference not in (NONE, POST_EDIT) and (missing := pairing.segments_without_reference):
            yield NotComputable(
                f"{missing:,} segments are not scored against '{reference}', which lacks them.",
                "Translate them in the reference.",
            )


@table_asset(SEGMENT_SCORES, stage="scores", scope=Scope.SYSTEM, roles=("engine",))
def segment_scores(system: System, scores: ScoreRows) -> pa.Table:
    """Bring the scores of every metric together, without their statistics."""
    wanted = (pc.field("system") == system.name) & pc.field("score").is_valid()
    return scores.read(SEGMENT_SCORES.schema.names).filter(wanted)


def score_table_rows(table: Table, pairing: Pairing, scores: pa.Table) -> Iterator[Rows]:
    """Convert the result of `score_rows` to rows of a table of scores."""
    for batch in scores.to_batches():
        rows, positions = pa.table(batch), batch["row"]
        rows = rows.append_column("segment", pairing.rows["segment"].take(positions))
        rows = rows.append_column("reference_words", pairing.reference_words.take(positions))
        yield table.rows(rows, reference=pairing.reference)
