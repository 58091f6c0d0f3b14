"""Corpus scores on parts of a corpus: by article, by domain and by reference length."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from mtassay.core.arrays import Integers
from mtassay.statistics.score_matrix import ScoreMatrix
from mtassay.statistics.units import NO_GROUP, group_sum_matrix

LENGTH_STARTS = (0, 10, 20, 30, 40, 50, 60)


def article_scores(matrix: ScoreMatrix) -> pd.DataFrame:
    codes, first_rows = np.unique(matrix.articles, return_index=True)
    parts = matrix.segments[["corpus", "article"]].iloc[first_rows[codes != NO_GROUP]]
    return _score_parts(matrix, matrix.articles, parts.rename(columns={"corpus": "member_corpus"}))


def domain_scores(matrix: ScoreMatrix) -> pd.DataFrame:
    codes, domains = pd.factorize(matrix.segments["domain"])
    return _score_parts(matrix, codes, pd.DataFrame({"domain": domains}))


def length_scores(matrix: ScoreMatrix) -> pd.DataFrame:
    codes = band_of(matrix.reference_words, LENGTH_STARTS)
    return _score_parts(matrix, codes, bands(LENGTH_STARTS))


def bands(starts: Sequence[int]) -> pd.DataFrame:
    """The bands of whole numbers that begin at `starts`, named as 4, 5-9 and 10+."""
    names = [
        str(start) if start + 1 == after else f"{start}-{after - 1}"
        for start, after in pairwise(starts)
    ]
    return pd.DataFrame({"band": [*names, f"{starts[-1]}+"], "band_start": starts})


def band_of(values: Integers, starts: Sequence[int]) -> Integers:
    return np.searchsorted(starts, values, side="right") - 1


def _score_parts(matrix: ScoreMatrix, codes: Integers, parts: pd.DataFrame) -> pd.DataFrame:
    """Score each system on each part where it has segments. `codes` gives each segment's part."""
    members = group_sum_matrix(codes, len(parts))
    counts = (members @ matrix.scored.T).T.astype(np.intp)
    scores = [
        matrix.metric.corpus_scores((members @ statistics)[count > 0])
        for statistics, count in zip(matrix.statistics, counts, strict=True)
        if count.any()
    ]
    systems, columns = np.nonzero(counts)
    return parts.take(columns).assign(
        system=matrix.systems["system"].array.take(systems),
        score=np.concatenate([[], *scores]),
        segments=counts[systems, columns],
    )
