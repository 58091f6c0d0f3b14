"""Checking for doubled, misplaced and missing spaces."""

import re

import regex

from mtassay.quality.context import CheckContext, Findings, RawFinding
from mtassay.quality.span import Span

_GAP = re.compile(r"[ \t\u00a0]{2,}|\t")
_CLOSING = regex.compile(r"(?<![^ ])(?:[,.;:!?،؛؟](?![\w.:;()\ufffc-])|[)\]])")
_OPENING = regex.compile(r"(?<![:;-])[(\[](?![^ ])")
_SPACE_BEFORE_MARK = regex.compile(r"\s[,.;:!?)\]](?![\w.])|[(\[]\s")
_UNSPACED_MARK = regex.compile(
    r"(?<=[\p{L}\p{M})”])[,;!?،؛؟](?=\p{L})|(?<=\d)[,;](?=\p{L}{2})|(?<=\p{L}{2})[,;](?=\d)"
    r"|(?<=\p{L}{2}):(?!in(?:nen)?\b)(?=\p{L}{2})"
    r"|(?<=[\p{Ll}\p{Lo}]{2}|[)”]|\d{4})\.(?=\p{Lu}(?:\p{Ll}|\b(?!\.))|\p{Lo}{2}|\p{Ll}{2})"
    r"|(?<=\p{L}{2})\((?=[\p{L}\d]{4})(?!\p{Ll}{1,5}\))|(?<!\(\p{L}{1,7}-?)\)(?=\p{L}{2})"
)
_MARK_WITH_WORDS = regex.compile(r"(?<!\p{L})(?=(\p{L}*+[,;:!?.()]\p{L}*+))")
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


def doubled_spaces(context: CheckContext) -> Findings:
    for row, line in enumerate(context.lines.prose):
        if "  " in line or "\t" in line or "\u00a0" in line:
            for gap in _GAP.finditer(line):
                if not context.analyse_source(row, _GAP.search):
                    message = "a tab stands for a space" if gap[0] == "\t" else "a space is doubled"
                    yield RawFinding(Span(row, *gap.span(), line), message, " ")


def outer_spaces(context: CheckContext) -> Findings:
    for row, line in enumerate(context.lines.prose):
        if line != line.strip() and not context.analyse_source(row, _is_padded):
            for start, end in (0, len(line) - len(line.lstrip())), (len(line.rstrip()), len(line)):
                if start < end:
                    yield RawFinding(Span(row, start, end, line), "a space pads the segment", "")


def _is_padded(source: str) -> bool:
    return source != source.strip()


def misplaced_spaces(context: CheckContext) -> Findings:
    for mark in context.lines.find(_CLOSING):
        before = mark.before.rstrip(" ")
        # Spaced dots are an ellipsis, and a spaced colon between numbers is a ratio.
        intended = before.endswith(".") or mark.after.startswith(" .") or not before
        intended |= mark.text == ":" and before[-1:].isdigit()
        if not intended and mark.text not in context.conventions.spaced_marks:
            span = mark.shift(start=len(before) - len(mark.before))
            yield from _misplaced(span, "before", context)
    for mark in context.lines.find(_OPENING):
        if after := mark.after.lstrip(" "):
            yield from _misplaced(mark.shift(end=len(mark.after) - len(after)), "after", context)


def _misplaced(span: Span, side: str, context: CheckContext) -> Findings:
    mark = span.text.strip()
    spaced = context.source_tokens(span.row, _spaced_marks)
    # A French source has its own reason for the space.
    if mark not in spaced or (context.source_language == "fr" and mark in ";:!?"):
        yield RawFinding(span, f"a space stands {side} '{mark}'", mark)


def _spaced_marks(source: str) -> set[str]:
    return {found.strip() for found in _SPACE_BEFORE_MARK.findall(source)}


def missing_spaces(context: CheckContext) -> Findings:
    if not context.conventions.spaced:
        return
    for mark in context.lines.find(_UNSPACED_MARK):
        left, right = _LAST_WORD.match(mark.before)[0], _NEXT_WORD.match(mark.after)[0]
        whole = f"{left}{mark.text}{right}"
        short = min(len(left), len(right)) <= _ABBREVIATION
        if (mark.text == "." and right.islower() and short) or whole.lower() == _GREEK_WHATEVER:
            continue
        if not context.source_has_token(mark.row, whole, _MARK_WITH_WORDS.findall):
            side, fix = ("before", " (") if mark.text == "(" else ("after", f"{mark.text} ")
            yield RawFinding(mark, f"a space is missing {side} '{mark.text}'", fix)
    yield from _run_into_numbers(context)


def _run_into_numbers(context: CheckContext) -> Findings:
    for head in context.lines.find(_RUN_INTO_NUMBER):
        tail = _ALPHANUMERIC.match(head.after)[0]
        whole = head.shift(end=len(tail))
        frequent = context.speller.zipf(tail if head.text.isdigit() else head.text) >= _FREQUENT
        if frequent and not context.source_has_token(head.row, whole.text, _ALPHANUMERIC.findall):
            yield RawFinding(whole, f"a space is missing in '{whole.text}'", f"{head.text} {tail}")
