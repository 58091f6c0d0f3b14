"""Plain forms of a word, and the words that lie one slip from it."""

import unicodedata

import regex

LONGEST_WORD = 40
# What is written or left out at will: Arabic and Hebrew vowels, tatweel and soft hyphens.
_OPTIONAL = regex.compile(r"[\u0591-\u05c7\u064b-\u065f\u0670\u0640\u00ad]")
_SECOND_ACCENT = regex.compile(r"[άέήίόύώ](?<=[άέήίόύώ].{2,9})(?=[νς]?$)")


def plain(word: str) -> str:
    return word if word.isascii() else _OPTIONAL.sub("", word).replace("’", "'")


def unaccented(word: str) -> str:
    if word.isascii():
        return word
    return "".join(c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c))


def without_second_accent(word: str) -> str:
    """Greek gives a word one more accent before a possessive."""
    return word if word.isascii() else _SECOND_ACCENT.sub(lambda found: unaccented(found[0]), word)


def unfolded(word: str) -> list[str]:
    """The spellings that case folding turns into this one."""
    word = f"{word[:-1]}ς" if word.endswith("σ") else word
    return [word, "ß".join(word.rsplit("ss", 1))] if "ss" in word else [word]


def undoubled(word: str) -> list[str]:
    return [
        word[:cut] + word[cut + 1 :] for cut in range(1, len(word)) if word[cut] == word[cut - 1]
    ]


def one_slip_apart(a: str, b: str) -> bool:
    same = 0
    while same < min(len(a), len(b)) and a[same] == b[same]:
        same += 1
    a, b = a[same:], b[same:]
    return a[1:] in (b, b[1:]) or a == b[1:] or (a[:2] == b[1::-1] and a[2:] == b[2:])
