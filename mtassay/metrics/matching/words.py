"""Lower-case tokens, punctuation apart, and their spans: for TERp, METEOR and error classes."""

import html
from dataclasses import dataclass
from functools import cached_property
from itertools import filterfalse

import numpy as np

from mtassay.core.arrays import Ids, Offsets
from mtassay.kernels.jit import kernel
from mtassay.kernels.ragged import Ragged
from mtassay.metrics.batch import Batch
from mtassay.text.code_points import from_code_points
from mtassay.text.tokenisers import Tokeniser
from mtassay.text.tokens import Tokens, characters_of, is_space
from mtassay.text.words import TERP_WORD

_CHUNKS = Tokeniser("none", ideographs=True)


@dataclass(frozen=True)
class TerpWords:
    # The batch's characters. Holding the batch itself would make a reference cycle.
    characters: Ragged
    # The words as they are written, and the same words as they are compared.
    written: Tokens
    tokens: Tokens

    @classmethod
    def of(cls, batch: Batch) -> TerpWords:
        return batch.memo(cls, lambda: cls._tokenise(batch))

    @classmethod
    def _tokenise(cls, batch: Batch) -> TerpWords:
        chunks = batch.words(_CHUNKS)
        mixed = "\n".join(filterfalse(str.isalpha, chunks.words))
        parts = iter(" ".join(TERP_WORD.findall(mixed)).split("\n"))
        spaced = [chunk if chunk.isalpha() else next(parts) for chunk in chunks.words]
        written = Tokens.split(characters_of(spaced)).join(chunks.ids, chunks.offsets)
        folded = Tokens.split(characters_of([fold(from_code_points(written.spellings.ids))]))
        tokens = Tokens(folded.ids[written.ids], written.offsets, folded.spellings)
        return cls(batch.characters, written, tokens)

    @cached_property
    def spans(self) -> Ids:
        """Each token's start and end among the characters of its text."""
        lengths = np.diff(self.written.spellings.offsets)[self.written.ids] - 1
        return _locate(self.characters, self.written.offsets, lengths)


def fold(words: str) -> str:
    """Normalise text for comparison: unescape HTML, lower-case, and straighten apostrophes."""
    return html.unescape(words).lower().replace("’", "'")


@kernel
def _locate(characters: Ragged, offsets: Offsets, lengths: Offsets) -> Ids:
    spans = np.empty((len(lengths), 2), np.int32)
    for text in range(len(offsets) - 1):
        position = 0
        for token in range(offsets[text], offsets[text + 1]):
            while is_space(characters.ids[characters.offsets[text] + position]):
                position += 1
            spans[token, 0] = position
            position += lengths[token]
            spans[token, 1] = position
    return spans
