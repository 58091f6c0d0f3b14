"""Applies sacrebleu's bootstrap and paired tests to a metric's scores, for `mtassay score`."""

from mtassay.core.arrays import Floats
from mtassay.metrics.scoring import MetricScores
from mtassay.statistics import resampling

SEED = resampling.SEED
CELLS_PER_BLOCK = resampling.CELLS_PER_BLOCK
intervals = resampling.sacrebleu_intervals


def bootstrap_scores(scores: MetricScores, samples: int) -> Floats:
    formula = scores.metric.corpus_scores
    return resampling.sacrebleu_bootstrap_scores(scores.statistics, formula, samples)


def bootstrap_p_values(scores: MetricScores, resampled: Floats) -> Floats:
    return resampling.sacrebleu_bootstrap_tests(scores.corpus, resampled)


def randomisation_p_values(scores: MetricScores, trials: int) -> Floats:
    formula = scores.metric.corpus_scores
    return resampling.sacrebleu_randomisation_tests(scores.statistics, formula, trials)
