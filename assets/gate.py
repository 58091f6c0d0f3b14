"""The gate on engines' new versions, and its alarm."""

import dagster as dg
import pandas as pd

from assets.building.declaration import CheckFailure, Results, Scope, table_asset
from assets.building.score_matrices import ScoreMatrices
from assets.building.stored_rows import StoredRows
from mtassay.core.corpus import Corpus
from mtassay.gate.comparison import examine, trials
from mtassay.gate.settings import GateSettings
from mtassay.gate.status import decide
from mtassay.gate.webhook import describe, tell
from mtassay.statistics.settings import AnalysisSettings
from warehouse.files import reading
from warehouse.tables.gate import GATE_SEGMENTS, GATE_VERDICTS, VERSION_TESTS

NO_REGRESSION = "no_regression"


@table_asset(VERSION_TESTS, GATE_SEGMENTS)
def version_tests(
    corpus: Corpus,
    sheets: ScoreMatrices,
    segments: pd.DataFrame,
    translations: StoredRows,
    gate: GateSettings,
) -> Results:
    """Test each engine's newest version against the one before, and against its pinned one."""

    def texts(system: str) -> pd.Series:
        own = translations.of([system]).read(["segment", "text"])
        return own.to_pandas().set_index("segment")["text"]

    wanted = list(trials(corpus, gate))
    scored = sheets.verdict in sheets and any(trial.baseline for trial in wanted)
    sheet = sheets[sheets.verdict] if scored else None
    tests, worst = examine(wanted, sheet, segments, texts, gate.worst_segments)
    reference, metric = sheets.verdict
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
    """Correct the tests for their number, over all engines and corpora, and give the verdicts."""
    verdicts = decide(version_tests, gate, analysis.alpha)
    yield GATE_VERDICTS.rows(verdicts)
    failures = (row for row in verdicts.to_dict("records") if not row["passed"])
    yield from (CheckFailure(NO_REGRESSION, describe(failure)) for failure in failures)


@dg.asset(deps=["warehouse"], group_name="gate", required_resource_keys={"build"})
def gate_alarm(context: dg.AssetExecutionContext) -> dg.MaterializeResult:
    """Tell the webhook, if there is one, about each failure of the gate that is news to it."""
    build = context.resources.build
    project = build.project
    with reading(project.out) as connection:
        failures = (
            connection.sql("FROM gate_verdicts WHERE NOT passed").to_arrow_table().to_pylist()
        )
    if not build.pending:
        tell(failures, project.settings.gate, project.out.history)
    return dg.MaterializeResult(metadata={"failures": len(failures)})
