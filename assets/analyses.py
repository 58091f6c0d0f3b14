"""Analysing the scores of each corpus and group, on every metric and reference."""

from collections.abc import Iterator

import pandas as pd
import pyarrow as pa

from assets.building.declaration import Results, Scope, table_asset
from assets.building.score_matrices import ScoreMatrices
from mtassay.core.errors import NotComputable
from mtassay.metrics.pairing import POST_EDIT
from mtassay.statistics import pairs, ranking, slices
from mtassay.statistics.anova import Design
from mtassay.statistics.correlations import Correlator, MetricScores
from mtassay.statistics.normality import normality
from mtassay.statistics.residuals import residual_series
from mtassay.statistics.score_matrix import ScoreMatrix
from mtassay.statistics.settings import AnalysisSettings
from warehouse.schema import Frame, Rows, Table
from warehouse.tables.analyses import ANOVA, CORRELATIONS, HOMOGENEOUS_GROUPS, NORMALITY, POST_HOC
from warehouse.tables.residuals import COMPARED_PAIRS, RESIDUAL_SERIES
from warehouse.tables.slices import ARTICLE_SCORES, DOMAIN_SCORES, LENGTH_SCORES
from warehouse.tables.standings import COMPARISONS, METRICS, STANDINGS, SYSTEM_SCORES


@table_asset(
    *(SYSTEM_SCORES, COMPARISONS, STANDINGS, METRICS, ARTICLE_SCORES, DOMAIN_SCORES, LENGTH_SCORES),
    scope=Scope.CORPUS_AND_GROUP,
)
def corpus_scores(sheets: ScoreMatrices, analysis: AnalysisSettings) -> Results:
    """Score each engine as a whole and in parts, test each pair, and rank them."""

    def analyse(sheet: ScoreMatrix) -> Results:
        verdict = (sheet.reference, sheet.metric.name) == sheets.verdict
        scores, tests = ranking.system_scores(sheet), None
        try:
            tests = ranking.comparisons(sheet, analysis.alpha)
            yield _rows(COMPARISONS, sheet, tests)
        except NotComputable as refusal:
            yield refusal
        yield _rows(SYSTEM_SCORES, sheet, scores)
        yield _rows(STANDINGS, sheet, ranking.standings(sheet, scores, tests), verdict=verdict)
        scale = {"higher_is_better": [sheet.metric.higher_is_better], "cap": [sheet.metric.cap]}
        yield _rows(METRICS, sheet, scale, alpha=analysis.alpha, verdict=verdict)
        yield _rows(ARTICLE_SCORES, sheet, slices.article_scores(sheet))
        yield _rows(DOMAIN_SCORES, sheet, slices.domain_scores(sheet))
        yield _rows(LENGTH_SCORES, sheet, slices.length_scores(sheet))

    return sheets.chain(analyse)


@table_asset(
    ANOVA, POST_HOC, HOMOGENEOUS_GROUPS, NORMALITY, CORRELATIONS, scope=Scope.CORPUS_AND_GROUP
)
def segment_means(sheets: ScoreMatrices, analysis: AnalysisSettings) -> Results:
    """Analyse the variance and the distribution of segment scores, and correlate the metrics."""

    def analyse(sheet: ScoreMatrix) -> Iterator[MetricScores | Rows | NotComputable]:
        yield MetricScores.of(sheet)
        yield _rows(NORMALITY, sheet, normality(sheet))
        try:
            design = Design.of(sheet)
        except NotComputable as refusal:
            yield refusal
            return
        effects, lacking = design.anova()
        # Only some engines have post-edits, and their metadata is not what is lacking.
        if sheet.reference != POST_EDIT or sheet.reference == sheets.verdict[0]:
            yield from lacking
        yield _rows(ANOVA, sheet, effects)
        yield _rows(POST_HOC, sheet, design.post_hoc)
        yield _rows(HOMOGENEOUS_GROUPS, sheet, design.homogeneous_groups(analysis.alpha))

    correlator = Correlator(main_reference=sheets.verdict[0])
    for item in sheets.chain(analyse):
        if isinstance(item, MetricScores):
            yield from map(CORRELATIONS.rows, correlator.add(item))
        else:
            yield item
    yield from map(CORRELATIONS.rows, correlator.finish())


@table_asset(COMPARED_PAIRS, scope=Scope.CORPUS_AND_GROUP)
def compared_pairs(systems: pd.DataFrame, analysis: AnalysisSettings) -> pd.DataFrame:
    """Choose the pairs of engines to compare segment by segment."""
    return pairs.compared_pairs(systems[systems["role"] == "engine"], analysis)


@table_asset(RESIDUAL_SERIES, scope=Scope.CORPUS_AND_GROUP)
def segment_residuals(sheets: ScoreMatrices, compared_pairs: pd.DataFrame) -> Results:
    """Subtract each baseline's segment scores from its partner's."""
    if compared_pairs.empty:
        raise NotComputable("Residuals need two engines.", "Add a second engine or version.")

    def analyse(sheet: ScoreMatrix) -> Results:
        yield _rows(
            RESIDUAL_SERIES,
            sheet,
            pa.Table.from_pylist(list(residual_series(sheet, compared_pairs))),
            higher_is_better=sheet.metric.higher_is_better,
            verdict=(sheet.reference, sheet.metric.name) == sheets.verdict,
        )

    return sheets.chain(analyse)


def _rows(table: Table, sheet: ScoreMatrix, frame: Frame, **constants: object) -> Rows:
    return table.rows(frame, reference=sheet.reference, metric=sheet.metric.name, **constants)
