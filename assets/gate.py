"""Assets for the regression gate: tests of engines' new versions, gate statuses and the webhook."""

import dagster as dg
import pandas as pd

from assets.building.declaration import CheckFailure, Results, Scope, table_asset
from assets.building.score_matrices import ScoreMatrices
from assets.building.stored_rows import StoredRows
from mtassay.core.corpus import Corpus
from mtassay.gate.comparison import compare_versions, list_comparisons
from mtassay.gate.settings import GateSettings
from mtassay.gate.status import add_statuses
from mtassay.gate.webhook import describe, notify
from mtassay.statistics.settings import AnalysisSettings
from warehouse.files import reading
from warehouse.tables.gate import GATE_SEGMENTS, GATE_VERDICTS, VERSION_TESTS

NO_REGRESSION = "no_regression"


@table_asset(VERSION_TESTS, GATE_SEGMENTS)
def version_tests(
    corpus: Corpus,
    score_matrices: ScoreMatrices,
    segments: pd.DataFrame,
    translations: StoredRows,
    gate: GateSettings,
) -> Results:
    """Test each engine's newest version against the one before, and against its pinned one."""

    def texts(system: str) -> pd.Series:
        own = translations.of([system]).read(["segment", "text"])
        return own.to_pandas().set_index("segment")["text"]

    comparisons = list(list_comparisons(corpus, gate))
    primary, has_baseline = score_matrices.primary, any(each.baseline for each in comparisons)
    matrix = score_matrices[primary] if has_baseline and primary in score_matrices else None
    tests, worst = compare_versions(comparisons, matrix, segments, texts, gate.worst_segments)
    reference, metric = primary
    yield VERSION_TESTS.rows(tests, reference=reference, metric=metric)
    yield GATE_SEGMENTS.rows(worst)


@table_asset(
    GATE_VERDICTS,
    scope=Scope.PROJECT,
    checks={NO_REGRESSION: "No engine's newest version is significantly worse, or lost segments."},
    severe=True,
)
def gate_verdicts(
    version_tests: pd.DataFrame, gate: GateSettings, analysis: AnalysisSettings
) -> Results:
    """Correct for multiple tests over all engines and corpora, and give each a gate status."""
    statuses = add_statuses(version_tests, gate, analysis.alpha)
    yield GATE_VERDICTS.rows(statuses)
    failures = (row for row in statuses.to_dict("records") if not row["passed"])
    yield from (CheckFailure(NO_REGRESSION, describe(failure)) for failure in failures)


@dg.asset(deps=["warehouse"], group_name="gate", required_resource_keys={"build"})
def gate_alarm(context: dg.AssetExecutionContext) -> dg.MaterializeResult:
    """Post each new failure of the gate to the webhook, if there is one."""
    build = context.resources.build
    project = build.project
    with reading(project.out) as connection:
        failed = connection.sql("FROM gate_verdicts WHERE NOT passed")
        failures = failed.to_arrow_table().to_pylist()
    if not build.pending:
        notify(failures, project.settings.gate, project.out.history)
    return dg.MaterializeResult(metadata={"failures": len(failures)})
