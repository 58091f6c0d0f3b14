"""Names and brands that are not spelt as in the source."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import filterfalse

from mtassay.quality import name_matching
from mtassay.quality.context import CheckContext, Fault
from mtassay.quality.given_names import GENDERS
from mtassay.quality.lines import without_clitic
from mtassay.quality.source import Source
from mtassay.quality.spelling.frequency_list import COMMON
from mtassay.quality.spelling.letters import LONGEST_WORD, one_slip_apart, plain, unaccented

SHORTEST_NAME = 4
_BRAND = re.compile("[A-Z](?<=[a-z].)")
# In Zipf units, how much rarer than the name a listed word must be to count as a slip for it.
_RARER = 1.3


class Spellings:
    """Some names, found from anything that is one slip away."""

    def __init__(self, names: Iterable[str]) -> None:
        self._by_key = defaultdict(list)
        for name in sorted(names, reverse=True):
            for key in _keys(name) if SHORTEST_NAME <= len(name) <= LONGEST_WORD else ():
                self._by_key[key].append(name)
        self.near = cache(self._near)

    def _near(self, word: str) -> tuple[str, ...]:
        """The names that this word would be, but for its case or one slip."""
        names = dict.fromkeys(name for key in _keys(word) for name in self._by_key.get(key, ()))
        return tuple(name for name in names if one_slip_apart(word.lower(), name.lower()))


def _keys(word: str) -> list[str]:
    word = word.lower()
    return [word, *(word[:cut] + word[cut + 1 :] for cut in range(len(word)))]


def source_names(delivery: CheckContext) -> Iterator[Fault]:
    source = delivery.need_source()
    brands, spellings = source.shared(_brands), source.shared(_spellings)
    suspects = [
        word
        for word in filterfalse(str.islower, delivery.own_words)
        if SHORTEST_NAME - 1 <= len(word) <= LONGEST_WORD
        and word != word.upper()
        and (word in GENDERS or word.lower() in brands or _is_rare(word, delivery))
        and set(spellings.near(without_clitic(word))) - {word}
    ]
    for found in delivery.uncopied(suspects):
        word = without_clitic(found.text)
        place = found.moved(end=len(word) - len(found.text))
        names = (
            n
            for n in spellings.near(word)
            if delivery.in_source(place.row, n, name_matching.names_in)
        )
        name = next(names, None)
        if name and not delivery.source_has(place.row, word) and _is_slip(word, name, delivery):
            yield Fault(place, f"the source spells '{word}' as '{name}'", name)


def _is_rare(word: str, delivery: CheckContext) -> bool:
    speller = delivery.speller
    if _BRAND.search(word) or not speller.dictionaries:
        return speller.usage(word) < COMMON
    return speller.doubts(word)


def _brands(source: Source) -> set[str]:
    """In lower case, the words that have a capital inside."""
    return {name.lower() for name in source.names if _BRAND.search(name)}


def _spellings(source: Source) -> Spellings:
    return Spellings(filterfalse(str.isupper, source.names))


def _is_slip(word: str, name: str, delivery: CheckContext) -> bool:
    if plain(word) == name or (word.endswith(name) and _BRAND.search(word) is None):
        # Some scripts join a conjunction to a name in Latin letters.
        return False
    if word.lower() == name.lower():
        return _BRAND.search(name) is not None and not delivery.speller.knows(word.lower())
    if word in GENDERS:
        # Other languages inflect and adapt given names.
        return name in GENDERS and delivery.language == "en"
    usage, stems = delivery.speller.usage, name_matching.stems(name)
    endings = frozenset("s") if delivery.language == "en" else usage.endings
    if unaccented(word) == unaccented(name) or f"{word}s" == name:
        return False
    if not stems.isdisjoint(name_matching.uninflected(word, endings)) and word != name + name[-1]:
        return False
    # A form that the language uses is its own version of the name.
    return not usage(word) or usage(word) < usage(name) - _RARER
