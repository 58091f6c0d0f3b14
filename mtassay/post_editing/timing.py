"""What post-editing saves, and what its time goes with. Translators differ far more than engines
do, so each is compared only with themselves."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd
from scipy.special import ndtri, stdtr, stdtrit

from mtassay.core.errors import NotComputable
from mtassay.post_editing.effort import OK, POST_EDIT, TRANSLATION
from mtassay.post_editing.summaries import ALL
from mtassay.statistics.resampling import INTERVAL_QUANTILES
from mtassay.statistics.score_matrix import ScoreMatrix
from mtassay.statistics.units import MIN_ARTICLES

FEWEST_TIMES = 5
EFFORT_MEASURES = ("levenshtein", "word_levenshtein", "hter")
OUTCOMES = ("seconds", "seconds_per_word")
_TOLERANCE = 1e-9
# Fieller's factor for the variance of a rank correlation after Fisher's transformation.
_RANK_VARIANCE = 1.06


def time_savings(work: pd.DataFrame) -> pd.DataFrame:
    timed = _timed(work)
    scratch, edited = (timed[timed["task"] == task] for task in (TRANSLATION, POST_EDIT))
    if min(len(scratch), len(edited)) < FEWEST_TIMES:
        raise NotComputable(
            f"Comparing post-editing with translating needs {FEWEST_TIMES} timed segments of each.",
            "Give a post-edit and a reference as tables with a column of seconds.",
        )
    return pd.DataFrame(
        {"system": name, **_saving(pd.concat([own, scratch]))}
        for name, own in [(ALL, edited), *edited.groupby("origin")]
    )


def _saving(rows: pd.DataFrame) -> dict[str, object]:
    """Least squares of log seconds on the task and log words, with a level for each translator."""
    edited = rows["task"] == POST_EDIT
    named = rows["translator"].notna()
    within = bool(edited[named].groupby(rows["translator"][named]).nunique().eq(2).any())
    people = _people(rows) if within else np.zeros(len(rows), np.intp)
    table = _centred(
        np.column_stack([np.log(rows["seconds"]), edited, np.log(rows["words"])]), people
    )
    seconds, design = table[:, 0], table[:, 1:]
    inverse = np.linalg.pinv(design.T @ design, _TOLERANCE)
    effects = inverse @ design.T @ seconds
    # One person's segments of one article are alike, so they count together where enough do.
    sittings = rows.groupby(["corpus", "article", "translator"], dropna=False).ngroup().to_numpy()
    clusters = sittings if sittings.max() + 1 >= MIN_ARTICLES else np.arange(len(rows))
    influence = np.bincount(clusters, (design @ inverse[0]) * (seconds - design @ effects))
    count, free = len(influence), len(rows) - people.max() - 1 - design.shape[1]
    correction = count / (count - 1) * (len(rows) - 1) / free if free > 0 else np.nan
    error, freedom = np.sqrt(correction * (influence @ influence)), min(count - 1, free)
    high, low = effects[0] + error * stdtrit(freedom, INTERVAL_QUANTILES)
    return {
        "post_edited_segments": edited.sum(),
        "translated_segments": (~edited).sum(),
        "saving": -100 * np.expm1(effects[0]),
        "saving_low": -100 * np.expm1(low),
        "saving_high": -100 * np.expm1(high),
        "p_value": 2 * stdtr(freedom, -abs(effects[0]) / max(error, _TOLERANCE)),
        "within_translators": within,
    }


def time_correlations(work: pd.DataFrame, sheets: Iterable[ScoreMatrix]) -> pd.DataFrame:
    rows = _timed(work[work["task"] == POST_EDIT])
    if len(rows) < FEWEST_TIMES:
        raise NotComputable(
            f"Relating time to effort needs {FEWEST_TIMES} timed segments of post-editing.",
            "Give a post-edit as a table with a column of seconds.",
        )
    people = _people(rows)
    return pd.DataFrame(
        {"outcome": outcome, "reference": reference, "predictor": name}
        | _correlation(rows[outcome].to_numpy(), values, people)
        for reference, name, values in _predictors(rows, sheets)
        for outcome in OUTCOMES
        if np.isfinite(values).sum() >= FEWEST_TIMES
    )


def _predictors(
    rows: pd.DataFrame, sheets: Iterable[ScoreMatrix]
) -> Iterator[tuple[str, str, np.ndarray]]:
    for name in EFFORT_MEASURES:
        yield POST_EDIT, name, rows[name].to_numpy(float)
    wanted = pd.MultiIndex.from_frame(rows[["corpus", "segment"]])
    for sheet in sheets:
        systems = pd.Index(sheet.names).get_indexer(pd.Index(rows["parent"]))
        segments = pd.MultiIndex.from_frame(sheet.segments[["corpus", "segment"]]).get_indexer(
            wanted
        )
        values = np.where(systems >= 0, sheet.scores[systems, segments], np.nan)
        yield sheet.reference, sheet.metric.name, values


def _correlation(times: np.ndarray, values: np.ndarray, people: np.ndarray) -> dict[str, object]:
    """Spearman's correlation, once each translator's mean rank is taken out."""
    known = np.isfinite(values)
    ranks = pd.DataFrame({"times": times[known], "values": values[known]}).rank().to_numpy()
    freedom = int(known.sum()) - len(set(people[known])) - 1
    with np.errstate(divide="ignore", invalid="ignore"):
        rho = np.corrcoef(_centred(ranks, people[known]).T)[0, 1]
        margin = ndtri(INTERVAL_QUANTILES) * np.sqrt(np.divide(_RANK_VARIANCE, freedom - 1))
        low, high = np.tanh(np.arctanh(rho) + margin)
        return {
            "timed_segments": known.sum(),
            "spearman": rho,
            "spearman_low": low,
            "spearman_high": high,
            "p_value": 2 * stdtr(freedom, -abs(rho) * np.sqrt(freedom / (1 - rho**2))),
            "pooled_spearman": np.corrcoef(ranks.T)[0, 1],
        }


def _timed(work: pd.DataFrame) -> pd.DataFrame:
    return work[(work["timing"] == OK) & (work["words"] > 0)]


def _people(rows: pd.DataFrame) -> np.ndarray:
    return pd.factorize(rows["translator"], use_na_sentinel=False)[0]


def _centred(table: np.ndarray, groups: np.ndarray) -> np.ndarray:
    return table - pd.DataFrame(table).groupby(groups).transform("mean").to_numpy()
