"""Scoring links by their words: how well the features of each side predict those of the other.

A feature is predicted by itself (a name, a number, part of a cognate) and by its translations.
In a true link this happens with the feature's *reliability*, which is learnt; anywhere else, by
chance. A hit counts for the link by how unlikely that chance is, and a miss counts against it.
"""

from collections.abc import Sequence

import numpy as np

from mtassay.alignment.evidence.bags import count_ids, filter_mapping, map_bags, single_spans
from mtassay.alignment.evidence.features import GRAM, KINDS, STEM, featurise
from mtassay.alignment.evidence.lexicon import learn_lexicon
from mtassay.alignment.evidence.word_matches import (
    MatchModel,
    add_match_scores,
    bag_sums,
    count_hits,
    recency,
)
from mtassay.alignment.evidence.word_order import OrderModel, add_order_scores, learn_order
from mtassay.alignment.search.band import Band, transpose
from mtassay.kernels.ragged import Ragged

# By kind: stems, numbers, marks, n-grams. The weights allow for evidence that is counted in both
# directions, and for a word's n-grams that all say the same.
WEIGHTS = np.array([0.4, 0.4, 0.3, 0.08])
INITIAL_RELIABILITY = np.array([0.3, 0.7, 0.4, 0.15])
DICTIONARY_RELIABILITY = 0.5
# How many observations a prior reliability is worth.
PRIOR_COUNT = 5.0
MIN_RELIABILITY, MAX_RELIABILITY = 0.02, 0.95
# However rare a word is, it may well recur in the next sentence.
MIN_CHANCE = 0.005
# In a text of few sentences, every word would otherwise seem common.
PRIOR_SENTENCES = 10
# Pairing a link's words takes quadratic time, and is uninformative where it is pages long.
MAX_FEATURES_FOR_LEXICON = 3000


class LexicalScorer:
    def __init__(
        self,
        source: Sequence[str],
        target: Sequence[str],
        dictionary: Sequence[tuple[str, str]] = (),
    ) -> None:
        phrases = [phrase for entry in dictionary for phrase in entry]
        bags, kinds = featurise([*source, *target, *phrases])
        end = len(source) + len(target)
        sides = bags.rows(0, len(source)), bags.rows(len(source), end)
        shared = np.logical_and(*(count_ids(side.ids, len(kinds)) for side in sides))
        useful = filter_mapping(shared | (kinds != GRAM))
        source_bags, target_bags = (map_bags(side, single_spans(side), useful) for side in sides)
        same = np.flatnonzero(shared).repeat(2).reshape(-1, 2)
        known = _word_pairs(bags.rows(end, end + len(phrases)), filter_mapping(kinds == STEM))
        pairs = np.vstack([same, known])
        self.forward = _Direction(source_bags, target_bags, kinds, pairs)
        self.backward = _Direction(target_bags, source_bags, kinds, pairs[:, ::-1])

    def learn(self, spans: np.ndarray) -> None:
        starts = self.forward.given.offsets
        spans = spans[starts[spans[:, 0, 1]] > starts[spans[:, 0, 0]]]
        source, target = spans[:, 0].copy(), spans[:, 1].copy()
        sides = (self.forward.given, source), (self.backward.given, target)
        sizes = [np.diff(bags.offsets[side])[:, 0] for bags, side in sides]
        short = np.minimum(*sizes) <= MAX_FEATURES_FOR_LEXICON
        only_stems = filter_mapping(self.forward.kinds == STEM)
        stems = [map_bags(bags, side[short], only_stems) for bags, side in sides]
        self.forward.learn(source, target, stems)
        self.backward.learn(target, source, stems[::-1])

    def add_scores(self, band: Band, shapes: np.ndarray, scores: np.ndarray) -> None:
        views = {
            self.forward: (band, shapes, band, False, scores),
            self.backward: (transpose(band), shapes[:, ::-1].copy(), band, True, scores),
        }
        for direction, view in views.items():
            add_match_scores(direction.matches, *view)
        for direction, view in views.items():
            if direction.order:
                add_order_scores(direction.matches, direction.order, *view)


