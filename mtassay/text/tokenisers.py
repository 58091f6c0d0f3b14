"""sacrebleu's tokenisers, applied to the distinct shapes of words instead of to every line."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import compress
from pkgutil import resolve_name
from typing import Any

import numpy as np

from mtassay.kernels.ragged import Ragged, offsets_of
from mtassay.text.code_points import from_code_points
from mtassay.text.tokens import SPACE, Tokens, characters_of
from mtassay.text.word_shapes import rewritten


@dataclass(frozen=True)
class Tokeniser:
    """A way to split lines into words. Equal tokenisers share their work in a batch."""

    name: str
    lowercase: bool = False
    # Puts spaces between a line's tokens. Except in the lines that `needs_context` picks, it must
    # treat words of one shape (see shapes.py) alike, wherever they stand.
    rewrite: Callable[[str], str] | None = None
    needs_context: Callable[[str], object] | None = None
    # Whether each Chinese character is a token.
    ideographs: bool = False

    def apply(self, texts: Sequence[str], pieces: Tokens) -> Tokens:
        """The tokens of `texts`, given the pieces that `Tokens.split` made of them."""
        if not (self.lowercase or self.rewrite):
            return pieces
        whole = np.fromiter(map(self.needs_context, texts) if self.needs_context else (), bool)
        lines = characters_of([self.line(text) for text in compress(texts, whole.tolist())])
        if whole.any() and whole.all():
            return Tokens.split(lines)
        words = _lowered(pieces.spellings) if self.lowercase else pieces.spellings
        words = rewritten(words, self.rewrite) if self.rewrite else words
        if not whole.any():
            return Tokens.split(words).joined(pieces.ids, pieces.offsets)
        # A line that goes whole becomes a single piece, numbered after the words.
        lengths = np.where(whole, 1, pieces.lengths)
        picks = np.empty(lengths.sum(), np.int32)
        picks[~whole.repeat(lengths)] = pieces.ids[~whole.repeat(pieces.lengths)]
        picks[whole.repeat(lengths)] = len(words.offsets) - 1 + np.arange(whole.sum())
        return Tokens.split(words.followed_by(lines)).joined(picks, offsets_of(lengths))

    def line(self, text: str) -> str:
        """One line, with spaces between its tokens."""
        text = (text.lower() if self.lowercase else text).rstrip()
        return self.rewrite(text) if self.rewrite else text


def sacrebleu_tokeniser(name: str, lowercase: bool = False) -> Tokeniser:
    """Return the tokeniser that sacrebleu's `--tokenize` calls `name`."""
    if name == "none":
        return Tokeniser(name, lowercase)
    path, needs_context = _SACREBLEU[name]
    rewrite = _Sacrebleu(path)
    return Tokeniser(rewrite.signature(), lowercase, rewrite, needs_context, name == "zh")


def tercom_tokeniser(
    name: str, lowercase: bool, normalized: bool, no_punct: bool, asian: bool
) -> Tokeniser:
    """Return TER's tokeniser. The last three options are sacrebleu's."""
    if not (normalized or no_punct):
        return Tokeniser(name, lowercase)
    rewrite = _Sacrebleu("ter:TercomTokenizer", (normalized, no_punct, asian, True))
    return Tokeniser(name, lowercase, rewrite, _TERCOM_CONTEXT.search, normalized and asian)


@dataclass(frozen=True)
class _Sacrebleu:
    """One of sacrebleu's tokenisers, without its caches, which would keep every text alive."""

    path: str
    arguments: tuple[bool, ...] = ()

    def __call__(self, line: str) -> str:
        tokeniser = _load(self)
        tokenised = tokeniser.__call__.__wrapped__(tokeniser, line)
        if inner := getattr(tokeniser, "_post_tokenizer", None):
            inner.__call__.cache_clear()
        return tokenised

    def signature(self) -> str:
        return _load(self).signature()


@cache
def _load(which: _Sacrebleu) -> Any:
    return resolve_name(f"sacrebleu.tokenizers.tokenizer_{which.path}")(*which.arguments)


def _lowered(words: Ragged) -> Ragged:
    """A word can grow: İ becomes two code points."""
    codes = characters_of([from_code_points(words.ids).lower()]).ids
    if len(codes) == len(words.ids):
        return Ragged(codes, words.offsets)
    return Ragged(codes, np.append(0, np.flatnonzero(codes == SPACE) + 1))


def _has_line_break(text: str) -> bool:
    return "\n" in text.rstrip()


def _always(text: str) -> bool:
    return True


def _has_stop_at_edge(text: str) -> bool:
    """`zh` pads no line, so a full stop or comma at its edge may stay attached."""
    return (line := text.strip()) != line.strip(".,")


def _has_mark_at_edge(text: str) -> bool:
    """Nor does `intl`, where that holds for any mark: at the start, or after a final number."""
    text = text.strip()
    return not text[:1].isalnum() or (not text[-1].isalnum() and _may_be_number(text[-2:-1]))


def _may_be_number(character: str) -> bool:
    # The `regex` package may know numbers that are unassigned in this Python's Unicode.
    return not character.isprintable() or (character.isnumeric() and not character.isalpha())


# tercom joins lines at a hyphen, and detaches 's only before a plain space.
_TERCOM_CONTEXT = re.compile(r"\n|'[sS][^ ]")
_SACREBLEU = {
    "13a": ("13a:Tokenizer13a", _has_line_break),
    "intl": ("intl:TokenizerV14International", _has_mark_at_edge),
    "zh": ("zh:TokenizerZh", _has_stop_at_edge),
    "char": ("char:TokenizerChar", _always),
    "ja-mecab": ("ja_mecab:TokenizerJaMecab", _always),
    "ko-mecab": ("ko_mecab:TokenizerKoMecab", _always),
}
