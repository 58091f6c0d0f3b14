"""Picking the baselines of each engine's newest version, and comparing it with them.

That gives both scores, a paired test of a decline, and the segments that were lost or fell most.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import bdtr

from mtassay.core.corpus import Corpus, System
from mtassay.gate.evidence import rows_of, strongest_shared
from mtassay.gate.settings import GateSettings
from mtassay.statistics.resampling import Alternative, randomisation_test
from mtassay.statistics.score_matrix import ScoreMatrix

# An aligner leaves out a few merged or doubtful sentences of any version; more are a loss.
_UNALIGNED_SHARE = 0.1
# Newly empty segments count as lost if a sign test is significant, or they exceed this share.
_EMPTY_ALPHA = 0.01
_EMPTY_SHARE = 0.01
# A version may unify a few wordings of a repeated source, but not this many.
_STOCK_TEXT_VARIANTS = 5
_RESULT_COLUMNS = (
    *("reference", "metric", "score", "baseline_score", "delta", "segments", "lost_segments"),
    *("unit", "p_raw", "drop", "decimals"),
)


@dataclass(frozen=True)
class Comparison:
    """An engine's newest version, and the baseline that it must not be worse than."""

    system: System
    # "previous" or "pinned".
    against: str
    baseline: System | None


def list_comparisons(corpus: Corpus, settings: GateSettings) -> Iterator[Comparison]:
    engines = corpus.with_role("engine")
    pins = {engine.casefold(): pin.casefold() for engine, pin in settings.baselines.items()}
    by_name = {system.name.casefold(): system for system in engines}
    by_age = {(system.engine, system.age): system for system in engines}
    for newest in (system for system in engines if system.age == 0):
        previous = by_age.get((newest.engine, 1))
        yield Comparison(newest, "previous", previous)
        engine = str(newest.engine).casefold()
        if engine in pins:
            pinned = by_name.get(f"{engine}@{pins[engine]}") or by_name.get(pins[engine])
            yield Comparison(newest, "pinned", pinned)


def compare_versions(
    comparisons: Iterable[Comparison],
    matrices: Sequence[ScoreMatrix],
    segments: pd.DataFrame,
    texts: Callable[[str], pd.Series],
    shown: int,
    named: ScoreMatrix | None = None,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return a row for each comparison, and their worst segments. `texts` are by segment.

    Each is made on the strongest of `matrices` that both versions have, unless they have `named`.
    """
    sources = segments.set_index("segment")
    tests, worst = [], {}
    for comparison in comparisons:
        newest, baseline = comparison.system.name, comparison.baseline and comparison.baseline.name
        test: dict[str, Any] = dict.fromkeys(_RESULT_COLUMNS)
        names = {"system": newest, "baseline": baseline}
        if baseline:
            new, old = texts(newest), texts(baseline)
            articles = sources["article"] if comparison.system.path.is_dir() else None
            lost = lost_segments(new, old, articles)
            test["lost_segments"] = len(lost)
            rows = [{"segment": segment} for segment in lost[:shown]]
            changed = sources.index.isin(new.index[new != old.reindex(new.index, fill_value="")])
            matrix = strongest_shared(matrices, named, (newest, baseline), changed)
            if matrix and (measured := compare_scores(matrix, newest, baseline)):
                test |= measured | {"reference": matrix.reference, "metric": matrix.metric.name}
                fallen = worst_segments(matrix, newest, baseline, shown)
                rows += [row for row in fallen if row["segment"] not in lost[:shown]]
            quoted = {"source": sources["source"], "text": new, "baseline_text": old}
            worst[newest, baseline] = [
                {"score": None, "baseline_score": None, **names, **row, "rank": rank}
                | {name: column.get(row["segment"]) for name, column in quoted.items()}
                for rank, row in enumerate(rows[:shown], 1)
            ]
        engine, against = comparison.system.engine, comparison.against
        tests.append({"engine": engine, "against": against, **names, **test})
    return pd.DataFrame(tests), pd.DataFrame([row for rows in worst.values() for row in rows])


def compare_scores(matrix: ScoreMatrix, system: str, baseline: str) -> dict[str, Any] | None:
    """Both scores on the segments that the two share, and a one-sided test of a decline."""
    point = _point(matrix)
    rows, judged, matrix = rows_of(matrix, system, baseline), matrix.scored, matrix.completed
    shared = np.asarray(matrix.scored[rows].all(axis=0))
    if len(rows) < 2 or not shared.any():
        return None
    ((units, _),) = matrix.pair_units(np.array(rows))
    new, old = (units.totals(matrix.statistics[row]) for row in rows)
    formula = matrix.metric.corpus_scores
    score, baseline_score = formula(np.stack([new.sum(axis=0), old.sum(axis=0)]))
    worse: Alternative = "less" if matrix.metric.higher_is_better else "greater"
    return {
        "score": score,
        "baseline_score": baseline_score,
        "delta": score - baseline_score,
        "segments": int((judged[rows] & shared).sum(axis=1).min()),
        "unit": units.name,
        "p_raw": randomisation_test(new, old, formula, worse),
        "drop": (baseline_score - score) * matrix.direction / point,
        "decimals": matrix.metric.decimals(),
    }


def worst_segments(matrix: ScoreMatrix, system: str, baseline: str, count: int) -> list[dict]:
    """`segment, score, baseline_score` of the segments that fell most, the worst first."""
    new, old = matrix.scores[rows_of(matrix, system, baseline)]
    fall = old - new if matrix.metric.higher_is_better else new - old
    # Short segments swing most, and matter least.
    harm = np.nan_to_num(fall) * np.sqrt(matrix.segments["reference_words"].fillna(1).clip(lower=1))
    order = np.argsort(-harm.to_numpy(float), kind="stable")[:count]
    numbers = matrix.segments["segment"]
    return [
        {"segment": numbers.iloc[at], "score": new[at], "baseline_score": old[at]}
        for at in order[fall[order] > 0]
    ]


def lost_segments(new: pd.Series, old: pd.Series, articles: pd.Series | None) -> list[int]:
    """The segments that `old` translates and `new` does not. All three are indexed by segment.

    `articles` is given where `new` is a folder, whose rows were found by alignment.
    """
    new, old = _without_stock_texts(new, old), _without_stock_texts(old, new)
    had = old.index[old != ""]
    absent = had.difference(new.index)
    if articles is not None and len(absent) <= _UNALIGNED_SHARE * len(had):
        absent = absent[~articles[absent].isin(articles[new.index]).to_numpy()]
    emptied = had.intersection(new.index[new == ""])
    filled = len(old.index[old == ""].intersection(new.index[new != ""]))
    # Language models drop a line now and then, a different one each time. The score counts those.
    by_chance = bdtr(filled, filled + len(emptied), 0.5) > _EMPTY_ALPHA
    if by_chance and len(emptied) - filled <= _EMPTY_SHARE * len(had):
        return sorted(absent)
    return sorted([*absent, *emptied])


def _without_stock_texts(texts: pd.Series, other: pd.Series) -> pd.Series:
    """Empty each text that stands for many different ones, as an error message does."""
    replaced = other.reindex(texts.index).groupby(texts).transform("nunique")
    return texts.mask(replaced >= _STOCK_TEXT_VARIANTS, "")


def _point(matrix: ScoreMatrix) -> float:
    """One percent of the scale. People's differs from corpus to corpus, so it is measured."""
    measured = (
        np.ptp(matrix.scores[matrix.scored]) / 100 if matrix.metric.evidence == "people" else 0
    )
    return float(measured) or matrix.metric.point()
