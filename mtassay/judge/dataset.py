"""The judge's data set: the usable human pairs with their features, and their split into folds."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from mtassay.core.arrays import Flags, Integers
from mtassay.core.errors import NotComputable, unknown_name
from mtassay.human.pairs import A_BETTER, TIE, human_pairs
from mtassay.judge.features.examples import Examples, TrainingSet, concatenate
from mtassay.judge.features.extraction import available_measures, extract_examples
from mtassay.judge.features.outputs import Outputs
from mtassay.judge.settings import BASELINES, FOLDS, GROUPS, JudgeSettings
from mtassay.statistics.dependence import DEPENDENCE_COLUMNS
from mtassay.statistics.units import MIN_ARTICLES, NO_GROUP, article_codes

CROSS_VALIDATION, SPLIT = "cv10", "split70"
TESTED_SHARE = 0.3


@dataclass(frozen=True)
class PairDataset:
    # corpus, segment, article, source, system_a, system_b, rater and a_preferred.
    pairs: pd.DataFrame
    examples: Examples

    @classmethod
    def of(
        cls, outputs: Outputs, pairs: pd.DataFrame, groups: Sequence[str] = GROUPS
    ) -> PairDataset:
        """Extract these groups' features, and the baselines', for the result of `usable_pairs`."""
        available = available_measures(outputs)
        measures = [m for m in available if m.group in groups or m.name in BASELINES]
        return cls(pairs, extract_examples(outputs, *_grid_indices(outputs, pairs), measures))

    @classmethod
    def pooled(cls, datasets: Sequence[PairDataset]) -> PairDataset:
        pairs = pd.concat([dataset.pairs for dataset in datasets], ignore_index=True)
        return cls(pairs, concatenate([dataset.examples for dataset in datasets]))

    @cached_property
    def training_set(self) -> TrainingSet:
        labels = self.pairs["a_preferred"].to_numpy()
        return TrainingSet(self.examples, labels, _fold_units(self.pairs)[1])

    @property
    def unit(self) -> str:
        return _fold_units(self.pairs)[0]

    def held_out(self, validation: str, seed: int) -> Iterator[Flags]:
        """Yield each fold's test pairs. No article or segment is both trained on and tested."""
        units = self.training_set.units
        shuffled = np.random.RandomState(seed).permutation(np.unique(units))
        folds = np.array_split(shuffled, FOLDS)
        if validation == SPLIT:
            folds = [shuffled[: math.ceil(TESTED_SHARE * len(shuffled))]]
        return (np.isin(units, fold) for fold in folds)

    def between(self, sides: tuple[str, str] | None, systems: pd.DataFrame) -> PairDataset:
        """Keep the pairs that compare the two sides, swapped so that the first side is a."""
        if sides is None:
            return self
        first, second = (_systems_named(name, systems) for name in sides)
        # An engine against its own approach is compared with that approach's other engines.
        first, second = first - second or first, second - first or second
        a, b = self.pairs["system_a"], self.pairs["system_b"]
        forward = (a.isin(first) & b.isin(second)).to_numpy()
        backward = (b.isin(first) & a.isin(second)).to_numpy() & ~forward
        swapped = self.pairs.assign(system_a=b, system_b=a, a_preferred=~self.pairs["a_preferred"])
        parts = (
            PairDataset(self.pairs[forward], self.examples.take(forward)),
            PairDataset(swapped[backward], self.examples.take(backward).swapped()),
        )
        return PairDataset.pooled(parts)


def usable_pairs(
    corpus: str, outputs: Outputs, judgements: pd.DataFrame, settings: JudgeSettings
) -> pd.DataFrame:
    """The human pairs of the outputs, without ties and without pairs of identical texts."""
    ours = judgements["system"].isin(outputs.systems)
    pairs = human_pairs(judgements[ours & judgements["segment"].isin(outputs.segments["segment"])])
    pairs = pairs[pairs["preference"] != TIE]
    if len(pairs):
        rows, a, b = _grid_indices(outputs, pairs)
        used, rows = np.unique(rows, return_inverse=True)
        judged = outputs.take(used)
        first, second = judged.strings[rows, a], judged.strings[rows, b]
        pairs = pairs.assign(
            corpus=corpus,
            **judged.segments.filter(["article", *DEPENDENCE_COLUMNS])
            .iloc[rows]
            .set_axis(pairs.index),
            source=judged.sources.to_numpy(False)[rows],
            a_preferred=pairs["preference"] == A_BETTER,
        )[judged.present[rows, a] & judged.present[rows, b] & (first != second)]
    if len(pairs) > settings.max_pairs:
        pairs = pairs.sample(settings.max_pairs, random_state=settings.seed).sort_index()
    return pairs.reset_index(drop=True)


def require_enough(pairs: pd.DataFrame, settings: JudgeSettings) -> None:
    segments = pairs["source"].nunique() if len(pairs) else 0
    if len(pairs) < settings.min_pairs or segments < FOLDS:
        raise NotComputable(
            f"A judge needs {settings.min_pairs:,} human pairs on {FOLDS} segments, and there are "
            f"{len(pairs):,} on {segments:,}, without ties and identical texts.",
            "Add ranks or scores to judgements.csv, for segments that have a reference.",
        )


def _grid_indices(outputs: Outputs, pairs: pd.DataFrame) -> tuple[Integers, Integers, Integers]:
    rows = pd.Index(outputs.segments["segment"]).get_indexer(pd.Index(pairs["segment"]))
    a, b = (outputs.systems.get_indexer(pd.Index(pairs[side])) for side in ("system_a", "system_b"))
    return rows, a, b


def _fold_units(pairs: pd.DataFrame) -> tuple[str, Integers]:
    """What folds keep whole: articles if there are enough, or else segments with one source."""
    articles, sources = article_codes(pairs), pd.factorize(pairs["source"])[0]
    if len(np.unique(articles[articles != NO_GROUP])) < MIN_ARTICLES:
        return "segment", sources
    return "article", np.where(articles == NO_GROUP, articles.max() + 1 + sources, articles)


def _systems_named(name: str, systems: pd.DataFrame) -> set[str]:
    """The systems that a name stands for, whatever its letter case."""
    kinds = ("system", "engine", "approach")
    for kind in kinds:
        if (named := systems[kind].fillna("").str.casefold() == name.casefold()).any():
            return set(systems["system"][named])
    known = [each for kind in kinds for each in systems[kind].dropna()]
    raise NotComputable(
        f"It names an {unknown_name('engine or approach', name, known)}.",
        "Correct its `engines`, unless it is meant for another corpus.",
    )
