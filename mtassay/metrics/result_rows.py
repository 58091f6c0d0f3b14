"""`mtassay score`'s rows for systems and segments, with resampling for intervals and p-values."""

import math
from typing import Any

import numpy as np

from mtassay.core.arrays import Floats
from mtassay.core.errors import InputError
from mtassay.metrics.scoring import MetricScores, Scores
from mtassay.statistics import resampling

type Row = dict[str, Any]


def system_rows(
    scores: Scores, samples: int = 0, paired_bootstrap: bool = False, trials: int = 0
) -> list[Row]:
    """Bootstrap `samples` add an interval; they, or randomisation `trials`, can add a p-value."""
    draws = {"bs": samples, "ar": trials, "seed": (samples or trials) and resampling.SEED}
    fields = "".join(f"{name}:{value}|" for name, value in draws.items() if value)
    columns = [_columns(result, samples, paired_bootstrap, trials) for result in scores.metrics]
    return [
        {
            "system": name,
            "metric": result.metric.name,
            **{column: _none_if_nan(cells[system]) for column, cells in values.items()},
            # sacrebleu's signature has the resampling fields right after the number of references.
            "signature": result.signature.replace("|", f"|{fields}", 1),
        }
        for system, name in enumerate(scores.names)
        for result, values in zip(scores.metrics, columns, strict=True)
    ]


def segment_rows(scores: Scores) -> list[Row]:
    labels = [(m.metric.name, m.metric.segment_signature(m.references)) for m in scores.metrics]
    return [
        {
            "system": name,
            "segment": segment,
            "metric": metric,
            "score": _none_if_nan(score),
            "signature": signature,
        }
        for name, table in zip(scores.names, scores.segment_scores().tolist(), strict=True)
        for segment, values in enumerate(table, 1)
        for (metric, signature), score in zip(labels, values, strict=True)
    ]


def _columns(
    result: MetricScores, samples: int, paired_bootstrap: bool, trials: int
) -> dict[str, Floats]:
    columns, formula = {"score": result.corpus}, result.metric.corpus_scores
    if (samples or trials) and not len(result.scored):
        raise InputError("no segment has a reference, so there is nothing to resample")
    if samples:
        resampled = resampling.sacrebleu_bootstrap_scores(result.statistics, formula, samples)
        columns["mean"], columns["ci"] = resampling.sacrebleu_intervals(resampled)
        if paired_bootstrap:
            p_values = resampling.sacrebleu_bootstrap_tests(result.corpus, resampled)
            columns["p_value"] = np.append(np.nan, p_values)
    if trials:
        p_values = resampling.sacrebleu_randomisation_tests(result.statistics, formula, trials)
        columns["p_value"] = np.append(np.nan, p_values)
    return columns


def _none_if_nan(number: float) -> float | None:
    return None if math.isnan(number) else float(number)
