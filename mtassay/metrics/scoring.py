"""The public function `mtassay.score`, which scores lines of text, and its result classes."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from mtassay.core.arrays import Floats
from mtassay.core.errors import InputError
from mtassay.metrics import arguments
from mtassay.metrics.base import ErrorSpan, Metric
from mtassay.metrics.batch import Batch
from mtassay.metrics.batching import Rows, build_metrics, run_metrics
from mtassay.models.settings import ModelSettings
from mtassay.text.languages import parse_languages

if TYPE_CHECKING:
    import pandas as pd

logger = logging.getLogger(__name__)

DEFAULT_METRICS = ("bleu", "chrf", "ter")


@dataclass(frozen=True)
class MetricScores:
    """One metric's results for every system."""

    metric: Metric
    # Which segments have a score: for most metrics, those with a reference.
    scored: Rows
    # Scored segments × systems × the metric's statistics.
    statistics: Floats
    references: int
    # A span's row is its segment times the number of systems, plus its system.
    spans: Sequence[ErrorSpan] = ()

    @cached_property
    def signature(self) -> str:
        return self.metric.signature(self.references)

    @cached_property
    def totals(self) -> Floats:
        return self.statistics.sum(0)

    @cached_property
    def corpus(self) -> Floats:
        """A score for each system; NaN if no segment has one."""
        if not len(self.scored):
            return np.full(len(self.totals), np.nan)
        return self.metric.corpus_scores(self.totals)


@dataclass(frozen=True, repr=False)
class Scores:
    """What `score` returns. A segment with no reference has NaN for the scores that need one."""

    names: list[str]
    segment_count: int
    metrics: list[MetricScores]

    @cached_property
    def systems(self) -> pd.DataFrame:
        """system, metric, score, signature."""
        import pandas as pd

        rows = [
            (name, result.metric.name, result.corpus[system], result.signature)
            for system, name in enumerate(self.names)
            for result in self.metrics
        ]
        return pd.DataFrame(rows, columns=["system", "metric", "score", "signature"])

    @cached_property
    def segments(self) -> pd.DataFrame:
        """system, segment (from 1), metric, score."""
        import pandas as pd

        scores = self.segment_scores()
        system, segment, metric = np.indices(scores.shape).reshape(scores.ndim, -1)
        return pd.DataFrame(
            {
                "system": pd.Index(self.names).take(system),
                "segment": segment + 1,
                "metric": pd.Index([result.metric.name for result in self.metrics]).take(metric),
                "score": scores.ravel(),
            }
        )

    @cached_property
    def error_spans(self) -> pd.DataFrame:
        """system, segment (from 1), metric, start, end, category, severity, reason."""
        import pandas as pd

        systems = len(self.names)
        rows = [
            (self.names[row % systems], row // systems + 1, result.metric.name, *details)
            for result in self.metrics
            for row, *details in result.spans
        ]
        return pd.DataFrame(rows, columns=["system", "segment", "metric", *ErrorSpan._fields[1:]])

    def segment_scores(self) -> Floats:
        """Systems × segments × metrics."""
        scores = np.full((len(self.names), self.segment_count, len(self.metrics)), np.nan)
        for column, result in enumerate(self.metrics):
            if len(result.scored):
                by_system = np.concatenate(result.statistics.swapaxes(0, 1))
                flat = result.metric.segment_scores(by_system)
                scores[:, result.scored, column] = flat.reshape(len(self.names), -1)
        return scores

    def __repr__(self) -> str:
        return self.systems.to_string(index=False)


def score(
    outputs: Mapping[str, Iterable[str]] | Iterable[str],
    references: Iterable[Iterable[str | None]] = (),
    metrics: Iterable[str] | str = DEFAULT_METRICS,
    language: str | None = None,
    *,
    source: Iterable[str] | None = None,
    models: ModelSettings | None = None,
    **options: Any,
) -> Scores:
    """Score systems' outputs, a string for each segment, against all the references jointly.

        scores = mtassay.score({"google": lines}, references=[ref_lines], language="sk")

    `outputs` maps names to lines, or is one system's lines. `references` holds a list of lines
    for each reference; a blank line or None is a missing reference. `language` is the target's,
    and picks the tokenisers. The options are those of `[scoring]`, such as `tokenize="intl"`.
    """
    systems, streams, sources = arguments.parallel_texts(outputs, references, source)
    language = parse_languages(language)[1] or arguments.guess_language(streams)
    names = arguments.metric_names(metrics)
    built = build_metrics(names, arguments.scoring_settings(options), language, models)
    if not streams and (unmet := [metric.name for metric in built if metric.reads_references]):
        raise InputError(f"{unmet[0]} needs a reference, and none is given")
    texts = np.array(list(systems.values()), object)
    sources = sources if any(metric.needs_source for metric in built) else None
    scores = Scores(list(systems), texts.shape[1], _score(built, texts, streams, sources))
    for warning in _warnings(scores):
        logger.warning("%s", warning)
    return scores


def _score(
    metrics: Sequence[Metric],
    outputs: np.ndarray,
    streams: list[list[str]],
    sources: list[str] | None,
) -> list[MetricScores]:
    """Rows are ordered by segment and then by system, so that a segment's outputs are adjacent."""
    systems, segments = outputs.shape
    flat = outputs.T.ravel()
    references = np.array(streams, object).reshape(-1, segments)
    source_texts = None if sources is None else np.array(sources, object)
    present = np.array([[bool(text.strip()) for text in stream] for stream in streams], bool)

    def make_batch(rows: Rows) -> Batch:
        return Batch.of(
            flat[rows].tolist(),
            references[:, rows // systems].tolist(),
            None if source_texts is None else source_texts[rows // systems].tolist(),
        )

    # A reference's size is shared between the rows that use it.
    sizes = _lengths(flat) + _lengths(references).sum(0).repeat(systems) // systems
    counts = present.reshape(-1, segments).sum(0).repeat(systems)
    results = {m: MetricScores(m, np.empty(0, int), np.empty((0, systems, 0)), 0) for m in metrics}
    for result in run_metrics(metrics, make_batch, sizes, counts):
        statistics = result.statistics.reshape(-1, systems, result.statistics.shape[1])
        scored = result.rows[::systems] // systems
        results[result.metric] = MetricScores(
            result.metric, scored, statistics, result.references, result.spans
        )
    return list(results.values())


def _lengths(texts: np.ndarray) -> Rows:
    return np.fromiter(map(len, texts.flat), np.int64, texts.size).reshape(texts.shape)


def _warnings(scores: Scores) -> Iterator[str]:
    if left_out := scores.segment_count - min(len(result.scored) for result in scores.metrics):
        yield f"Left out, with no reference: {left_out:,} of {scores.segment_count:,} segments."
    for result in scores.metrics:
        for name, totals in zip(scores.names, result.totals, strict=True):
            if len(result.scored) and (remark := result.metric.remark(totals)):
                yield f"{name}: {remark}"
