"""Containers for pairs' features, texts and labels (no engine names), and features' log scaling."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from mtassay.core.arrays import Flags, Floats, Integers
from mtassay.judge.features.catalogue import Measure

A, B, REFERENCE = range(3)


@dataclass(frozen=True)
class Examples:
    measures: tuple[Measure, ...]
    # Pairs × measures, for each side.
    a: np.ndarray
    b: np.ndarray
    # Pairs × the strings A, B and REFERENCE.
    texts: np.ndarray

    def __len__(self) -> int:
        return len(self.a)

    def swapped(self) -> Examples:
        return Examples(self.measures, self.b, self.a, self.texts[:, [B, A, REFERENCE]])

    def take(self, rows: Integers | Flags | slice) -> Examples:
        return Examples(self.measures, self.a[rows], self.b[rows], self.texts[rows])

    def with_measures(self, measures: Sequence[Measure]) -> Examples:
        if tuple(measures) == self.measures:
            return self
        columns = [self.measures.index(measure) for measure in measures]
        return Examples(tuple(measures), self.a[:, columns], self.b[:, columns], self.texts)

    def log_scaled(self) -> Examples:
        a, b = log_scaled(self.a, self.measures), log_scaled(self.b, self.measures)
        return replace(self, a=a, b=b)

    def difference(self, name: str) -> Floats:
        column = [measure.name for measure in self.measures].index(name)
        return self.a[:, column].astype(float) - self.b[:, column]

    def columns(self) -> dict[str, np.ndarray]:
        return {
            feature: side[:, column]
            for column, measure in enumerate(self.measures)
            for feature, side in zip(measure.features, (self.a, self.b), strict=False)
        }


def log_scaled(values: np.ndarray, measures: Sequence[Measure]) -> np.ndarray:
    """Take logarithms of the unbounded measures in rows × measures, as every model expects."""
    scales = np.array([measure.scale or 0 for measure in measures], np.float32)
    unbounded = scales > 0
    values = values.copy()
    values[:, unbounded] = np.log1p(values[:, unbounded] / scales[unbounded])
    return values


def concatenate(parts: Sequence[Examples]) -> Examples:
    """The pairs of all parts, with the measures that they all have."""
    common = [each for each in parts[0].measures if all(each in part.measures for part in parts)]
    parts = [part.with_measures(common) for part in parts]
    a, b, texts = zip(*((part.a, part.b, part.texts) for part in parts), strict=True)
    return Examples(tuple(common), np.vstack(a), np.vstack(b), np.vstack(texts))


@dataclass(frozen=True)
class TrainingSet:
    examples: Examples
    # Whether people preferred a.
    labels: Flags
    # Each pair's article or segment, which any inner validation holds out whole.
    units: Integers

    def take(self, rows: Integers | Flags) -> TrainingSet:
        return TrainingSet(self.examples.take(rows), self.labels[rows], self.units[rows])
