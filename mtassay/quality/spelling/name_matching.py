"""Recognising a name of the source in the translation: inflected, or in another script."""

import re
import unicodedata
from collections.abc import Collection
from functools import cache, lru_cache
from itertools import filterfalse

from mtassay.quality.spelling.letters import LONGEST_WORD, strip_accents, without_clitic
from mtassay.text.words import CHECKED_WORD

SHORTEST_STEM = 3
# Consonants that transcriptions confuse, as in Soundex.
_SOUNDS = {"p": "bpfv", "k": "cgjkqsxz", "t": "dt", "l": "l", "n": "mn", "r": "r"}
_SOUND_OF = {letter: sound for sound, letters in _SOUNDS.items() for letter in letters}
# Unicode's names of letters that are vowels, or may stand for one.
_VOWELS = re.compile(r"AL[EP]|EPS|ETA|IOTA|OM|UPS|AIN|HAMZA|YE[HR]|YOD|WAW|VAV|HEH|SOFT|HARD|SHORT")
# Greek writes b, d and j with two letters.
_DIGRAPH = re.compile(r"n(?=[pt])|t(?=k)")
# Consonants that an ending, an article or a preposition may add.
_ADDED_SOUNDS = 2
_CACHE_SIZE = 50_000


def names_in(source: str) -> set[str]:
    chunks = " ".join(filterfalse(str.islower, source.split(" ")))
    found = map(without_clitic, CHECKED_WORD.findall(chunks))
    return {word for word in found if not word.islower() and len(word) <= LONGEST_WORD}


@lru_cache(_CACHE_SIZE)
def stems_of(name: str) -> set[str]:
    """Return what may remain of a name when an ending is added."""
    name = strip_accents(name.lower())
    return {name, name[:-1]} if len(name) > SHORTEST_STEM and name[-1] in "aeoys" else {name}


@lru_cache(_CACHE_SIZE)
def possible_stems(word: str, endings: frozenset[str]) -> tuple[str, ...]:
    """Return the stems that give this word with one of the endings."""
    word = word.lower()
    cuts = range(SHORTEST_STEM, len(word))
    return tuple(strip_accents(word[:cut]) for cut in cuts if word[cut:] in endings)


@lru_cache(_CACHE_SIZE)
def phonetic_key(word: str) -> str:
    """Return a word's consonants, which are alike for its spellings in different scripts."""
    skeleton = _DIGRAPH.sub("", "".join(map(_sound, word.lower())))
    return re.sub(r"(.)\1+", r"\1", skeleton)


def is_transcription(word: str, name_keys: Collection[str]) -> bool:
    key = phonetic_key(word)
    # With something added, two consonants would too often match by chance.
    spare = min(_ADDED_SOUNDS, len(key) - SHORTEST_STEM)
    return key in name_keys or any(
        key[start : len(key) - end] in name_keys
        for start in range(spare + 1)
        for end in range(spare + 1 - start)
    )


@cache
def _sound(letter: str) -> str:
    name = unicodedata.name(letter, "").partition("LETTER ")[2].removeprefix("FINAL ")
    name = name.partition(" WITH")[0]
    if _VOWELS.match(name):
        return ""
    return _SOUND_OF.get(name.lower().lstrip("aeiou")[:1], "")
