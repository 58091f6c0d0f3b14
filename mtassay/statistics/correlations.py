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
class MetricScores:
    """What correlations need of a sheet, which is far less than its statistics."""

    reference: str
    metric: str
    # Of each tested system: its segment scores, and its approach.
    scores: dict[str, Floats]
    approaches: dict[str, str | None]

    @classmethod
    def of(cls, sheet: ScoreMatrix) -> Self:
        names = sheet.names[sheet.tested]
        approaches = sheet.labels("approach", sheet.tested)
        return cls(
            sheet.reference,
            sheet.metric.name,
            dict(zip(names, sheet.scores[sheet.tested], strict=True)),
            dict(zip(names, approaches, strict=True)),
        )


class Correlator:
    """Takes scores in order of reference, and gives a frame for each reference once it is whole.

    Metrics that need no reference are correlated along with those on `main_reference`.
    """

    def __init__(self, main_reference: str) -> None:
        self._main = main_reference
        self._waiting: dict[str, list[MetricScores]] = {}

    def add(self, scores: MetricScores) -> list[pd.DataFrame]:
        reference = self._main if scores.reference == NO_REFERENCE else scores.reference
        frames = self._release(self._waiting.keys() - {reference, self._main})
        self._waiting.setdefault(reference, []).append(scores)
        return frames

    def finish(self) -> list[pd.DataFrame]:
        return self._release(self._waiting)

    def _release(self, references: Iterable[str]) -> list[pd.DataFrame]:
        return [_correlate(name, self._waiting.pop(name)) for name in sorted(references)]


def centred_ranks(values: Floats) -> Floats:
    """Ranks minus their mean, with equal values sharing the mean of their ranks."""
    order = np.argsort(values)
    ordered = values[order]
    bounds = np.flatnonzero(np.concatenate([[True], ordered[1:] != ordered[:-1], [True]]))
    ranks = np.empty(len(values))
    ranks[order] = np.repeat((bounds[:-1] + bounds[1:] - len(values)) / 2, np.diff(bounds))
    return ranks


def _correlate(reference: str, metrics: list[MetricScores]) -> pd.DataFrame:
    metrics = sorted((metric for metric in metrics if metric.scores), key=attrgetter("metric"))
    rows = [
        (reference, kind, scope, *correlation)
        for kind, scope, systems in _scopes(metrics)
        for correlation in _within(metrics, systems)
    ]
    columns = ["reference", "scope_kind", "scope", "metric_a", "metric_b", "spearman"]
    frame = pd.DataFrame(rows, columns=[*columns, "translations"])
    rho, df = frame["spearman"].to_numpy(float), frame["translations"].to_numpy(float) - 2
    with np.errstate(divide="ignore", invalid="ignore"):
        t = np.abs(rho) * np.sqrt(df / ((1 + rho) * (1 - rho)))
    return frame.assign(p_value=2 * stdtr(df, -t))


def _scopes(metrics: list[MetricScores]) -> Iterator[tuple[str, str, list[str]]]:
    if len(metrics) < 2:
        return
    approaches = {name: word for metric in metrics for name, word in metric.approaches.items()}
    names = sorted(approaches)
    yield "all", "all", names
    for approach in sorted(set(filter(None, approaches.values()))):
        yield "approach", approach, [name for name in names if approaches[name] == approach]
    for name in names:
        yield "system", name, [name]


def _within(metrics: list[MetricScores], systems: list[str]) -> Iterator[tuple]:
    """Each pair of metrics, on the translations of these systems that both have scored."""
    missing = np.full_like(next(iter(metrics[0].scores.values())), np.nan)

    def pooled(metric: MetricScores) -> Floats:
        return np.concatenate([metric.scores.get(system, missing) for system in systems])

    for shared, pairs in pairs_by_overlap(np.array([~np.isnan(pooled(m)) for m in metrics])):
        count = int(shared.sum())
        ranks = np.zeros((len(metrics), count))
        used = np.unique(pairs)
        columns = (pooled(metrics[row])[shared] for row in used)
        for row, ranked in zip(used, parallel_map(centred_ranks, columns), strict=True):
            ranks[row] = ranked
        products = ranks @ ranks.T
        with np.errstate(invalid="ignore"):
            rho = (products / np.sqrt(np.outer(products.diagonal(), products.diagonal()))).clip(
                -1, 1
            )
        for a, b in pairs.tolist():
            yield metrics[a].metric, metrics[b].metric, rho[a, b], count
