"""TERp (Snover et al. 2009): TER with weighted edits, and stem, synonym and paraphrase matches."""

import numpy as np
from msgspec.structs import asdict

from mtassay.core.arrays import Floats
from mtassay.metrics.base import sign
from mtassay.metrics.batch import Batch
from mtassay.metrics.edits.pairs import Pairs
from mtassay.metrics.edits.rates import EditRate, ShiftSearchMetric, rate_statistics
from mtassay.metrics.edits.weighted_beam import CLASSES
from mtassay.metrics.edits.weighted_cost import Alignments, align
from mtassay.metrics.matching.matcher import Matcher
from mtassay.metrics.matching.words import TerpWords
from mtassay.metrics.settings import EditCosts, MatchingSettings, WordLists


class Terp(ShiftSearchMetric, EditRate):
    name = "terp"
    label = "TERp"
    # The formula itself stops at 100.
    cap = None

    def statistics(self, batch: Batch) -> Floats:
        aligned = alignments(batch, self.settings.matching, self.language)
        tokens = TerpWords.of(batch).tokens
        return rate_statistics(tokens, Pairs.of(batch), aligned.costs, aligned.limited)

    def signature(self, references: int) -> str:
        settings = self.settings.matching
        matchers = Matcher.of(settings, self.language).signature(*WordLists.__struct_fields__)
        costs = ",".join(f"{name}={cost:.12g}" for name, cost in asdict(settings.costs).items())
        costs = "terp-a" if settings.costs == EditCosts() else costs
        return sign(references, *matchers, f"costs:{costs}")

    @classmethod
    def corpus_scores(cls, totals: Floats) -> Floats:
        return np.minimum(super().corpus_scores(totals), 100)


def alignments(
    batch: Batch, settings: MatchingSettings, language: str | None, costs: EditCosts | None = None
) -> Alignments:
    """TERp's alignment of each of `Pairs.of(batch)`. Other `costs` reuse the batch's matches."""
    matcher, pairs = Matcher.of(settings, language), Pairs.of(batch)

    def align_with(costs: EditCosts) -> Alignments:
        by_class = np.array([getattr(costs, name, 0.0) for name in CLASSES])
        texts = TerpWords.of(batch).tokens, pairs.outputs, pairs.references
        return align(*texts, by_class, matcher.matches(batch))

    if costs:
        return align_with(costs)
    return batch.memo((matcher, settings.costs), lambda: align_with(settings.costs))
