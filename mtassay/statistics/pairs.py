"""Chooses the (baseline, system) pairs of engines whose scores are compared segment by segment."""

from collections.abc import Iterator
from itertools import combinations, pairwise

import pandas as pd

from mtassay.statistics.score_matrix import ANALYSED_VERSIONS
from mtassay.statistics.settings import AnalysisSettings

# Of a vendor's two approaches, the older is the baseline. Any others count as newer, by name.
APPROACHES_BY_AGE = ("smt", "nmt", "llm")


def compared_pairs(engines: pd.DataFrame, settings: AnalysisSettings) -> pd.DataFrame:
    """Return rows of baseline, system and why, from the engine versions of a corpus or a group.

    A pair appears once. In a group, a version has the greatest age that it has in any member.
    """
    engines = engines.sort_values(["system", "age"]).drop_duplicates("system", keep="last")
    pairs: dict[frozenset[str], tuple[str, str, str]] = {}
    if len(engines):
        for baseline, system, why in _candidates(engines, settings):
            if baseline != system:
                pairs.setdefault(frozenset((baseline, system)), (baseline, system, why))
    return pd.DataFrame(sorted(pairs.values()), columns=["baseline", "system", "why"])


def _candidates(
    engines: pd.DataFrame, settings: AnalysisSettings
) -> Iterator[tuple[str, str, str]]:
    newest = engines[engines["age"] == 0].sort_values("engine")
    # An engine's name stands for its newest version.
    named = {system: system for system in engines["system"]}
    named |= dict(zip(newest["engine"], newest["system"], strict=True))
    for baseline, system in settings.pairs:
        if baseline in named and system in named:
            yield named[baseline], named[system], "requested"
    recent = engines[engines["age"] < ANALYSED_VERSIONS].sort_values("age", ascending=False)
    for _, versions in recent.groupby("engine")["system"]:
        for older, newer in pairwise(versions):
            yield older, newer, "version"
    for _, vendor_engines in newest.dropna(subset="approach").groupby("vendor"):
        order = map(_approach_order, vendor_engines["approach"])
        by_age = sorted(zip(order, vendor_engines["system"], strict=True))
        for (first, baseline), (second, system) in combinations(by_age, 2):
            if first != second:
                yield baseline, system, "approach"
    baseline = named.get(settings.baseline, newest["system"].iloc[0])
    for system in newest["system"]:
        yield baseline, system, "baseline"


def _approach_order(approach: str) -> tuple[int, str]:
    word = approach.casefold()
    return (*APPROACHES_BY_AGE, word).index(word), word
