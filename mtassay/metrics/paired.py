"""sacrebleu's intervals and paired tests, draw for draw, for `mtassay score`.

They resample segments and compare each system with the first. Unlike sacrebleu, a draw that ties
with the real difference counts, so identical systems have p = 1. The warehouse's tests, which
resample articles, are in `mtassay.statistics`.
"""

from collections.abc import Callable

import numpy as np

from mtassay.core.arrays import Floats
from mtassay.metrics.scoring import MetricScores

SEED = 12345
TIE = 1e-9
# A 95% interval leaves out a fortieth of the samples at each end.
TAIL = 40
CELLS_PER_BLOCK = 2**21
# NumPy cuts booleans from 32-bit words, so blocks of such multiples draw as one call would.
BOOLEANS_PER_WORD = 32


def bootstrap_scores(found: MetricScores, samples: int) -> Floats:
    """Samples × systems."""
    generator, segments = np.random.default_rng(SEED), len(found.scored)

    def times_drawn(block: int) -> np.ndarray:
        draws = generator.choice(segments, (block, segments))
        return np.array([np.bincount(draw, minlength=segments) for draw in draws])

    return found.metric.corpus_scores(_weighted_totals(found.statistics, times_drawn, samples))


def intervals(resampled: Floats) -> tuple[Floats, Floats]:
    """Each system's mean, and half the width of its 95% interval."""
    ordered, tail = np.sort(resampled, axis=0), len(resampled) // TAIL
    return resampled.mean(0), (ordered[-1 - tail] - ordered[tail]) / 2


def bootstrap_p_values(found: MetricScores, resampled: Floats) -> Floats:
    """Koehn (2004), for each system but the first."""
    gaps = np.abs(resampled[:, 1:] - resampled[:, :1])
    return _p_values(found, gaps - gaps.mean(0))


def randomisation_p_values(found: MetricScores, trials: int) -> Floats:
    """Riezler and Maxwell (2005), for each system but the first."""
    generator, segments = np.random.default_rng(SEED), len(found.scored)

    def swaps(block: int) -> np.ndarray:
        return generator.integers(2, size=(block, segments), dtype=bool)

    moved = _weighted_totals(found.statistics[:, 1:] - found.statistics[:, :1], swaps, trials)
    scores = found.metric.corpus_scores
    gaps = scores(found.totals[:1] + moved) - scores(found.totals[1:] - moved)
    return _p_values(found, np.abs(gaps))


def _weighted_totals(
    statistics: Floats, weights: Callable[[int], np.ndarray], draws: int
) -> Floats:
    flat = statistics.reshape(len(statistics), -1)
    block = BOOLEANS_PER_WORD * max(1, CELLS_PER_BLOCK // BOOLEANS_PER_WORD // len(flat))
    totals = [weights(min(block, draws - start)) @ flat for start in range(0, draws, block)]
    return np.concatenate(totals).reshape(draws, *statistics.shape[1:])


def _p_values(found: MetricScores, gaps: Floats) -> Floats:
    real = np.abs(found.corpus[1:] - found.corpus[0])
    return (1 + (gaps >= real - TIE).sum(0)) / (len(gaps) + 1)
