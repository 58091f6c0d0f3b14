"""`python -m benchmarks.agreement` refits the coefficients of `comparisons.agreement`.

It prints them, for `mtassay/statistics/agreement.py`, and then the stated and the real agreement
with each corpus predicted by a fit without it. A pair really agrees if people's mean difference,
on the segments rated for both engines, has the sign of the metric's.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.optimize import minimize

import mtassay
from benchmarks.harness import DATA, lines
from mtassay.core.arrays import Flags, Floats
from mtassay.metrics.base import MeanMetric
from mtassay.statistics.agreement import Coefficients, agreement
from mtassay.statistics.ranking import comparisons
from mtassay.statistics.score_matrix import ScoreMatrix
from mtassay.statistics.settings import AnalysisSettings

PROJECTS = ("wmt23", "wmt24_esa", "ted_mqm", "wmt16")
LEXICAL_METRICS = ("chrf", "bleu", "ter")
# Random samples of these sizes join each whole corpus, so that small test sets are calibrated too.
# Together they weigh as much as the whole.
SAMPLE_SIZES = (30, 30, 100, 100, 300)
# People are calibrated against themselves: these shares of the articles predict the others.
RATED_SHARES = (0.1, 0.1, 0.2, 0.2, 0.3, 0.3, 0.4, 0.4)
# With fewer articles, segments are drawn instead.
MIN_ARTICLES = 20


class Mean(MeanMetric):
    name = "mean"
    higher_is_better = True


@dataclass(frozen=True)
class RatedCorpus:
    folder: Path
    engines: list[str]
    segments: pd.DataFrame
    # Engines × segments: people's mean score or negated rank; NaN where there is none.
    ratings: Floats

    def matrix(self, metric: type, statistics: Floats, used: Flags) -> ScoreMatrix:
        """The score matrix of the `used` segments, from engines × segments × statistics."""
        systems = pd.DataFrame({"system": self.engines, "engine": self.engines}).assign(
            age=0, own_reference=False
        )
        statistics = statistics[:, used]
        scores = metric.segment_scores(np.concatenate(statistics)).reshape(len(systems), -1)
        segments = self.segments[used].reset_index(drop=True)
        return ScoreMatrix("", metric, systems, segments, scores, np.nan_to_num(statistics))

    def pairs(self, matrix: ScoreMatrix, judged_on: Flags) -> pd.DataFrame:
        """The pairs' tests, and whether people agree on the segments `judged_on`."""
        tests = comparisons(matrix, AnalysisSettings().alpha)
        ratings = pd.DataFrame(self.ratings[:, judged_on], index=self.engines)
        a, b = (ratings.loc[tests[side]].to_numpy() for side in ("system_a", "system_b"))
        agrees = np.nanmean(a - b, axis=1) * tests["delta"] * matrix.direction > 0
        tests = tests.assign(corpus=self.folder.name, agrees=agrees)
        return tests[tests["delta"] != 0].dropna(subset="standard_error")


def rated_corpora() -> Iterator[RatedCorpus]:
    for folder in (f for name in PROJECTS for f in sorted((DATA / name / "corpora").iterdir())):
        engines = sorted(path.stem for path in (folder / "engines").iterdir())
        texts = {"article": lines(folder / "docs.txt"), "source": lines(folder / "source.txt")}
        segments = pd.DataFrame(texts)
        judgements = pd.read_csv(folder / "judgements.csv")
        judgements["score"] = judgements["score"].fillna(-judgements["rank"])
        yield RatedCorpus(folder, engines, segments, _grid(judgements, engines, len(segments)))


def lexical_pairs(corpus: RatedCorpus, metrics: Sequence[str] = LEXICAL_METRICS) -> pd.DataFrame:
    outputs = {name: lines(corpus.folder / "engines" / f"{name}.txt") for name in corpus.engines}
    # Of he-en's two references, the first was made by an engine.
    reference = lines(max((corpus.folder / "references").iterdir()))
    scores = mtassay.score(outputs, [reference], metrics, corpus.folder.name.rpartition("-")[2])
    return pd.concat(
        _sampled(corpus, type(r.metric), r.statistics.swapaxes(0, 1)).assign(metric=r.metric.name)
        for r in scores.metrics
    )


def learned_pairs(corpus: RatedCorpus) -> Iterator[pd.DataFrame]:
    for path in sorted(corpus.folder.glob("scores/*.csv")):
        scores = _grid(pd.read_csv(path), corpus.engines, len(corpus.segments))
        yield _sampled(corpus, Mean, _mean_statistics(scores)).assign(metric=path.stem)


