"""Tokenising batches for BLEU and TER with sacrebleu's rules, by word shape where possible."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import compress

import numpy as np

from mtassay.kernels.ragged import Ragged, offsets_of
from mtassay.text.code_points import from_code_points
from mtassay.text.tokens import SPACE, Tokens, characters_of
from mtassay.text.word_shapes import rewrite_words


@dataclass(frozen=True)
class Tokeniser:
    """A way to split lines into words. Equal tokenisers share their work in a batch."""

    name: str
    lowercase: bool = False
    # Puts spaces between a line's tokens. It must treat all words of one shape (see word_shapes.py)
    # alike, except in lines for which `needs_context` is true: those are passed to it whole.
    rewrite: Callable[[str], str] | None = None
    needs_context: Callable[[str], object] | None = None
    # Whether each Chinese character is a token.
    ideographs: bool = False

    def apply(self, texts: Sequence[str], chunks: Tokens) -> Tokens:
        """Tokenise `texts`, given their whitespace-separated chunks from `Tokens.split`."""
        if not (self.lowercase or self.rewrite):
            return chunks
        whole = np.fromiter(map(self.needs_context, texts) if self.needs_context else (), bool)
        lines = characters_of([self.line(text) for text in compress(texts, whole.tolist())])
        if whole.any() and whole.all():
            return Tokens.split(lines)
        words = _lowercase(chunks.spellings) if self.lowercase else chunks.spellings
        words = rewrite_words(words, self.rewrite) if self.rewrite else words
        if not whole.any():
            return Tokens.split(words).join(chunks.ids, chunks.offsets)
        # A line that was tokenised whole becomes a single chunk, numbered after the words.
        lengths = np.where(whole, 1, chunks.lengths)
        rows = np.empty(lengths.sum(), np.int32)
        rows[~whole.repeat(lengths)] = chunks.ids[~whole.repeat(chunks.lengths)]
        rows[whole.repeat(lengths)] = len(words.offsets) - 1 + np.arange(whole.sum())
        return Tokens.split(words.followed_by(lines)).join(rows, offsets_of(lengths))

    def line(self, text: str) -> str:
        """One line, with spaces between its tokens."""
        text = (text.lower() if self.lowercase else text).rstrip()
        return self.rewrite(text) if self.rewrite else text


@cache
def sacrebleu_tokeniser(name: str, lowercase: bool = False) -> Tokeniser:
    """Return the tokeniser that sacrebleu's `--tokenize` calls `name`."""
    if name == "none":
        return Tokeniser(name, lowercase)
    from sacrebleu import BLEU

    rewrite = BLEU(tokenize=name).tokenizer
    return Tokeniser(rewrite.signature(), lowercase, rewrite, _NEEDS_CONTEXT[name], name == "zh")


@cache
def tercom_tokeniser(
    name: str, lowercase: bool, normalized: bool, no_punct: bool, asian: bool
) -> Tokeniser:
    """Return TER's tokeniser. The last three options are sacrebleu's."""
    if not (normalized or no_punct):
        return Tokeniser(name, lowercase)
    from sacrebleu import TER

    rewrite = TER(normalized, no_punct, asian, case_sensitive=True).tokenizer
    return Tokeniser(name, lowercase, rewrite, _TERCOM_CONTEXT.search, normalized and asian)


def _lowercase(words: Ragged) -> Ragged:
    """Lower-case a vocabulary. A word can grow: İ becomes two code points."""
    codes = characters_of([from_code_points(words.ids).lower()]).ids
    if len(codes) == len(words.ids):
        return Ragged(codes, words.offsets)
    return Ragged(codes, np.append(0, np.flatnonzero(codes == SPACE) + 1))


def _has_stop_at_edge(text: str) -> bool:
    """`zh` does not pad a line, so a full stop or comma at either end may stay attached."""
    return (line := text.strip()) != line.strip(".,")


def _has_mark_at_edge(text: str) -> bool:
    """`intl` may leave any punctuation attached at a line's start, or after a final number."""
    text = text.strip()
    return not text[:1].isalnum() or (not text[-1].isalnum() and _may_be_number(text[-2:-1]))


def _may_be_number(character: str) -> bool:
    # The `regex` package may know numbers that are unassigned in this Python's Unicode.
    return not character.isprintable() or (character.isnumeric() and not character.isalpha())


# tercom joins lines at a hyphen, and detaches 's only before a plain space.
_TERCOM_CONTEXT = re.compile(r"\n|'[sS][^ ]")
_NEEDS_CONTEXT = {
    "13a": lambda text: "\n" in text.rstrip(),
    "intl": _has_mark_at_edge,
    "zh": _has_stop_at_edge,
    **dict.fromkeys(["char", "ja-mecab", "ko-mecab"], lambda _: True),
}
