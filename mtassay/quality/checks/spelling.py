"""Checking for typos, and for words that are run together or split by a stray space."""

from math import inf, log10

import regex

from mtassay.quality.context import CheckContext, Findings, RawFinding, Source, cached
from mtassay.quality.span import Span
from mtassay.quality.spelling import name_matching
from mtassay.quality.spelling.frequency_list import COMMON, FUNCTION_WORD
from mtassay.quality.spelling.letters import normalise, strip_accents
from mtassay.quality.spelling.typos import MIN_LOG_ODDS, Guess, guess_typo

# Extra log10 odds that a word needs to be reported. For each tenfold rise in how often it occurs:
RECURRENCE, NAME_RECURRENCE = 2.0, 6.0
# For being in a dictionary that accepts too much:
IN_DICTIONARY = 2.5
# For a capital, which mostly marks a name; unless there is a source, and it has no such name:
CAPITAL, FIRST_CAPITAL, CAPITAL_NOT_IN_SOURCE = 5.0, 1.5, 0.5
# Taken off `CAPITAL` where the frequency list has most names:
LISTED_NAMES = 1.5
# For each letter that a word with a capital is shorter than this:
NAME_LENGTH, LETTER = 7, 0.4
SHORTEST_WORD = 3
_ACRONYM = 4
# Only a language's dozen commonest words have this frequency.
_COMMONEST = 6.9

_CASE_CHANGE = regex.compile(
    r"(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})|(?<=\p{Lu}{2})(?=\p{Ll}{2})"
)
_GENDER_ENDING = regex.compile(r"\p{Ll}In(?:nen)?\Z")
_ATTACHED = regex.compile(r"[\d_\ufffc]")
_WORD_BEFORE = regex.compile(r"(?r)(?<![\w'’-])\p{L}+ \Z")
_WORD_AFTER = regex.compile(r" \p{Ll}+(?![\w'’-])")
_LATIN = regex.compile(r"\p{Latin}")
_CAPITAL_NEXT = regex.compile(r"[ -]\p{Lu}")


def spelling(context: CheckContext) -> Findings:
    for span, fix in _typos(context):
        if " " not in (fix or ""):
            yield RawFinding(span, f"'{span.text}' looks misspelt", fix)


def joined_words(context: CheckContext) -> Findings:
    for span, fix in _typos(context):
        if " " in (fix or ""):
            yield RawFinding(span, f"a space is missing in '{span.text}'", fix)


def parted_words(context: CheckContext) -> Findings:
    speller = context.require_dictionary()
    zipf = speller.zipf
    for span in _suspect_spans(context):
        before = span.text.islower() and _WORD_BEFORE.match(span.before)
        after = _WORD_AFTER.match(span.line, span.end)
        pairs = [span.shift(start=-len(before[0]))] if before else []
        pairs += [span.shift(end=len(after[0]))] if after else []
        for pair in pairs:
            whole = pair.text.replace(" ", "")
            if zipf(whole) and zipf(whole) > zipf(span.text) + 1 and speller.knows(whole):
                yield RawFinding(pair, f"a space parts the word '{whole}'", whole)


@cached
def unknown_spans(context: CheckContext) -> list[Span]:
    """Return the words that are neither in the dictionary nor copied from the source."""
    unknown = filter(context.require_dictionary().is_unknown, context.uncopied_words)
    spans = context.find_uncopied(unknown)
    return [span for span in spans if not _ATTACHED.search(span.adjacent)]


@cached
def _suspect_spans(context: CheckContext) -> list[Span]:
    """Return the unknown words that the source does not have in another case either."""
    spans, in_source = unknown_spans(context), context.source_has_any_case
    return [span for span in spans if not in_source(span.row, normalise(span.text))]


@cached
def _typos(context: CheckContext) -> list[tuple[Span, str | None]]:
    typos = []
    for span in _suspect_spans(context):
        word = normalise(span.text)
        # Beside an elided article or a possessive, only the main word is judged.
        main = max(word.split("'"), key=len)
        if main != word and (
            not context.speller.is_unknown(main) or context.source_has_any_case(span.row, main)
        ):
            continue
        if guess := _guess_if_typo(main, span, context):
            typos.append((span, guess.fix and word.replace(main, guess.fix)))
    return typos


def _guess_if_typo(word: str, span: Span, context: CheckContext) -> Guess | None:
    if len(word) < SHORTEST_WORD:
        return None
    if _CASE_CHANGE.search(word):
        return _split_at_capital(word, span, context)
    if _is_explained(word, span, context):
        return None
    rest = _word_after_name(word, span, context)
    # After a name, a very common word outweighs an ending that is spelt the same.
    outweighs = context.speller.zipf(rest) > (FUNCTION_WORD if len(rest) > 2 else _COMMONEST)
    if _is_inflected_name(word, span, context) and not outweighs:
        return None
    if rest:
        return Guess(MIN_LOG_ODDS, f"{word.removesuffix(rest)} {rest}")
    guess = guess_typo(context.speller, word, MIN_LOG_ODDS + _least_extra_log_odds(word))
    if _is_transcribed(word, span, context):
        # A transcribed name is a typo only if the language has a common spelling of it.
        meant = guess.fix or ""
        if context.speller.zipf(meant) < COMMON or not _is_transcribed(meant, span, context):
            return None
    threshold = MIN_LOG_ODDS + _extra_log_odds(word, guess, span, context)
    return guess if guess.log_odds >= threshold else None


