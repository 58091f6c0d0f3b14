"""Bootstrap intervals, paired randomisation tests and every other seeded draw of the analyses.

The functions take additive statistics, and the function that turns their sum into a score:

    units = Units.of(Clusters.of(segments))
    low, high = bootstrap_interval(units.totals(statistics), metric.corpus_scores)
    p = randomisation_test(units.totals(new), units.totals(old), metric.corpus_scores, "less")

The draws depend only on the number of units, so no result depends on what else is computed.

The `sacrebleu_` functions repeat sacrebleu's draws for `mtassay score`, and so resample segments.
Unlike sacrebleu, they count a draw that ties with the observed difference, so identical systems
have p = 1. That command must start quickly: import neither pandas nor SciPy at the top.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from mtassay.core.arrays import Floats, Integers

# Turns summed statistics, which lie along the last axis of an array of any shape, into scores.
type Score = Callable[[Floats], Floats]
type Alternative = Literal["two-sided", "greater", "less"]

SEED = 12345
# With more units than this, `Units` merges them into this many random groups. The groups are still
# independent, so tests and intervals stay valid, and their cost stops growing.
MAX_UNITS = 1024

BOOTSTRAP_DRAWS = 2000
INTERVAL_QUANTILES = (0.025, 0.975)
INTERVAL_SUFFIXES = ("", "_low", "_high")

ROUNDS = 10
ROUND_DRAWS = 1000
# A test ends after its first round if p is above CLEAR_P, or the difference lies beyond CLEAR_Z
# standard deviations of the draws: further draws could change no conclusion.
CLEAR_P = 0.2
CLEAR_Z = 6.0
TIE_TOLERANCE = 1e-9
# Sums of multiples of this are exact, and so the same in whatever order BLAS adds them.
GRID = 2.0**-26
PAIRS_AT_ONCE = 8

# A 95% interval leaves out a fortieth of the samples at each end.
TAIL_DIVISOR = 40
CELLS_PER_BLOCK = 2**21
# NumPy cuts booleans from 32-bit words, so blocks of such multiples draw as one call would.
BOOLEANS_PER_WORD = 32

# The same draws as mt-metrics-eval.
FLIP_SEED, FLIP_DRAWS = 4, 1000


def ratio(totals: Floats) -> Floats:
    return totals[..., 0] / totals[..., 1]


def difference_in(score: Score) -> Score:
    """A `Score` for two sets of statistics side by side: the first's score minus the second's."""
    return lambda totals: np.subtract(*map(score, np.split(totals, 2, axis=-1)))


def bootstrap_scores(totals: Floats, score: Score) -> Floats:
    """The score of each resample, with replacement, of units × statistics."""
    # Transposed, each statistic's draws are contiguous, which speeds up the score's formula.
    resampled = (totals.T @ _bootstrap_weights(len(totals))).T
    with np.errstate(divide="ignore", invalid="ignore"):
        return score(resampled)


def bootstrap_interval(totals: Floats, score: Score) -> Floats:
    """The 95% percentile interval (low, high) from units × statistics; NaN under two units.

    If `score` gives several values for each row of totals, low and high are arrays of as many.
    Resamples that have no score (0/0) are left out.
    """
    if len(totals) < 2:
        with np.errstate(divide="ignore", invalid="ignore"):
            shape = score(totals.sum(axis=0, keepdims=True)).shape[1:]
        return np.full((2, *shape), np.nan)
    scores = bootstrap_scores(totals, score)
    never_scored = np.isnan(scores).all(axis=0)
    bounds = np.nanquantile(np.where(never_scored, 0, scores), INTERVAL_QUANTILES, axis=0)
    return np.where(never_scored, np.nan, bounds)


def score_with_interval(totals: Floats, score: Score) -> Floats:
    """Return the score of units × statistics, and the low and high ends of its interval."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.array([score(totals.sum(axis=0)), *bootstrap_interval(totals, score)])


def with_intervals(names: Sequence[str], totals: Floats, score: Score) -> dict[str, float]:
    """Score units × statistics, giving each value by name with its `_low` and `_high`."""
    columns = [name + suffix for suffix in INTERVAL_SUFFIXES for name in names]
    return dict(zip(columns, score_with_interval(totals, score).ravel().tolist(), strict=True))


