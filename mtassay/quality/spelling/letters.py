"""Variants of one word's spelling: without accents, optional marks, clitics or doubled letters."""

import unicodedata

import regex

LONGEST_WORD = 40
# Marks that may be left out: Arabic and Hebrew vowels, tatweel and soft hyphens.
_OPTIONAL = regex.compile(r"[\u0591-\u05c7\u064b-\u065f\u0670\u0640\u00ad]")
_SECOND_ACCENT = regex.compile(r"[άέήίόύώ](?<=[άέήίόύώ].{2,9})(?=[νς]?$)")


def normalise(word: str) -> str:
    """Remove optional marks, and straighten apostrophes."""
    return word if word.isascii() else _OPTIONAL.sub("", word).replace("’", "'")


def strip_accents(word: str) -> str:
    if word.isascii():
        return word
    return "".join(c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c))


def without_second_accent(word: str) -> str:
    """Remove the extra accent that Greek gives a word before a possessive."""
    return word if word.isascii() else _SECOND_ACCENT.sub(lambda m: strip_accents(m[0]), word)


def without_clitic(word: str) -> str:
    """Return `Maria` for `Maria's`."""
    return word.replace("’", "'").partition("'")[0]


def unfold_case(word: str) -> list[str]:
    """Return the spellings that case folding turns into this one."""
    word = f"{word[:-1]}ς" if word.endswith("σ") else word
    return [word, "ß".join(word.rsplit("ss", 1))] if "ss" in word else [word]


def undouble(word: str) -> list[str]:
    """Return each form of the word with one doubled letter made single."""
    doubled = (cut for cut in range(1, len(word)) if word[cut] == word[cut - 1])
    return [word[:cut] + word[cut + 1 :] for cut in doubled]
