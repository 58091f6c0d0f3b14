"""Deciding whether an unknown word is a typo, and what was meant, with a noisy channel model.

Dictionaries miss names, loans and new words. So the probability that a known word was mistyped in
this way is weighed against that of a new word with this spelling. Both are in log10.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from mtassay.quality.spelling import letters
from mtassay.quality.spelling.frequency_list import COMMON, MAX_ZIPF
from mtassay.quality.spelling.neighbours import Neighbours
from mtassay.quality.spelling.speller import Speller
from mtassay.quality.spelling.word_frequencies import CACHE_SIZE, WordFrequencies

# The log odds from which an unknown word in lower case is a finding.
MIN_LOG_ODDS = 4.0
# The prior of each typo: its log probability, relative to a dropped, doubled or swapped letter.
_WRONG_LETTER, _SECOND_TYPO, _LOST_SPACE = -1.2, -1.5, 1.2
# The log10 of the share of running words that are too rare for the frequency list: 1 in 100.
_NEW_WORDS = -2.0
# Extra log odds per Zipf unit of the meant word, as rare words have many rare neighbours by chance.
_FREQUENCY_WEIGHT = 1.3
# Frequency lists hold common typos too, this far below the words that they stand for. A short
# word has more neighbours, and needs a wider gap.
_LISTED_GAP, _SHORT_LISTED_GAP, _SHORT = 1.5, 3.5, 4
_LISTED_WEIGHT = 2.0
# Below this log probability for each letter, a string is gibberish.
_GIBBERISH = -2.1
# How many unlisted neighbours are looked up in the dictionary, the most plausible first.
_LOOKUPS = 12
# From fewer words than this, nothing can be learnt of how a language is spelt.
_FEW_WORDS = 5000


class Guess(NamedTuple):
    log_odds: float
    # What was meant; two words where a space was lost.
    fix: str | None = None


class _Candidate(NamedTuple):
    # The Zipf value of the meant word, plus the prior of the typo.
    score: float
    meant: str


_NO_CANDIDATE = _Candidate(-np.inf, "")


@lru_cache(CACHE_SIZE)
def guess_typo(speller: Speller, word: str, threshold: float) -> Guess:
    """Return the best correction of an unknown word. Gives up if `threshold` is out of reach."""
    # `listed` is the word's Zipf value, or 0 if the frequency list does not have it.
    frequencies, listed = speller.frequencies, speller.zipf(word)
    others, split = Neighbours(word.casefold(), frequencies.letters), _best_split(speller, word)
    # Listed words one typo away (`far` if it is a wrong or extra letter), and two typos away.
    found, twice = frequencies.listed_among(others), _two_edits_away(word, frequencies)
    if listed:
        # Most rare words have no neighbour common enough to be worth a dictionary look-up.
        commonest = [other for other, _ in found[:1]] + twice[:1]
        best_cases = [split, *(_Candidate(0, other) for other in commonest)]
        if max(_listed_typo_log_odds(speller, each, word) for each in best_cases) < threshold:
            return Guess(-np.inf)
    best = _best_listed(speller, word, [other for other, far in found if not far], 0, split)
    best = _best_listed(speller, word, [other for other, far in found if far], _WRONG_LETTER, best)
    if best.score < max(listed, frequencies.rarest - 1):
        best = _best_listed(speller, word, twice, _SECOND_TYPO, best)
    if listed:
        return Guess(_listed_typo_log_odds(speller, best, word), _match_case(best.meant, word))
    return _guess_unlisted(speller, word, best, others, threshold)


def _listed_typo_log_odds(speller: Speller, candidate: _Candidate, word: str) -> float:
    """Return the log10 odds that a word is a typo, though the frequency list has it."""
    gap = _SHORT_LISTED_GAP if len(word) <= _SHORT else _LISTED_GAP
    is_split = " " in candidate.meant
    lead = candidate.score - _LOST_SPACE if is_split else speller.zipf(candidate.meant) - gap
    return MIN_LOG_ODDS + _LISTED_WEIGHT * (lead - speller.zipf(word))


def _guess_unlisted(
    speller: Speller, word: str, best: _Candidate, others: Neighbours, threshold: float
) -> Guess:
    frequencies = speller.frequencies
    if frequencies.size < _FEW_WORDS:
        best = max(best, _best_unlisted(speller, word, others))
        return Guess(MIN_LOG_ODDS if best.meant else -np.inf, _match_case(best.meant, word))
    plausibility = frequencies.plausibility(word)
    # The highest score that a correction from outside the frequency list can have.
    ceiling = _Candidate(frequencies.rarest - 1, "")
    upper_bound = max(_typo_log_odds(speller, each, plausibility) for each in (best, ceiling))
    if best < ceiling and upper_bound >= threshold:
        best = max(best, _best_unlisted(speller, word, others))
    log_odds = _typo_log_odds(speller, best, plausibility)
    no_word = plausibility < _GIBBERISH * (len(word) + 1) or speller.conventions.lists_all_words
    if log_odds < MIN_LOG_ODDS and no_word and word.islower() and len(word) > _SHORT:
        return Guess(MIN_LOG_ODDS)
    return Guess(log_odds, _match_case(best.meant, word))


def _typo_log_odds(speller: Speller, candidate: _Candidate, plausibility: float) -> float:
    """Return the log10 odds that the word is a typo and not a new word."""
    rarest = speller.frequencies.rarest
    meant = min(map(speller.zipf, candidate.meant.split()), default=0)
    as_new = min(plausibility + MAX_ZIPF + _NEW_WORDS, rarest)
    return candidate.score - as_new + _FREQUENCY_WEIGHT * max(meant - rarest, -1)


def _best_listed(
    speller: Speller, word: str, others: list[str], prior: float, best: _Candidate
) -> _Candidate:
    """Return the first of `others` that is a word, if with this typo's prior it beats `best`."""
    for other in others:
        if (zipf := speller.zipf(other)) + prior < best.score:
            break
        known = next(filter(speller.knows_any_case, letters.unfold_case(other)), None)
        if known or (word.istitle() and zipf >= COMMON):
            return max(best, _Candidate(zipf + prior, known or other))
    return best


