"""Position-independent error rate (Tillmann et al. 1997): WER on bags of words."""

import numpy as np

from mtassay.core.arrays import Floats, Ids
from mtassay.kernels.jit import in_place
from mtassay.kernels.ragged import Ragged, row_at
from mtassay.metrics.batch import Batch
from mtassay.metrics.edits.pairs import Pairs, as_ragged
from mtassay.metrics.edits.rates import EditRate, rate_statistics


class Per(EditRate):
    name = "per"

    def statistics(self, batch: Batch) -> Floats:
        tokens, pairs = self.tokens(batch), Pairs.of(batch)
        unused = np.zeros(len(tokens.spellings.offsets), np.int32)
        errors = np.empty(len(pairs), np.int32)
        _count_errors(as_ragged(tokens), pairs.outputs, pairs.references, unused, errors)
        return rate_statistics(tokens, pairs, errors)


@in_place
def _count_errors(texts: Ragged, outputs: Ids, references: Ids, unused: Ids, errors: Ids) -> None:
    for pair in range(len(errors)):
        output, reference = row_at(texts, outputs[pair]), row_at(texts, references[pair])
        for word in reference:
            unused[word] += 1
        shared = 0
        for word in output:
            shared += unused[word] > 0
            unused[word] -= unused[word] > 0
        for word in reference:
            unused[word] = 0
        errors[pair] = max(len(output), len(reference)) - shared
