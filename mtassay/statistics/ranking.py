"""Corpus scores with their intervals, paired tests, and the ranking that follows from them."""

from typing import Any

import numpy as np
import pandas as pd

from mtassay.core.arrays import Flags, Integers
from mtassay.core.errors import NotComputable
from mtassay.statistics.resampling import bootstrap_interval, holm, randomisation_tests
from mtassay.statistics.score_matrix import MIN_COVERAGE, ScoreMatrix, pairs_by_overlap
from mtassay.statistics.units import Units

ESTIMATE = ["score", "ci_low", "ci_high", "segments"]
# Scores that agree to this many decimals share a rank.
RANK_DECIMALS = 9


def system_scores(sheet: ScoreMatrix) -> pd.DataFrame:
    """Each system's score on its own segments."""
    rows = []
    divisions: dict[bytes, Units] = {}
    for row in np.flatnonzero(sheet.coverage).tolist():
        own = sheet.scored[row]
        if (pattern := own.tobytes()) not in divisions:
            divisions = {pattern: Units.of(sheet.articles, own)}
        scores = sheet.scores[row, own]
        rows.append(
            {
                "system": sheet.names[row],
                **_estimate(sheet, row, divisions[pattern]),
                "mean": scores.mean(),
                "sd": scores.std(ddof=1) if len(scores) > 1 else np.nan,
                "coverage": sheet.coverage[row],
                "unit": divisions[pattern].name,
                "own_reference": sheet.own_reference[row],
                "signature": sheet.systems["signature"].iat[row],
            }
        )
    return pd.DataFrame(rows)


def comparisons(sheet: ScoreMatrix, alpha: float) -> pd.DataFrame:
    """A randomisation test of each pair of engines, on the segments that the pair shares."""
    found = [
        record
        for shared, pairs in pairs_by_overlap(sheet.scored[sheet.tested])
        for record in _compare(sheet, shared, sheet.tested[pairs])
    ]
    if not found:
        raise NotComputable(
            f"No two engines have scores on the same segments against {sheet.reference}.",
            "Add a second engine's translation of the same source.",
        )
    found.sort()
    frame = pd.DataFrame(
        found, columns=["system_a", "system_b", "delta", "p_raw", "unit", "segments"]
    )
    frame["p_value"] = holm(frame["p_raw"])
    better = frame["system_a"].where(frame["delta"] * sheet.direction > 0, frame["system_b"])
    frame["winner"] = better.where(frame["p_value"] < alpha)
    return frame


def standings(sheet: ScoreMatrix, scores: pd.DataFrame, tests: pd.DataFrame | None) -> pd.DataFrame:
    """The newest versions, ranked on their common segments, and then those listed apart.

    `scores` and `tests` are this sheet's `system_scores` and, if there are any, `comparisons`.
    """
    newest = sheet.systems["age"].to_numpy() == 0
    ranked = sheet.covering[newest[sheet.covering]]
    common = sheet.scored[ranked].all(axis=0)
    if not common.any():
        ranked = ranked[:0]
    own = {record["system"]: record for record in scores.to_dict("records")}
    units = Units.of(sheet.articles, common)
    places = []
    for row in ranked:
        estimate = own[sheet.names[row]]
        if estimate["segments"] > common.sum():
            estimate = estimate | _estimate(sheet, row, units)
        places.append(estimate)
    apart = [
        own.get(sheet.names[row], _unscored(sheet, row)) | {"note": _why_apart(sheet, row)}
        for row in np.setdiff1d(np.flatnonzero(newest), ranked)
    ]
    columns = ["rank", "system", *ESTIMATE, "tied_with", "coverage", "own_reference", "note"]
    return pd.DataFrame(_ranked(places, sheet.direction, tests) + apart, columns=columns)


def _estimate(sheet: ScoreMatrix, row: int, units: Units) -> dict[str, Any]:
    totals = units.totals(sheet.statistics[row])
    score = float(sheet.metric.corpus_scores(totals.sum(axis=0)))
    low, high = bootstrap_interval(totals, sheet.metric.corpus_scores)
    return dict(zip(ESTIMATE, (score, low, high, units.rows), strict=True))


def _compare(sheet: ScoreMatrix, shared: Flags, pairs: Integers) -> list[tuple]:
    units = Units.of(sheet.articles, shared)
    rows, places = np.unique(pairs, return_inverse=True)
    places = places.reshape(pairs.shape)
    totals = np.stack([units.totals(sheet.statistics[row]) for row in rows])
    scores = sheet.metric.corpus_scores(totals.sum(axis=1))
    p_values = randomisation_tests(totals, places, sheet.metric.corpus_scores)
    names = sheet.names[rows]
    return [
        (names[a], names[b], scores[a] - scores[b], p, units.name, units.rows)
        for (a, b), p in zip(places, p_values, strict=True)
    ]


def _ranked(places: list[dict], direction: int, tests: pd.DataFrame | None) -> list[dict]:
    ties = set()
    if tests is not None:
        undecided = tests[tests["winner"].isna()]
        ties = set(map(frozenset, zip(undecided["system_a"], undecided["system_b"], strict=True)))
    merits = {p["system"]: round(p["score"] * direction, RANK_DECIMALS) for p in places}
    places = sorted(places, key=lambda place: -merits[place["system"]])
    names = [place["system"] for place in places]
    return [
        place
        | {
            "rank": 1 + sum(merit > merits[name] for merit in merits.values()),
            "tied_with": ", ".join(other for other in names if {name, other} in ties) or None,
        }
        for name, place in zip(names, places, strict=True)
    ]


def _unscored(sheet: ScoreMatrix, row: int) -> dict[str, Any]:
    marked = sheet.own_reference[row]
    return {"system": sheet.names[row], "segments": 0, "coverage": 0.0, "own_reference": marked}


def _why_apart(sheet: ScoreMatrix, row: int) -> str:
    if sheet.own_reference[row]:
        return "not ranked: the reference is its own post-edit"
    if sheet.coverage[row] < MIN_COVERAGE:
        corpora, by_any = sheet.segments["corpus"].array, sheet.scored.max(axis=0)
        own, scored = (set(corpora[on].unique()) for on in (sheet.scored[row], by_any))
        if own and (lacking := ", ".join(sorted(scored - own))):
            return f"not ranked: groups pool by name, and none of this name is scored in {lacking}"
        has, possible = sheet.scored[row].sum(), by_any.sum()
        return f"not ranked: scored on {has:,} of {possible:,} segments, under {MIN_COVERAGE:.0%}"
    return "not ranked: no segment is common to all engines"