class _Direction:
    """One side predicting the other. `pairs` holds given features with their known translations."""

    def __init__(
        self, given: Ragged, explained: Ragged, kinds: np.ndarray, pairs: np.ndarray
    ) -> None:
        self.given, self.explained, self.kinds, self.pairs = given, explained, kinds, pairs
        self.sentences = int(np.count_nonzero(np.diff(given.offsets))) or 1
        self.order: OrderModel | None = None
        self._set_lexicon(pairs)
        self.matches = self._match_model(
            np.where(self.translated, DICTIONARY_RELIABILITY, INITIAL_RELIABILITY[kinds])
        )

    def learn(self, given: np.ndarray, explained: np.ndarray, stems: Sequence[Ragged]) -> None:
        """Fit to some links, from their spans on each side and the stems in those spans."""
        learnt = learn_lexicon(stems[0], stems[1], len(self.kinds))
        learnt = learnt[learnt[:, 0] != learnt[:, 1]]
        self._set_lexicon(np.vstack([self.pairs, learnt]))
        found = map_bags(self.explained, explained, filter_mapping(self.chance > 0))
        predicted = map_bags(self.given, given, self.lexicon)
        hits = count_hits(predicted, found, len(self.kinds))
        # A learnt translation was chosen for its hits, so its first hit is not counted.
        chosen = self._counts(learnt[:, 1])
        reliability = self._reliability(hits - chosen, self._counts(found.ids) - chosen)
        self.matches = self._match_model(reliability)
        # The probability that a hit is not a coincidence.
        genuine = reliability / (reliability + self.chance + MIN_CHANCE)
        self.order = learn_order(predicted, found, self.matches.weight * genuine)

    def _set_lexicon(self, pairs: np.ndarray) -> None:
        self.lexicon = Ragged.from_pairs(pairs[:, 0], pairs[:, 1], len(self.kinds))
        self.translated = self._counts(pairs[pairs[:, 0] != pairs[:, 1], 1]) > 0
        self.predicted = map_bags(self.given, single_spans(self.given), self.lexicon)
        self.chance = self._counts(self.predicted.ids) / (self.sentences + PRIOR_SENTENCES)

    def _reliability(self, hits: np.ndarray, trials: np.ndarray) -> np.ndarray:
        """The share of hits beyond chance, shrunk towards that of similar features."""
        beyond, open_trials = hits - trials * self.chance, trials * (1 - self.chance)
        groups, vote = self.kinds + KINDS * self.translated, 1 / (trials + 1)
        prior = PRIOR_COUNT * INITIAL_RELIABILITY[self.kinds]
        usual = (np.bincount(groups, beyond * vote)[groups] + prior) / (
            np.bincount(groups, open_trials * vote)[groups] + PRIOR_COUNT
        )
        shrunk = (beyond + PRIOR_COUNT * usual) / (open_trials + PRIOR_COUNT)
        return shrunk.clip(0, MAX_RELIABILITY)

    def _match_model(self, reliability: np.ndarray) -> MatchModel:
        informative = filter_mapping((self.chance > 0) & (reliability > MIN_RELIABILITY))
        explained = map_bags(self.explained, single_spans(self.explained), informative)
        usual_size = len(self.given.ids) / self.sentences
        weight = WEIGHTS[self.kinds]
        miss = weight * np.log1p(-reliability)
        return MatchModel(
            self.predicted,
            explained,
            recency(explained, len(self.kinds)),
            odds=reliability * usual_size / (self.chance / (1 - self.chance) + MIN_CHANCE),
            weight=weight,
            miss=miss,
            misses=bag_sums(explained, miss),
            sizes=self.given.offsets,
        )

    def _counts(self, features: np.ndarray) -> np.ndarray:
        return count_ids(np.ascontiguousarray(features, np.int32), len(self.kinds))


def _word_pairs(phrases: Ragged, stems: Ragged) -> np.ndarray:
    """Pair each word of a dictionary entry with each word of its translation."""
    words = map_bags(phrases, single_spans(phrases), stems)
    sizes = np.diff(words.offsets)
    counts = sizes[0::2] * sizes[1::2]
    entries = np.repeat(np.arange(len(counts)), counts)
    ranks = np.arange(counts.sum()) - (np.cumsum(counts) - counts)[entries]
    source, target = np.divmod(ranks, sizes[1::2][entries])
    positions = words.offsets[2 * entries] + source, words.offsets[2 * entries + 1] + target
    return np.column_stack([words.ids[position] for position in positions])