def _best_unlisted(speller: Speller, word: str, others: Neighbours) -> _Candidate:
    priors = others.far * _WRONG_LETTER
    plausibilities = speller.frequencies.plausibilities(others.codes)
    ranks = np.argsort(-(plausibilities + priors), kind="stable")
    ranks = ranks[: _LOOKUPS // 3 if speller.may_be_compound(word) else _LOOKUPS]
    for folded, prior in zip(others.words(ranks), priors[ranks].tolist(), strict=True):
        for other in letters.unfold_case(folded):
            cased = _match_case(other, word) or ""
            if speller.is_compound(cased) or speller.knows(cased):
                return _Candidate(speller.frequencies.rarest - 1 + prior, other)
    return _NO_CANDIDATE


def _best_split(speller: Speller, word: str) -> _Candidate:
    frequencies, best = speller.frequencies, _NO_CANDIDATE
    for cut in range(1, len(word)):
        parts = word[:cut], word[cut:]
        if any(map(speller.zipf, parts)) and all(map(speller.is_part, sorted(parts, key=len))):
            zipf = sum(speller.zipf(part) or frequencies.rarest - 1 for part in parts) - MAX_ZIPF
            best = max(best, _Candidate(zipf + _LOST_SPACE, " ".join(parts)))
    return best


def _two_edits_away(word: str, frequencies: WordFrequencies) -> list[str]:
    """Return listed words with another letter doubled, as "necessary" for "neccesary"."""
    singles = letters.undouble(word.casefold())
    listed = (frequencies.listed_among(Neighbours(each, frequencies.letters)) for each in singles)
    found = (other for others in listed for other, far in others if not far)
    return sorted(found, key=frequencies.zipf, reverse=True)


def _match_case(meant: str, word: str) -> str | None:
    return (meant[:1].upper() + meant[1:] if word[0].isupper() else meant) or None
