"""What a check is given, and what it gives back."""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from mtassay.core.errors import NotComputable
from mtassay.quality.conventions import Conventions, conventions_of
from mtassay.quality.glossary import Term, read_glossary
from mtassay.quality.lines import Lines
from mtassay.quality.settings import Kind, QualitySettings
from mtassay.quality.source import Source
from mtassay.quality.span import Span
from mtassay.quality.spelling.dictionaries import find_dictionaries
from mtassay.quality.spelling.speller import Speller, speller_for
from mtassay.text.languages import base_language
from mtassay.text.words import CHECKED_WORD

if TYPE_CHECKING:
    import pandas as pd

# In a longer source, looking for each word would not take linear time.
_QUICK_SEARCH = 2000


class Fault(NamedTuple):
    # The row alone, for a fault that has no place in the translation, such as a lost tag.
    place: Span | int
    message: str
    # What to put in that place.
    fix: str | None = None

    @property
    def row(self) -> int:
        return self.place if isinstance(self.place, int) else self.place.row


@dataclass(frozen=True)
class Check:
    """`find` raises `NotComputable` if it lacks what it needs."""

    name: str
    kind: Kind
    find: Callable[[CheckContext], Iterator[Fault]]


@dataclass
class CheckContext:
    """One translation, with whatever else is known of it."""

    lines: Lines
    full_language: str
    settings: QualitySettings
    source: Source | None = None
    source_language: str | None = None
    articles: Sequence[Hashable] | None = None
    tokens: pd.DataFrame | None = None
    _pieces: dict[Callable[[str], set[str]], tuple[int, set[str]]] = field(default_factory=dict)
    _shared: dict[Callable[[CheckContext], Any], Any] = field(default_factory=dict)

    @cached_property
    def language(self) -> str:
        return base_language(self.full_language)

    @cached_property
    def conventions(self) -> Conventions:
        return conventions_of(self.language)

    @cached_property
    def speller(self) -> Speller:
        """With no dictionary, it knows no word."""
        dictionaries = find_dictionaries(self.full_language, self.settings.dictionaries)
        return speller_for(self.language, dictionaries if self.conventions.spaced else ())

    @cached_property
    def glossary(self) -> list[Term]:
        path = self.settings.glossary
        terms = read_glossary(path, self.full_language, self.source_language) if path else []
        if path and not terms:
            raise NotComputable(
                f"The glossary has no terms for {self.full_language}.",
                f"Give it a column named target or {self.language}.",
            )
        return terms

    def need_dictionary(self) -> Speller:
        if not self.speller.dictionaries:
            raise NotComputable(
                f"There is no spelling dictionary for {self.full_language}.",
                f"Install Debian's hunspell-{self.language}, or name a dictionary file.",
            )
        return self.speller

    def need_source(self) -> Source:
        if self.source is None:
            raise NotComputable("There is no source.", "Give the source text.")
        return self.source

    def of_source[Fact](self, row: int, study: Callable[[str], Fact]) -> Fact:
        """What a function finds in a row's source; it is kept. No source is an empty one."""
        return self.source.of_row(row, study) if self.source else study("")

    def shared[Fact](self, study: Callable[[CheckContext], Fact]) -> Fact:
        """What several checks need, worked out once."""
        if study not in self._shared:
            self._shared[study] = study(self)
        return self._shared[study]

    def source_words(self, row: int) -> set[str]:
        """As they are written."""
        return self.cut(row, _words)

    def folded_source_words(self, row: int) -> set[str]:
        return self.cut(row, _folded_words)

    def source_has(self, row: int, word: str) -> bool:
        """Whether a row's source has this very word."""
        return self.in_source(row, word.replace("’", "'"), _words)

    def source_has_any_case(self, row: int, word: str) -> bool:
        return self.in_source(row, word.lower(), _folded_words)

    def in_source(self, row: int, text: str, pieces: Callable[[str], set[str]]) -> bool:
        """Whether a text is among the pieces that a function cuts from the source's chunks."""
        source = self._source_text(row)
        if len(source) > _QUICK_SEARCH:
            return text in self.cut(row, pieces)
        wanted, loose = _loose(text), _loose(source)
        if wanted not in loose:
            return False
        chunks = zip(source.split(" "), loose.split(" "), strict=True)
        return any(text in pieces(chunk) for chunk, folded in chunks if wanted in folded)

    def uncopied(self, words: Iterable[str]) -> Iterator[Span]:
        """Where these words stand, unless the source has them there too."""
        words = list(words)
        found = self.lines.occurrences(words)
        places = self.lines.places(
            self.source.lacking(found, words) if self.source else found, words
        )
        return (place for place in places if not self.source_has(place.row, place.text))

    @cached_property
    def own_words(self) -> Collection[str]:
        """The distinct words, but for those that are always copied from the source."""
        if not self.source:
            return self.lines.words
        both = list(self.lines.words & self.source.words)
        own = self.source.lacking(self.lines.occurrences(both), both).numbers
        return self.lines.words - compress(both, np.bincount(own, minlength=len(both)) == 0)

    def _source_text(self, row: int) -> str:
        return self.source.texts[row] if self.source else ""

    def cut(self, row: int, pieces: Callable[[str], set[str]]) -> set[str]:
        """The pieces of a row's source. Checks go in order, so only the last row's are kept."""
        last = self._pieces.get(pieces)
        if last is None or last[0] != row:
            last = self._pieces[pieces] = row, pieces(self._source_text(row))
        return last[1]


def _loose(text: str) -> str:
    return text.casefold().replace("’", "'")


def _words(text: str) -> set[str]:
    found = CHECKED_WORD.findall(text.replace("’", "'"))
    return {*found, *(part for word in found if "'" in word for part in word.split("'"))}


def _folded_words(text: str) -> set[str]:
    return _words(text.lower())
