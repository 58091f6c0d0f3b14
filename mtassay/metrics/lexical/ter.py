"""Translation edit rate (Snover et al. 2006), as sacrebleu computes it."""

import numpy as np

from mtassay.core.arrays import Floats
from mtassay.metrics.batch import Batch
from mtassay.metrics.edits import unit_cost
from mtassay.metrics.edits.pairs import Pairs
from mtassay.metrics.edits.rates import EditRate, ShiftSearchMetric, rate_statistics
from mtassay.metrics.edits.weighted_beam import CLASSES, EXA
from mtassay.metrics.edits.weighted_cost import Matches, align

# Every kind of edit costs 1, and an exact match (EXA) nothing.
UNIT_COSTS = np.array([kind != EXA for kind in range(len(CLASSES))], float)


class Ter(ShiftSearchMetric, EditRate):
    name = "ter"

    def statistics(self, batch: Batch) -> Floats:
        tokens, pairs = self.tokens(batch), Pairs.of(batch)
        outputs, references, lengths = pairs.outputs, pairs.references, tokens.lengths
        # `limited` flags the pairs whose shift search was cut short by its work limit.
        edits, limited = np.empty(len(pairs)), np.empty(len(pairs), bool)
        # The fast search needs a beam that fits in 64 bits. TERp's search takes the other pairs.
        narrow = unit_cost.fits(lengths[outputs], lengths[references])
        edits[narrow], limited[narrow] = unit_cost.count_edits(
            tokens, outputs[narrow], references[narrow]
        )
        if (wide := ~narrow).any():
            matches = Matches.exact(len(tokens.spellings.offsets), int(wide.sum()))
            aligned = align(tokens, outputs[wide], references[wide], UNIT_COSTS, matches)
            edits[wide], limited[wide] = aligned.costs, aligned.limited
        return rate_statistics(tokens, pairs, edits, limited)
