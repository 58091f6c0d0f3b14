"""Checking that names and brands are spelt as in the source, by an index of near spellings."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import filterfalse

from mtassay.quality.context import CheckContext, Findings, RawFinding, Source, cached
from mtassay.quality.given_names import GENDERS
from mtassay.quality.spelling.frequency_list import COMMON
from mtassay.quality.spelling.letters import LONGEST_WORD, normalise, strip_accents, without_clitic
from mtassay.quality.spelling.name_matching import names_in, possible_stems, stems_of

SHORTEST_NAME = 4
_BRAND = re.compile("[A-Z](?<=[a-z].)")
# In Zipf units, how much rarer than the name a listed word must be to count as a typo of it.
_RARER = 1.3


class NameIndex:
    """An index of names, which finds those within one edit of a word (as SymSpell does)."""

    def __init__(self, names: Iterable[str]) -> None:
        self._index = defaultdict(list)
        for name in sorted(names, reverse=True):
            for key in _deletions(name) if SHORTEST_NAME <= len(name) <= LONGEST_WORD else ():
                self._index[key].append(name)
        self.near = cache(self._near)

    def _near(self, word: str) -> tuple[str, ...]:
        """Return the names that differ from this word only in case, or by one edit."""
        from rapidfuzz.distance import OSA

        names = dict.fromkeys(name for key in _deletions(word) for name in self._index.get(key, ()))
        return tuple(name for name in names if OSA.distance(word.lower(), name.lower()) <= 1)


def _deletions(word: str) -> list[str]:
    word = word.lower()
    return [word, *(word[:cut] + word[cut + 1 :] for cut in range(len(word)))]


def source_names(context: CheckContext) -> Findings:
    index, brands = _index_names(context.require_source())
    suspects = [
        word
        for word in filterfalse(str.islower, context.uncopied_words)
        if SHORTEST_NAME - 1 <= len(word) <= LONGEST_WORD
        and word != word.upper()
        and (word in GENDERS or word.lower() in brands or _is_rare(word, context))
        and set(index.near(without_clitic(word))) - {word}
    ]
    for found in context.find_uncopied(suspects):
        word = without_clitic(found.text)
        span = found.shift(end=len(word) - len(found.text))
        names = (n for n in index.near(word) if context.source_has_token(span.row, n, names_in))
        name = next(names, None)
        if name and not context.source_has_word(span.row, word) and _is_typo(word, name, context):
            yield RawFinding(span, f"the source spells '{word}' as '{name}'", name)


def _is_rare(word: str, context: CheckContext) -> bool:
    speller = context.speller
    if _BRAND.search(word) or not speller.dictionaries:
        return speller.zipf(word) < COMMON
    return speller.is_unknown(word)


@cached
def _index_names(source: Source) -> tuple[NameIndex, set[str]]:
    """Return an index of the names, and in lower case the brands: those with a capital inside."""
    brands = {name.lower() for name in source.names if _BRAND.search(name)}
    return NameIndex(filterfalse(str.isupper, source.names)), brands


def _is_typo(word: str, name: str, context: CheckContext) -> bool:
    if normalise(word) == name or (word.endswith(name) and _BRAND.search(word) is None):
        # Some scripts join a conjunction to a name in Latin letters.
        return False
    if word.lower() == name.lower():
        return _BRAND.search(name) is not None and not context.speller.knows(word.lower())
    if word in GENDERS:
        # Other languages inflect and adapt given names.
        return name in GENDERS and context.language == "en"
    speller, stems = context.speller, stems_of(name)
    endings = frozenset("s") if context.language == "en" else speller.frequencies.endings
    if strip_accents(word) == strip_accents(name) or f"{word}s" == name:
        return False
    if not stems.isdisjoint(possible_stems(word, endings)) and word != name + name[-1]:
        return False
    # A form that the language uses is its own version of the name.
    return not speller.zipf(word) or speller.zipf(word) < speller.zipf(name) - _RARER
