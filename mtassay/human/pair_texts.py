"""Looks up human pairs' texts: whether they differ, have references, and a batch to score."""

from collections.abc import Mapping, Sequence
from itertools import zip_longest

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from mtassay.core.arrays import Flags, Integers
from mtassay.human.pairs import A_BETTER
from mtassay.human.preferences import Preferences
from mtassay.metrics.batch import MISSING, Batch
from mtassay.statistics.score_matrix import segment_rows


class PairTexts:
    """Translations, looked up by a judged system's index and a segment's row.

    `references` names those of each engine; other systems have none.
    """

    def __init__(
        self,
        translations: pa.Table,
        segments: pd.DataFrame,
        systems: pd.Index,
        references: Mapping[str, Sequence[str]],
    ) -> None:
        keys = translations.select(["corpus", "segment", "system"]).to_pandas()
        owners, names = pd.factorize(keys["system"])
        pooled = translations["text"].cast(pa.large_string()).combine_chunks().dictionary_encode()
        self.texts = pooled.dictionary
        # The last row stays empty, for names that are not found.
        text_ids = np.full((len(names) + 1, len(segments)), MISSING, np.int32)
        text_ids[owners, segment_rows(keys, segments)] = pooled.indices.to_numpy()
        self.outputs = text_ids[names.get_indexer(systems)]

        blank = pc.equal(pc.utf8_trim_whitespace(self.texts), "").to_numpy(zero_copy_only=False)
        text_ids[np.append(blank, True)[text_ids]] = MISSING
        streams = zip_longest(*(references.get(system, ()) for system in systems), fillvalue="")
        self.references = [text_ids[names.get_indexer(list(stream))] for stream in streams]

    def differ(self, pairs: Preferences) -> Flags:
        """Whether a pair's two translations are not one and the same text."""
        a, b = self.outputs[pairs.a, pairs.row], self.outputs[pairs.b, pairs.row]
        return (a != b) | (a == MISSING)

    def scorable(self, pairs: Preferences) -> Flags:
        """Whether both of a pair's translations are there, each with a reference."""
        referenced = np.any([stream != MISSING for stream in self.references], axis=0)
        usable = (self.outputs != MISSING) & referenced
        return usable[pairs.a, pairs.row] & usable[pairs.b, pairs.row]

    def batch(self, pairs: Preferences) -> tuple[Batch, Integers, Integers]:
        """The pairs' distinct translations, and the row of each pair's better and worse one."""
        sides = np.where(pairs.preference == A_BETTER, [pairs.a, pairs.b], [pairs.b, pairs.a])
        cells = np.ravel_multi_index((sides, pairs.row), self.outputs.shape)
        distinct, rows = np.unique(cells, return_inverse=True)
        outputs, *streams = (
            self.texts.take(pa.array(text_ids, mask=text_ids == MISSING)).to_pylist()
            for text_ids in (side.ravel()[distinct] for side in (self.outputs, *self.references))
        )
        better, worse = rows.reshape(sides.shape)
        return Batch.of(outputs, streams), better, worse
