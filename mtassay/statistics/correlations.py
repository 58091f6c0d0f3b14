"""Spearman correlations between metrics: overall, for each approach and for each engine."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from operator import attrgetter
from typing import Self

import numpy as np
import pandas as pd
from scipy.special import stdtr

from mtassay.core.arrays import Floats
from mtassay.kernels.threads import parallel_map
from mtassay.statistics.score_matrix import ScoreMatrix, pairs_by_overlap

NO_REFERENCE = "none"


@dataclass(frozen=True)
class SegmentScores:
    """A score matrix's segment scores without its statistics, which take far more memory."""

    reference: str
    metric: str
    # Each tested system's segment scores, and its approach.
    scores: dict[str, Floats]
    approaches: dict[str, str | None]

    @classmethod
    def of(cls, matrix: ScoreMatrix) -> Self:
        names = matrix.names[matrix.tested]
        approaches = matrix.labels("approach", matrix.tested)
        return cls(
            matrix.reference,
            matrix.metric.name,
            dict(zip(names, matrix.scores[matrix.tested], strict=True)),
            dict(zip(names, approaches, strict=True)),
        )


class Correlator:
    """Collects scores in order of reference, and returns a frame as each reference is complete.

    Reference-free metrics are correlated along with those on `main_reference`.
    """

    def __init__(self, main_reference: str) -> None:
        self._main = main_reference
        self._pending: dict[str, list[SegmentScores]] = {}

    def add(self, scores: SegmentScores) -> list[pd.DataFrame]:
        reference = self._main if scores.reference == NO_REFERENCE else scores.reference
        frames = self._flush(self._pending.keys() - {reference, self._main})
        self._pending.setdefault(reference, []).append(scores)
        return frames

    def finish(self) -> list[pd.DataFrame]:
        return self._flush(self._pending)

    def _flush(self, references: Iterable[str]) -> list[pd.DataFrame]:
        return [_correlate(name, self._pending.pop(name)) for name in sorted(references)]


def correlation_p_value(rho: Floats | float, df: Floats | float) -> Floats:
    """Return the two-sided p-value of a correlation, from Student's t."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return 2 * stdtr(df, -np.abs(rho) * np.sqrt(np.divide(df, (1 + rho) * (1 - rho))))


def _correlate(reference: str, metrics: list[SegmentScores]) -> pd.DataFrame:
    metrics = sorted((metric for metric in metrics if metric.scores), key=attrgetter("metric"))
    rows = [
        (reference, kind, scope, *correlation)
        for kind, scope, systems in _scopes(metrics)
        for correlation in _spearman_pairs(metrics, systems)
    ]
    columns = ["reference", "scope_kind", "scope", "metric_a", "metric_b", "spearman"]
    frame = pd.DataFrame(rows, columns=[*columns, "translations"])
    rho, df = frame["spearman"].to_numpy(float), frame["translations"].to_numpy(float) - 2
    return frame.assign(p_value=correlation_p_value(rho, df))


def _scopes(metrics: list[SegmentScores]) -> Iterator[tuple[str, str, list[str]]]:
    if len(metrics) < 2:
        return
    approaches = {name: label for metric in metrics for name, label in metric.approaches.items()}
    names = sorted(approaches)
    yield "all", "all", names
    for approach in sorted(set(filter(None, approaches.values()))):
        yield "approach", approach, [name for name in names if approaches[name] == approach]
    for name in names:
        yield "system", name, [name]


def _spearman_pairs(metrics: list[SegmentScores], systems: list[str]) -> Iterator[tuple]:
    """Correlate each pair of metrics, on these systems' translations that both have scored."""
    from scipy.stats import rankdata

    missing = np.full_like(next(iter(metrics[0].scores.values())), np.nan)

    def pooled(metric: SegmentScores) -> Floats:
        return np.concatenate([metric.scores.get(system, missing) for system in systems])

    for shared, pairs in pairs_by_overlap(np.array([~np.isnan(pooled(m)) for m in metrics])):
        count = int(shared.sum())
        ranks = np.zeros((len(metrics), count))
        used = np.unique(pairs)
        columns = (pooled(metrics[row])[shared] for row in used)
        for row, ranked in zip(used, parallel_map(rankdata, columns), strict=True):
            ranks[row] = ranked - (count + 1) / 2
        products = ranks @ ranks.T
        squares = products.diagonal()
        with np.errstate(invalid="ignore"):
            rho = (products / np.sqrt(np.outer(squares, squares))).clip(-1, 1)
        for a, b in pairs.tolist():
            yield metrics[a].metric, metrics[b].metric, rho[a, b], count
