"""Fitting TERp's costs to pairs of a better and a worse translation.

Costs change the alignment. So each translation is aligned under a few contrasting costs, and under
any others its cost is taken to be that of the cheapest of those alignments.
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
from mtassay.metrics.matching.words import Words
from mtassay.metrics.settings import EditCosts, MatchingSettings

KINDS = EditCosts.__struct_fields__
# TERp-A, TER with stems, cheap shifts, and cheap substitutions.
ANCHORS = (
    EditCosts(),
    EditCosts(mis=1, ext=1, lex=1, inf=0.5, reo=1, syn=0.5),
    EditCosts(mis=1, ext=0.25, lex=0.9, inf=0.2, reo=0.25, syn=0.2),
    EditCosts(mis=1, ext=0.25, lex=0.5, inf=0.25, reo=0.75, syn=0.25),
)
TERP_A = np.array(astuple(EditCosts()))
# A weak pull towards TERp-A's proportions settles the costs on which the pairs are silent.
PRIOR = 0.1
# Above zero, so that the costs always have proportions.
LEAST_WEIGHT = 1e-6
DECIMALS = 2
STEP = 10**-DECIMALS
# A free edit would let the alignment use it for everything.
LEAST_COST = 0.05
_SEARCH = {"maxfun": 40, "ftol": 1e-7}


class CostFitter:
    def __init__(self, batch: Batch, settings: MatchingSettings, language: str) -> None:
        pairs = Pairs.of(batch)
        lengths = np.maximum(1, pairs.mean(Words.of(batch).tokens.lengths[pairs.references]))
        counts, rests = [], []
        for anchor in ANCHORS:
            aligned = alignments(batch, settings, language, anchor)
            counts.append(count_classes(batch, aligned)[:, list(map(CLASSES.index, KINDS))])
            rests.append(pairs.least(aligned.costs) - counts[-1] @ astuple(anchor))
        # Translations × anchors × KINDS, and the cost of paraphrases, which is their table's.
        self.shares = np.stack(counts, axis=1) / lengths[:, None, None]
        self.paraphrases = np.stack(rests, axis=1) / lengths[:, None]

    def fit(self, better: Integers, worse: Integers) -> EditCosts:
        """Costs of at most 1, by logistic regression of each pair on its difference in cost."""
        bounds = [(LEAST_WEIGHT, None)] * len(KINDS)
        weights = minimize(
            self._loss, TERP_A, (better, worse), "L-BFGS-B", True, bounds=bounds, options=_SEARCH
        ).x
        return _keeping_classes(EditCosts(*(weights / weights.max()).round(DECIMALS).tolist()))

    def _loss(self, weights: Floats, better: Integers, worse: Integers) -> tuple[float, Floats]:
        # The greatest weight will be a cost of 1, which is the paraphrases' scale.
        rows, top = np.arange(len(self.shares)), weights.argmax()
        options = (self.shares.reshape(-1, len(KINDS)) @ weights).reshape(len(rows), -1)
        options += self.paraphrases * weights[top]
        chosen = rows, options.argmin(axis=1)
        scores = options[chosen]
        margins = scores[worse] - scores[better]
        doubts = expit(-margins)
        pulls = np.bincount(better, doubts, len(rows)) - np.bincount(worse, doubts, len(rows))
        gradient = pulls @ self.shares[chosen]
        gradient[top] += pulls @ self.paraphrases[chosen]
        strayed = weights - TERP_A * (weights @ TERP_A) / (TERP_A @ TERP_A)
        return PRIOR * strayed @ strayed / 2 - log_expit(margins).sum(), gradient + PRIOR * strayed


def _keeping_classes(costs: EditCosts) -> EditCosts:
    """An edit that is no cheaper than its alternative is never made, and its class would vanish."""
    mis, ext, lex, reo = (max(LEAST_COST, c) for c in (costs.mis, costs.ext, costs.lex, costs.reo))
    lex, reo = (min(cost, mis + ext - STEP) for cost in (lex, reo))
    inf, syn = (min(cost, lex - STEP) for cost in (costs.inf, costs.syn))
    return EditCosts(*(round(cost, DECIMALS) for cost in (mis, ext, lex, inf, reo, syn)))
