"""What every metric is: a segment becomes a row of statistics, and rows add up to a score."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, ClassVar

import numpy as np
from numpy.typing import NDArray

from mtassay import __version__

if TYPE_CHECKING:
    from mtassay.metrics.batch import Batch
    from mtassay.metrics.settings import ScoringSettings

type Floats = NDArray[np.float64]

# The number of references where it differs between segments.
VARYING = -1


def sign(references: int, *fields: str) -> str:
    """A signature in sacrebleu's form, from fields such as `case:lc`."""
    count = "var" if references == VARYING else references
    return "|".join([f"nrefs:{count}", *fields, f"version:mtassay-{__version__}"])


class Metric(ABC):
    """A metric with its settings. The formulas are class methods: analyses need no text."""

    name: ClassVar[str]
    higher_is_better: ClassVar[bool]
    needs_reference: ClassVar[bool] = True
    # Where a runaway output's segment score is capped for analyses of means; None for no cap.
    cap: ClassVar[float | None] = None

    def __init__(self, settings: ScoringSettings, language: str | None) -> None:
        self.settings = settings
        self.language = language
        # A model, once it is found, may turn out to need none.
        self.reads_references = self.needs_reference

    @abstractmethod
    def statistics(self, batch: Batch) -> Floats:
        """One row of additive statistics for each row of the batch."""

    @abstractmethod
    def signature(self, references: int) -> str:
        """Everything that decides the score, in sacrebleu's form; -1 references means varying."""

    def segment_signature(self, references: int) -> str:
        """The signature of segment scores, where their formula is not the corpus's."""
        return self.signature(references)

    @classmethod
    @abstractmethod
    def corpus_scores(cls, totals: Floats) -> Floats:
        """Scores from summed statistics, which lie along the last axis of an array of any shape."""

    @classmethod
    def segment_scores(cls, statistics: Floats) -> Floats:
        """A score for each row of statistics."""
        return cls.corpus_scores(statistics)

    @classmethod
    def remark(cls, totals: Floats) -> str | None:
        """What the user should be told about the score of one row of totals, if anything."""
        return None


class MeanMetric(Metric):
    """A metric whose corpus score is the mean of its segments': the statistics are (score, 1)."""

    @abstractmethod
    def scores(self, batch: Batch) -> Floats:
        """A score for each row of the batch."""

    def statistics(self, batch: Batch) -> Floats:
        scores = self.scores(batch)
        return np.column_stack([scores, np.ones_like(scores)])

    @classmethod
    def corpus_scores(cls, totals: Floats) -> Floats:
        return totals[..., 0] / totals[..., 1]
