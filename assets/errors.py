"""The asset that turns edit counts into each engine's error rates, and compares them in pairs."""

from typing import Annotated

import pandas as pd

from assets.building.declaration import Results, Scope, table_asset
from mtassay.diagnosis.error_profiles import ErrorCounts
from mtassay.statistics.dependence import DEPENDENCE_COLUMNS
from warehouse.tables.errors import ERROR_CHANGES, ERROR_COUNTS, ERROR_PROFILE
from warehouse.tables.residuals import COMPARED_PAIRS
from warehouse.tables.texts import SEGMENTS


@table_asset(ERROR_PROFILE, ERROR_CHANGES, scope=Scope.CORPUS_AND_GROUP)
def error_profile(
    error_counts: Annotated[pd.DataFrame, ERROR_COUNTS],
    segments: Annotated[pd.DataFrame, SEGMENTS.only("article", *DEPENDENCE_COLUMNS)],
    compared_pairs: Annotated[pd.DataFrame, COMPARED_PAIRS],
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
