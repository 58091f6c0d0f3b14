"""Punctuation that has strayed into the text."""

import html
from collections.abc import Iterator

import regex

from mtassay.quality.context import CheckContext, Fault
from mtassay.quality.markup import BLANK
from mtassay.quality.span import Span
from mtassay.quality.spelling.frequency_list import ZIPF_OF_CERTAINTY
from mtassay.quality.spelling.speller import Speller

_SHORTEST_WORD = 4
# In Zipf units, how much it speaks for two words that the dictionary has both.
_TWO_WORDS = 2
_ENTITY = regex.compile(r"&(?:[a-zA-Z]{2,8}|#\d{1,6}|#x[\da-fA-F]{1,5});")
_INSIDE_WORD = regex.compile(
    r"(?<![\p{L}\p{M}])[\p{L}\p{M}]++"
    r"(?:[&#$%*+=@^_|~\\<>§`,;:!?./\"(){}\[\]\ufffc]{1,2}[\p{L}\p{M}]++)++"
)
_MARKS = regex.compile(r"[^\p{L}\p{M}]+")
# These also part two words, or stand in abbreviations and alternatives.
_SEPARATORS = frozenset(',;:!?./"(){}[]_\ufffc')
_GENDER_ENDING = regex.compile(r"[*_:/](?:in|innen|e|r|n)\Z")
_DOUBLED = regex.compile(
    r"[,;،]{2,}+|(?<![.!?])\.\.(?![./])|(?<!\w):{2,}+|::(?!\w)|[,;:،][.!?](?![.\w])|[,;][:]|:[,;]"
    r"|(?<=\p{Ll}{5})\.[,;](?<!\.\p{L}+..)"
)
_LOOSE = regex.compile(
    r"[\ufffd\x00-\x08\x0b-\x1f\x7f-\x9f]+|(?<=\p{L}{2})[#^|~\\@&*](?![^ ,.])"
    r"|(?<![^ ])[\^|~\\&$%*](?=\p{L}{2})|(?<![^ ])[\^|~\\#@*]++(?![^ ])"
)


def escaped_characters(delivery: CheckContext) -> Iterator[Fault]:
    for place in delivery.lines.find(_ENTITY):
        meant = html.unescape(place.text)
        if meant != place.text and not delivery.cut(place.row, _entities):
            yield Fault(place, f"'{place.text}' is an HTML escape of '{meant}'", meant)


def _entities(source: str) -> set[str]:
    return set(_ENTITY.findall(source))


def marks_in_words(delivery: CheckContext) -> Iterator[Fault]:
    for place in delivery.lines.find(_INSIDE_WORD):
        text = place.text
        if BLANK in text or _GENDER_ENDING.search(text) or not delivery.conventions.spaced:
            continue
        if _is_stray(text, delivery.speller) and not delivery.in_source(
            place.row, text, _marked_words
        ):
            word = _MARKS.sub("", text)
            yield Fault(place, f"'{text}' has a stray '{_MARKS.search(text)[0]}'", word)


def _is_stray(text: str, speller: Speller) -> bool:
    parts, marks = _MARKS.split(text), _MARKS.findall(text)
    if _SEPARATORS.isdisjoint("".join(marks)):
        # AT&T, R&B, Ben&Jerry.
        return not all(part[0].isupper() for part in parts)
    whole = "".join(parts)
    if len(marks) > 1 or len(whole) < _SHORTEST_WORD or whole[1:] != whole[1:].lower():
        return False
    # "file(s)", "[w]hile" and "Mbit/s" are meant.
    if marks[0] in '()[]"' or (marks[0] == "/" and min(map(len, parts)) == 1):
        return False
    # One word with a mark in it, or two with no space? The likelier reading decides.
    joined = speller.usage(whole) or speller.knows(whole) * speller.usage.rarest
    apart = sum(map(speller.usage, parts)) - ZIPF_OF_CERTAINTY
    both_words = all(len(part) > 1 and speller.knows(part) for part in parts)
    return joined > max(0, apart + _TWO_WORDS * both_words)


def _marked_words(source: str) -> set[str]:
    return set(_INSIDE_WORD.findall(source))


def stray_marks(delivery: CheckContext) -> Iterator[Fault]:
    for place in delivery.lines.find(_DOUBLED):
        if place.text[0] == "." and place.text[1] != "." and not _ends_plain_word(place, delivery):
            continue
        if not delivery.in_source(place.row, place.text, _doubled_marks):
            yield Fault(place, f"'{place.text}' is one mark too many", place.text[-1])
    for place in delivery.lines.find(_LOOSE):
        # A second star makes it emphasis.
        if "*" in place.text and "*" in place.before + place.after:
            continue
        if not delivery.in_source(place.row, place.text[0], set):
            yield Fault(place, f"{place.text!r} is a stray character", "")


def _ends_plain_word(place: Span, delivery: CheckContext) -> bool:
    """Whether the word before a full stop is no abbreviation."""
    return delivery.speller.knows(place.before.rpartition(" ")[2])


def _doubled_marks(source: str) -> set[str]:
    return set(_DOUBLED.findall(source))
