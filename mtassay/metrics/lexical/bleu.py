"""BLEU (Papineni et al. 2002), cumulative up to orders 1 to 4, as sacrebleu computes it."""

from typing import ClassVar

import numpy as np

from mtassay.core.arrays import Floats
from mtassay.metrics.base import LexicalMetric, sign
from mtassay.metrics.batch import MISSING, Batch
from mtassay.metrics.lexical.ngrams import clipped_matches, ngram_counts
from mtassay.metrics.settings import SMOOTHING
from mtassay.metrics.tokens import bleu_tokeniser, case, yes_no
from mtassay.text.tokens import Tokens

MAX_ORDER = 4
LENGTHS = 2


class Bleu(LexicalMetric):
    """Statistics: output length, reference length, matches by order, and n-grams by order.

    Unless smoothing is `exp`, three more columns (1, floor, add-k) pass it to the class methods.
    """

    name = "bleu"
    higher_is_better = True
    order: ClassVar[int] = MAX_ORDER

    def statistics(self, batch: Batch) -> Floats:
        tokeniser = bleu_tokeniser(self.settings, self.language)
        words = batch.words(tokeniser)
        lengths, matches = batch.memo(("bleu", tokeniser), lambda: _count(batch, words))
        columns = [lengths, matches[:, : self.order], ngram_counts(lengths[:, 0], self.order)]
        method, value = self._smoothing
        if method != "exp":
            smoothing = [1, value if method == "floor" else 0, value if method == "add-k" else 0]
            columns.append(np.tile(np.array(smoothing, float), (len(batch), 1)))
        return np.hstack(columns)

    def signature(self, references: int) -> str:
        return self._signature(references, effective_order=False)

    def segment_signature(self, references: int) -> str:
        return self._signature(references, effective_order=True)

    @classmethod
    def corpus_scores(cls, totals: Floats) -> Floats:
        return cls._scores(totals, effective_order=False)

    @classmethod
    def segment_scores(cls, statistics: Floats) -> Floats:
        return cls._scores(statistics, effective_order=True)

    @classmethod
    def remark(cls, totals: Floats) -> str | None:
        too_short = totals[LENGTHS] > 0 and totals[LENGTHS + 2 * cls.order - 1] == 0
        if too_short and cls.corpus_scores(totals) == 0:
            return (
                f"corpus BLEU is 0 by definition, as no output has {cls.order} tokens. "
                "Segment scores use only the orders that a segment has."
            )
        return None

    @property
    def _smoothing(self) -> tuple[str, float | None]:
        method, value = self.settings.smooth_method, self.settings.smooth_value
        return method, SMOOTHING[method] if value is None else value

    def _signature(self, references: int, effective_order: bool) -> str:
        method, value = self._smoothing
        if value is not None:
            method += f"[{value:.2f}]" if round(value, 2) == value else f"[{value}]"
        tokeniser = bleu_tokeniser(self.settings, self.language)
        fields = f"eff:{yes_no(effective_order)}", f"tok:{tokeniser.name}", f"smooth:{method}"
        return sign(references, case(tokeniser.lowercase), *fields)

    @classmethod
    def _scores(cls, totals: Floats, effective_order: bool) -> Floats:
        columns = np.moveaxis(np.asarray(totals, float), -1, 0)
        (output_length, reference_length), matches, ngrams, smoothing = np.split(
            columns, LENGTHS + cls.order * np.arange(3)
        )
        with np.errstate(divide="ignore", invalid="ignore"):
            smoothed, ngrams = _smooth(matches, ngrams, smoothing)
            counted = ngrams > 0
            logs = np.where(counted, np.log(smoothed / ngrams), 0 if effective_order else -np.inf)
            brevity = np.minimum(1 - reference_length / output_length, 0)
            scores = 100 * np.exp(brevity + logs.sum(0) / counted.sum(0))
        return np.where(matches[0] > 0, scores, 0.0)


def _count(batch: Batch, words: Tokens) -> tuple[Floats, Floats]:
    """Each row's output and reference length, and its matches by order."""
    output_length = words.lengths[batch.outputs, None]
    lengths = np.where(batch.references == MISSING, np.inf, words.lengths[batch.references])
    gaps = np.abs(lengths - output_length)
    # Of the references closest in length, the shorter.
    closest = np.where(gaps == gaps.min(1, keepdims=True), lengths, np.inf).min(1)
    matches = clipped_matches(words.ids, words.offsets, batch.outputs, batch.references, MAX_ORDER)
    return np.column_stack([output_length, closest]), matches


def _smooth(matches: Floats, ngrams: Floats, smoothing: Floats) -> tuple[Floats, Floats]:
    """The methods of Chen and Cherry (2014), on arrays whose first axis is the order."""
    if not len(smoothing):
        # A corpus, unlike a segment, nearly always has matches of every order.
        if (unmatched := matches == 0).any():
            matches = np.where(unmatched, np.exp2(-unmatched.cumsum(0)), matches)
        return matches, ngrams
    floor, added = smoothing[1:] / smoothing[0]
    matches, ngrams = (np.concatenate([part[:1], part[1:] + added]) for part in (matches, ngrams))
    return np.where(matches == 0, floor, matches), ngrams


class Bleu1(Bleu):
    name = "bleu1"
    label = "BLEU-1"
    order = 1


class Bleu2(Bleu):
    name = "bleu2"
    label = "BLEU-2"
    order = 2


class Bleu3(Bleu):
    name = "bleu3"
    label = "BLEU-3"
    order = 3
