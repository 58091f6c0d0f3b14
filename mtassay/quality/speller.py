"""Telling a slip from a word that the dictionary merely lacks.

Dictionaries lack names, loans and new words, so an unknown word is weighed as in a noisy channel:
the chance that a known word was mistyped just so, against the chance of a new word that is spelt
like this. Chances and evidence are in log10.
"""

from collections.abc import Callable
from functools import cache, cached_property, lru_cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mtassay.files import stamp
from mtassay.quality import frequencies, letters
from mtassay.quality.conventions import PREFIXES, conventions_of
from mtassay.quality.dictionaries import Dictionary, open_dictionary
from mtassay.quality.frequencies import COMMON, FUNCTION_WORD, ZIPF_OF_CERTAINTY
from mtassay.quality.letters import LONGEST_WORD
from mtassay.quality.neighbours import Neighbours
from mtassay.quality.usage import REMEMBERED, Usage, usage_of

# The evidence from which an unknown word in lower case is a finding.
CONVINCING = 4.0
# The chance of a slip, beside that of a dropped, doubled or swapped letter.
_WRONG_LETTER, _SECOND_SLIP, _LOST_SPACE = -1.2, -1.5, 1.2
# The share of running words that are too rare for the frequency list.
_NEW_WORDS = -2.0
# Rare words have many rare neighbours by chance, so the meant word's frequency counts once more.
_FREQUENCY_WEIGHT = 1.3
# Frequency lists hold common slips too, this far below the words that they stand for. A short
# word has more neighbours, and needs a wider gap.
_LISTED_GAP, _SHORT_LISTED_GAP, _SHORT = 1.5, 3.5, 4
_LISTED_WEIGHT = 2.0
# Below this chance for each letter, a word is no word of the language.
_GIBBERISH = -2.1
# How many unlisted neighbours are put to the dictionary, the most plausible first.
_LOOKUPS = 12
_SHORTEST_PART = 4
# The least frequency of a word of one, two and three letters.
_SHORT_PARTS = {1: 6.0, 2: 4.9, 3: 3.7}
# From fewer words than this, nothing can be learnt of how a language is spelt.
_FEW_WORDS = 5000


class Guess(NamedTuple):
    evidence: float
    # What was meant; two words where a space was lost.
    fix: str | None = None


class _Reading(NamedTuple):
    # The Zipf value of the meant word, times the chance of the slip.
    zipf: float
    meant: str


