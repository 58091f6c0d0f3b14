"""The words that TERp, METEOR and the error classes compare: lower-cased, punctuation apart."""

import html
from dataclasses import dataclass
from functools import cached_property
from itertools import filterfalse

import numpy as np
import regex

from mtassay.kernels import kernel
from mtassay.metrics.batch import Batch
from mtassay.metrics.sequences import Characters, Ids, Offsets, Tokens, is_space
from mtassay.metrics.tokens import Tokeniser

_PIECES = Tokeniser("none", ideographs=True)
# tercom's normalisation, extended to the punctuation of every script.
_WORD = regex.compile(
    r"""
      (?: \p{L}\. ){2,}                              # u.s.
    | & (?: quot | amp | lt | gt | apos | \#39 ) ;
    | (?<= \w ) ['’] [sS] \b
    | \w+ (?: (?: (?<= \d ) [.,] (?= \d )            # 3.5
                | (?<! \d ) -                        # well-known, but 10 - 12
                | ['’] (?! [sS] \b ) ) \w+ )*        # don't
    | .
    """,
    regex.VERBOSE | regex.DOTALL,
)


@dataclass(frozen=True)
class Words:
    # Not the batch, which holds these words: a cycle would keep both until a collection.
    characters: Characters
    # The words as they are written, and the same words as they are compared.
    written: Tokens
    tokens: Tokens

    @classmethod
    def of(cls, batch: Batch) -> Words:
        return batch.memo(cls, lambda: cls._cut(batch))

    @classmethod
    def _cut(cls, batch: Batch) -> Words:
        pieces = batch.words(_PIECES)
        mixed = "\n".join(filterfalse(str.isalpha, pieces.words))
        parts = iter(" ".join(_WORD.findall(mixed)).split("\n"))
        cut = [piece if piece.isalpha() else next(parts) for piece in pieces.words]
        written = Tokens.split(Characters.of(cut)).joined(pieces.ids, pieces.offsets)
        plain = Tokens.split(Characters.of([fold(written.spellings.text)]))
        tokens = Tokens(plain.ids[written.ids], written.offsets, plain.spellings)
        return cls(batch.characters, written, tokens)

    @cached_property
    def spans(self) -> Ids:
        """Each token's start and end among the characters of its text."""
        lengths = np.diff(self.written.spellings.offsets)[self.written.ids] - 1
        return _locate(self.characters, self.written.offsets, lengths)


def fold(words: str) -> str:
    """Words with spaces between them, as they are compared."""
    return html.unescape(words).lower().replace("’", "'")


@kernel
def _locate(characters: Characters, offsets: Offsets, lengths: Offsets) -> Ids:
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
