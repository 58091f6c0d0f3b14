"""Times the statistical analyses against sacrebleu, pingouin and SciPy, and at large sizes."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pingouin
import pyarrow as pa
from sacrebleu import CHRF
from sacrebleu.significance import PairedTest
from scipy import stats

import mtassay
from assets import analyses
from assets.building.declaration import TableAsset
from assets.building.score_matrices import ScoreMatrices
from benchmarks.harness import WMT16, Result, cpu_seconds, lines
from mtassay.metrics.registry import default_metrics
from mtassay.statistics.anova import AnovaDesign
from mtassay.statistics.correlations import Correlator, SegmentScores
from mtassay.statistics.normality import normality
from mtassay.statistics.pairs import compared_pairs
from mtassay.statistics.ranking import comparisons
from mtassay.statistics.score_matrix import ScoreMatrix
from mtassay.statistics.settings import AnalysisSettings
from warehouse.schema import Rows

SETTINGS = AnalysisSettings()
LARGE = 100_000
ARTICLE_SEGMENTS = 20
# The share of segments that each engine loses, as it does when articles are aligned.
LOST = 0.01


class ResizedMatrices(ScoreMatrices):
    """Score matrices that are made on demand, as the pipeline's are."""

    primary = ("ref", "chrf")

    def __init__(
        self, matrices: list[ScoreMatrix], resize: Callable = lambda matrix: matrix
    ) -> None:
        self.matrices = {(matrix.reference, matrix.metric.name): matrix for matrix in matrices}
        self.names, self.resize = list(self.matrices), resize

    def __getitem__(self, name: tuple[str, str]) -> ScoreMatrix:
        return replace(self.resize(self.matrices[name]))


def measure() -> Iterator[Result]:
    outputs = {path.stem: lines(path) for path in sorted((WMT16 / "engines").glob("*.txt"))}
    reference = lines(WMT16 / "references" / "ref.txt")
    matrices = score_matrices(outputs, reference)
    yield from against_peers(matrices, outputs, reference)
    yield _time("every analysis of scores", "wmt16", partial(analyse, ResizedMatrices(matrices)))
    for label, resize in {
        "100,000 × 10 engines": partial(enlarge, segments=LARGE, engines=10, articles=False),
        "the same, in articles with gaps": partial(enlarge, segments=LARGE, engines=10, lost=LOST),
        "3,000 × 100 engines": partial(enlarge, segments=3000, engines=100),
    }.items():
        yield _time(
            "every analysis of scores", label, partial(analyse, ResizedMatrices(matrices, resize))
        )


def against_peers(matrices: list[ScoreMatrix], outputs: dict, reference: list) -> Iterator[Result]:
    chrf = next(matrix for matrix in matrices if matrix.metric.name == "chrf")
    wide = pd.DataFrame(chrf.scores.T, columns=chrf.names)
    long = wide.reset_index().melt("index")
    pair = dict(list(outputs.items())[:2])

    def our_test() -> object:
        return comparisons(score_matrices(pair, reference, ["chrf"])[0], SETTINGS.alpha)

    def sacrebleus_test() -> object:
        metrics = {"chrf": CHRF(references=[reference])}
        return PairedTest(list(pair.items()), metrics, None, test_type="ar")()

    def our_anova() -> object:
        design = AnovaDesign.of(replace(chrf))
        return design.anova(), design.post_hoc, normality(chrf)

    def pingouins_anova() -> object:
        pingouin.rm_anova(wide, correction=True)
        pingouin.pairwise_tests(long, "value", within="variable", subject="index", padjust="bonf")
        return pingouin.normality(wide)

    def our_correlations() -> object:
        correlator = Correlator("ref")
        return [*map(correlator.add, map(SegmentScores.of, matrices)), correlator.finish()]

    def scipys_correlations() -> object:
        table = np.stack([matrix.scores for matrix in matrices], axis=-1)
        scopes = [table, table[::2], table[1::2], *table]
        return [stats.spearmanr(scope.reshape(-1, len(matrices))) for scope in scopes]

    for feature, ours, peer, theirs in [
        ("paired test of chrF, from text", our_test, "sacrebleu", sacrebleus_test),
        ("ANOVA, post-hoc, normality", our_anova, "pingouin", pingouins_anova),
        ("Spearman in every scope", our_correlations, "SciPy", scipys_correlations),
    ]:
        yield Result(feature, "wmt16", cpu_seconds(ours), peer, cpu_seconds(theirs, 2), target=2)


def score_matrices(outputs: dict, reference: list[str], metrics=None) -> list[ScoreMatrix]:
    scores = mtassay.score(outputs, [reference], metrics or default_metrics(), "de")
    articles = [line.split("\t")[-1] for line in lines(WMT16 / "docs.txt")]
    segments = layout(articles, [len(line.split()) for line in reference])
    by_metric = np.moveaxis(scores.segment_scores(), -1, 0)
    return [
        ScoreMatrix(
            "ref",
            type(found.metric),
            engine_frame(len(outputs)),
            segments,
            np.ascontiguousarray(table),
            np.ascontiguousarray(found.statistics.swapaxes(0, 1)),
        )
        for found, table in zip(scores.metrics, by_metric, strict=True)
    ]


def enlarge(
    matrix: ScoreMatrix, segments: int, engines: int, articles: bool = True, lost: float = 0
) -> ScoreMatrix:
    """Repeat the segments, and make each engine a random blend of two real ones."""
    rng = np.random.default_rng(0)
    real, length = matrix.scores.shape
    columns = np.arange(segments) % length
    rows = (np.arange(engines)[:, None] + (rng.random((engines, segments)) < 0.5)) % real
    picks = rows * length + columns
    scores = matrix.scores.take(picks)
    statistics = matrix.statistics.reshape(real * length, -1).take(picks, axis=0)
    gaps = rng.random(scores.shape) < lost
    scores[gaps], statistics[gaps] = np.nan, 0
    names = pa.array(np.arange(segments) // ARTICLE_SEGMENTS).cast(pa.string()).to_pandas()
    frame = layout(names if articles else None, matrix.reference_words[columns])
    return ScoreMatrix("ref", matrix.metric, engine_frame(engines), frame, scores, statistics)


def layout(articles: object, lengths: list[int] | np.ndarray) -> pd.DataFrame:
    columns = {"corpus": "news", "segment": np.arange(len(lengths)) + 1, "domain": "news"}
    return pd.DataFrame(columns | {"article": articles, "reference_words": lengths})


def engine_frame(count: int) -> pd.DataFrame:
    """Vendors with an SMT and an NMT engine each."""
    return pd.DataFrame(
        {"system": f"e{i:03}", "engine": f"e{i:03}", "age": 0, "vendor": f"v{i // 2}"}
        | {"approach": ("smt", "nmt")[i % 2], "signature": "", "own_reference": False}
        for i in range(count)
    )


def analyse(matrices: ScoreMatrices) -> None:
    run(analyses.corpus_scores, matrices, SETTINGS)
    run(analyses.segment_means, matrices, SETTINGS)
    run(
        analyses.segment_residuals, matrices, compared_pairs(next(iter(matrices)).systems, SETTINGS)
    )


def run(asset: TableAsset, *inputs: object) -> None:
    for item in asset.function(*inputs):
        if isinstance(item, Rows):
            item.to_arrow(corpus="news")


def _time(feature: str, label: str, work: Callable[[], None]) -> Result:
    return Result(feature, label, cpu_seconds(work, repeats=1))