_NO_READING = _Reading(-np.inf, "")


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
        self.guess = remembering(self._guess)
        # A second region's dictionary is opened only for a word that the first lacks.
        self._opened: Callable[[Path], Dictionary] = cache(
            partial(open_dictionary, language=language)
        )

    @cached_property
    def usage(self) -> Usage:
        """For a language with no frequency list, the dictionary's entries stand in for one."""
        entries = (word for path in self.dictionaries[:1] for word in self._opened(path).entries)
        return usage_of(self.language) or Usage(frequencies.flat(entries))

    def knows_any_case(self, word: str) -> bool:
        return self.knows(word) or self.knows(word.capitalize())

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
        if not self.conventions.compounds or len(word) < 2 * _SHORTEST_PART:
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

    def _guess(self, word: str, bar: float) -> Guess:
        """The likeliest slip behind an unknown word, if its evidence can reach the bar."""
        usage, listed = self.usage, self.usage(word)
        others, split = Neighbours(word.casefold(), usage.letters), self._split(word)
        found = usage.listed_among(others)
        near = self._listed(word, [other for other, far in found if not far], 0)
        far = self._listed(word, [other for other, far in found if far], _WRONG_LETTER)
        best = max(near, far, split)
        if best.zipf < max(listed, usage.rarest - 1):
            best = max(best, self._listed(word, _twice_removed(word, usage), _SECOND_SLIP))
        if listed:
            gap = _SHORT_LISTED_GAP if len(word) <= _SHORT else _LISTED_GAP
            lead = best.zipf - _LOST_SPACE if best is split else usage(best.meant) - gap
            return Guess(CONVINCING + _LISTED_WEIGHT * (lead - listed), _cased(best.meant, word))
        if usage.size < _FEW_WORDS:
            best = max(best, self._unlisted(word, others))
            return Guess(CONVINCING if best.meant else -np.inf, _cased(best.meant, word))
        plausibility = usage.plausibility(word)
        ceiling = _Reading(usage.rarest - 1, "")
        hope = max(self._evidence(each, plausibility) for each in (best, ceiling))
        if best < ceiling and hope >= bar:
            best = max(best, self._unlisted(word, others))
        evidence = self._evidence(best, plausibility)
        odd = plausibility < _GIBBERISH * (len(word) + 1) or self.conventions.fully_listed
        if evidence < CONVINCING and odd and word.islower() and len(word) > _SHORT:
            return Guess(CONVINCING)
        return Guess(evidence, _cased(best.meant, word))

    def _evidence(self, reading: _Reading, plausibility: float) -> float:
        """For a slip, against a new word."""
        rarest, meant = self.usage.rarest, min(map(self.usage, reading.meant.split()), default=0)
        as_new = min(plausibility + ZIPF_OF_CERTAINTY + _NEW_WORDS, rarest)
        return reading.zipf - as_new + _FREQUENCY_WEIGHT * max(meant - rarest, -1)

    def _listed(self, word: str, others: list[str], chance: float) -> _Reading:
        for other in others:
            known = next(filter(self.knows_any_case, letters.unfolded(other)), None)
            if known or (word.istitle() and self.usage(other) >= COMMON):
                return _Reading(self.usage(other) + chance, known or other)
        return _NO_READING

    def _unlisted(self, word: str, others: Neighbours) -> _Reading:
        chances = others.far * _WRONG_LETTER
        slow = self.conventions.compounds and len(word) >= 2 * _SHORTEST_PART
        ranks = np.argsort(-(self.usage.plausibilities(others.codes) + chances), kind="stable")
        ranks = ranks[: _LOOKUPS // 3 if slow else _LOOKUPS]
        for folded, chance in zip(others.words(ranks), chances[ranks].tolist(), strict=True):
            for other in letters.unfolded(folded):
                cased = _cased(other, word) or ""
                if self.is_compound(cased) or self.knows(cased):
                    return _Reading(self.usage.rarest - 1 + chance, other)
        return _NO_READING

    def _split(self, word: str) -> _Reading:
        usage, best = self.usage, _NO_READING
        for cut in range(1, len(word)):
            parts = word[:cut], word[cut:]
            if any(map(usage, parts)) and all(map(self.is_part, sorted(parts, key=len))):
                zipf = sum(usage(part) or usage.rarest - 1 for part in parts) - ZIPF_OF_CERTAINTY
                best = max(best, _Reading(zipf + _LOST_SPACE, " ".join(parts)))
        return best


def _twice_removed(word: str, usage: Usage) -> list[str]:
    """For a letter that is doubled in place of another, as in "neccesary"."""
    singles = (Neighbours(single, usage.letters) for single in letters.undoubled(word.casefold()))
    found = (other for others in singles for other, far in usage.listed_among(others) if not far)
    return sorted(found, key=usage, reverse=True)


def _cased(meant: str, word: str) -> str | None:
    return (meant[:1].upper() + meant[1:] if word[0].isupper() else meant) or None


def speller_for(language: str, dictionaries: tuple[Path, ...]) -> Speller:
    """One speller for each language and dictionary, so that systems share what it has learnt."""
    files = (path.with_suffix(end) for path in dictionaries for end in (path.suffix, ".aff"))
    return _speller(language, dictionaries, tuple(stamp(file) for file in files if file.exists()))


@lru_cache(8)
def _speller(language: str, dictionaries: tuple[Path, ...], _versions: object) -> Speller:
    return Speller(language, dictionaries)
