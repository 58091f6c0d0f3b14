"""Summarises post-editing speed, effort and quality by engine, translator, article and period.

Translators' scorecards add intervals, and whether each makes more or fewer errors than the rest.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from mtassay.post_editing.effort import BREAK, OK, SECONDS_PER_HOUR
from mtassay.quality.rates import error_rates
from mtassay.quality.scores import per_100_words
from mtassay.statistics.resampling import with_intervals
from mtassay.statistics.units import Clusters, Units

ALL = "all"
# Nobody is called better or worse than the others on fewer segments.
MIN_SEGMENTS = 30
_FREQUENCIES = {"day": "D", "week": "W", "month": "M", "quarter": "Q", "year": "Y"}


def summarise(work: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """A row for each value of `keys`; rows that have none are left out."""
    rows = _summable_columns(work).join(work[keys])
    groups = rows.groupby(keys)
    sums = groups.sum(min_count=1)
    summary = groups.agg(
        segments=("words", "size"),
        timed_segments=("timed_seconds", "count"),
        breaks=("break", "sum"),
        median_seconds=("timed_seconds", "median"),
        median_seconds_per_word=("seconds_per_word", "median"),
        changed_share=("changed", "mean"),
        mean_levenshtein=("levenshtein", "mean"),
        mean_word_levenshtein=("word_levenshtein", "mean"),
        median_hter=("hter", "median"),
    ).assign(
        words=sums["words"],
        seconds=sums["seconds"],
        words_per_hour=SECONDS_PER_HOUR * sums["timed_words"] / sums["timed_seconds"],
        hter=100 * sums["edits"] / sums["edited_words"].where(sums["edited_words"] > 0),
        error_score_before=per_100_words(sums["error_score_before"], sums["own_words_before"]),
    )
    return summary.join(error_rates(work.assign(words=work["own_words"]), keys)).reset_index()


def _summable_columns(work: pd.DataFrame) -> pd.DataFrame:
    timed = work["timing"] == OK
    kept = ["words", "seconds", "levenshtein", "word_levenshtein", "hter", "edits", "edited_words"]
    return work[[*kept, "error_score_before", "own_words_before"]].assign(
        timed_words=work["words"].where(timed),
        timed_seconds=work["seconds"].where(timed),
        seconds_per_word=work["seconds_per_word"].where(timed),
        changed=np.sign(work["levenshtein"]),
        **{"break": work["timing"] == BREAK},
    )


def effort_summary(work: pd.DataFrame) -> pd.DataFrame:
    several = work["corpus"].nunique() > 1
    names = {
        ALL: ALL,
        "engine": work["origin"],
        "translator": work["translator"],
        "article": work["corpus"] + "/" + work["article"] if several else work["article"],
        "period": work["period"].map(str, na_action="ignore"),
    }
    return _by_scope(work, names, [])


def trends(work: pd.DataFrame) -> pd.DataFrame:
    names = {ALL: ALL, "engine": work["engine"], "translator": work["translator"]}
    return _by_scope(work, names, ["period"])


def _by_scope(work: pd.DataFrame, names: Mapping[str, Any], keys: list[str]) -> pd.DataFrame:
    parts = [
        summarise(work.assign(name=name), ["task", "name", *keys]).assign(scope=scope)
        for scope, name in names.items()
    ]
    return pd.concat([part for part in parts if len(part)] or parts, ignore_index=True)


def periods(dates: pd.Series, period: str) -> pd.Series:
    return dates.astype("datetime64[s]").dt.to_period(_FREQUENCIES[period]).dt.start_time


def scorecards(work: pd.DataFrame) -> pd.DataFrame:
    keys = ["translator", "task"]
    cards = summarise(work, keys)
    everyone: dict[object, pd.DataFrame] = dict(iter(work.groupby("task")))
    details = [
        {**_intervals(own), "standing": _standing(translator, everyone[task])}
        for (translator, task), own in work.groupby(keys)
    ]
    return cards.join(pd.DataFrame(details))


def _intervals(own: pd.DataFrame) -> dict[str, float]:
    compared = own["error_score_before"].notna()
    after = own[["error_score", "own_words"]].where(compared)
    sums = _summable_columns(own).join(after)
    columns = ["timed_words", "timed_seconds", "edits", "edited_words"]
    columns += ["error_score", "own_words", "error_score_before", "own_words_before"]
    totals = Units.of(Clusters.of(own)).totals(sums[columns].fillna(0).to_numpy(float))

    def measures(totals: np.ndarray) -> np.ndarray:
        words, seconds, edits, edited, errors, length, errors_before, length_before = totals.T
        change = per_100_words(errors, length) - per_100_words(errors_before, length_before)
        change = change if compared.any() else np.nan * change
        return np.stack([SECONDS_PER_HOUR * words / seconds, 100 * edits / edited, change], -1)

    found = with_intervals(["words_per_hour", "hter", "error_change"], totals, measures)
    # `summarise` already gives these two.
    del found["words_per_hour"], found["hter"]
    return {name: value if np.isfinite(value) else np.nan for name, value in found.items()} | {
        "improved": (own["error_score"] < own["error_score_before"]).sum(),
        "worsened": (own["error_score"] > own["error_score_before"]).sum(),
    }


def _standing(translator: object, task: pd.DataFrame) -> str | None:
    """Return better or worse if the intervals of their and the others' errors do not overlap."""
    sides = task[["error_score", "passed"]].assign(
        words=task["own_words"], own=task["translator"].isin([translator])
    )
    if min(sides["own"].sum(), (~sides["own"]).sum()) < MIN_SEGMENTS:
        return None
    intervals = error_rates(sides, ["own"])[["error_score_low", "error_score_high"]]
    (others_low, others_high), (low, high) = intervals.to_numpy()
    return "worse" if low > others_high else "better" if high < others_low else None
