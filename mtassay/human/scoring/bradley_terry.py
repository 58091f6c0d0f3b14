"""Scores ranks as the percentage of comparisons won, allowing for the opponents that each met.

A Bradley-Terry model gives the share that a system would win if it met every other equally often.
A rater's leniency cancels within a screen, so ranks need no rater effects.
"""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit

from mtassay.core.arrays import Floats, Integers
from mtassay.human.scoring.estimates import Estimates

# A win counts as this much, so that a system that never loses still has a finite strength.
WIN = 0.99


def win_percentages(segments: Integers, a: Integers, b: Integers, preference: Floats) -> Estimates:
    """Score pairs of linked systems. `preference` is 1 if `a` won, 0 for a tie and -1 if `b`."""
    # Each pair is listed from both sides.
    rows, segment = np.unique(np.tile(segments, 2), return_inverse=True)
    systems, own = np.unique(np.concatenate([a, b]), return_inverse=True)
    other, count = np.roll(own, len(a)), len(systems)
    won = 0.5 + (WIN - 0.5) * np.concatenate([preference, -preference])
    wins = np.bincount(own * count + other, won, count**2).reshape(count, count)

    strengths = _strengths(wins)
    chances = expit(strengths[:, None] - strengths)
    expected = (chances.sum(axis=1, keepdims=True) - 0.5) / (count - 1)
    cells, size = own * len(rows) + segment, count * len(rows)
    residuals = np.bincount(cells, won - chances[own, other], size).reshape(count, -1)
    pairs = np.bincount(cells, minlength=size).reshape(count, -1)

    gradients = _laplacian(chances * chances.T) / (count - 1)
    influence = gradients @ np.linalg.solve(_information(strengths, wins), residuals)
    scores = expected + residuals / np.where(pairs, pairs, np.nan)
    return Estimates(systems, rows, _percent(scores), _percent(expected + len(rows) * influence))


def _strengths(wins: Floats) -> Floats:
    """The maximum-likelihood strengths, with a sum of 0, from winners × losers."""

    def loss(strengths: Floats) -> tuple[float, Floats]:
        gaps, total = strengths[:, None] - strengths, strengths.sum()
        gradient = ((wins + wins.T) * expit(gaps) - wins).sum(axis=1)
        return total**2 / 2 - (wins * log_expit(gaps)).sum(), gradient + total

    return minimize(
        loss,
        np.zeros(len(wins)),
        jac=True,
        hess=lambda strengths: _information(strengths, wins),
        method="trust-exact",
    ).x


def _information(strengths: Floats, wins: Floats) -> Floats:
    """The loss's Hessian. Its constant comes from the term that fixes the sum of the strengths."""
    chances = expit(strengths[:, None] - strengths)
    return _laplacian((wins + wins.T) * chances * chances.T) + 1


def _laplacian(weights: Floats) -> Floats:
    return np.diag(weights.sum(axis=1)) - weights


def _percent(shares: Floats) -> Floats:
    return 50 + 50 * (shares - 0.5) / (WIN - 0.5)
