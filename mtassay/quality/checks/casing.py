"""Capitals that are missing, or out of place."""

from collections.abc import Iterator

import numpy as np
import regex
from numpy.typing import NDArray

from mtassay.quality.checks.spelling import doubtful_places
from mtassay.quality.context import CheckContext, Fault
from mtassay.quality.conventions import words
from mtassay.quality.given_names import GENDERS
from mtassay.quality.lines import Lines, among
from mtassay.quality.span import Span
from mtassay.quality.spelling.frequency_list import COMMON, FUNCTION_WORD

SHORTEST_NAME = 3
# The frequency of articles and the commonest prepositions.
_ARTICLE = 6.3
_NAMES_AND_WORDS = words(
    "Mark Frank Jack Bob Nick Mike Carol Victor Roger Tom Ben Dan Sally Rosa Vera"
)
_CAPITAL_BEFORE = regex.compile(r"(?r)(?:\p{Lu}[\p{L}.'’-]*|\d)(?: \p{Ll}{1,3}){0,2} \Z")
_CAPITAL_AFTER = regex.compile(r"(?: \p{Ll}{1,3}){0,2} [\p{Lu}\d]")
_MIXED = regex.compile(
    r"(?<![\w'’-])(?:\p{Lu}{2}(?!s\b)\p{Ll}++|\p{Lu}?\p{Ll}++\p{Lu}\p{L}*+)(?!\w)"
)
_PART_OF_MORE = regex.compile(r"^[-./)]|-$")
_FIRST_WORD = regex.compile(r"(\p{Ll}+)[ ,]")
_FULL_SENTENCE = regex.compile(r"(?r)(?<!\.)[.!?][\"“”»]?\Z")


def varying_case(delivery: CheckContext) -> Iterator[Fault]:
    """A name that the same segment also writes in lower case."""
    lines = delivery.lines
    usage = delivery.speller.usage
    namelike = (
        core.istitle() and len(core) >= SHORTEST_NAME and usage(core) <= FUNCTION_WORD
        for core in lines.stripped
    )
    capitals = np.flatnonzero(np.fromiter(namelike, bool)[lines.ids])
    lower = np.fromiter(map(str.islower, lines.stripped), bool)[lines.ids]
    capitals, smalls = _in_both_cases(lines, capitals, lower)
    names: dict[tuple[int, str], Span] = {}
    for position in capitals.tolist():
        name = lines.word_at(position)
        if not name.starts_sentence or _is_only_a_name(name, delivery):
            names.setdefault((name.row, name.text.lower()), name)
    for place in map(lines.word_at, smalls.tolist()):
        if (other := names.get((place.row, place.text))) and _is_same_name(other, place, delivery):
            yield Fault(place, f"'{place.text}' is written '{other.text}' elsewhere", other.text)


def _in_both_cases(
    lines: Lines, capitals: NDArray[np.intp], lower: NDArray[np.bool_]
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The positions of the words that a row has both with a capital and without."""
    was_titled = np.zeros(len(lines.chunks) + 1, bool)
    was_titled[lines.folded[capitals]] = True
    smalls = np.flatnonzero(lower & was_titled[lines.folded])
    big, small = (
        lines.rows[each].astype(np.int64) * len(was_titled) + lines.folded[each]
        for each in (capitals, smalls)
    )
    return capitals[among(big, small)], smalls[among(small, big)]


def _is_only_a_name(place: Span, delivery: CheckContext) -> bool:
    speller, word = delivery.speller, place.text
    if word in GENDERS:
        return word not in _NAMES_AND_WORDS
    if not speller.dictionaries or speller.knows(word.lower()):
        return False
    return not place.starts_sentence or speller.knows(word) or delivery.source_has(place.row, word)


def _is_same_name(name: Span, small: Span, delivery: CheckContext) -> bool:
    if all(delivery.source_has(name.row, each.text) for each in (name, small)):
        return False
    if _is_only_a_name(name, delivery):
        return True
    if delivery.of_source(name.row, _varies):
        return False
    # In "the Bank of Italy is a small bank", an ordinary word is part of a longer name.
    if _in_longer_name(small) or not _in_longer_name(name):
        return True
    return not _follows_article(small, delivery)


def _in_longer_name(place: Span) -> bool:
    return bool(_CAPITAL_BEFORE.match(place.before) or _CAPITAL_AFTER.match(place.after))


def _follows_article(place: Span, delivery: CheckContext) -> bool:
    """Whether one of the language's commonest words, such as an article, stands just before."""
    return any(delivery.speller.usage(word) > _ARTICLE for word in place.before.split()[-1:])


def _varies(source: str) -> bool:
    found = regex.findall(r"\p{L}{4,}", source)
    return not {word.lower() for word in found[1:] if word.istitle()}.isdisjoint(found)


def missing_capitals(delivery: CheckContext) -> Iterator[Fault]:
    """A word that the dictionary, or the source, has only with a capital."""
    speller = delivery.need_dictionary()
    for place in delivery.shared(doubtful_places):
        word, name = place.text, place.text.capitalize()
        if not word.islower() or len(word) < SHORTEST_NAME or _PART_OF_MORE.search(place.beside):
            continue
        # A dictionary may accept any compound with a capital, but few of them are nouns.
        plausible = (
            speller.usage(word) or not delivery.conventions.compounds or speller.is_compound(name)
        )
        if (plausible and speller.knows(name)) or delivery.source_has(place.row, name):
            yield Fault(place, f"'{word}' needs a capital", name)


def stray_capitals(delivery: CheckContext) -> Iterator[Fault]:
    """`THe` and `hoUse`."""
    speller = delivery.speller
    for place in delivery.lines.find(_MIXED, within=_has_inner_capital):
        word = place.text
        fix = word.capitalize() if word[0].isupper() else word.lower()
        # Short ones are mostly abbreviations: "MPs", "kW".
        least = COMMON if len(word) > SHORTEST_NAME + 1 else FUNCTION_WORD
        ordinary = speller.usage(word) >= least and speller.knows(word.lower())
        if ordinary and not delivery.source_has(place.row, word):
            yield Fault(place, f"'{word}' has a stray capital", fix)


def _has_inner_capital(chunk: str) -> bool:
    return chunk[1:] != chunk[1:].lower()


def first_capital(delivery: CheckContext) -> Iterator[Fault]:
    """A whole sentence that starts in lower case, unlike its source."""
    pairs = zip(delivery.lines.prose, delivery.need_source().texts, strict=True)
    for row, (line, source) in enumerate(pairs):
        if line[:1] == line[:1].title() or not source[:1].isupper():
            continue
        first = _FIRST_WORD.match(line)
        if first and _FULL_SENTENCE.match(line) and _FULL_SENTENCE.match(source):
            place = Span(row, 0, first.end(1), line)
            yield Fault(place, "the sentence starts in lower case", place.text.capitalize())