def _is_explained(word: str, span: Span, context: CheckContext) -> bool:
    """Whether this is foreign, in the wrong case, derived, abbreviated, or half a compound."""
    speller = context.speller
    return (
        not any(letter in speller.frequencies.letters for letter in word.casefold())
        or (word != word.capitalize() and speller.knows(word.capitalize()))
        or speller.is_derived(word)
        or (len(word) <= _ACRONYM and speller.knows(word.upper()))
        or (span.after.startswith(".") and speller.knows(f"{word}."))
        or (span.after.startswith("-") and word[-1] in "sn" and speller.knows(word[:-1]))
    )


def _is_inflected_name(word: str, span: Span, context: CheckContext) -> bool:
    stems = name_matching.possible_stems(word, context.speller.frequencies.endings)
    if not context.source:
        return word[0].isupper() and not _unknown_name_stems(context).isdisjoint(stems)
    return any(
        stem in _all_stems(context.source) and stem in context.source_tokens(span.row, _name_stems)
        for stem in stems
    )


def _is_transcribed(word: str, span: Span, context: CheckContext) -> bool:
    if _LATIN.search(word) or word.islower():
        return False
    return name_matching.is_transcription(word, context.source_tokens(span.row, _phonetic_keys))


@cached
def _unknown_name_stems(context: CheckContext) -> set[str]:
    words = {span.text for span in unknown_spans(context)}
    return {strip_accents(word.lower()) for word in words if word.istitle()}


@cached
def _all_stems(source: Source) -> set[str]:
    return {stem for name in source.names for stem in name_matching.stems_of(name)}


def _name_stems(source: str) -> set[str]:
    names = name_matching.names_in(source)
    return {stem for name in names for stem in name_matching.stems_of(name)}


def _phonetic_keys(source: str) -> set[str]:
    # The first word's capital does not mark a name.
    return {name_matching.phonetic_key(name) for name in name_matching.names_in(source[1:])}


def _least_extra_log_odds(word: str) -> float:
    return min(0, CAPITAL_NOT_IN_SOURCE + LETTER * (NAME_LENGTH - len(word))) * word[0].isupper()


def _extra_log_odds(word: str, guess: Guess, span: Span, context: CheckContext) -> float:
    """Return the log odds that this word needs beyond `MIN_LOG_ODDS` to be reported."""
    uses = log10(context.lines.word_count(span.text))
    meant = min(map(context.speller.zipf, (guess.fix or "").split()), default=0)
    first = span.starts_sentence and not _CAPITAL_NEXT.match(span.after)
    if not word[0].isupper() or (first and meant > _COMMONEST):
        return RECURRENCE * uses + IN_DICTIONARY * context.speller.knows(word)
    extra = NAME_RECURRENCE * uses + LETTER * (NAME_LENGTH - len(word))
    if context.source:
        return extra + (CAPITAL_NOT_IN_SOURCE if _LATIN.match(word) else FIRST_CAPITAL)
    if first or context.conventions.capitalises_nouns:
        return extra + FIRST_CAPITAL
    if meant < COMMON - 1:
        # A rare name is often one edit away from another.
        return inf
    return extra + CAPITAL - LISTED_NAMES * context.conventions.lists_all_words


def _split_at_capital(word: str, span: Span, context: CheckContext) -> Guess | None:
    """A capital inside a word marks a lost space, unless the word is a brand."""
    speller = context.speller
    if speller.zipf(word) >= COMMON - 1 or _GENDER_ENDING.search(word):
        return None
    is_name = _is_inflected_name(word, span, context) or _is_transcribed(word, span, context)
    if is_name and not _word_after_name(word, span, context):
        return None
    for change in _CASE_CHANGE.finditer(word):
        first, second = word[: change.start()], word[change.start() :]
        known = [
            context.source_has_word(span.row, part) or speller.is_part(part)
            for part in (first, second)
        ]
        if first.islower():
            # "iPods" and "eBay" begin so too.
            lost = known[0] and (len(first) > 1 or speller.zipf(word[: len("iPod")]) < COMMON - 1)
        else:
            named = bool(context.source) and any(known) and min(len(first), len(second)) > 2
            lost = (all(known) or named) and context.lines.word_count(span.text) == 1
        if lost:
            return Guess(MIN_LOG_ODDS, f"{first} {second}")
    return None


def _word_after_name(word: str, span: Span, context: CheckContext) -> str:
    """If the word is a name of the source run into a common word, return that common word."""
    source, speller = context.source, context.speller
    if source and word[0].isupper() and not speller.zipf(word):
        for cut in range(len(word) - 2, 1, -1):
            name, rest = word[:cut], word[cut:]
            if name not in source.names or speller.zipf(rest) <= COMMON:
                continue
            if speller.is_part(rest) and context.source_has_word(span.row, name):
                return rest
    return ""
