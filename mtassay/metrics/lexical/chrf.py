"""chrF and chrF++ (Popović 2015, 2017), as sacrebleu computes them."""

from string import punctuation
from typing import ClassVar

import numpy as np

from mtassay.core.arrays import Floats, Ids, Offsets
from mtassay.metrics.base import LexicalMetric, sign
from mtassay.metrics.batch import MISSING, Batch
from mtassay.metrics.lexical.ngrams import clipped_matches, ngram_counts
from mtassay.metrics.tokens import case, yes_no
from mtassay.text.tokenisers import Tokeniser
from mtassay.text.tokens import characters_of, without_spaces

DEFAULT_BETA = 2
COLUMNS_PER_ORDER = 3


class Chrf(LexicalMetric):
    """Statistics, for each order: the output's n-grams, the reference's, and the matches.

    Where beta is not 2, two more columns (1, beta) pass it to `corpus_scores`.
    """

    name = "chrf"
    label = "chrF"
    higher_is_better = True
    priority = 1
    default_word_order: ClassVar[int] = 0

    @property
    def word_order(self) -> int:
        chosen = self.settings.chrf_word_order
        return self.default_word_order if chosen is None else chosen

    def statistics(self, batch: Batch) -> Floats:
        settings = self.settings
        key = ("chrf", settings.chrf_char_order, settings.chrf_lowercase, settings.chrf_whitespace)
        parts = [batch.memo(key, lambda: self._count_characters(batch))]
        if self.word_order:
            words = batch.words(Tokeniser("chrf++", settings.chrf_lowercase, _detach_punctuation))
            parts.append(_count(words.ids, words.offsets, batch, self.word_order))
        if settings.chrf_beta != DEFAULT_BETA:
            parts.append(np.tile([1, settings.chrf_beta], (*batch.references.shape, 1)))
        candidates = np.concatenate(parts, axis=-1)
        if candidates.shape[1] == 1:
            return candidates[:, 0]
        scores = np.where(batch.references == MISSING, -1, self.corpus_scores(candidates))
        return candidates[np.arange(len(batch)), scores.argmax(1)]

    def signature(self, references: int) -> str:
        settings = self.settings
        return sign(
            references,
            case(settings.chrf_lowercase),
            f"eff:yes|nc:{settings.chrf_char_order}|nw:{self.word_order}",
            f"space:{yes_no(settings.chrf_whitespace)}",
            *([] if settings.chrf_beta == DEFAULT_BETA else [f"beta:{settings.chrf_beta:.15g}"]),
        )

    @classmethod
    def corpus_scores(cls, totals: Floats) -> Floats:
        # The steps and their order are sacrebleu's, so that ties between references break alike.
        columns = np.moveaxis(totals, -1, 0)
        orders, carries_beta = divmod(len(columns), COLUMNS_PER_ORDER)
        precision = recall = counted = np.zeros(totals.shape[:-1])
        with np.errstate(divide="ignore", invalid="ignore"):
            for hyp, ref, matches in np.split(columns[: orders * COLUMNS_PER_ORDER], orders):
                counts = (hyp > 0) & (ref > 0)
                precision = precision + np.where(counts, matches / hyp, 0)
                recall = recall + np.where(counts, matches / ref, 0)
                counted = counted + counts
            precision, recall = precision / counted, recall / counted
            weight = (columns[-1] / columns[-2] if carries_beta else DEFAULT_BETA) ** 2
            scores = 100 * ((1 + weight) * precision * recall / (weight * precision + recall))
        return np.where(precision + recall > 0, scores, 0.0)

    def _count_characters(self, batch: Batch) -> Floats:
        if self.settings.chrf_lowercase:
            characters = characters_of([text.lower() for text in batch.strings])
        else:
            characters = batch.characters
        if not self.settings.chrf_whitespace:
            characters = without_spaces(characters)
        return _count(*characters, batch, self.settings.chrf_char_order)


class ChrfPlusPlus(Chrf):
    name = "chrf++"
    label = "chrF++"
    priority = 0
    default_word_order = 2


def _count(ids: Ids, offsets: Offsets, batch: Batch, orders: int) -> Floats:
    """Rows × references × statistics."""
    lengths = np.diff(offsets)
    hyp = ngram_counts(lengths[batch.outputs], orders)
    counts = np.empty((*batch.references.shape, orders, COLUMNS_PER_ORDER))
    for stream, references in enumerate(batch.references.T):
        ref = ngram_counts(lengths[references], orders)
        matches = clipped_matches(ids, offsets, batch.outputs, references[:, None], orders)
        np.stack([hyp * (ref > 0), ref, matches], axis=-1, out=counts[:, stream])
    return counts.reshape(*batch.references.shape, orders * COLUMNS_PER_ORDER)


def _detach_punctuation(line: str) -> str:
    """Split one mark off each word: its last, or failing that its first."""
    return " ".join(map(_detach, line.split()))


def _detach(word: str) -> str:
    if word[-1] in punctuation:
        return f"{word[:-1]} {word[-1]}"
    return f"{word[0]} {word[1:]}" if word[0] in punctuation else word
