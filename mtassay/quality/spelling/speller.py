"""Which words a language has, by its dictionaries and by the ways in which it makes words."""

from collections.abc import Callable
from functools import cache, cached_property, lru_cache, partial
from pathlib import Path

from mtassay.core.files import stamp
from mtassay.quality.conventions import PREFIXES, conventions_of
from mtassay.quality.spelling import frequency_list, letters
from mtassay.quality.spelling.dictionaries import Dictionary, open_dictionary
from mtassay.quality.spelling.frequency_list import COMMON, FUNCTION_WORD
from mtassay.quality.spelling.letters import LONGEST_WORD
from mtassay.quality.spelling.word_frequencies import REMEMBERED, WordFrequencies, usage_of

_SHORTEST_PART = 4
# The least frequency of a word of one, two and three letters.
_SHORT_PARTS = {1: 6.0, 2: 4.9, 3: 3.7}


class Speller:
    def __init__(self, language: str, dictionaries: tuple[Path, ...]) -> None:
        self.language = language
        self.dictionaries = dictionaries
        self.conventions = conventions_of(language)
        remembering = lru_cache(REMEMBERED)
        self.knows = remembering(self._knows)
        self.doubts = remembering(self._doubts)
        self.is_compound = remembering(self._is_compound)
        self.is_derived = remembering(self._is_derived)
        self.is_noun = remembering(self._is_noun)
        # A second region's dictionary is opened only for a word that the first lacks.
        self._opened: Callable[[Path], Dictionary] = cache(
            partial(open_dictionary, language=language)
        )

    @cached_property
    def usage(self) -> WordFrequencies:
        """For a language with no frequency list, the dictionary's entries stand in for one."""
        entries = (word for path in self.dictionaries[:1] for word in self._opened(path).entries)
        return usage_of(self.language) or WordFrequencies(frequency_list.flat(entries))

    def knows_any_case(self, word: str) -> bool:
        return self.knows(word) or self.knows(word.capitalize())

    def may_be_compound(self, word: str) -> bool:
        return self.conventions.compounds and len(word) >= 2 * _SHORTEST_PART

    def _is_noun(self, word: str) -> bool:
        """In a language that capitalises nouns."""
        name = word.capitalize()
        if not self.knows(word.lower()):
            return self.knows(name)
        return self._opened(self.dictionaries[0]).is_noun(name)

    def _is_derived(self, word: str) -> bool:
        """Whether this is a known word behind a prefix that is freely used."""
        word, prefixes = word.lower(), self.conventions.prefixes | PREFIXES
        rests = (word[cut:] for cut in range(len(word) - _SHORTEST_PART) if word[:cut] in prefixes)
        return any(self.usage(rest) < FUNCTION_WORD and self.knows_any_case(rest) for rest in rests)

    def is_part(self, part: str) -> bool:
        """Whether this can be one of two words that have run together."""
        zipf = self.usage(part)
        # Dictionaries accept single letters and abbreviations, which would split anything.
        if zipf < min(_SHORT_PARTS.get(len(part), 0), self.usage.commonest):
            return False
        return (zipf > 0 and part[0].isupper()) or self.knows(part)

    def _knows(self, word: str) -> bool:
        word = letters.plain(word)
        if len(word) > LONGEST_WORD:
            return False
        for path in self.dictionaries:
            if self._opened(path).knows(word):
                return True
        bare = letters.without_second_accent(word)
        return bare != word and self.knows(bare)

    def _doubts(self, word: str) -> bool:
        """Whether this word needs a closer look."""
        if not 1 < len(word) <= LONGEST_WORD or word.isupper():
            return False
        if self.conventions.lax_dictionary and not self.usage(letters.plain(word)):
            return True
        return not (self.is_compound(word, True) or self.knows(word))

    def _is_compound(self, word: str, nested: bool = False) -> bool:
        """Whether this is a listed noun, or two known words, or if `nested` more, make it up.

        Hunspell takes a thousand times as long over a compound of three words as over one word.
        """
        usage, nouns = self.usage, self.conventions.capitalises_nouns
        if not self.may_be_compound(word):
            return False
        if word.istitle() and usage(word) >= COMMON - 1:
            return True
        # Short parts are the quickest to look up.
        for cut in range(len(word) - _SHORTEST_PART, _SHORTEST_PART - 1, -1):
            head, tail = word[:cut], word[cut:]
            # The last part must be a noun, or a noun and the word after it would pass.
            if not usage(tail) or (nouns and not (word[0].isupper() and tail.islower())):
                continue
            ends = self.is_noun if nouns else self.knows_any_case
            if self._begins_compound(head, nested) and ends(tail):
                return True
        return False

    def _begins_compound(self, head: str, nested: bool) -> bool:
        stems = head, head.removesuffix("s")
        stem = max(stems, key=self.usage)
        if self.usage(stem) and self.knows_any_case(stem):
            return True
        return nested and any(self.is_compound(each, True) for each in stems)


def speller_for(language: str, dictionaries: tuple[Path, ...]) -> Speller:
    """One speller for each language and dictionary, so that systems share what it has learnt."""
    files = (path.with_suffix(end) for path in dictionaries for end in (path.suffix, ".aff"))
    return _speller(language, dictionaries, tuple(stamp(file) for file in files if file.exists()))


@lru_cache(8)
def _speller(language: str, dictionaries: tuple[Path, ...], _versions: object) -> Speller:
    return Speller(language, dictionaries)
