"""Lemmas from simplemma, stems from Snowball, and Arabic's spelling."""

import re
import threading
from collections.abc import Callable
from functools import lru_cache, partial, wraps
from itertools import filterfalse
from typing import Any

import simplemma
import Stemmer
from simplemma.strategies import DefaultStrategy
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from mtassay.metrics.matching.simplemma_data import Lexicon

VERSIONS = f"simplemma-{simplemma.__version__}+snowball-{Stemmer.version()}"
# A shorter word is its own stem: Porter would make "as" into "a".
SHORTEST_STEMMED = 3
LONGEST_WORD = 60
REMEMBERED_WORDS = 2**18
LANGUAGES_LOADED = 4

_SIMPLEMMA_CODES = {"bs": "hbs", "hr": "hbs", "sr": "hbs", "no": "nb", "fil": "tl"}
# English has Porter's own algorithm, as in TERp and METEOR.
_SNOWBALL_CODES = {"en": "porter", "nb": "no", "nn": "no"}
_WITH_CLITICS = {"ar", "he"}
_LOCK = threading.Lock()

_ARABIC_MARKS = [*map(chr, [*range(0x064B, 0x0660), 0x0670]), "\N{ARABIC TATWEEL}"]
_ARABIC_SPELLING = {
    **dict(zip("أإآٱىة٠١٢٣٤٥٦٧٨٩", "اااايه0123456789", strict=True)),
    **dict.fromkeys(_ARABIC_MARKS, ""),
}
_ARABIC_ARTICLES = ("وال", "فال", "بال", "كال", "وبال", "ولل", "لل", "ال")
_ARABIC_ARTICLE = re.compile(f"(?m)^(?:{'|'.join(_ARABIC_ARTICLES)})(?=.{{{SHORTEST_STEMMED}}})")

# Gives a form of each word of a language.
type Finder = Callable[[list[str], str], list[str]]
dictionary = lru_cache(maxsize=LANGUAGES_LOADED)(Lexicon)


@lru_cache(maxsize=2 * LANGUAGES_LOADED)
def remembered(_find: Finder, _language: str) -> dict[str, str]:
    return {}


def _remembering(find: Finder) -> Finder:
    """Engines share most of their words with the reference and with each other."""

    @wraps(find)
    def recall(words: list[str], language: str) -> list[str]:
        with _LOCK:
            known = remembered(find, language)
            if len(known) > REMEMBERED_WORDS:
                known.clear()
            new = list(filterfalse(known.__contains__, words))
            found = find(new, language)
            # Where the language has no such forms, callers are to see the very same list.
            if found is new:
                return words
            known.update(zip(new, found, strict=True))
            return list(map(known.__getitem__, words))

    return recall


def spellings(words: list[str], language: str) -> list[str]:
    """One spelling for those that writers use interchangeably."""
    return _or_else(_at_once(_respelt, words), words) if language == "ar" else words


@_remembering
def lemmas(words: list[str], language: str) -> list[str]:
    """Each word's lemma in lower case, or the word itself where none is known."""
    code = _SIMPLEMMA_CODES.get(language, language)
    if code not in SUPPORTED_LANGUAGES:
        return words
    lexicon: Any = dictionary(code)
    analyse = DefaultStrategy(dictionary_factory=lexicon).get_lemma
    found = _at_once(lexicon.entries, words)
    capitals = {
        place: capital
        for place, word in enumerate(words)
        if not found[place] and (capital := word.capitalize()) != word
    }
    for place, lemma in zip(capitals, _at_once(lexicon.entries, [*capitals.values()]), strict=True):
        found[place] = lemma
    # Analysing an unknown word takes many times as long, and pays only for clitics.
    for place, word in enumerate(words):
        if not found[place] and (code in _WITH_CLITICS or "'" in word):
            found[place] = (len(word) <= LONGEST_WORD and analyse(word, code)) or ""
    return _or_else(_at_once(str.lower, found), words)


@_remembering
def stems(words: list[str], language: str) -> list[str]:
    try:
        stemmer = Stemmer.Stemmer(_SNOWBALL_CODES.get(language, language), 0)
    except KeyError:
        return words
    if language == "ar":
        # Snowball strips a word differently with the article and without, so it is given none.
        words = _at_once(partial(_ARABIC_ARTICLE.sub, ""), words)
    stemmed = zip(words, stemmer.stemWords(words), strict=True)
    return [stem if stem and len(word) >= SHORTEST_STEMMED else word for word, stem in stemmed]


def _at_once(change: Callable[[str], str], words: list[str]) -> list[str]:
    """Change all words in one call, which has one on each line."""
    return change("\n".join(words)).split("\n") if words else []


def _or_else(changed: list[str], words: list[str]) -> list[str]:
    return [new or word for new, word in zip(changed, words, strict=True)]


def _respelt(text: str) -> str:
    # Several times as quick as `translate`.
    for variant, usual in _ARABIC_SPELLING.items():
        text = text.replace(variant, usual)
    return text
