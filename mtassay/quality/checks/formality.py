"""Checking that one article does not mix formal and informal address (du and Sie)."""

from collections import defaultdict
from collections.abc import Hashable
from itertools import groupby

import regex

from mtassay.quality.checks.brackets import quotation_marks
from mtassay.quality.context import CheckContext, Findings, RawFinding
from mtassay.quality.conventions import conventions_of, word_set
from mtassay.quality.span import Span

# With no articles given, a longer text is treated as a collection of unrelated segments.
LONGEST_ARTICLE = 200
# "rendez-vous", and the particle in "Tour du Monde".
_NOT_AFTER = regex.compile(r"(?r)[Rr]endez-\Z")
_PARTICLE = regex.compile(r"(?<=[^.!?] \p{Lu}\p{Ll}+ )du(?= \p{Lu})")
_YOU = word_set("you your")
_OTHERS = word_set("they their she her it its these those")


def address(context: CheckContext) -> Findings:
    conventions = context.conventions
    informal = _by_passage(conventions.informal, context)
    for passage, found in _by_passage(conventions.formal, context).items() if informal else ():
        formal = [p for p in found if _is_address(p, context)] if passage in informal else []
        if not formal:
            continue
        # The rarer form is reported; in a tie, the later one.
        usual, odd = sorted((informal[passage], formal), key=lambda p: (-len(p), p[0][:2]))
        tone = "formal" if odd is formal else "informal"
        for _, (span, *_) in groupby(odd, key=lambda span: span.row):
            if not _source_mixes(span.row, context):
                yield RawFinding(span, f"'{span.text}' is {tone}, unlike '{usual[0].text}'")


def _by_passage(forms: frozenset[str], context: CheckContext) -> dict[Hashable, list[Span]]:
    passages = defaultdict(list)
    for span in context.lines.find_words({*forms, *map(str.capitalize, forms)}):
        if not _NOT_AFTER.match(span.before) and not _PARTICLE.match(span.line, span.start):
            passages[_passage(span.row, context)].append(span)
    return passages


def _passage(row: int, context: CheckContext) -> Hashable:
    """Return a key for the text that must keep to one form of address.

    A segment with a quotation is judged alone, as each speaker may address someone else.
    """
    if row not in quotation_marks(context):
        if context.articles and context.articles[row] is not None:
            return "article", context.articles[row]
        if len(context.lines.texts) <= LONGEST_ARTICLE:
            return "whole"
    return row


def _is_address(span: Span, context: CheckContext) -> bool:
    """At a sentence's start, "Sie" may also be "she" or "they", so the source decides."""
    if span.text.lower() in context.conventions.formal or not span.starts_sentence:
        return True
    source = context.folded_source_words(span.row)
    return not source.isdisjoint(_YOU) and source.isdisjoint(_OTHERS)


def _source_mixes(row: int, context: CheckContext) -> bool:
    conventions = conventions_of(context.source_language)
    source = context.source_words(row) | context.folded_source_words(row)
    return bool(source & conventions.informal and source & conventions.formal)
