"""The evidence of words: what one side of a link predicts of the other.

A feature is predicted by itself (a name, a number, part of a cognate) and by its translations.
In a true link this happens with the feature's *reliability*, which is learnt; anywhere else, by
chance. A hit counts for the link by how unlikely that chance is, and a miss counts against it.
"""

from collections.abc import Sequence

import numpy as np

from mtassay.alignment.evidence.bags import each, mapped, selection, tally
from mtassay.alignment.evidence.features import GRAM, KINDS, STEM, featurise
from mtassay.alignment.evidence.lexical_scorer import (
    Clues,
    add_clue_scores,
    count_hits,
    recency,
    totals,
)
from mtassay.alignment.evidence.lexicon import learn_lexicon
from mtassay.alignment.evidence.word_order import Order, add_order_scores, learn_order
from mtassay.alignment.search.band import Band, transposed
from mtassay.kernels.ragged import Ragged

# By kind: stems, numbers, marks, n-grams. The weights allow for evidence that is counted in both
# directions, and for a word's n-grams that all say the same.
WEIGHTS = np.array([0.4, 0.4, 0.3, 0.08])
FIRST_RELIABILITY = np.array([0.3, 0.7, 0.4, 0.15])
DICTIONARY_RELIABILITY = 0.5
# How many observations a prior reliability is worth.
PRIOR_COUNT = 5.0
LEAST_RELIABLE, MOST_RELIABLE = 0.02, 0.95
# However rare a word is, it may well recur in the next sentence.
LEAST_CHANCE = 0.005
# In a text of few sentences, every word would otherwise seem common.
PRIOR_SENTENCES = 10
# Pairing a link's words takes the square of its size, and tells nothing where it is pages long.
MOST_FEATURES_FOR_LEXICON = 3000


class Words:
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
        shared = np.logical_and(*(tally(side.ids, len(kinds)) for side in sides))
        useful = selection(shared | (kinds != GRAM))
        ours, theirs = (mapped(side, each(side), useful) for side in sides)
        same = np.flatnonzero(shared).repeat(2).reshape(-1, 2)
        known = _word_pairs(bags.rows(end, end + len(phrases)), selection(kinds == STEM))
        pairs = np.vstack([same, known])
        self.forward = _Direction(ours, theirs, kinds, pairs)
        self.backward = _Direction(theirs, ours, kinds, pairs[:, ::-1])

    def learn(self, spans: np.ndarray) -> None:
        starts = self.forward.given.offsets
        spans = spans[starts[spans[:, 0, 1]] > starts[spans[:, 0, 0]]]
        source, target = spans[:, 0].copy(), spans[:, 1].copy()
        stems = self._stems(source, target)
        self.forward.learn(source, target, stems)
        self.backward.learn(target, source, stems[::-1])

    def _stems(self, source: np.ndarray, target: np.ndarray) -> list[Ragged]:
        sides = (self.forward.given, source), (self.backward.given, target)
        sizes = [np.diff(bags.offsets[spans])[:, 0] for bags, spans in sides]
        short = np.minimum(*sizes) <= MOST_FEATURES_FOR_LEXICON
        stems = selection(self.forward.kinds == STEM)
        return [mapped(bags, spans[short], stems) for bags, spans in sides]

    def add_scores(self, band: Band, shapes: np.ndarray, scores: np.ndarray) -> None:
        views = {
            self.forward: (band, shapes, band, False, scores),
            self.backward: (transposed(band), shapes[:, ::-1].copy(), band, True, scores),
        }
        for direction, view in views.items():
            add_clue_scores(direction.clues, *view)
        for direction, view in views.items():
            if direction.order:
                add_order_scores(direction.clues, direction.order, *view)