def randomisation_test(
    a: Floats, b: Floats, score: Score, alternative: Alternative = "two-sided"
) -> float:
    """The p-value of score(a) − score(b), from two systems' units × statistics."""
    return float(randomisation_tests(np.stack([a, b]), np.array([[0, 1]]), score, alternative)[0])


def randomisation_tests(
    totals: Floats, pairs: Integers, score: Score, alternative: Alternative = "two-sided"
) -> Floats:
    """Approximate randomisation of each pair (a, b) of systems × units × statistics.

    "greater" asks whether a's score is above b's. Where no draw reaches the difference, p comes
    from the normal tail of the draws. With no units, p is NaN.
    """
    from scipy.special import ndtr

    if totals.shape[1] == 0:
        return np.full(len(pairs), np.nan)
    totals = np.round(totals / GRID) * GRID
    scores = score(totals.sum(axis=1))
    directed = {"two-sided": np.abs, "greater": np.positive, "less": np.negative}[alternative]
    observed = directed(scores[pairs[:, 0]] - scores[pairs[:, 1]])
    draws, reached, squares = np.zeros((3, len(pairs)))
    undecided = np.arange(len(pairs))
    for round_number in range(ROUNDS):
        batches = _swapped_differences(totals, pairs[undecided], score, round_number)
        for batch, differences in batches:
            tested = undecided[batch]
            threshold = observed[tested, None] - TIE_TOLERANCE
            reached[tested] += np.count_nonzero(directed(differences) >= threshold, axis=1)
            squares[tested] += np.square(differences).sum(axis=1)
            draws[tested] += ROUND_DRAWS
        # Swapping is symmetric, so the draws' mean is zero.
        z = observed / np.maximum(np.sqrt(squares / draws), TIE_TOLERANCE)
        if round_number == 0:
            clear = (reached > CLEAR_P * draws) | ((reached == 0) & (z > CLEAR_Z))
            undecided = np.flatnonzero(~clear)
        if not len(undecided):
            break
    counted = (reached + 1) / (draws + 1)
    tail = ndtr(-z) * (2 if alternative == "two-sided" else 1)
    return np.where(reached == 0, np.minimum(tail, counted), counted)


def sacrebleu_bootstrap_scores(statistics: Floats, score: Score, samples: int) -> Floats:
    """Return samples × systems of scores, from segments × systems × statistics."""
    generator, segments = np.random.default_rng(SEED), len(statistics)

    def times_drawn(block: int) -> np.ndarray:
        draws = generator.choice(segments, (block, segments))
        return np.array([np.bincount(draw, minlength=segments) for draw in draws])

    return score(_weighted_totals(statistics, times_drawn, samples))


def sacrebleu_intervals(resampled: Floats) -> tuple[Floats, Floats]:
    """Return each system's mean over the samples, and half the width of its 95% interval."""
    ordered, tail = np.sort(resampled, axis=0), len(resampled) // TAIL_DIVISOR
    return resampled.mean(0), (ordered[-1 - tail] - ordered[tail]) / 2


def sacrebleu_bootstrap_tests(scores: Floats, resampled: Floats) -> Floats:
    """Return the paired bootstrap's p-value (Koehn 2004) for each system against the first."""
    gaps = np.abs(resampled[:, 1:] - resampled[:, :1])
    return _p_values_against_first(scores, gaps - gaps.mean(0))


def sacrebleu_randomisation_tests(statistics: Floats, score: Score, trials: int) -> Floats:
    """Test each system against the first by randomisation (Riezler and Maxwell 2005)."""
    generator, totals = np.random.default_rng(SEED), statistics.sum(0)

    def swaps(block: int) -> np.ndarray:
        return generator.integers(2, size=(block, len(statistics)), dtype=bool)

    moved = _weighted_totals(statistics[:, 1:] - statistics[:, :1], swaps, trials)
    gaps = score(totals[:1] + moved) - score(totals[1:] - moved)
    return _p_values_against_first(score(totals), np.abs(gaps))


