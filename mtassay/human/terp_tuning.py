"""Tunes TERp's costs to human pairs, and cross-validates the gain in agreement with people."""

import numpy as np
from msgspec.structs import asdict, astuple, replace

from mtassay.core.arrays import Floats, Integers
from mtassay.core.errors import NotComputable
from mtassay.human.pair_texts import PairTexts
from mtassay.human.pairs import TIE
from mtassay.human.preferences import Preferences
from mtassay.human.terp_costs import KINDS, CostFitter
from mtassay.metrics.base import Metric
from mtassay.metrics.batch import Batch
from mtassay.metrics.lexical.ter import Ter
from mtassay.metrics.lexical.terp import Terp
from mtassay.metrics.settings import ScoringSettings
from mtassay.statistics.resampling import difference_in, ratio, seeded_permutation, with_intervals
from mtassay.statistics.units import NO_GROUP

# With at most this many articles, each is a fold, so that the gain does not depend on the split.
MAX_FOLDS = 50
MIN_HELD_OUT_ARTICLES = 5
MIN_PAIRS, MIN_SEGMENTS = 100, 10
# Six costs need no more than this, so larger projects are tuned on a sample of their segments.
MAX_PAIRS = 50_000


def tune(
    pairs: Preferences, texts: PairTexts, scoring: ScoringSettings, language: str
) -> tuple[dict[str, object], dict[str, object]]:
    """Return the columns of the tables `tuned_costs` and `tuning`."""
    pairs = _usable_pairs(pairs, texts)
    batch, better, worse = all_pairs = texts.batch(pairs)
    fitter = CostFitter(batch, scoring.matching, language)
    folds, held_out = _folds(pairs)
    tuned, by_fold = np.empty(len(pairs)), []
    for held in (folds == fold for fold in range(folds.max() + 1)):
        fitted = fitter.fit(better[~held], worse[~held])
        terp = Terp(replace(scoring, matching=replace(scoring.matching, costs=fitted)), language)
        tuned[held] = _concordance(terp, *texts.batch(pairs.where(held)))
        by_fold.append(astuple(fitted))

    if tuned.mean() <= 0:
        raise NotComputable(
            "No costs agree with people more often than chance does.",
            "Check that rank 1 and a high score are the best, or add judgements.",
        )
    costs = fitter.fit(better, worse)
    ter, current = (_concordance(metric(scoring, language), *all_pairs) for metric in (Ter, Terp))
    units, ones = pairs.units, np.ones(len(pairs))
    on_ter, on_current = (pairs.by_segment(tuned, ones, other, ones) for other in (ter, current))
    toml_lines = "".join(f"{kind} = {cost}\n" for kind, cost in asdict(costs).items())
    cost_columns: dict[str, object] = {
        "kind": KINDS,
        "cost": astuple(costs),
        "current_cost": astuple(scoring.matching.costs),
        "lowest": np.min(by_fold, axis=0),
        "highest": np.max(by_fold, axis=0),
    }
    return cost_columns, {
        "tuned_tau": tuned.mean(),
        "ter_tau": ter.mean(),
        "current_tau": current.mean(),
        **with_intervals(["gain"], units.totals(on_ter), difference_in(ratio)),
        **with_intervals(["gain_on_current"], units.totals(on_current), difference_in(ratio)),
        "pairs": len(pairs),
        "segments": units.rows,
        "folds": len(by_fold),
        "held_out": held_out,
        "unit": units.name,
        "settings": [f"[scoring.matching.costs]\n{toml_lines}"],
    }


def _usable_pairs(pairs: Preferences, texts: PairTexts) -> Preferences:
    """The pairs that have a winner and references, or a sample of their segments."""
    pairs = pairs.where((pairs.preference != TIE) & texts.scorable(pairs))
    if len(pairs) < MIN_PAIRS or pairs.judged.sum() < MIN_SEGMENTS:
        raise NotComputable(
            f"Too few judgements to tune TERp: it needs {MIN_PAIRS} untied pairs of engines in "
            f"{MIN_SEGMENTS} segments with a reference, and has {len(pairs):,} in "
            f"{pairs.judged.sum():,}.",
            "Add judgements.",
        )
    order = seeded_permutation(np.flatnonzero(pairs.judged))
    fitting = np.count_nonzero(np.bincount(pairs.row)[order].cumsum() <= MAX_PAIRS)
    return pairs.where(np.isin(pairs.row, order[: max(fitting, MIN_SEGMENTS)]))


def _folds(pairs: Preferences) -> tuple[Integers, str]:
    articles = pairs.clusters.articles[pairs.row]
    by_article = len(set(articles) - {NO_GROUP}) >= MIN_HELD_OUT_ARTICLES
    groups = np.where(by_article & (articles != NO_GROUP), articles, NO_GROUP - pairs.row)
    distinct, positions = np.unique(groups, return_inverse=True)
    folds = seeded_permutation(len(distinct))[positions] % MAX_FOLDS
    return folds, "article" if by_article else "segment"


def _concordance(metric: Metric, batch: Batch, better: Integers, worse: Integers) -> Floats:
    """For each pair, 1 where an edit rate agrees with people, 0 for its tie, and else -1."""
    scores = metric.segment_scores(metric.statistics(batch))
    return np.sign(scores[worse] - scores[better])
