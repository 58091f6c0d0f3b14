"""Word error rate: the Levenshtein distance in words."""

from mtassay.core.arrays import Floats
from mtassay.metrics.batch import Batch
from mtassay.metrics.edits.levenshtein import distances
from mtassay.metrics.edits.pairs import Pairs
from mtassay.metrics.edits.rates import EditRate, rate_statistics


class Wer(EditRate):
    name = "wer"

    def statistics(self, batch: Batch) -> Floats:
        tokens, pairs = self.tokens(batch), Pairs.of(batch)
        return rate_statistics(tokens, pairs, distances(tokens, pairs.outputs, pairs.references))