def people_pairs(corpus: RatedCorpus) -> Iterator[pd.DataFrame]:
    rng, rated = np.random.default_rng(0), ~np.isnan(corpus.ratings).all(axis=0)
    units, articles = pd.factorize(corpus.segments["article"])
    if len(articles) < MIN_ARTICLES:
        units = np.arange(len(units))
    candidates = np.unique(units[rated])
    for share in RATED_SHARES:
        drawn = np.isin(units, rng.permutation(candidates)[: round(share * len(candidates))])
        matrix = corpus.matrix(Mean, _mean_statistics(corpus.ratings), drawn)
        yield corpus.pairs(matrix, ~drawn).assign(metric="human", sample="a part", weight=1)


def fit(pairs: pd.DataFrame) -> Coefficients:
    """The coefficients of greatest weighted likelihood."""

    def loss(logs: Floats) -> float:
        chance = _stated(pairs, Coefficients(*np.exp(logs)))
        return -np.log(np.where(pairs["agrees"], chance, 1 - chance)) @ pairs["weight"]

    best = minimize(loss, np.log([1, 0.1]), method="Nelder-Mead")
    return Coefficients(*np.exp(best.x).round(3).tolist())


def cross_validate(pairs: pd.DataFrame) -> pd.DataFrame:
    """Add `stated`: each corpus's agreement by a fit to the other corpora."""
    return pd.concat(
        own.assign(stated=_stated(own, fit(pairs[pairs["corpus"] != corpus])))
        for corpus, own in pairs.groupby("corpus")
    )


def calibration(pairs: pd.DataFrame) -> pd.DataFrame:
    """Stated and real agreement in percent: overall, and by thirds of the range and of pairs."""
    names = ("low", "middle", "high")
    thirds = {
        "range": pd.cut(pairs["stated"], len(names), labels=False),
        "pairs": pd.qcut(pairs["stated"].rank(method="first"), len(names), labels=False),
    }
    parts = {"all": pairs} | {
        f"{name} third of the {of}": pairs[third == number]
        for of, third in thirds.items()
        for number, name in enumerate(names)
    }
    return pd.DataFrame(
        [(len(p), 100 * p["stated"].mean(), 100 * p["agrees"].mean()) for p in parts.values()],
        index=list(parts),
        columns=["pairs", "stated", "real"],
    )


def _stated(pairs: pd.DataFrame, coefficients: Coefficients) -> Floats:
    return agreement(pairs["delta"], pairs["standard_error"], pairs["deviation"], coefficients)


def _sampled(corpus: RatedCorpus, metric: type, statistics: Floats) -> pd.DataFrame:
    rng, count = np.random.default_rng(0), len(corpus.segments)
    whole = np.ones(count, bool)
    samples = [("whole", whole, len(SAMPLE_SIZES))]
    samples += [(f"{size} segments", rng.permutation(count) < size, 1) for size in SAMPLE_SIZES]
    return pd.concat(
        corpus.pairs(corpus.matrix(metric, statistics, used), whole).assign(sample=name, weight=w)
        for name, used, w in samples
    )


def _grid(rows: pd.DataFrame, engines: list[str], segments: int) -> Floats:
    means = rows.pivot_table("score", "system", "segment")
    return means.reindex(index=engines, columns=range(1, segments + 1)).to_numpy()


def _mean_statistics(scores: Floats) -> Floats:
    return np.stack([scores, np.where(np.isnan(scores), np.nan, 1)], axis=-1)


def main() -> None:
    corpora = list(rated_corpora())
    kinds = {
        "people": pd.concat(pairs for corpus in corpora for pairs in people_pairs(corpus)),
        "learned": pd.concat(pairs for corpus in corpora for pairs in learned_pairs(corpus)),
        "lexical": pd.concat(map(lexical_pairs, corpora)),
    }
    for kind, pairs in kinds.items():
        print(f'\n"{kind}": {fit(pairs)},')
        predicted = cross_validate(pairs)
        unsampled = predicted[predicted["weight"] == predicted["weight"].max()]
        if kind == "lexical":
            print("chrF alone", calibration(unsampled.query("metric == 'chrf'")).round(1), sep="\n")
        print("Every metric", calibration(unsampled).round(1), sep="\n")
        for rows, by in ((unsampled, "corpus"), (unsampled, "metric"), (predicted, "sample")):
            print((100 * rows.groupby(by)[["stated", "agrees"]].mean()).round(1))


if __name__ == "__main__":
    main()
