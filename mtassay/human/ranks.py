"""Human ranks, given or derived from scores, and each system's rank counts and share of wins.

It also joins each rank to its translation's error shares, which `error_impact` regresses it on.
"""

import numpy as np
import pandas as pd

from mtassay.human.pairs import SCORE_DECIMALS
from mtassay.human.preferences import Preferences, estimate_row
from mtassay.human.settings import TERMS
from mtassay.statistics.resampling import ratio

_TRANSLATION = ["segment", "system"]


def human_ranks(judgements: pd.DataFrame) -> pd.DataFrame:
    """Rows of segment, system, ranking and rank, for one corpus.

    A segment with no ranking screen ranks its systems by mean score, if it has two or more.
    """
    given = judgements.dropna(subset="rank")[[*_TRANSLATION, "ranking", "rank"]]
    scored = judgements[~judgements["segment"].isin(given["segment"])].dropna(subset="score")
    means = scored.groupby(_TRANSLATION, as_index=False)["score"].mean().round(SCORE_DECIMALS)
    means = means[means["segment"].duplicated(keep=False)]
    ranks = means.groupby("segment")["score"].rank(method="min", ascending=False)
    derived = means[_TRANSLATION].assign(rank=ranks)
    parts = [part for part in (given, derived) if len(part)] or [given]
    return pd.concat(parts, ignore_index=True).reindex(columns=given.columns)


def with_error_shares(ranks: pd.DataFrame, counts: pd.DataFrame) -> pd.DataFrame:
    """Add each class's count over the reference's length; NaN where there are no counts."""
    counts = counts[counts["reference_words"] > 0]
    shares = counts[list(TERMS)].div(counts["reference_words"], axis=0)
    return ranks.merge(counts[_TRANSLATION].join(shares), how="left", on=_TRANSLATION)


def rank_distribution(ranks: pd.DataFrame) -> pd.DataFrame:
    counted = ranks.groupby(["system", "rank"]).size().reset_index(name="occurrences")
    totals = counted.groupby("system")["occurrences"].transform("sum")
    return counted.assign(share=counted["occurrences"] / totals)


def standings(pairs: Preferences, ranks: pd.DataFrame) -> pd.DataFrame:
    """Each system's share of wins, which does not depend on how many were ranked together."""
    mean_ranks = ranks.groupby("system")["rank"].mean()
    mean_scores = pairs.means.groupby("system").mean()
    rows = []
    for index, system in enumerate(pairs.systems):
        own = pairs.where((pairs.a == index) | (pairs.b == index))
        if not len(own):
            continue
        wins = (1 + np.where(own.a == index, own.preference, -own.preference)) / 2
        statistics = np.column_stack([wins, np.ones(len(own))])
        rows.append(
            {"system": system, "pairs": len(own)}
            | estimate_row("win_share", own.clusters, own.row, statistics, ratio)
            | {"mean_rank": mean_ranks.get(system), "mean_score": mean_scores.get(index)}
        )
    return pd.DataFrame(rows)
