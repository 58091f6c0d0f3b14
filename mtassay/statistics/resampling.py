"""Seeded intervals and paired tests for any function of additive statistics.

    units = Units.of(article_codes(segments))
    low, high = bootstrap_interval(units.totals(statistics), metric.corpus_scores)
    p = randomisation_test(units.totals(new), units.totals(old), metric.corpus_scores, "less")

The draws depend only on the number of units, so no result depends on what else is computed.
"""

from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import ndtr

from mtassay.core.arrays import Floats, Integers
from mtassay.statistics.units import MAX_UNITS, SEED

# Turns summed statistics, which lie along the last axis of an array of any shape, into scores.
type Score = Callable[[Floats], Floats]
type Alternative = Literal["two-sided", "greater", "less"]

BOOTSTRAP_DRAWS = 2000
INTERVAL_QUANTILES = (0.025, 0.975)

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
    if totals.shape[1] == 0:
        return np.full(len(pairs), np.nan)
    totals = np.round(totals / GRID) * GRID
    scores = score(totals.sum(axis=1))
    directed = {"two-sided": np.abs, "greater": np.positive, "less": np.negative}[alternative]
    observed = directed(scores[pairs[:, 0]] - scores[pairs[:, 1]])
    draws, reached, squares = np.zeros((3, len(pairs)))
    undecided = np.arange(len(pairs))
    for round_number in range(ROUNDS):
        for batch, differences in _swapped(totals, pairs[undecided], score, round_number):
            tested = undecided[batch]
            bar = observed[tested, None] - TIE_TOLERANCE
            reached[tested] += np.count_nonzero(directed(differences) >= bar, axis=1)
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


def holm(p_values: ArrayLike) -> Floats:
    """Holm's step-down correction. A NaN is no test: it stays NaN, and is not counted."""
    raw = np.asarray(p_values, dtype=np.float64)
    tests = np.count_nonzero(~np.isnan(raw))
    order = np.argsort(raw)[:tests]
    corrected = np.full(len(raw), np.nan)
    corrected[order] = np.maximum.accumulate(raw[order] * np.arange(tests, 0, -1))
    return np.minimum(corrected, 1)


def _swapped(
    totals: Floats, pairs: Integers, score: Score, round_number: int
) -> Iterator[tuple[slice, Floats]]:
    """Pairs × draws of the difference in score, once the drawn units have changed sides."""
    systems, places = np.unique(pairs, return_inverse=True)
    places = places.reshape(pairs.shape)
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
        for place, (a, b) in enumerate(places[batch].tolist()):
            np.add(kept[a], given[b], out=mixed[:, 0, place])
            np.add(kept[b], given[a], out=mixed[:, 1, place])
        first, second = score(np.moveaxis(mixed[:, :, : place + 1], 0, -1))
        yield batch, first - second


@cache
def _swap_bits() -> NDArray[np.uint8]:
    """Rounds × units × draws, eight draws to a byte: whether the unit changes sides."""
    shape = (ROUNDS, MAX_UNITS, ROUND_DRAWS // 8)
    return np.random.default_rng(SEED).integers(0, 256, shape, dtype=np.uint8)


@lru_cache(maxsize=2)
def _bootstrap_weights(units: int) -> Floats:
    """The counts as BLAS needs them, which is eight times the size."""
    return _bootstrap_counts(units).astype(np.float64)


@lru_cache(maxsize=32)
def _bootstrap_counts(units: int) -> NDArray[np.uint8]:
    """Units × draws: how often the unit is drawn."""
    drawn = np.random.default_rng(SEED).integers(0, units, (BOOTSTRAP_DRAWS, units))
    drawn += np.arange(BOOTSTRAP_DRAWS)[:, None] * units
    counts = np.bincount(drawn.ravel(), minlength=drawn.size)
    return counts.astype(np.uint8).reshape(drawn.shape).T
