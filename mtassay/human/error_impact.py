"""Estimates how much each error class worsens a human rank, by ordinal regression.

It fits a full model, one reduced by backward elimination, and the user's own, and tabulates them.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy.special import ndtr, stdtr, stdtrit

from mtassay.core.errors import NotComputable
from mtassay.human.ordinal_regression import Fit, fit_ordinal
from mtassay.human.settings import TERMS
from mtassay.statistics.resampling import INTERVAL_QUANTILES

FULL, REDUCED = "full", "reduced"
MIN_SEGMENTS = 10
MIN_RANKS_PER_PARAMETER = 5
MAX_LEVELS = 1000
# A term is aliased if the others leave less than this share of its variance unexplained.
ALIASED = 1e-10
_REMEDY = "Add judgements."


@dataclass(frozen=True)
class Model:
    name: str
    terms: list[str]
    fit: Fit
    # Terms left out: those that others determine, that never vary, and that were not significant.
    aliased: list[str]
    absent: list[str]
    eliminated: list[str] = field(default_factory=list)


class RankRegression:
    """Ordinal models of ranks on error shares: each class's count over the reference's length.

    `ranks` has the columns corpus, segment, rank and TERMS.
    """

    def __init__(self, ranks: pd.DataFrame) -> None:
        if ranks.empty:
            raise NotComputable(
                "There are no human ranks, nor scores of two systems on one segment, "
                "to show which errors people mind.",
                "Add them to judgements.csv.",
            )
        ranks = ranks.dropna(subset=list(TERMS))
        if ranks.empty:
            raise NotComputable(
                "No ranked translation has error counts.",
                "Judge two or more engines on segments that have a reference.",
            )
        self.shares = ranks[list(TERMS)]
        self.ranks, self.levels = np.unique(ranks["rank"].to_numpy(int), return_inverse=True)
        self.clusters = ranks.groupby(["corpus", "segment"]).ngroup().to_numpy().astype(np.intp)
        self.segments = int(self.clusters.max()) + 1
        if len(self.ranks) == 1:
            raise NotComputable("Every engine's rank is the same.", _REMEDY)
        if len(self.ranks) > MAX_LEVELS:
            raise NotComputable(
                f"There are over {MAX_LEVELS:,} different ranks.",
                "If they are scores, name their column score.",
            )
        if self.segments < MIN_SEGMENTS:
            raise NotComputable(
                f"Too few judgements for a model of ranks: it needs {MIN_SEGMENTS} segments, "
                f"and has {self.segments}.",
                _REMEDY,
            )

    def models(
        self, user_models: Mapping[str, Sequence[str]], alpha: float
    ) -> Iterator[Model | NotComputable]:
        """The full model, the reduced one and the user's own, or why one cannot be fitted."""
        for name, terms in {FULL: TERMS, **user_models}.items():
            try:
                model = self.model(name, terms)
                yield model
                if name == FULL and REDUCED not in user_models:
                    yield self.reduced(model, alpha)
            except NotComputable as error:
                yield NotComputable(
                    f"The model '{name}' has no estimates. {error.reason}", error.remedy
                )

    def model(self, name: str, terms: Sequence[str]) -> Model:
        # `exa` (exact match) goes last, so it is the one dropped and errors are compared with it.
        wanted = sorted(dict.fromkeys(map(str.casefold, terms)), key="exa".__eq__)
        absent = [term for term in wanted if np.ptp(self.shares[term].to_numpy()) == 0]
        varying = [term for term in wanted if term not in absent]
        if not varying:
            raise NotComputable("None of its terms varies.", _REMEDY)
        kept = _independent_terms(self.shares[varying])
        needed = MIN_RANKS_PER_PARAMETER * (len(kept) + len(self.ranks) - 1)
        if len(self.levels) < needed:
            reason = f"Too few judgements: it needs {needed} ranks, and has {len(self.levels)}."
            raise NotComputable(reason, _REMEDY)
        aliased = [term for term in varying if term not in kept]
        fit = fit_ordinal(self.levels, self.shares[kept], self.clusters)
        return Model(name, kept, fit, aliased, absent)

    def reduced(self, model: Model, alpha: float) -> Model:
        """Remove the weakest term until every one is significant by both standard errors."""
        model = replace(model, name=REDUCED)
        while model.terms:
            tests = self.effects(model)
            p_values = np.maximum(tests["p_value"], tests["clustered_p_value"])
            if p_values[weakest := int(p_values.argmax())] < alpha:
                break
            terms = model.terms.copy()
            eliminated = [*model.eliminated, terms.pop(weakest)]
            start = np.delete(model.fit.estimates, weakest)
            fit = fit_ordinal(self.levels, self.shares[terms], self.clusters, start)
            model = replace(model, terms=terms, fit=fit, eliminated=eliminated)
        return model

    def effects(self, model: Model) -> dict[str, np.ndarray]:
        columns = _estimates(model.fit, slice(len(model.terms)))
        estimates, errors, clustered = columns.values()
        df = self.segments - 1
        low, high = estimates + np.outer(stdtrit(df, INTERVAL_QUANTILES), clustered)
        return columns | {
            "term": np.array(model.terms),
            "p_value": 2 * ndtr(-np.abs(estimates / errors)),
            "clustered_p_value": 2 * stdtr(df, -np.abs(estimates / clustered)),
            "ci_low": low,
            "ci_high": high,
        }

    def thresholds(self, model: Model) -> dict[str, object]:
        names = [f"{better}|{worse}" for better, worse in pairwise(self.ranks)]
        estimates = _estimates(model.fit, slice(len(model.terms), None))
        return {"threshold": names, "rank": self.ranks[:-1], **estimates}

    def summary(self, model: Model) -> dict[str, object]:
        lists = ("terms", "aliased", "absent", "eliminated")
        sizes = np.bincount(self.levels)
        return {
            **{name: [", ".join(getattr(model, name)) or None] for name in lists},
            "ranks": len(self.levels),
            "segments": self.segments,
            "log_likelihood": model.fit.log_likelihood,
            "null_log_likelihood": sizes @ np.log(sizes / len(self.levels)),
            "aic": 2 * (len(model.fit.estimates) - model.fit.log_likelihood),
        }


def _estimates(fit: Fit, part: slice) -> dict[str, np.ndarray]:
    return {
        "estimate": fit.estimates[part],
        "std_error": fit.errors[part],
        "clustered_std_error": fit.clustered_errors[part],
    }


def _independent_terms(shares: pd.DataFrame) -> list[str]:
    """Drop each term that is a linear function of the terms before it."""
    correlations = np.atleast_2d(np.corrcoef(shares.to_numpy(), rowvar=False))
    kept: list[int] = []
    for index in range(len(correlations)):
        shared = correlations[kept, index]
        if 1 - shared @ np.linalg.solve(correlations[np.ix_(kept, kept)], shared) > ALIASED:
            kept.append(index)
    return shares.columns[kept].tolist()
