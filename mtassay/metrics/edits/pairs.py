"""A batch's distinct (output, reference) pairs, their size limit, and each row's best or mean."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mtassay.core.arrays import Floats, Ids, Offsets
from mtassay.core.errors import InputError
from mtassay.kernels.ragged import Ragged
from mtassay.metrics.batch import MISSING, Batch
from mtassay.text.tokens import Tokens

# A search keeps a few bits for each output word and reference word: some 250 MB at this length.
MAX_WORDS = 20_000
_WORDS_SHOWN = 10


@dataclass(frozen=True)
class Pairs:
    # Each pair's two texts, as indices into the batch's strings.
    outputs: Ids
    references: Ids
    # Rows × reference streams: the index of the pair, or MISSING.
    of_rows: Offsets

    @classmethod
    def of(cls, batch: Batch) -> Pairs:
        return batch.memo(cls, lambda: cls._distinct(batch))

    @classmethod
    def _distinct(cls, batch: Batch) -> Pairs:
        present, texts = batch.references != MISSING, max(1, len(batch.strings))
        keys = batch.outputs[:, None].astype(np.int64) * texts + batch.references
        distinct, indices = np.unique(keys[present], return_inverse=True)
        of_rows = np.full(present.shape, MISSING, np.int64)
        of_rows[present] = indices
        outputs, references = np.divmod(distinct, texts)
        return cls(outputs.astype(np.int32), references.astype(np.int32), of_rows)

    def __len__(self) -> int:
        return len(self.outputs)

    def cheapest(self, costs: NDArray) -> Offsets:
        """Each row's pair of least cost, the first on a tie; MISSING where it has no reference."""
        if self.of_rows.shape[1] == 0:
            return np.full(len(self.of_rows), MISSING)
        streams = self._by_row(costs, np.inf).argmin(axis=1)
        return self.of_rows[np.arange(len(streams)), streams]

    def least(self, costs: NDArray) -> Floats:
        """Each row's least cost, or 0 where it has no reference."""
        return np.append(costs, 0.0)[self.cheapest(costs)]

    def most(self, values: NDArray) -> Floats:
        """Each row's greatest value, or 0."""
        return self._by_row(values, 0.0).max(axis=1, initial=0.0)

    def mean(self, values: NDArray) -> Floats:
        """Each row's mean over its references, or 0 where it has none."""
        counts = (self.of_rows != MISSING).sum(axis=1)
        return self._by_row(values, 0.0).sum(axis=1) / np.maximum(counts, 1)

    def _by_row(self, values: NDArray, missing: float) -> Floats:
        # MISSING is -1, and so picks the appended value.
        return np.append(values, missing)[self.of_rows]


def max_lengths(tokens: Tokens, outputs: Ids, references: Ids) -> tuple[int, int]:
    """Return the longest output and reference, in words. Refuse a pair too large to search."""
    rows, columns = tokens.lengths[outputs], tokens.lengths[references]
    if len(too_long := np.flatnonzero(rows * columns > MAX_WORDS**2)):
        pair = too_long[0]
        opening = tokens.ids[tokens.offsets[outputs[pair]] :][:_WORDS_SHOWN]
        raise InputError(
            f"an output of {rows[pair]:,} words and its reference of {columns[pair]:,} are over "
            f"the limit of {MAX_WORDS:,} × {MAX_WORDS:,} for TER, TERp, CharacTER, METEOR and the "
            "error classes; split the segment. Its first words are: "
            + " ".join(tokens.words[word] for word in opening)
        )
    return int(rows.max(initial=0)), int(columns.max(initial=0))


def as_ragged(sequences: Tokens | Ragged) -> Ragged:
    """The ids and offsets alone, which a kernel can take."""
    return Ragged(sequences.ids, sequences.offsets)
