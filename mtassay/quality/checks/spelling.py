"""Unknown words: misspelt, run together, or parted by a stray space."""

from collections.abc import Iterator
from math import inf, log10

import regex

from mtassay.quality import name_matching
from mtassay.quality.context import CheckContext, Fault
from mtassay.quality.source import Source
from mtassay.quality.span import Span
from mtassay.quality.spelling.frequency_list import COMMON, FUNCTION_WORD
from mtassay.quality.spelling.letters import plain, unaccented
from mtassay.quality.spelling.typos import CONVINCING, Guess, likeliest_slip

# Further evidence that a word needs, in log10. For each tenfold use in the delivery:
RECURRENCE, NAME_RECURRENCE = 2.0, 6.0
# For being in a dictionary that accepts too much:
IN_DICTIONARY = 2.5
# For a capital, which mostly marks a name; unless there is a source, and it has no such name:
CAPITAL, FIRST_CAPITAL, CAPITAL_NOT_IN_SOURCE = 5.0, 1.5, 0.5
# Less where the frequency list has most names:
LISTED_NAMES = 1.5
# For each letter that a word with a capital is shorter than this:
NAME_LENGTH, LETTER = 7, 0.4
SHORTEST_WORD = 3
_ACRONYM = 4
# Only a language's dozen commonest words have this frequency.
_COMMONEST = 6.9

_HUMP = regex.compile(
    r"(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})|(?<=\p{Lu}{2})(?=\p{Ll}{2})"
)
_GENDER_ENDING = regex.compile(r"\p{Ll}In(?:nen)?\Z")
_ATTACHED = regex.compile(r"[\d_\ufffc]")
_WORD_BEFORE = regex.compile(r"(?r)(?<![\w'’-])\p{L}+ \Z")
_WORD_AFTER = regex.compile(r" \p{Ll}+(?![\w'’-])")
_LATIN = regex.compile(r"\p{Latin}")
_CAPITAL_NEXT = regex.compile(r"[ -]\p{Lu}")


def misspelt_words(delivery: CheckContext) -> Iterator[Fault]:
    for place, fix in delivery.shared(_slips):
        if " " not in (fix or ""):
            yield Fault(place, f"'{place.text}' looks misspelt", fix)


def joined_words(delivery: CheckContext) -> Iterator[Fault]:
    for place, fix in delivery.shared(_slips):
        if " " in (fix or ""):
            yield Fault(place, f"a space is missing in '{place.text}'", fix)


def parted_words(delivery: CheckContext) -> Iterator[Fault]:
    speller = delivery.need_dictionary()
    usage = speller.usage
    for place in delivery.shared(_unknown_places):
        before = place.text.islower() and _WORD_BEFORE.match(place.before)
        after = _WORD_AFTER.match(place.line, place.end)
        pairs = [place.moved(start=-len(before[0]))] if before else []
        pairs += [place.moved(end=len(after[0]))] if after else []
        for pair in pairs:
            whole = pair.text.replace(" ", "")
            if usage(whole) and usage(whole) > usage(place.text) + 1 and speller.knows(whole):
                yield Fault(pair, f"a space parts the word '{whole}'", whole)


def doubtful_places(delivery: CheckContext) -> list[Span]:
    """Where a word stands that is neither in the dictionary nor copied from the source."""
    places = delivery.uncopied(filter(delivery.need_dictionary().doubts, delivery.own_words))
    return [place for place in places if not _ATTACHED.search(place.beside)]


def _unknown_places(delivery: CheckContext) -> list[Span]:
    """Where a word stands that the source does not have in another case either."""
    doubtful = delivery.shared(doubtful_places)
    return [
        each for each in doubtful if not delivery.source_has_any_case(each.row, plain(each.text))
    ]


def _slips(delivery: CheckContext) -> list[tuple[Span, str | None]]:
    slips = []
    for place in delivery.shared(_unknown_places):
        word = plain(place.text)
        # Beside an elided article or a possessive, only the main word is judged.
        main = max(word.split("'"), key=len)
        if main != word and (
            not delivery.speller.doubts(main) or delivery.source_has_any_case(place.row, main)
        ):
            continue
        if guess := _judge(main, place, delivery):
            slips.append((place, guess.fix and word.replace(main, guess.fix)))
    return slips


def _judge(word: str, place: Span, delivery: CheckContext) -> Guess | None:
    if len(word) < SHORTEST_WORD:
        return None
    if _HUMP.search(word):
        return _at_hump(word, place, delivery)
    rest = _after_name(word, place, delivery)
    # After a name, a very common word outweighs an ending that is spelt the same.
    outweighs = delivery.speller.usage(rest) > (FUNCTION_WORD if len(rest) > 2 else _COMMONEST)
    if _is_explained(word, place, delivery) or (
        _is_borrowed(word, place, delivery) and not outweighs
    ):
        return None
    if rest:
        return Guess(CONVINCING, f"{word.removesuffix(rest)} {rest}")
    guess = likeliest_slip(delivery.speller, word, CONVINCING + _least_doubt(word))
    if _is_transcribed(word, place, delivery) and not _is_usual_transcription(
        guess, place, delivery
    ):
        return None
    return guess if guess.evidence >= CONVINCING + _doubt(word, guess, place, delivery) else None


