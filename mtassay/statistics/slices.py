"""Corpus scores on parts of a corpus: its articles, its domains and its bands of length."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from mtassay.core.arrays import Integers
from mtassay.statistics.score_matrix import ScoreMatrix
from mtassay.statistics.units import NO_GROUP, group_sum_matrix

LENGTH_STARTS = (0, 10, 20, 30, 40, 50, 60)


def article_scores(sheet: ScoreMatrix) -> pd.DataFrame:
    codes, first_rows = np.unique(sheet.articles, return_index=True)
    parts = sheet.segments[["corpus", "article"]].iloc[first_rows[codes != NO_GROUP]]
    return _scores(sheet, sheet.articles, parts.rename(columns={"corpus": "member_corpus"}))


def domain_scores(sheet: ScoreMatrix) -> pd.DataFrame:
    codes, domains = pd.factorize(sheet.segments["domain"])
    return _scores(sheet, codes, pd.DataFrame({"domain": domains}))


def length_scores(sheet: ScoreMatrix) -> pd.DataFrame:
    return _scores(sheet, band_of(sheet.reference_words, LENGTH_STARTS), bands(LENGTH_STARTS))


def bands(starts: Sequence[int]) -> pd.DataFrame:
    """The bands of whole numbers that begin at `starts`, named as 4, 5-9 and 10+."""
    names = [
        str(start) if start + 1 == after else f"{start}-{after - 1}"
        for start, after in pairwise(starts)
    ]
    return pd.DataFrame({"band": [*names, f"{starts[-1]}+"], "band_start": starts})


def band_of(values: Integers, starts: Sequence[int]) -> Integers:
    return np.searchsorted(starts, values, side="right") - 1


def _scores(sheet: ScoreMatrix, codes: Integers, parts: pd.DataFrame) -> pd.DataFrame:
    """A row for each system and each of `parts`, which `codes` number, that it has a segment in."""
    members = group_sum_matrix(codes, len(parts))
    counts = (members @ sheet.scored.T).T.astype(np.intp)
    scores = [
        sheet.metric.corpus_scores((members @ statistics)[count > 0])
        for statistics, count in zip(sheet.statistics, counts, strict=True)
        if count.any()
    ]
    systems, places = np.nonzero(counts)
    return parts.take(places).assign(
        system=sheet.systems["system"].array.take(systems),
        score=np.concatenate([[], *scores]),
        segments=counts[systems, places],
    )
