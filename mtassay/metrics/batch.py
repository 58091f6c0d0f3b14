"""Rows to be scored, and the work that their metrics share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from mtassay.errors import InputError
from mtassay.limits import MAX_SEGMENT_CHARACTERS, TOO_LONG
from mtassay.metrics.sequences import Characters, Ids, Tokens
from mtassay.metrics.tokens import Tokeniser

MISSING = -1


@dataclass(frozen=True, eq=False)
class Batch:
    """Each distinct text is held, and tokenised, once; the rows are indices into the texts."""

    strings: list[str]
    outputs: Ids
    # Rows × streams of references, with MISSING where a stream has none for the row.
    references: Ids
    sources: Ids | None
    _memo: dict[object, Any] = field(default_factory=dict, repr=False)

    @classmethod
    def of(
        cls,
        outputs: Sequence[str],
        references: Sequence[Sequence[str | None]],
        sources: Sequence[str | None] | None = None,
    ) -> Batch:
        """Each stream of references runs parallel to the outputs. A blank one is missing."""
        pool: dict[str, int] = {}

        def pooled(texts: Sequence[str | None]) -> Ids:
            return np.array([pool.setdefault(text or "", len(pool)) for text in texts], np.int32)

        output_ids = pooled(outputs)
        reference_ids = np.empty((len(outputs), len(references)), np.int32)
        for column, stream in enumerate(references):
            reference_ids[:, column] = [
                pool.setdefault(text, len(pool)) if text and not text.isspace() else MISSING
                for text in stream
            ]
        if len(longest := max(pool, key=len, default="")) > MAX_SEGMENT_CHARACTERS:
            raise InputError(f"{TOO_LONG}. It begins: {longest[:60]!r}")
        source_ids = None if sources is None else pooled(sources)
        return cls(list(pool), output_ids, reference_ids, source_ids)

    def __len__(self) -> int:
        return len(self.outputs)

    @cached_property
    def characters(self) -> Characters:
        """The code points of every text."""
        return Characters.of(self.strings)

    def words(self, tokeniser: Tokeniser) -> Tokens:
        """The tokens of every text."""
        return self.memo(tokeniser, lambda: tokeniser.apply(self.strings, self._pieces(tokeniser)))

    def memo[Result](self, key: object, compute: Callable[[], Result]) -> Result:
        """What `compute` gives, worked out once for this batch. Callers must not change it."""
        if key not in self._memo:
            self._memo[key] = compute()
        return self._memo[key]

    def _pieces(self, tokeniser: Tokeniser) -> Tokens:
        ideographs = tokeniser.ideographs
        return self.memo(("pieces", ideographs), lambda: Tokens.split(self.characters, ideographs))
