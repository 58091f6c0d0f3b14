"""Error classes: the edits of TERp's alignment, counted."""

import numpy as np

from mtassay.diagnosis.matching import Matcher
from mtassay.diagnosis.settings import EditCosts, MatchingSettings
from mtassay.diagnosis.words import Words
from mtassay.metrics.batch import Batch
from mtassay.metrics.edits.grid import CLASSES, EXA, INF, LEX, MIS, PAR, SYN
from mtassay.metrics.edits.pairs import Pairs
from mtassay.metrics.edits.weighted import Alignments, align
from mtassay.metrics.sequences import Offsets

# The classes among which the reference's words are shared out.
REFERENCE_CLASSES = [EXA, MIS, LEX, INF, SYN, PAR]


def alignments(
    batch: Batch, settings: MatchingSettings, language: str | None, costs: EditCosts | None = None
) -> Alignments:
    """TERp's alignment of each of `Pairs.of(batch)`. Other `costs` reuse the batch's matches."""
    matcher, pairs = Matcher.of(settings, language), Pairs.of(batch)

    def aligned(costs: EditCosts) -> Alignments:
        by_class = np.array([getattr(costs, name, 0.0) for name in CLASSES])
        texts = Words.of(batch).tokens, pairs.outputs, pairs.references
        return align(*texts, by_class, matcher.matches(batch))

    if costs:
        return aligned(costs)
    return batch.memo((matcher, settings.costs), lambda: aligned(settings.costs))


def error_counts(
    batch: Batch, settings: MatchingSettings, language: str | None, costs: EditCosts | None = None
) -> Offsets:
    """Rows × CLASSES against each row's cheapest reference; zeros where it has none.

    `counts[:, REFERENCE_CLASSES].sum(axis=1)` is that reference's length.
    """
    return count_classes(batch, alignments(batch, settings, language, costs))


def count_classes(batch: Batch, aligned: Alignments) -> Offsets:
    pairs, edits = Pairs.of(batch), aligned.edits
    weights = np.where(edits["kind"] == PAR, edits["end"] - edits["first"], 1)
    # The row after the last pair stays zero, for MISSING to pick.
    shape = len(pairs) + 1, len(CLASSES)
    cells = edits["pair"].astype(np.int64) * len(CLASSES) + edits["kind"]
    counts = np.bincount(cells, weights, np.prod(shape)).astype(np.int64).reshape(shape)
    lengths = Words.of(batch).tokens.lengths[pairs.references]
    counts[:-1, EXA] = lengths - counts[:-1, REFERENCE_CLASSES].sum(axis=1)
    return counts[pairs.cheapest(aligned.costs)]
