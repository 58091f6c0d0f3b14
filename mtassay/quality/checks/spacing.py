"""Spaces that are doubled, misplaced or missing."""

import re
from collections.abc import Iterator

import regex

from mtassay.quality.context import CheckContext, Fault
from mtassay.quality.span import Span

_GAP = re.compile(r"[ \t\u00a0]{2,}|\t")
_CLOSING = regex.compile(r"(?<![^ ])(?:[,.;:!?،؛؟](?![\w.:;()\ufffc-])|[)\]])")
_OPENING = regex.compile(r"(?<![:;-])[(\[](?![^ ])")
_SPACE_BEFORE_MARK = regex.compile(r"\s[,.;:!?)\]](?![\w.])|[(\[]\s")
_CROWDED = regex.compile(
    r"(?<=[\p{L}\p{M})”])[,;!?،؛؟](?=\p{L})|(?<=\d)[,;](?=\p{L}{2})|(?<=\p{L}{2})[,;](?=\d)"
    r"|(?<=\p{L}{2}):(?!in(?:nen)?\b)(?=\p{L}{2})"
    r"|(?<=[\p{Ll}\p{Lo}]{2}|[)”]|\d{4})\.(?=\p{Lu}(?:\p{Ll}|\b(?!\.))|\p{Lo}{2}|\p{Ll}{2})"
    r"|(?<=\p{L}{2})\((?=[\p{L}\d]{4})(?!\p{Ll}{1,5}\))|(?<!\(\p{L}{1,7}-?)\)(?=\p{L}{2})"
)
_LAST_WORD = regex.compile(r"(?r)\p{L}*\Z")
_NEXT_WORD = regex.compile(r"\p{L}*")
_RUN_INTO_NUMBER = regex.compile(
    r"(?<![\w-])(?:\p{Ll}{2,}+(?=\d++(?![\w-]))|\d++(?=\p{Ll}{3,}+(?![\w-])))"
)
_ALPHANUMERIC = regex.compile(r"\w+")
# Units and endings that follow a number directly are rarer words than this.
_FREQUENT = 5.0
_ABBREVIATION = 3
_GREEK_WHATEVER = "ό,τι"


def doubled_spaces(delivery: CheckContext) -> Iterator[Fault]:
    for row, line in enumerate(delivery.lines.prose):
        if "  " in line or "\t" in line or "\u00a0" in line:
            for gap in _GAP.finditer(line):
                if not delivery.of_source(row, _GAP.search):
                    message = "a tab stands for a space" if gap[0] == "\t" else "a space is doubled"
                    yield Fault(Span(row, *gap.span(), line), message, " ")


def outer_spaces(delivery: CheckContext) -> Iterator[Fault]:
    for row, line in enumerate(delivery.lines.prose):
        if line != line.strip() and not delivery.of_source(row, _is_padded):
            for start, end in (0, len(line) - len(line.lstrip())), (len(line.rstrip()), len(line)):
                if start < end:
                    yield Fault(Span(row, start, end, line), "a space pads the segment", "")


def _is_padded(source: str) -> bool:
    return source != source.strip()


def misplaced_spaces(delivery: CheckContext) -> Iterator[Fault]:
    for mark in delivery.lines.find(_CLOSING):
        before = mark.before.rstrip(" ")
        # Spaced dots are an ellipsis, and a spaced colon between numbers is a ratio.
        meant = before.endswith(".") or mark.after.startswith(" .") or not before
        meant |= mark.text == ":" and before[-1:].isdigit()
        if not meant and mark.text not in delivery.conventions.spaced_marks:
            yield from _misplaced(
                mark.moved(start=len(before) - len(mark.before)), "before", delivery
            )
    for mark in delivery.lines.find(_OPENING):
        if after := mark.after.lstrip(" "):
            yield from _misplaced(mark.moved(end=len(mark.after) - len(after)), "after", delivery)


def _misplaced(place: Span, side: str, delivery: CheckContext) -> Iterator[Fault]:
    mark = place.text.strip()
    spaced = delivery.cut(place.row, _spaced_marks)
    # A French source has its own reason for the space.
    if mark not in spaced or (delivery.source_language == "fr" and mark in ";:!?"):
        yield Fault(place, f"a space stands {side} '{mark}'", mark)


def _spaced_marks(source: str) -> set[str]:
    return {found.strip() for found in _SPACE_BEFORE_MARK.findall(source)}


def missing_spaces(delivery: CheckContext) -> Iterator[Fault]:
    if not delivery.conventions.spaced:
        return
    for mark in delivery.lines.find(_CROWDED):
        left, right = _LAST_WORD.match(mark.before)[0], _NEXT_WORD.match(mark.after)[0]
        whole = f"{left}{mark.text}{right}"
        abbreviated = (
            mark.text == "." and right.islower() and min(len(left), len(right)) <= _ABBREVIATION
        )
        if (
            abbreviated
            or whole.lower() == _GREEK_WHATEVER
            or delivery.in_source(mark.row, whole, _crowded)
        ):
            continue
        opens = mark.text == "("
        fix = " (" if opens else f"{mark.text} "
        yield Fault(mark, f"a space is missing {'before' if opens else 'after'} '{mark.text}'", fix)
    yield from _run_into_numbers(delivery)


def _run_into_numbers(delivery: CheckContext) -> Iterator[Fault]:
    for head in delivery.lines.find(_RUN_INTO_NUMBER):
        tail = _ALPHANUMERIC.match(head.after)[0]
        whole = head.moved(end=len(tail))
        word = tail if head.text.isdigit() else head.text
        if delivery.speller.usage(word) >= _FREQUENT and not delivery.in_source(
            head.row, whole.text, _tokens
        ):
            yield Fault(whole, f"a space is missing in '{whole.text}'", f"{head.text} {tail}")


def _crowded(source: str) -> set[str]:
    return set(regex.findall(r"(?<!\p{L})(?=(\p{L}*+[,;:!?.()]\p{L}*+))", source))


def _tokens(source: str) -> set[str]:
    return set(_ALPHANUMERIC.findall(source))
