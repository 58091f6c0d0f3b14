"""Assets for error analysis: each engine's classified edits, and its error profile."""

from collections.abc import Generator, Sequence

import pandas as pd
import pyarrow as pa

from assets.building.declaration import CheckFailure, Results, Scope, table_asset
from mtassay.core.corpus import Corpus, System
from mtassay.diagnosis.edit_rows import score_and_classify
from mtassay.diagnosis.error_profiles import ErrorCounts
from mtassay.metrics.edits.search_limits import limited_rows
from mtassay.metrics.pairing import Pairing, reference_sets
from mtassay.metrics.settings import ScoringSettings
from resources.cluster import Compute
from warehouse.schema import Rows
from warehouse.tables.errors import (
    CONFUSIONS,
    EDITS,
    ERROR_CHANGES,
    ERROR_COUNTS,
    ERROR_PROFILE,
    LIMITED_SCORES,
)

# The tables that `score_with_edits` fills. They belong to the asset `lexical_scores`.
EDIT_TABLES = (ERROR_COUNTS, EDITS, CONFUSIONS, LIMITED_SCORES)
EDIT_CHECKS = {"within_limit": "Every search for shifts ended within its work limit."}


def score_with_edits(
    corpus: Corpus,
    system: System,
    pairing: Pairing,
    metrics: Sequence[str],
    scoring: ScoringSettings,
    compute: Compute,
) -> Generator[Rows | CheckFailure, None, pa.Table]:
    """Return an engine's scores, and yield the rows of the edits that TERp found."""
    reference = pairing.reference
    names = [text.name for text in reference_sets(corpus, system, scoring.references)[reference]]
    scores, found = compute(
        score_and_classify, pairing.rows, names, metrics, scoring, corpus.target_language
    )
    limited = limited_rows(scores)
    limited = limited.append_column("segment", pairing.rows["segment"].take(limited["row"]))
    for table, frames in zip(EDIT_TABLES, (*found, [limited]), strict=True):
        yield from (table.rows(frame, reference=reference) for frame in frames)
    if count := len(limited["segment"].unique()):
        yield CheckFailure(
            "within_limit",
            f"Against '{reference}', the search for shifts met its work limit on {count:,} of the "
            "segments; see limited_scores.",
        )
    return scores


@table_asset(ERROR_PROFILE, ERROR_CHANGES, scope=Scope.CORPUS_AND_GROUP)
def error_profile(
    error_counts: pd.DataFrame, segments: pd.DataFrame, compared_pairs: pd.DataFrame
) -> Results:
    """Compute each engine's error rates, and their changes within each compared pair."""
    for reference, tally in ErrorCounts.by_reference(error_counts, segments):
        for system in tally.counts:
            yield ERROR_PROFILE.rows(tally.profile(system), reference=reference, system=system)
        for baseline, system in compared_pairs[["baseline", "system"]].to_numpy():
            if changes := tally.changes(baseline, system):
                yield ERROR_CHANGES.rows(
                    changes, reference=reference, baseline=baseline, system=system
                )
