"""`Batch`: the outputs, references and sources scored in one call, with their cached tokens."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from mtassay.core.arrays import Ids
from mtassay.core.errors import InputError
from mtassay.core.limits import MAX_SEGMENT_CHARACTERS, TOO_LONG
from mtassay.core.memo import Memo
from mtassay.kernels.ragged import Ragged
from mtassay.text.tokenisers import Tokeniser
from mtassay.text.tokens import Tokens, characters_of

MISSING = -1


@dataclass(frozen=True, eq=False)
class Batch:
    """Each distinct text is held, and tokenised, once; the rows are indices into the texts."""

    strings: list[str]
    outputs: Ids
    # Rows × reference streams (one stream is one whole reference translation), or MISSING.
    references: Ids
    sources: Ids | None
    # Work that several metrics share: `batch.memo(key, compute)`.
    memo: Memo = field(default_factory=Memo, repr=False)

    @classmethod
    def of(
        cls,
        outputs: Sequence[str],
        references: Sequence[Sequence[str | None]],
        sources: Sequence[str | None] | None = None,
    ) -> Batch:
        """Each stream of references runs parallel to the outputs. A blank one is missing."""
        pool: dict[str, int] = {}

        def add_to_pool(texts: Sequence[str | None]) -> Ids:
            return np.array([pool.setdefault(text or "", len(pool)) for text in texts], np.int32)

        output_ids = add_to_pool(outputs)
        reference_ids = np.empty((len(outputs), len(references)), np.int32)
        for column, stream in enumerate(references):
            reference_ids[:, column] = [
                pool.setdefault(text, len(pool)) if text and not text.isspace() else MISSING
                for text in stream
            ]
        if len(longest := max(pool, key=len, default="")) > MAX_SEGMENT_CHARACTERS:
            raise InputError(f"{TOO_LONG}. It begins: {longest[:60]!r}")
        source_ids = None if sources is None else add_to_pool(sources)
        return cls(list(pool), output_ids, reference_ids, source_ids)

    def __len__(self) -> int:
        return len(self.outputs)

    @cached_property
    def characters(self) -> Ragged:
        """The code points of every text."""
        return characters_of(self.strings)

    def words(self, tokeniser: Tokeniser) -> Tokens:
        return self.memo(tokeniser, lambda: tokeniser.apply(self.strings, self._chunks(tokeniser)))

    def _chunks(self, tokeniser: Tokeniser) -> Tokens:
        ideographs = tokeniser.ideographs
        return self.memo(("chunks", ideographs), lambda: Tokens.split(self.characters, ideographs))
