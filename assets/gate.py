"""Assets for the regression gate: tests of engines' new versions, gate statuses and the webhook."""

from typing import Annotated

import pandas as pd

from assets.building.declaration import CheckFailure, Results, Scope, table_asset, warehouse_asset
from assets.building.inputs import Warehouse
from assets.building.score_matrices import ScoreMatrices
from assets.building.sources import TRANSLATION_FILES
from assets.building.stored_rows import StoredRows
from mtassay.core.corpus import Corpus
from mtassay.gate.comparison import compare_versions, list_comparisons
from mtassay.gate.settings import GateSettings
from mtassay.gate.status import add_statuses
from mtassay.gate.webhook import describe, notify
from mtassay.statistics.settings import AnalysisSettings
from warehouse.files import reading
from warehouse.tables.gate import GATE_SEGMENTS, GATE_VERDICTS, VERSION_TESTS
from warehouse.tables.screening import INPUT_FAULTS
from warehouse.tables.texts import SEGMENTS, SYSTEMS, TRANSLATIONS

NO_REGRESSION = "no_regression"


@table_asset(VERSION_TESTS, GATE_SEGMENTS)
def version_tests(
    corpus: Annotated[Corpus, SYSTEMS, TRANSLATION_FILES],
    score_matrices: ScoreMatrices,
    segments: Annotated[pd.DataFrame, SEGMENTS.only("article", "source")],
    translations: Annotated[StoredRows, TRANSLATIONS.only("text")],
    faults: Annotated[pd.DataFrame, INPUT_FAULTS],
    gate: GateSettings,
) -> Results:
    """Test each engine's newest version against the one before, and against its pinned one."""

    def texts(system: str) -> pd.Series:
        own = translations.of([system]).read(["segment", "text"])
        lines = own.to_pandas().set_index("segment")["text"]
        # Shifted lines translate other segments than their own, and so count as lost.
        for fault in faults.query("kind == 'shifted' and system == @system").itertuples():
            lines = lines[~lines.index.to_series().between(fault.line, fault.last_line)]
        return lines

    comparisons = list(list_comparisons(corpus, gate))
    has_baseline = any(each.baseline for each in comparisons)
    matrices = [score_matrices[name] for name in score_matrices.deciding if has_baseline]
    name = score_matrices.named
    named = score_matrices[name] if has_baseline and name and name in score_matrices else None
    tests, worst = compare_versions(
        comparisons, matrices, segments, texts, gate.worst_segments, named
    )
    if len(tests):
        reference, metric = score_matrices.primary
        yield VERSION_TESTS.rows(tests.fillna({"reference": reference, "metric": metric}))
    yield GATE_SEGMENTS.rows(worst)


@table_asset(
    GATE_VERDICTS,
    scope=Scope.PROJECT,
    checks={NO_REGRESSION: "No engine's newest version is significantly worse, or lost segments."},
    severe=True,
)
def gate_verdicts(
    version_tests: Annotated[pd.DataFrame, VERSION_TESTS],
    gate: GateSettings,
    analysis: AnalysisSettings,
) -> Results:
    """Correct for multiple tests over all engines and corpora, and give each a gate status."""
    statuses = add_statuses(version_tests, gate, analysis.alpha)
    yield GATE_VERDICTS.rows(statuses)
    failures = (row for row in statuses.to_dict("records") if not row["passed"])
    yield from (CheckFailure(NO_REGRESSION, describe(failure)) for failure in failures)


@warehouse_asset("webhook")
def gate_alarm(warehouse: Warehouse, gate: GateSettings) -> dict[str, int]:
    """Post each new failure of the gate to the webhook, if there is one."""
    with reading(warehouse.out) as connection:
        failed = connection.sql("FROM gate_verdicts WHERE NOT passed")
        failures = failed.to_arrow_table().to_pylist()
    if not warehouse.pending:
        notify(failures, gate, warehouse.out.history)
    return {"failures": len(failures)}
