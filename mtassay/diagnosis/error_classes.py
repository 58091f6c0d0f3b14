"""Counting each segment's errors by class (missing, extra, wrong word ...) from TERp's edits."""

import numpy as np

from mtassay.core.arrays import Offsets
from mtassay.metrics.batch import Batch
from mtassay.metrics.edits.pairs import Pairs
from mtassay.metrics.edits.weighted_beam import CLASSES, EXA, INF, LEX, MIS, PAR, SYN
from mtassay.metrics.edits.weighted_cost import Alignments
from mtassay.metrics.lexical.terp import alignments
from mtassay.metrics.matching.words import TerpWords
from mtassay.metrics.settings import MatchingSettings

# Each reference word falls in exactly one of these classes.
REFERENCE_CLASSES = [EXA, MIS, LEX, INF, SYN, PAR]


def error_counts(batch: Batch, settings: MatchingSettings, language: str | None) -> Offsets:
    """Rows × CLASSES against each row's cheapest reference; zeros where it has none.

    `counts[:, REFERENCE_CLASSES].sum(axis=1)` is that reference's length.
    """
    return count_classes(batch, alignments(batch, settings, language))


def count_classes(batch: Batch, aligned: Alignments) -> Offsets:
    pairs, edits = Pairs.of(batch), aligned.edits
    weights = np.where(edits["kind"] == PAR, edits["end"] - edits["first"], 1)
    # The row after the last pair stays zero, for MISSING to pick.
    shape = len(pairs) + 1, len(CLASSES)
    cells = edits["pair"].astype(np.int64) * len(CLASSES) + edits["kind"]
    counts = np.bincount(cells, weights, np.prod(shape)).astype(np.int64).reshape(shape)
    lengths = TerpWords.of(batch).tokens.lengths[pairs.references]
    counts[:-1, EXA] = lengths - counts[:-1, REFERENCE_CLASSES].sum(axis=1)
    return counts[pairs.cheapest(aligned.costs)]
