"""Telling whether a word exists in a language: by dictionary, as a compound, or with a prefix."""

from collections.abc import Callable
from functools import cache, cached_property, lru_cache, partial
from pathlib import Path

from mtassay.core.files import stamp
from mtassay.quality.conventions import PREFIXES, conventions_of
from mtassay.quality.spelling import letters
from mtassay.quality.spelling.dictionaries import open_dictionary
from mtassay.quality.spelling.frequency_list import COMMON, FUNCTION_WORD, uniform_list
from mtassay.quality.spelling.letters import LONGEST_WORD
from mtassay.quality.spelling.word_frequencies import CACHE_SIZE, WordFrequencies, frequencies_of

_SHORTEST_PART = 4
# The least frequency of a word of one, two and three letters.
_SHORT_PARTS = {1: 6.0, 2: 4.9, 3: 3.7}


class Speller:
    def __init__(self, language: str, dictionaries: tuple[Path, ...]) -> None:
        self.language = language
        self.dictionaries = dictionaries
        self.conventions = conventions_of(language)
        memoise = lru_cache(CACHE_SIZE)
        self.knows = memoise(self._knows)
        self.is_unknown = memoise(self._is_unknown)
        self.is_compound = memoise(self._is_compound)
        self.is_derived = memoise(self._is_derived)
        self.is_noun = memoise(self._is_noun)
        # A second region's dictionary is opened only for a word that is not in the first.
        self._open = cache(partial(open_dictionary, language=language))

    @cached_property
    def frequencies(self) -> WordFrequencies:
        """The language's frequency list; without one, the dictionary's entries stand in."""
        entries = (word for path in self.dictionaries[:1] for word in self._open(path).entries)
        return frequencies_of(self.language) or WordFrequencies(uniform_list(entries))

    @cached_property
    def zipf(self) -> Callable[[str], float]:
        return self.frequencies.zipf

    def knows_any_case(self, word: str) -> bool:
        return self.knows(word) or self.knows(word.capitalize())

    def may_be_compound(self, word: str) -> bool:
        return self.conventions.compounds and len(word) >= 2 * _SHORTEST_PART

    def _is_noun(self, word: str) -> bool:
        """Whether this is a noun, in a language that capitalises nouns."""
        name = word.capitalize()
        if not self.knows(word.lower()):
            return self.knows(name)
        return self._open(self.dictionaries[0]).is_noun(name)

    def _is_derived(self, word: str) -> bool:
        """Whether this is a known word with a productive prefix."""
        word, prefixes = word.lower(), self.conventions.prefixes | PREFIXES
        rests = (word[cut:] for cut in range(len(word) - _SHORTEST_PART) if word[:cut] in prefixes)
        return any(self.zipf(rest) < FUNCTION_WORD and self.knows_any_case(rest) for rest in rests)

    def is_part(self, part: str) -> bool:
        """Whether this can be one of two words that have run together."""
        frequency = self.zipf(part)
        # Dictionaries accept single letters and abbreviations, which would split anything.
        if frequency < min(_SHORT_PARTS.get(len(part), 0), self.frequencies.commonest):
            return False
        return (frequency > 0 and part[0].isupper()) or self.knows(part)

    def _knows(self, word: str) -> bool:
        word = letters.normalise(word)
        if len(word) > LONGEST_WORD:
            return False
        for path in self.dictionaries:
            if self._open(path).knows(word):
                return True
        bare = letters.without_second_accent(word)
        return bare != word and self.knows(bare)

    def _is_unknown(self, word: str) -> bool:
        """Whether this may be a typo. Single letters, acronyms and very long words never are."""
        if not 1 < len(word) <= LONGEST_WORD or word.isupper():
            return False
        if self.conventions.lax_dictionary and not self.zipf(letters.normalise(word)):
            return True
        return not (self.is_compound(word, True) or self.knows(word))

    def _is_compound(self, word: str, nested: bool = False) -> bool:
        """Whether this is a listed noun, or a compound of two known words (more if `nested`).

        Hunspell takes a thousand times as long over a compound of three words as over one word.
        """
        zipf, nouns = self.zipf, self.conventions.capitalises_nouns
        if not self.may_be_compound(word):
            return False
        if word.istitle() and zipf(word) >= COMMON - 1:
            return True
        # Short parts are the quickest to look up.
        for cut in range(len(word) - _SHORTEST_PART, _SHORTEST_PART - 1, -1):
            head, tail = word[:cut], word[cut:]
            # The last part must be a noun; otherwise a noun run into the next word would pass.
            if not zipf(tail) or (nouns and not (word[0].isupper() and tail.islower())):
                continue
            ends = self.is_noun if nouns else self.knows_any_case
            if self._begins_compound(head, nested) and ends(tail):
                return True
        return False

    def _begins_compound(self, head: str, nested: bool) -> bool:
        stems = head, head.removesuffix("s")
        stem = max(stems, key=self.zipf)
        if self.zipf(stem) and self.knows_any_case(stem):
            return True
        return nested and any(self.is_compound(each, True) for each in stems)


def speller_for(language: str, dictionaries: tuple[Path, ...]) -> Speller:
    """Return one speller for each language and dictionary, so that systems share its caches."""
    files = (path.with_suffix(end) for path in dictionaries for end in (path.suffix, ".aff"))
    return _speller(language, dictionaries, tuple(map(stamp, files)))


@lru_cache(8)
def _speller(language: str, dictionaries: tuple[Path, ...], _versions: object) -> Speller:
    return Speller(language, dictionaries)
