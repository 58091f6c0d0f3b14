"""Inter- and intra-rater agreement: WMT's kappa for ranks, and Krippendorff's alpha for scores.

Both are computed from sums over each item's judgements, without listing every two of them.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import pyarrow as pa

from mtassay.core.arrays import Floats, Integers
from mtassay.human.pair_texts import PairTexts
from mtassay.human.pairs import A_BETTER, B_BETTER, TIE
from mtassay.human.preferences import NO_RATER, Preferences, estimate_row
from mtassay.statistics.score_matrix import segment_rows
from mtassay.statistics.units import Clusters, group_sum_matrix

type Row = dict[str, object]


def rater_agreement(
    pairs: Preferences, judgements: pd.DataFrame, segments: pd.DataFrame, translations: pa.Table
) -> pd.DataFrame:
    """A row for each kind of repeated judgement. Unnamed raters count as different people."""
    scores = judgements.dropna(subset="score")
    ranked = pairs.where(pairs.ranked)
    if len(ranked):
        # Rating tools show identical outputs once, so a tie between them is nobody's judgement.
        ranked = ranked.where(PairTexts(translations, segments, pairs.systems, {}).differ(ranked))
    return pd.DataFrame([*_rank_rows(ranked), *_score_rows(scores, segments, pairs.clusters)])


def _rank_rows(pairs: Preferences) -> Iterator[Row]:
    """WMT's kappa, on the order of two systems in a segment."""
    items = _factorize(pairs.row, pairs.a, pairs.b)
    repeated = np.bincount(items)[items] > 1
    pairs, items = pairs.where(repeated), items[repeated]
    votes = np.column_stack([pairs.preference == each for each in (TIE, A_BETTER, B_BETTER)])

    def partners(groups: Integers) -> Floats:
        """For each judgement, the others in its group that agree with it, and all the others."""
        tallies = _group_sums(groups, votes)
        return np.column_stack([(tallies * votes).sum(axis=1), tallies.sum(axis=1)]) - 1

    within = partners(_factorize(items, _distinct_raters(pairs.rater)))
    for raters, counts in (("between", partners(items) - within), ("within", within)):
        if (used := counts[:, 1] > 0).any():
            statistics = np.column_stack([counts / 2, votes[:, 0], used])[used]
            agreeing, comparisons = statistics[:, :2].sum(axis=0)
            yield estimate_row("agreement", pairs.clusters, pairs.row[used], statistics, _kappa) | {
                "judgement": "rank",
                "raters": raters,
                "coefficient": "kappa",
                "comparisons": comparisons,
                "observed": agreeing / comparisons,
            }


def _kappa(totals: Floats) -> Floats:
    agreeing, comparisons, ties, judgements = np.moveaxis(totals, -1, 0)
    tied = ties / judgements
    # Which system is a is arbitrary, so by chance either wins equally often.
    chance = tied**2 + (1 - tied) ** 2 / 2
    return (agreeing / comparisons - chance) / (1 - chance)


def _score_rows(scores: pd.DataFrame, segments: pd.DataFrame, clusters: Clusters) -> Iterator[Row]:
    """Krippendorff's interval alpha. Between raters, each rater's first score counts."""
    rows, values = segment_rows(scores, segments), scores["score"].to_numpy(float)
    items = _factorize(rows, pd.factorize(scores["system"])[0])
    own = _factorize(items, _distinct_raters(pd.factorize(scores["rater"])[0]))
    firsts, everything = np.unique(own, return_index=True)[1], np.arange(len(own))
    for raters, groups, chosen in (("between", items, firsts), ("within", own, everything)):
        chosen = chosen[np.bincount(groups[chosen])[groups[chosen]] > 1]
        if len(chosen):
            centred = values[chosen] - values[chosen].mean()
            moments = np.column_stack([np.ones(len(chosen)), centred, centred**2])
            sizes, sums = _group_sums(groups[chosen], moments[:, :2]).T
            disagreement = (centred - sums / sizes) ** 2 * sizes / (sizes - 1)
            statistics = np.column_stack([disagreement, moments])
            yield estimate_row("agreement", clusters, rows[chosen], statistics, _alpha) | {
                "judgement": "score",
                "raters": raters,
                "coefficient": "alpha",
                "comparisons": (sizes - 1).sum() / 2,
                "observed": None,
            }


def _alpha(totals: Floats) -> Floats:
    disagreement, count, total, squares = np.moveaxis(totals, -1, 0)
    variance = (squares - total**2 / count) / (count - 1)
    return 1 - disagreement / count / np.where(variance > 0, variance, np.nan)


def _distinct_raters(raters: Integers) -> Integers:
    """Give each judgement by an unnamed rater a rater number of its own."""
    return np.where(raters == NO_RATER, NO_RATER - np.arange(len(raters)), raters)


def _factorize(*keys: Integers) -> Integers:
    frame = pd.DataFrame(dict(enumerate(keys)))
    return frame.groupby(list(frame), sort=False).ngroup().to_numpy().astype(np.intp)


def _group_sums(groups: Integers, values: np.ndarray) -> Floats:
    """For each row, the sums over its group."""
    return (group_sum_matrix(groups, int(groups.max(initial=0)) + 1) @ values)[groups]
