"""Base classes for edit rates (such as WER), and for metrics whose shift search has a limit."""

from typing import ClassVar

import numpy as np

from mtassay.core.arrays import Floats
from mtassay.metrics.base import LexicalMetric, sign
from mtassay.metrics.batch import Batch
from mtassay.metrics.edits.pairs import Pairs
from mtassay.metrics.tokens import ter_tokeniser
from mtassay.text.tokens import Tokens


class ShiftSearchMetric(LexicalMetric):
    """A metric whose shift search has a work limit. The last statistic is 1 where it was hit."""

    @classmethod
    def limited(cls, statistics: Floats) -> Floats:
        """Return how many searches hit the limit: 0 or 1 for a segment, a count for summed rows."""
        return statistics[..., -1]

    @classmethod
    def remark(cls, totals: Floats) -> str | None:
        if count := int(cls.limited(totals)):
            return (
                f"the search for shifts met its work limit on {count:,} of the segments, "
                "which keep the shifts found until then."
            )
        return None


class EditRate(LexicalMetric):
    """Edits over length. Statistics: the fewest edits to any reference, and their mean length."""

    higher_is_better = False
    cap: ClassVar[float | None] = 100.0

    def tokens(self, batch: Batch) -> Tokens:
        return batch.words(ter_tokeniser(self.settings, self.language))

    def signature(self, references: int) -> str:
        return sign(references, ter_tokeniser(self.settings, self.language).name)

    @classmethod
    def corpus_scores(cls, totals: Floats) -> Floats:
        edits, length = totals[..., 0], totals[..., 1]
        # A reference of punctuation alone has no words once that is removed.
        return 100 * np.divide(edits, length, out=np.asarray(edits > 0, float), where=length > 0)


def rate_statistics(tokens: Tokens, pairs: Pairs, edits: np.ndarray, *flags: np.ndarray) -> Floats:
    """Rows of statistics from each pair's edits, with a further column for each kind of flag."""
    lengths = pairs.mean(tokens.lengths[pairs.references])
    return np.column_stack([pairs.least(edits), lengths, *map(pairs.most, flags)])
