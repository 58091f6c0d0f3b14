"""Numbers articles, and sums rows into resampling units: articles if enough, else segments."""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
import pandas as pd
from scipy.sparse import csc_array

from mtassay.core.arrays import Flags, Floats, Integers
from mtassay.statistics.resampling import MAX_UNITS, seeded_permutation

MIN_ARTICLES = 20
NO_GROUP = -1


def article_codes(segments: pd.DataFrame) -> Integers:
    """Number the rows' articles, with -1 for none. Those of different corpora are distinct."""
    codes, names = pd.factorize(segments["article"])
    if "corpus" not in segments:
        return codes
    named = codes != NO_GROUP
    corpora, _ = pd.factorize(segments["corpus"])
    codes[named], _ = pd.factorize((corpora * len(names) + codes)[named])
    return codes


def group_sum_matrix(groups: Integers, count: int) -> csc_array:
    """The matrix that sums rows by their group, leaving out those of group -1."""
    grouped = groups != NO_GROUP
    starts = np.concatenate([[0], np.cumsum(grouped)])
    return csc_array((np.ones(starts[-1]), groups[grouped], starts), shape=(count, len(groups)))


@dataclass(frozen=True)
class Units:
    name: Literal["article", "segment"]
    members: csc_array

    @classmethod
    def of(cls, articles: Integers, used: Flags | None = None) -> Self:
        """Divide rows by their `article_codes`. Rows that are not `used` are ignored entirely."""
        rows = np.arange(len(articles)) if used is None else np.flatnonzero(used)
        codes = articles[rows]
        by_article = np.count_nonzero(np.bincount(codes[codes != NO_GROUP])) >= MIN_ARTICLES
        if by_article:
            # A row with no article is a unit of its own.
            units, _ = pd.factorize(np.where(codes == NO_GROUP, -1 - rows, codes))
        else:
            units = np.arange(len(rows))
        count = int(units.max(initial=-1)) + 1
        if count > MAX_UNITS:
            units = seeded_permutation(count)[units] % MAX_UNITS
        groups = np.full(len(articles), NO_GROUP)
        groups[rows] = units
        members = group_sum_matrix(groups, min(count, MAX_UNITS))
        return cls("article" if by_article else "segment", members)

    def totals(self, statistics: Floats) -> Floats:
        """Sum rows × statistics into units × statistics."""
        return self.members @ statistics

    @property
    def rows(self) -> int:
        """How many rows are in use."""
        return self.members.nnz