def _is_explained(word: str, place: Span, delivery: CheckContext) -> bool:
    """Whether this is foreign, in the wrong case, derived, abbreviated, or half a compound."""
    speller = delivery.speller
    return (
        not any(letter in speller.usage.letters for letter in word.casefold())
        or (word != word.capitalize() and speller.knows(word.capitalize()))
        or speller.is_derived(word)
        or (len(word) <= _ACRONYM and speller.knows(word.upper()))
        or (place.after.startswith(".") and speller.knows(f"{word}."))
        or (place.after.startswith("-") and word[-1] in "sn" and speller.knows(word[:-1]))
    )


def _is_borrowed(word: str, place: Span, delivery: CheckContext) -> bool:
    """Whether this is a name with an ending."""
    stems = name_matching.uninflected(word, delivery.speller.usage.endings)
    if not delivery.source:
        return word[0].isupper() and not delivery.shared(_own_name_stems).isdisjoint(stems)
    return any(
        stem in delivery.source.shared(_all_stems) and stem in delivery.cut(place.row, _name_stems)
        for stem in stems
    )


def _is_transcribed(word: str, place: Span, delivery: CheckContext) -> bool:
    if _LATIN.search(word) or word.islower():
        return False
    return name_matching.transcribes(word, delivery.cut(place.row, _name_sounds))


def _is_usual_transcription(guess: Guess, place: Span, delivery: CheckContext) -> bool:
    """Whether the language has a common spelling of its own for the source's name."""
    meant = guess.fix or ""
    return delivery.speller.usage(meant) >= COMMON and _is_transcribed(meant, place, delivery)


def _own_name_stems(delivery: CheckContext) -> set[str]:
    words = {place.text for place in delivery.shared(doubtful_places)}
    return {unaccented(word.lower()) for word in words if word.istitle()}


def _all_stems(source: Source) -> set[str]:
    return {stem for name in source.names for stem in name_matching.stems(name)}


def _name_stems(source: str) -> set[str]:
    return {stem for name in name_matching.names_in(source) for stem in name_matching.stems(name)}


def _name_sounds(source: str) -> set[str]:
    # The first word's capital says nothing.
    return {name_matching.sounds(name) for name in name_matching.names_in(source[1:])}


def _least_doubt(word: str) -> float:
    return min(0, CAPITAL_NOT_IN_SOURCE + LETTER * (NAME_LENGTH - len(word))) * word[0].isupper()


def _doubt(word: str, guess: Guess, place: Span, delivery: CheckContext) -> float:
    uses = log10(delivery.lines.uses(place.text))
    meant = min(map(delivery.speller.usage, (guess.fix or "").split()), default=0)
    first = place.starts_sentence and not _CAPITAL_NEXT.match(place.after)
    if not word[0].isupper() or (first and meant > _COMMONEST):
        return RECURRENCE * uses + IN_DICTIONARY * delivery.speller.knows(word)
    doubt = NAME_RECURRENCE * uses + LETTER * (NAME_LENGTH - len(word))
    if delivery.source:
        return doubt + (CAPITAL_NOT_IN_SOURCE if _LATIN.match(word) else FIRST_CAPITAL)
    if first or delivery.conventions.capitalises_nouns:
        return doubt + FIRST_CAPITAL
    if meant < COMMON - 1:
        # One rare name lies beside another.
        return inf
    return doubt + CAPITAL - LISTED_NAMES * delivery.conventions.fully_listed


def _at_hump(word: str, place: Span, delivery: CheckContext) -> Guess | None:
    """A capital inside a word marks a lost space, unless the word is a brand."""
    speller = delivery.speller
    if speller.usage(word) >= COMMON - 1 or _GENDER_ENDING.search(word):
        return None
    borrowed = _is_borrowed(word, place, delivery) or _is_transcribed(word, place, delivery)
    if borrowed and not _after_name(word, place, delivery):
        return None
    for hump in _HUMP.finditer(word):
        first, second = word[: hump.start()], word[hump.start() :]
        known = [
            delivery.source_has(place.row, part) or speller.is_part(part)
            for part in (first, second)
        ]
        if first.islower():
            # "iPods" and "eBay" begin so too.
            lost = known[0] and (len(first) > 1 or speller.usage(word[: len("iPod")]) < COMMON - 1)
        else:
            named = bool(delivery.source) and any(known) and min(len(first), len(second)) > 2
            lost = (all(known) or named) and delivery.lines.uses(place.text) == 1
        if lost:
            return Guess(CONVINCING, f"{first} {second}")
    return None


def _after_name(word: str, place: Span, delivery: CheckContext) -> str:
    """The common word into which a name of the source has run, if that is what this is."""
    source, speller = delivery.source, delivery.speller
    if source and word[0].isupper() and not speller.usage(word):
        for cut in range(len(word) - 2, 1, -1):
            name, rest = word[:cut], word[cut:]
            if name not in source.names or speller.usage(rest) <= COMMON:
                continue
            if speller.is_part(rest) and delivery.source_has(place.row, name):
                return rest
    return ""
