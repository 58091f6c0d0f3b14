"""Assets for corpus scores, rankings, paired tests, ANOVA, metric correlations and residuals."""

from collections.abc import Iterator
from typing import Annotated

import pandas as pd
import pyarrow as pa

from assets.building.declaration import Results, Scope, table_asset
from assets.building.score_matrices import ScoreMatrices
from mtassay.answers.leaders import overrule, stronger_than
from mtassay.core.errors import NotComputable
from mtassay.metrics.pairing import POST_EDIT
from mtassay.statistics import pairs, ranking, slices
from mtassay.statistics.anova import AnovaDesign
from mtassay.statistics.correlations import Correlator, SegmentScores
from mtassay.statistics.normality import normality
from mtassay.statistics.residuals import residual_series
from mtassay.statistics.score_matrix import ScoreMatrix
from mtassay.statistics.settings import AnalysisSettings
from warehouse.schema import Frame, Rows, Table
from warehouse.tables.analyses import ANOVA, CORRELATIONS, HOMOGENEOUS_GROUPS, NORMALITY, POST_HOC
from warehouse.tables.residuals import COMPARED_PAIRS, RESIDUAL_SERIES
from warehouse.tables.slices import ARTICLE_SCORES, DOMAIN_SCORES, LENGTH_SCORES
from warehouse.tables.standings import COMPARISONS, METRICS, STANDINGS, SYSTEM_SCORES
from warehouse.tables.texts import SYSTEMS


@table_asset(
    *(SYSTEM_SCORES, COMPARISONS, STANDINGS, METRICS, ARTICLE_SCORES, DOMAIN_SCORES, LENGTH_SCORES),
    scope=Scope.CORPUS_AND_GROUP,
)
def corpus_scores(score_matrices: ScoreMatrices, analysis: AnalysisSettings) -> Results:
    """Score each engine overall and by article, domain and length; test each pair, and rank."""

    def test_pairs(matrix: ScoreMatrix, is_primary: bool) -> pd.DataFrame:
        tests = ranking.comparisons(matrix, analysis.alpha)
        names = stronger_than(matrix.metric.evidence, score_matrices.evidence) if is_primary else []
        stronger = [score_matrices[name] for name in names]
        # A metric that the settings name keeps its own winners.
        return overrule(tests, matrix, stronger, analysis.alpha, bool(score_matrices.named))

    def analyse(matrix: ScoreMatrix) -> Results:
        is_primary = (matrix.reference, matrix.metric.name) == score_matrices.primary
        scores, tests = ranking.system_scores(matrix), None
        try:
            tests = test_pairs(matrix, is_primary)
            yield _rows(COMPARISONS, matrix, tests)
        except NotComputable as skip:
            yield skip
        yield _rows(SYSTEM_SCORES, matrix, scores)
        yield _rows(STANDINGS, matrix, ranking.standings(matrix, scores, tests), verdict=is_primary)
        declared = {
            name: [getattr(matrix.metric, name)]
            for name in ("higher_is_better", "cap", "label", "evidence")
        }
        yield _rows(
            METRICS,
            matrix,
            declared,
            decimals=matrix.metric.decimals(),
            alpha=analysis.alpha,
            verdict=is_primary,
            primary_reference=score_matrices.reference,
        )
        yield _rows(ARTICLE_SCORES, matrix, slices.article_scores(matrix))
        yield _rows(DOMAIN_SCORES, matrix, slices.domain_scores(matrix))
        yield _rows(LENGTH_SCORES, matrix, slices.length_scores(matrix))

    return score_matrices.chain(analyse)


@table_asset(
    ANOVA, POST_HOC, HOMOGENEOUS_GROUPS, NORMALITY, CORRELATIONS, scope=Scope.CORPUS_AND_GROUP
)
def segment_means(score_matrices: ScoreMatrices, analysis: AnalysisSettings) -> Results:
    """Analyse the variance and the distribution of segment scores, and correlate the metrics."""

    def analyse(matrix: ScoreMatrix) -> Iterator[SegmentScores | Rows | NotComputable]:
        yield SegmentScores.of(matrix)
        yield _rows(NORMALITY, matrix, normality(matrix))
        try:
            design = AnovaDesign.of(matrix)
        except NotComputable as skip:
            yield skip
            return
        effects, skips = design.anova()
        # Only some engines have post-edits, so advice to add metadata would mislead here.
        if matrix.reference != POST_EDIT or matrix.reference == score_matrices.reference:
            yield from skips
        yield _rows(ANOVA, matrix, effects)
        yield _rows(POST_HOC, matrix, design.post_hoc)
        yield _rows(HOMOGENEOUS_GROUPS, matrix, design.homogeneous_groups(analysis.alpha))

    correlator = Correlator(main_reference=score_matrices.reference)
    for item in score_matrices.chain(analyse):
        if isinstance(item, SegmentScores):
            yield from map(CORRELATIONS.rows, correlator.add(item))
        else:
            yield item
    yield from map(CORRELATIONS.rows, correlator.finish())


@table_asset(COMPARED_PAIRS, scope=Scope.CORPUS_AND_GROUP)
def compared_pairs(
    systems: Annotated[pd.DataFrame, SYSTEMS], analysis: AnalysisSettings
) -> pd.DataFrame:
    """Choose the pairs of engines to compare segment by segment."""
    return pairs.compared_pairs(systems[systems["role"] == "engine"], analysis)


@table_asset(RESIDUAL_SERIES, scope=Scope.CORPUS_AND_GROUP)
def segment_residuals(
    score_matrices: ScoreMatrices, compared_pairs: Annotated[pd.DataFrame, COMPARED_PAIRS]
) -> Results:
    """Subtract each baseline's segment scores from its partner's."""
    if compared_pairs.empty:
        raise NotComputable("Residuals need two engines.", "Add a second engine or version.")

    def analyse(matrix: ScoreMatrix) -> Results:
        yield _rows(
            RESIDUAL_SERIES,
            matrix,
            pa.Table.from_pylist(list(residual_series(matrix, compared_pairs))),
            higher_is_better=matrix.metric.higher_is_better,
            verdict=(matrix.reference, matrix.metric.name) == score_matrices.primary,
        )

    return score_matrices.chain(analyse)


def _rows(table: Table, matrix: ScoreMatrix, frame: Frame, **constants: object) -> Rows:
    return table.rows(frame, reference=matrix.reference, metric=matrix.metric.name, **constants)
