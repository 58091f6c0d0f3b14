"""Checking for HTML escapes, marks inside words, doubled marks and stray characters."""

import html

import regex

from mtassay.quality.context import CheckContext, Findings, RawFinding
from mtassay.quality.markup import MASK
from mtassay.quality.spelling.frequency_list import MAX_ZIPF
from mtassay.quality.spelling.speller import Speller

_SHORTEST_WORD = 4
# In Zipf units, the bonus for reading a string as two words if the dictionary has both.
_TWO_WORDS = 2
_ENTITY = regex.compile(r"&(?:[a-zA-Z]{2,8}|#\d{1,6}|#x[\da-fA-F]{1,5});")
_INSIDE_WORD = regex.compile(
    r"(?<![\p{L}\p{M}])[\p{L}\p{M}]++"
    r"(?:[&#$%*+=@^_|~\\<>§`,;:!?./\"(){}\[\]\ufffc]{1,2}[\p{L}\p{M}]++)++"
)
_MARKS = regex.compile(r"[^\p{L}\p{M}]+")
# These also separate two words, or occur in abbreviations and alternatives.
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


def escapes(context: CheckContext) -> Findings:
    for span in context.lines.find(_ENTITY):
        meant = html.unescape(span.text)
        if meant != span.text and not context.source_tokens(span.row, _ENTITY.findall):
            yield RawFinding(span, f"'{span.text}' is an HTML escape of '{meant}'", meant)


def marks_in_words(context: CheckContext) -> Findings:
    for span in context.lines.find(_INSIDE_WORD):
        text = span.text
        if MASK in text or _GENDER_ENDING.search(text) or not context.conventions.spaced:
            continue
        stray = _is_stray(text, context.speller)
        if stray and not context.source_has_token(span.row, text, _INSIDE_WORD.findall):
            word = _MARKS.sub("", text)
            yield RawFinding(span, f"'{text}' has a stray '{_MARKS.search(text)[0]}'", word)


def _is_stray(text: str, speller: Speller) -> bool:
    parts, marks = _MARKS.split(text), _MARKS.findall(text)
    if _SEPARATORS.isdisjoint("".join(marks)):
        # AT&T, R&B, Ben&Jerry.
        return not all(part[0].isupper() for part in parts)
    whole = "".join(parts)
    if len(marks) > 1 or len(whole) < _SHORTEST_WORD or whole[1:] != whole[1:].lower():
        return False
    # "file(s)", "[w]hile" and "Mbit/s" are intended.
    if marks[0] in '()[]"' or (marks[0] == "/" and min(map(len, parts)) == 1):
        return False
    # One word with a mark in it, or two with no space? The likelier reading decides.
    joined = speller.zipf(whole) or speller.knows(whole) * speller.frequencies.rarest
    apart = sum(map(speller.zipf, parts)) - MAX_ZIPF
    both_words = all(len(part) > 1 and speller.knows(part) for part in parts)
    return joined > max(0, apart + _TWO_WORDS * both_words)


def stray_marks(context: CheckContext) -> Findings:
    for span in context.lines.find(_DOUBLED):
        # An abbreviation's full stop may have another mark after it.
        after_stop = span.text[0] == "." and span.text[1] != "."
        if after_stop and not context.speller.knows(span.before.rpartition(" ")[2]):
            continue
        if not context.source_has_token(span.row, span.text, _DOUBLED.findall):
            yield RawFinding(span, f"'{span.text}' is one mark too many", span.text[-1])
    for span in context.lines.find(_LOOSE):
        # A second star makes it emphasis.
        if "*" in span.text and "*" in span.before + span.after:
            continue
        if not context.source_has_token(span.row, span.text[0], set):
            yield RawFinding(span, f"{span.text!r} is a stray character", "")
