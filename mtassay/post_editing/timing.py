"""Estimates the time that post-editing saves, and how time correlates with effort and metrics.

Translators differ far more than engines do, so each is compared only with themselves.
"""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd
from scipy.special import ndtri, stdtr, stdtrit

from mtassay.core.errors import NotComputable
from mtassay.post_editing.effort import OK, POST_EDIT, TRANSLATION
from mtassay.post_editing.summaries import ALL
from mtassay.statistics.correlations import correlation_p_value
from mtassay.statistics.resampling import INTERVAL_QUANTILES
from mtassay.statistics.score_matrix import ScoreMatrix, segment_rows
from mtassay.statistics.units import MIN_ARTICLES

MIN_TIMED_SEGMENTS = 5
EFFORT_MEASURES = ("levenshtein", "word_levenshtein", "hter")
OUTCOMES = ("seconds", "seconds_per_word")
_TOLERANCE = 1e-9
# Fieller's factor for the variance of a rank correlation after Fisher's transformation.
_RANK_VARIANCE = 1.06


def time_savings(work: pd.DataFrame) -> pd.DataFrame:
    timed = _timed_rows(work)
    scratch, edited = (timed[timed["task"] == task] for task in (TRANSLATION, POST_EDIT))
    if min(len(scratch), len(edited)) < MIN_TIMED_SEGMENTS:
        raise NotComputable(
            f"Comparing post-editing with translating needs {MIN_TIMED_SEGMENTS} timed "
            "segments of each.",
            "Give a post-edit and a reference as tables with a column of seconds.",
        )
    return pd.DataFrame(
        {"system": name, **_fit_saving(pd.concat([own, scratch]))}
        for name, own in [(ALL, edited), *edited.groupby("origin")]
    )


def _fit_saving(rows: pd.DataFrame) -> dict[str, object]:
    """Regress log seconds on the task and log words, with an intercept for each translator."""
    from statsmodels.regression.linear_model import OLS

    edited = rows["task"] == POST_EDIT
    named = rows["translator"].notna()
    within = bool(edited[named].groupby(rows["translator"][named]).nunique().eq(2).any())
    translators = _translator_codes(rows) if within else np.zeros(len(rows), np.intp)
    # Subtracting each translator's means gives the same fit as a column for each translator.
    seconds, task, words = _subtract_group_means(
        np.column_stack([np.log(rows["seconds"]), edited, np.log(rows["words"])]), translators
    ).T
    design = np.column_stack([task, words] if np.ptp(words) > _TOLERANCE else [task])
    # One person's segments of one article are correlated, so they are clusters if there are enough.
    sittings = rows.groupby(["corpus", "article", "translator"], dropna=False).ngroup().to_numpy()
    clusters = sittings if sittings.max() + 1 >= MIN_ARTICLES else np.arange(len(rows))
    fit = OLS(seconds, design).fit(
        cov_type="cluster", cov_kwds={"groups": clusters, "use_correction": False}
    )
    # The usual small-sample correction, which must count the means as well as the two slopes.
    count, residual_df = clusters.max() + 1, len(rows) - (translators.max() + 1) - 2
    correction = count / (count - 1) * (len(rows) - 1) / residual_df if residual_df > 0 else np.nan
    effect, error = fit.params[0], fit.bse[0] * np.sqrt(correction)
    df = min(count - 1, residual_df)
    high, low = effect + error * stdtrit(df, INTERVAL_QUANTILES)
    return {
        "post_edited_segments": edited.sum(),
        "translated_segments": (~edited).sum(),
        "saving": -100 * np.expm1(effect),
        "saving_low": -100 * np.expm1(low),
        "saving_high": -100 * np.expm1(high),
        "p_value": 2 * stdtr(df, -abs(effect) / max(error, _TOLERANCE)),
        "within_translators": within,
    }


def time_correlations(work: pd.DataFrame, matrices: Iterable[ScoreMatrix]) -> pd.DataFrame:
    rows = _timed_rows(work[work["task"] == POST_EDIT])
    if len(rows) < MIN_TIMED_SEGMENTS:
        raise NotComputable(
            f"Relating time to effort needs {MIN_TIMED_SEGMENTS} timed segments of post-editing.",
            "Give a post-edit as a table with a column of seconds.",
        )
    translators = _translator_codes(rows)
    return pd.DataFrame(
        {"outcome": outcome, "reference": reference, "predictor": name}
        | _correlation(rows[outcome].to_numpy(), values, translators)
        for reference, name, values in _predictors(rows, matrices)
        for outcome in OUTCOMES
        if np.isfinite(values).sum() >= MIN_TIMED_SEGMENTS
    )


def _predictors(
    rows: pd.DataFrame, matrices: Iterable[ScoreMatrix]
) -> Iterator[tuple[str, str, np.ndarray]]:
    for name in EFFORT_MEASURES:
        yield POST_EDIT, name, rows[name].to_numpy(float)
    for matrix in matrices:
        systems = pd.Index(matrix.names).get_indexer(pd.Index(rows["parent"]))
        segments = segment_rows(rows, matrix.segments)
        values = np.where(systems >= 0, matrix.scores[systems, segments], np.nan)
        yield matrix.reference, matrix.metric.name, values


def _correlation(
    times: np.ndarray, values: np.ndarray, translators: np.ndarray
) -> dict[str, object]:
    """Spearman's correlation, once each translator's mean rank is taken out."""
    known = np.isfinite(values)
    ranks = pd.DataFrame({"times": times[known], "values": values[known]}).rank().to_numpy()
    df = int(known.sum()) - len(set(translators[known])) - 1
    with np.errstate(divide="ignore", invalid="ignore"):
        rho = np.corrcoef(_subtract_group_means(ranks, translators[known]).T)[0, 1]
        margin = ndtri(INTERVAL_QUANTILES) * np.sqrt(np.divide(_RANK_VARIANCE, df - 1))
        low, high = np.tanh(np.arctanh(rho) + margin)
        return {
            "timed_segments": known.sum(),
            "spearman": rho,
            "spearman_low": low,
            "spearman_high": high,
            "p_value": correlation_p_value(rho, df),
            "pooled_spearman": np.corrcoef(ranks.T)[0, 1],
        }


def _timed_rows(work: pd.DataFrame) -> pd.DataFrame:
    return work[(work["timing"] == OK) & (work["words"] > 0)]


def _translator_codes(rows: pd.DataFrame) -> np.ndarray:
    return pd.factorize(rows["translator"], use_na_sentinel=False)[0]


def _subtract_group_means(table: np.ndarray, groups: np.ndarray) -> np.ndarray:
    return table - pd.DataFrame(table).groupby(groups).transform("mean").to_numpy()
