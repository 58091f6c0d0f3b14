"""Telling a slip from a word that the dictionary merely lacks.

Dictionaries lack names, loans and new words, so an unknown word is weighed as in a noisy channel:
the chance that a known word was mistyped just so, against the chance of a new word that is spelt
like this. Chances and evidence are in log10.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from mtassay.quality.spelling import letters
from mtassay.quality.spelling.frequency_list import COMMON, ZIPF_OF_CERTAINTY
from mtassay.quality.spelling.neighbours import Neighbours
from mtassay.quality.spelling.speller import Speller
from mtassay.quality.spelling.word_frequencies import REMEMBERED, WordFrequencies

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


@lru_cache(REMEMBERED)
def likeliest_slip(speller: Speller, word: str, bar: float) -> Guess:
    """What lies behind an unknown word, if its evidence can reach the bar."""
    usage, listed = speller.usage, speller.usage(word)
    others, split = Neighbours(word.casefold(), usage.letters), _split(speller, word)
    found, twice = usage.listed_among(others), _twice_removed(word, usage)
    if listed:
        # Most rare words have no neighbour common enough to trouble the dictionary with.
        commonest = [other for other, _ in found[:1]] + twice[:1]
        hopes = [split, *(_Reading(0, other) for other in commonest)]
        if max(_listed_evidence(speller, each, word) for each in hopes) < bar:
            return Guess(-np.inf)
    best = _listed(speller, word, [other for other, far in found if not far], 0, split)
    best = _listed(speller, word, [other for other, far in found if far], _WRONG_LETTER, best)
    if best.zipf < max(listed, usage.rarest - 1):
        best = _listed(speller, word, twice, _SECOND_SLIP, best)
    if listed:
        return Guess(_listed_evidence(speller, best, word), _cased(best.meant, word))
    return _guess_unlisted(speller, word, best, others, bar)


def _listed_evidence(speller: Speller, reading: _Reading, word: str) -> float:
    """For a slip, against the word's own place in the frequency list."""
    gap = _SHORT_LISTED_GAP if len(word) <= _SHORT else _LISTED_GAP
    parted = " " in reading.meant
    lead = reading.zipf - _LOST_SPACE if parted else speller.usage(reading.meant) - gap
    return CONVINCING + _LISTED_WEIGHT * (lead - speller.usage(word))


def _guess_unlisted(
    speller: Speller, word: str, best: _Reading, others: Neighbours, bar: float
) -> Guess:
    usage = speller.usage
    if usage.size < _FEW_WORDS:
        best = max(best, _unlisted(speller, word, others))
        return Guess(CONVINCING if best.meant else -np.inf, _cased(best.meant, word))
    plausibility = usage.plausibility(word)
    ceiling = _Reading(usage.rarest - 1, "")
    hope = max(_evidence(speller, each, plausibility) for each in (best, ceiling))
    if best < ceiling and hope >= bar:
        best = max(best, _unlisted(speller, word, others))
    evidence = _evidence(speller, best, plausibility)
    odd = plausibility < _GIBBERISH * (len(word) + 1) or speller.conventions.fully_listed
    if evidence < CONVINCING and odd and word.islower() and len(word) > _SHORT:
        return Guess(CONVINCING)
    return Guess(evidence, _cased(best.meant, word))


def _evidence(speller: Speller, reading: _Reading, plausibility: float) -> float:
    """For a slip, against a new word."""
    rarest, meant = speller.usage.rarest, min(map(speller.usage, reading.meant.split()), default=0)
    as_new = min(plausibility + ZIPF_OF_CERTAINTY + _NEW_WORDS, rarest)
    return reading.zipf - as_new + _FREQUENCY_WEIGHT * max(meant - rarest, -1)


def _listed(
    speller: Speller, word: str, others: list[str], chance: float, best: _Reading
) -> _Reading:
    """The first of the others that is a word, if it is likelier than the best so far."""
    for other in others:
        if (zipf := speller.usage(other)) + chance < best.zipf:
            break
        known = next(filter(speller.knows_any_case, letters.unfolded(other)), None)
        if known or (word.istitle() and zipf >= COMMON):
            return max(best, _Reading(zipf + chance, known or other))
    return best


def _unlisted(speller: Speller, word: str, others: Neighbours) -> _Reading:
    chances = others.far * _WRONG_LETTER
    slow = speller.may_be_compound(word)
    ranks = np.argsort(-(speller.usage.plausibilities(others.codes) + chances), kind="stable")
    ranks = ranks[: _LOOKUPS // 3 if slow else _LOOKUPS]
    for folded, chance in zip(others.words(ranks), chances[ranks].tolist(), strict=True):
        for other in letters.unfolded(folded):
            cased = _cased(other, word) or ""
            if speller.is_compound(cased) or speller.knows(cased):
                return _Reading(speller.usage.rarest - 1 + chance, other)
    return _NO_READING


def _split(speller: Speller, word: str) -> _Reading:
    usage, best = speller.usage, _NO_READING
    for cut in range(1, len(word)):
        parts = word[:cut], word[cut:]
        if any(map(usage, parts)) and all(map(speller.is_part, sorted(parts, key=len))):
            zipf = sum(usage(part) or usage.rarest - 1 for part in parts) - ZIPF_OF_CERTAINTY
            best = max(best, _Reading(zipf + _LOST_SPACE, " ".join(parts)))
    return best


def _twice_removed(word: str, usage: WordFrequencies) -> list[str]:
    """For a letter that is doubled in place of another, as in "neccesary"."""
    singles = (Neighbours(single, usage.letters) for single in letters.undoubled(word.casefold()))
    found = (other for others in singles for other, far in usage.listed_among(others) if not far)
    return sorted(found, key=usage, reverse=True)


def _cased(meant: str, word: str) -> str | None:
    return (meant[:1].upper() + meant[1:] if word[0].isupper() else meant) or None