def sign_flips(segments: int) -> Floats:
    """Return segments × draws, with 1 where a draw flips the sign of the segment's difference."""
    draws = np.random.default_rng(FLIP_SEED).random((FLIP_DRAWS, segments), np.float32)
    return (draws <= 0.5).T.astype(float)


def sign_flip_tests(differences: Floats, flips: Floats) -> Floats:
    """Return a one-sided p-value for each row of differences, given their `sign_flips`."""
    # A draw reaches the observed sum if the differences that it flips add up to zero or less.
    return (differences @ flips <= TIE_TOLERANCE).mean(axis=1)


def seeded_permutation(items: int | Integers) -> Integers:
    """Return the items, or the numbers below a count, in a random order that every run repeats."""
    return np.random.default_rng(SEED).permutation(items)


def _weighted_totals(
    statistics: Floats, weights: Callable[[int], np.ndarray], draws: int
) -> Floats:
    """Sum the segments under each draw's weights. Drawing in blocks bounds the memory."""
    flat = statistics.reshape(len(statistics), -1)
    block = BOOLEANS_PER_WORD * max(1, CELLS_PER_BLOCK // BOOLEANS_PER_WORD // len(flat))
    totals = [weights(min(block, draws - start)) @ flat for start in range(0, draws, block)]
    return np.concatenate(totals).reshape(draws, *statistics.shape[1:])


def _p_values_against_first(scores: Floats, gaps: Floats) -> Floats:
    observed = np.abs(scores[1:] - scores[0])
    return (1 + (gaps >= observed - TIE_TOLERANCE).sum(0)) / (len(gaps) + 1)


def _swapped_differences(
    totals: Floats, pairs: Integers, score: Score, round_number: int
) -> Iterator[tuple[slice, Floats]]:
    """Yield pairs × draws of the difference in score, with the drawn units swapped."""
    systems, positions = np.unique(pairs, return_inverse=True)
    by_statistic = totals[systems].swapaxes(1, 2)
    units = totals.shape[1]
    swaps = np.unpackbits(_swap_bits()[round_number, :units], axis=1).astype(np.float64)
    # What a system gives away in a draw is the same whatever its partner: it is summed once.
    given = (by_statistic.reshape(-1, units) @ swaps).reshape(len(systems), -1, ROUND_DRAWS)
    kept = by_statistic.sum(axis=2, keepdims=True) - given
    # Statistics × sides × pairs × draws, so that a formula works on long, contiguous rows.
    mixed = np.empty((totals.shape[2], 2, PAIRS_AT_ONCE, ROUND_DRAWS))
    for start in range(0, len(pairs), PAIRS_AT_ONCE):
        batch = slice(start, start + PAIRS_AT_ONCE)
        for slot, (a, b) in enumerate(positions[batch].tolist()):
            np.add(kept[a], given[b], out=mixed[:, 0, slot])
            np.add(kept[b], given[a], out=mixed[:, 1, slot])
        first, second = score(np.moveaxis(mixed[:, :, : slot + 1], 0, -1))
        yield batch, first - second


@cache
def _swap_bits() -> NDArray[np.uint8]:
    """Rounds × units × draws, eight draws to a byte: whether the unit changes sides."""
    shape = (ROUNDS, MAX_UNITS, ROUND_DRAWS // 8)
    return np.random.default_rng(SEED).integers(0, 256, shape, dtype=np.uint8)


@lru_cache(maxsize=2)
def _bootstrap_weights(units: int) -> Floats:
    """The counts as floats, which BLAS needs. They are eight times the size, so few are cached."""
    return _bootstrap_counts(units).astype(np.float64)


@lru_cache(maxsize=32)
def _bootstrap_counts(units: int) -> NDArray[np.uint8]:
    """Units × draws: how often the unit is drawn."""
    drawn = np.random.default_rng(SEED).integers(0, units, (BOOTSTRAP_DRAWS, units))
    drawn += np.arange(BOOTSTRAP_DRAWS)[:, None] * units
    counts = np.bincount(drawn.ravel(), minlength=drawn.size)
    return counts.astype(np.uint8).reshape(drawn.shape).T
