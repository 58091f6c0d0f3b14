"""Fits TERp's edit costs to pairs of a better and a worse translation.

The alignment depends on the costs. So each translation is aligned under a few contrasting sets of
costs, and under any other set its cost is taken to be that of the cheapest of those alignments.
"""

import numpy as np
from msgspec.structs import astuple
from scipy.optimize import minimize
from scipy.special import expit, log_expit

from mtassay.core.arrays import Floats, Integers
from mtassay.diagnosis.error_classes import count_classes
from mtassay.metrics.batch import Batch
from mtassay.metrics.edits.pairs import Pairs
from mtassay.metrics.edits.weighted_beam import CLASSES
from mtassay.metrics.lexical.terp import alignments
from mtassay.metrics.matching.words import TerpWords
from mtassay.metrics.settings import EditCosts, MatchingSettings

KINDS = EditCosts.__struct_fields__
# TERp-A, TER with stems, cheap shifts, and cheap substitutions.
CANDIDATE_COSTS = (
    EditCosts(),
    EditCosts(mis=1, ext=1, lex=1, inf=0.5, reo=1, syn=0.5),
    EditCosts(mis=1, ext=0.25, lex=0.9, inf=0.2, reo=0.25, syn=0.2),
    EditCosts(mis=1, ext=0.25, lex=0.5, inf=0.25, reo=0.75, syn=0.25),
)
TERP_A = np.array(astuple(EditCosts()))
# A weak prior towards TERp-A's proportions decides the costs that the pairs do not.
PRIOR = 0.1
# Above zero, so that the costs always have proportions.
MIN_WEIGHT = 1e-6
DECIMALS = 2
STEP = 10**-DECIMALS
# A free edit would let the alignment use it for everything.
MIN_COST = 0.05
_OPTIMISER = {"method": "L-BFGS-B", "jac": True, "options": {"maxfun": 40, "ftol": 1e-7}}


class CostFitter:
    def __init__(self, batch: Batch, settings: MatchingSettings, language: str) -> None:
        pairs = Pairs.of(batch)
        lengths = np.maximum(1, pairs.mean(TerpWords.of(batch).tokens.lengths[pairs.references]))
        counts, remainders = [], []
        for costs in CANDIDATE_COSTS:
            aligned = alignments(batch, settings, language, costs)
            counts.append(count_classes(batch, aligned)[:, list(map(CLASSES.index, KINDS))])
            remainders.append(pairs.least(aligned.costs) - counts[-1] @ astuple(costs))
        # Translations × candidates × KINDS. Paraphrases are apart: their table fixes their cost.
        self.shares = np.stack(counts, axis=1) / lengths[:, None, None]
        self.paraphrases = np.stack(remainders, axis=1) / lengths[:, None]

    def fit(self, better: Integers, worse: Integers) -> EditCosts:
        """Costs of at most 1, by logistic regression of each pair on its difference in cost."""
        bounds = [(MIN_WEIGHT, None)] * len(KINDS)
        weights = minimize(self._loss, TERP_A, (better, worse), bounds=bounds, **_OPTIMISER).x
        return _keep_classes_usable(EditCosts(*(weights / weights.max()).round(DECIMALS).tolist()))

    def _loss(self, weights: Floats, better: Integers, worse: Integers) -> tuple[float, Floats]:
        # `fit` scales the greatest weight to a cost of 1, so paraphrase costs are multiplied by it.
        rows, top = np.arange(len(self.shares)), weights.argmax()
        options = (self.shares.reshape(-1, len(KINDS)) @ weights).reshape(len(rows), -1)
        options += self.paraphrases * weights[top]
        chosen = rows, options.argmin(axis=1)
        scores = options[chosen]
        margins = scores[worse] - scores[better]
        p_wrong = expit(-margins)
        slopes = np.bincount(better, p_wrong, len(rows)) - np.bincount(worse, p_wrong, len(rows))
        gradient = slopes @ self.shares[chosen]
        gradient[top] += slopes @ self.paraphrases[chosen]
        deviation = weights - TERP_A * (weights @ TERP_A) / (TERP_A @ TERP_A)
        loss = PRIOR * deviation @ deviation / 2 - log_expit(margins).sum()
        return loss, gradient + PRIOR * deviation


def _keep_classes_usable(costs: EditCosts) -> EditCosts:
    """Keep each edit cheaper than its alternative, or its error class would never occur."""
    mis, ext, lex, reo = (max(MIN_COST, c) for c in (costs.mis, costs.ext, costs.lex, costs.reo))
    lex, reo = (min(cost, mis + ext - STEP) for cost in (lex, reo))
    inf, syn = (min(cost, lex - STEP) for cost in (costs.inf, costs.syn))
    return EditCosts(*(round(cost, DECIMALS) for cost in (mis, ext, lex, inf, reo, syn)))