class _Direction:
    """`pairs` holds given features, each with one that it is known to predict."""

    def __init__(
        self, given: Ragged, explained: Ragged, kinds: np.ndarray, pairs: np.ndarray
    ) -> None:
        self.given, self.explained, self.kinds, self.pairs = given, explained, kinds, pairs
        self.sentences = int(np.count_nonzero(np.diff(given.offsets))) or 1
        self.order: Order | None = None
        self._predict(pairs)
        self.clues = self._clues(
            np.where(self.translated, DICTIONARY_RELIABILITY, FIRST_RELIABILITY[kinds])
        )

    def learn(self, ours: np.ndarray, theirs: np.ndarray, stems: Sequence[Ragged]) -> None:
        """From the spans of some links on the two sides, and from the stems in those spans."""
        learnt = learn_lexicon(stems[0], stems[1], len(self.kinds))
        learnt = learnt[learnt[:, 0] != learnt[:, 1]]
        self._predict(np.vstack([self.pairs, learnt]))
        found = mapped(self.explained, theirs, selection(self.chance > 0))
        predicted = mapped(self.given, ours, self.lexicon)
        hits = count_hits(predicted, found, len(self.kinds))
        # A learnt translation was chosen for its hits, so its first proves nothing.
        chosen = self._counts(learnt[:, 1])
        reliability = self._reliability(hits - chosen, self._counts(found.ids) - chosen)
        self.clues = self._clues(reliability)
        # The chance that a hit is no accident.
        genuine = reliability / (reliability + self.chance + LEAST_CHANCE)
        self.order = learn_order(predicted, found, self.clues.weight * genuine)

    def _predict(self, pairs: np.ndarray) -> None:
        self.lexicon = Ragged.grouped(pairs[:, 0], pairs[:, 1], len(self.kinds))
        self.translated = self._counts(pairs[pairs[:, 0] != pairs[:, 1], 1]) > 0
        self.predicted = mapped(self.given, each(self.given), self.lexicon)
        self.chance = self._counts(self.predicted.ids) / (self.sentences + PRIOR_SENTENCES)

    def _reliability(self, hits: np.ndarray, trials: np.ndarray) -> np.ndarray:
        """The share of hits beyond chance, drawn towards that of similar features."""
        beyond, open_trials = hits - trials * self.chance, trials * (1 - self.chance)
        groups, vote = self.kinds + KINDS * self.translated, 1 / (trials + 1)
        prior = PRIOR_COUNT * FIRST_RELIABILITY[self.kinds]
        usual = (np.bincount(groups, beyond * vote)[groups] + prior) / (
            np.bincount(groups, open_trials * vote)[groups] + PRIOR_COUNT
        )
        return ((beyond + PRIOR_COUNT * usual) / (open_trials + PRIOR_COUNT)).clip(0, MOST_RELIABLE)

    def _clues(self, reliability: np.ndarray) -> Clues:
        telling = selection((self.chance > 0) & (reliability > LEAST_RELIABLE))
        explained = mapped(self.explained, each(self.explained), telling)
        usual_size = len(self.given.ids) / self.sentences
        weight = WEIGHTS[self.kinds]
        miss = weight * np.log1p(-reliability)
        return Clues(
            self.predicted,
            explained,
            recency(explained, len(self.kinds)),
            odds=reliability * usual_size / (self.chance / (1 - self.chance) + LEAST_CHANCE),
            weight=weight,
            miss=miss,
            misses=totals(explained, miss),
            sizes=self.given.offsets,
        )

    def _counts(self, features: np.ndarray) -> np.ndarray:
        return tally(np.ascontiguousarray(features, np.int32), len(self.kinds))


def _word_pairs(phrases: Ragged, stems: Ragged) -> np.ndarray:
    """Each word of a dictionary's entry with each word of its translation."""
    words = mapped(phrases, each(phrases), stems)
    sizes = np.diff(words.offsets)
    counts = sizes[0::2] * sizes[1::2]
    entries = np.repeat(np.arange(len(counts)), counts)
    ranks = np.arange(counts.sum()) - (np.cumsum(counts) - counts)[entries]
    source, target = np.divmod(ranks, sizes[1::2][entries])
    places = words.offsets[2 * entries] + source, words.offsets[2 * entries + 1] + target
    return np.column_stack([words.ids[place] for place in places])
