"""Many segments, indexed so that a check looks at each distinct word only once."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, KeysView, Sequence
from functools import cached_property
from itertools import chain, compress, count, repeat
from typing import NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray

from mtassay.quality.markup import blanked, find_markup
from mtassay.quality.span import Span
from mtassay.text.words import CHECKED_WORD, UNSPACED_WORD

_CORE = regex.compile(r"[\p{L}\p{N}](?:.*[\p{L}\p{M}\p{N}])?", regex.DOTALL)


class _Spans(NamedTuple):
    """Stretches of the distinct chunks, in the order of the chunks."""

    chunks: NDArray[np.intp]
    starts: NDArray[np.intp]
    texts: list[str]


class _WordIndex(NamedTuple):
    numbers: dict[str, int]
    # For each word within a distinct chunk: that chunk, its offset there, and its number.
    chunks: NDArray[np.intp]
    starts: NDArray[np.intp]
    own: NDArray[np.intp]


class Occurrences(NamedTuple):
    """Of some texts, in the order of the segments."""

    rows: NDArray[np.intp]
    starts: NDArray[np.intp]
    # Which of the texts each one is.
    numbers: NDArray[np.intp]

    def where(self, wanted: NDArray[np.bool_]) -> Occurrences:
        return Occurrences(*(column[wanted] for column in self))


class Lines:
    """Segments cut at their spaces into chunks. A position counts chunks through all segments."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.texts = texts
        self.markup = find_markup(texts)
        self.prose = list(texts)
        for row, found in self.markup.items():
            self.prose[row] = blanked(texts[row], found)

        numbers: dict[str, int] = defaultdict(count().__next__)
        sizes = _array(map(str.count, self.prose, repeat(" "))) + 1
        chunks = chain.from_iterable(map(str.split, self.prose, repeat(" ")))
        # For each position: which distinct chunk, and in which row.
        self.ids = np.fromiter(map(numbers.__getitem__, chunks), np.intp, sizes.sum())
        self.rows = np.repeat(np.arange(len(texts), dtype=np.int32), sizes)
        self.chunks = list(numbers)
        widths = (_array(map(len, self.chunks)) + 1).astype(np.int32)[self.ids]
        starts = np.cumsum(widths, dtype=np.intp) - widths
        self._firsts = np.cumsum(sizes) - sizes
        self._offsets = (starts - np.repeat(starts[self._firsts], sizes)).astype(np.int32)
        # Most chunks are one plain word, in which few patterns can match.
        self._is_plain = np.fromiter(map(str.isalpha, self.chunks), bool, len(self.chunks))
        self._marked = np.flatnonzero(~self._is_plain)

    def word_at(self, position: int) -> Span:
        """The chunk at a position, without the punctuation round it."""
        number, row = self.ids.item(position), self.rows.item(position)
        core = self.stripped[number]
        start = self._offsets.item(position) + self.chunks[number].find(core)
        return Span(row, start, start + len(core), self.prose[row])

    def find(
        self, pattern: regex.Pattern[str], within: Callable[[str], object] | None = None
    ) -> Iterator[Span]:
        """Each match, in the order of the text, of a pattern that stays within one chunk.

        It is tried on the chunks that `within` accepts, or else on those with more than letters.
        """
        chunks = _array(compress(count(), map(within, self.chunks))) if within else self._marked
        spans = self._spans(pattern, chunks)
        return self.places(self._occurrences(spans.chunks, spans.starts), spans.texts)

    def marks(self, pattern: regex.Pattern[str]) -> dict[int, list[str]]:
        """By row, the matches of a pattern that needs more than letters."""
        spans, found = self._spans(pattern, self._marked), defaultdict(list)
        rows, _, numbers = self._occurrences(spans.chunks, spans.starts)
        for row, number in zip(rows.tolist(), numbers.tolist(), strict=True):
            found[row].append(spans.texts[number])
        return dict(found)

    def find_words(self, words: Iterable[str]) -> Iterator[Span]:
        """Each occurrence of these words, in the order of the text."""
        words = list(words)
        return self.places(self.occurrences(words), words)

    def occurrences(self, words: Sequence[str]) -> Occurrences:
        numbers, chunks, starts, own = self._word_index
        # The last element takes the words that are not here.
        asked = np.full(len(numbers) + 1, -1)
        asked[_array(map(numbers.get, words, repeat(-1)))] = np.arange(len(words))
        wanted = np.flatnonzero(asked[own] >= 0)
        found = self._occurrences(chunks[wanted], starts[wanted])
        return found._replace(numbers=asked[own[wanted]][found.numbers])

    def places(self, found: Occurrences, texts: Sequence[str]) -> Iterator[Span]:
        for row, start, number in zip(*(column.tolist() for column in found), strict=True):
            yield Span(row, start, start + len(texts[number]), self.prose[row])

    @property
    def words(self) -> KeysView[str]:
        """The distinct words, as they are written."""
        return self._word_index.numbers.keys()

    def spellings(self, folded: Collection[str]) -> list[str]:
        """The distinct words that, in lower case, are among these."""
        return [word for word in self.words if word.lower() in folded]

    def uses(self, word: str) -> int:
        """How often one of the words occurs."""
        return self._uses.item(self._word_index.numbers[word])

    def count(self, chunks: Iterable[object]) -> NDArray[np.intp]:
        """Given a truth for each distinct chunk, how many true ones each row has."""
        wanted = np.fromiter(chunks, bool, len(self.chunks))
        return np.add.reduceat(wanted[self.ids], self._firsts, dtype=np.intp)

    @cached_property
    def stripped(self) -> list[str]:
        """Each distinct chunk without the punctuation round it; empty if it has no letter."""
        cores = list(self.chunks)
        for number in self._marked.tolist():
            cores[number] = _core(cores[number])
        return cores

    @cached_property
    def folded(self) -> NDArray[np.int32]:
        """For each position, a number for its chunk without case and punctuation; 0 for none."""
        numbers = defaultdict(count(1).__next__, {"": 0})
        lowered = map(str.lower, self.stripped)
        return np.fromiter(map(numbers.__getitem__, lowered), np.int32)[self.ids]

    @cached_property
    def _uses(self) -> NDArray[np.intp]:
        _, chunks, _, own = self._word_index
        return np.bincount(own, np.bincount(self.ids)[chunks]).astype(np.intp)

    @cached_property
    def _word_index(self) -> _WordIndex:
        inner, plain = self._spans(CHECKED_WORD, self._marked), np.flatnonzero(self._is_plain)
        numbers: dict[str, int] = defaultdict(count().__next__)
        words = chain(compress(self.chunks, self._is_plain.tolist()), inner.texts)
        own = _array(map(numbers.__getitem__, words))
        chunks = np.concatenate([plain, inner.chunks])
        starts = np.concatenate([np.zeros_like(plain), inner.starts])
        order = chunks.argsort(kind="stable")
        return _WordIndex(dict(numbers), chunks[order], starts[order], own[order])

    def _spans(self, pattern: regex.Pattern[str], chunks: NDArray[np.intp]) -> _Spans:
        texts = list(map(self.chunks.__getitem__, chunks.tolist()))
        matches = list(pattern.finditer(" ".join(texts)))
        widths = _array(map(len, texts)) + 1
        ends, starts = np.cumsum(widths), _array(match.start() for match in matches)
        held = ends.searchsorted(starts, side="right")
        return _Spans(chunks[held], starts - (ends - widths)[held], [each[0] for each in matches])

    def _occurrences(self, chunks: NDArray[np.intp], starts: NDArray[np.intp]) -> Occurrences:
        """Of some spans, in the order of their chunks."""
        counts = np.bincount(chunks, minlength=len(self.chunks))
        positions = np.flatnonzero((counts > 0)[self.ids]) if len(chunks) else chunks
        ids = self.ids[positions]
        each = counts[ids]
        shifts = (np.cumsum(counts) - counts)[ids] - (np.cumsum(each) - each)
        spans = np.repeat(shifts, each) + np.arange(each.sum())
        positions = np.repeat(positions, each)
        rows = self.rows[positions].astype(np.intp)
        return Occurrences(rows, self._offsets[positions] + starts[spans], spans)


def without_clitic(word: str) -> str:
    """`Maria` for `Maria's`."""
    return word.replace("’", "'").partition("'")[0]


def count_words(text: str) -> int:
    return len((text if text.isascii() else UNSPACED_WORD.sub(" _ ", text)).split())


def among(numbers: NDArray[np.integer], others: NDArray[np.integer]) -> NDArray[np.bool_]:
    """As `np.isin`, for numbers from 0, but several times faster if they are nearly in order."""
    known = np.sort(np.append(others, -1))
    return known.take(known.searchsorted(numbers), mode="clip") == numbers


def _array(numbers: Iterable[int]) -> NDArray[np.intp]:
    return np.fromiter(numbers, np.intp)


def _core(chunk: str) -> str:
    match = _CORE.search(chunk)
    return match[0] if match and CHECKED_WORD.search(chunk) else ""
