"""Ordinal logistic regression, logit P(rank ≤ j) = threshold_j − x·β, with clustered errors.

The likelihood and its derivatives are our own because statsmodels' OrderedModel differentiates
numerically: on 20,000 ranks it takes 7 s where this takes 0.1 s. It also reports the thresholds'
errors on another scale.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csc_array, hstack
from scipy.special import expit, log_expit, logit

from mtassay.core.arrays import Floats, Integers
from mtassay.core.errors import NotComputable
from mtassay.statistics.likelihood import maximise
from mtassay.statistics.units import group_sum_matrix

# At a maximum, Newton's next step moves no logit. Under separation it moves some by about 1.
STEP_TOLERANCE = 1e-2
# A likelihood with less curvature than this per observation has no single maximum.
MIN_CURVATURE = 1e-11


@dataclass(frozen=True)
class Fit:
    # The terms' estimates, and then the thresholds, each with its two standard errors.
    estimates: Floats
    errors: Floats
    clustered_errors: Floats
    log_likelihood: float


class CumulativeLogit:
    """`levels` numbers the ranks from 0. The parameters are β, and then the thresholds."""

    def __init__(self, levels: Integers, values: Floats) -> None:
        self.levels, self.values = levels, values
        self.terms = values.shape[1]
        self.sizes = np.bincount(levels)
        self.by_level = group_sum_matrix(levels, len(self.sizes))

    def value(self, parameters: Floats) -> float:
        upper, lower, widths = self._logits(parameters)
        if (widths <= 0).any():
            return -np.inf
        # This factoring of the difference of two logistics keeps its precision in the tails.
        between = self.sizes @ np.log(-np.expm1(-widths))
        return float(log_expit(upper).sum() + log_expit(-lower).sum() + between)

    def gradient(self, parameters: Floats) -> Floats:
        up, down = self._logit_derivatives(parameters)
        thresholds = (self.by_level @ up)[:-1] + (self.by_level @ down)[1:]
        return np.concatenate([-(up + down) @ self.values, thresholds])

    def cluster_gradients(self, parameters: Floats, clusters: Integers) -> csc_array:
        """Clusters × parameters: the gradient of each cluster's log-likelihood."""
        up, down = self._logit_derivatives(parameters)
        by_cluster = group_sum_matrix(clusters, int(clusters.max()) + 1)
        slopes = by_cluster @ (self.values * -(up + down)[:, None])
        above, below = (csc_array((side, (clusters, self.levels))) for side in (up, down))
        return hstack([csc_array(slopes), above[:, :-1] + below[:, 1:]], format="csc")

    def hessian(self, parameters: Floats) -> Floats:
        upper, lower, widths = self._logits(parameters)
        up, down = expit(upper) * expit(-upper), expit(lower) * expit(-lower)
        above, below = self.values * up[:, None], self.values * down[:, None]
        mixed = -(self.by_level @ above)[:-1] - (self.by_level @ below)[1:]
        coupling = self.sizes / (2 * np.sinh(widths / 2)) ** 2
        own = (self.by_level @ up + coupling)[:-1] + (self.by_level @ down + coupling)[1:]
        thresholds = np.diag(own) - np.diag(coupling[1:-1], 1) - np.diag(coupling[1:-1], -1)
        return -np.block([[self.values.T @ (above + below), mixed.T], [mixed, thresholds]])

    def _logit_derivatives(self, parameters: Floats) -> tuple[Floats, Floats]:
        """The derivatives of each observation's log-likelihood by its upper and lower logit."""
        upper, lower, widths = self._logits(parameters)
        width_term = (1 / np.expm1(widths))[self.levels]
        return expit(-upper) + width_term, -expit(lower) - width_term

    def _logits(self, parameters: Floats) -> tuple[Floats, Floats, Floats]:
        """Each observation's upper and lower logit, and each rank's width."""
        edges = np.concatenate([[-np.inf], parameters[self.terms :], [np.inf]])
        effects = self.values @ parameters[: self.terms]
        return edges[self.levels + 1] - effects, edges[self.levels] - effects, np.diff(edges)


def fit_ordinal(
    levels: Integers, terms: pd.DataFrame, clusters: Integers, start: Floats | None = None
) -> Fit:
    """Fit ranks, numbered from 0 with none missing, on terms that are not collinear."""
    values = terms.to_numpy(float)
    # Unlike a standard deviation, this suits a rare term, and one with a runaway output.
    deviations = np.abs(values - np.median(values, axis=0))
    spreads = deviations.sum(axis=0) / np.count_nonzero(deviations, axis=0)
    model = CumulativeLogit(levels, values / spreads)
    thresholds = logit(model.sizes.cumsum()[:-1] / len(levels))
    scales = np.concatenate([spreads, np.ones(len(thresholds))])
    start = np.concatenate([np.zeros(len(spreads)), thresholds]) if start is None else start
    with np.errstate(all="ignore"):
        estimates = maximise(model, start * scales)
        covariance = _covariance(model, estimates, terms.columns)
        scores, count = model.cluster_gradients(estimates, clusters), clusters.max() + 1
        sandwich = covariance @ (scores.T @ scores).toarray() @ covariance * count / (count - 1)
    plain, clustered = (np.sqrt(np.diag(matrix)) / scales for matrix in (covariance, sandwich))
    return Fit(estimates / scales, plain, clustered, model.value(estimates))


def _covariance(model: CumulativeLogit, parameters: Floats, names: pd.Index) -> Floats:
    """The inverse of the information, if the search did end at a maximum."""
    curvatures, directions = np.linalg.eigh(-model.hessian(parameters))
    if curvatures[0] > MIN_CURVATURE * len(model.levels):
        covariance = directions / curvatures @ directions.T
        slopes, thresholds = np.split(covariance @ model.gradient(parameters), [len(names)])
        if np.abs(np.concatenate([model.values @ slopes, thresholds])).max() < STEP_TOLERANCE:
            return covariance
    culprit = names[int(np.abs(directions[: len(names), 0]).argmax())] if len(names) else "a term"
    raise NotComputable(
        f"It does not converge: the estimate of {culprit} grows without bound, "
        "as it does when a term separates the ranks.",
        f"Add judgements, or list its terms without {culprit} under [human.models].",
    )
