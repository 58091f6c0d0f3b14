"""Formal and informal address, mixed in one article."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from itertools import groupby

import regex

from mtassay.quality.checks.brackets import quotation_marks
from mtassay.quality.context import CheckContext, Fault
from mtassay.quality.conventions import conventions_of, words
from mtassay.quality.span import Span

# With no articles given, a longer text is taken for a collection of unrelated segments.
LONGEST_ARTICLE = 200
# "rendez-vous", and the particle in "Tour du Monde".
_NOT_AFTER = regex.compile(r"(?r)[Rr]endez-\Z")
_PARTICLE = regex.compile(r"(?<=[^.!?] \p{Lu}\p{Ll}+ )du(?= \p{Lu})")
_YOU = words("you your")
_OTHERS = words("they their she her it its these those")


def mixed_address(delivery: CheckContext) -> Iterator[Fault]:
    conventions = delivery.conventions
    informal = _by_passage(conventions.informal, delivery)
    for passage, found in _by_passage(conventions.formal, delivery).items() if informal else ():
        formal = [p for p in found if _is_address(p, delivery)] if passage in informal else []
        if not formal:
            continue
        # The rarer form is the fault; of two as common, the later.
        usual, odd = sorted((informal[passage], formal), key=lambda p: (-len(p), p[0][:2]))
        tone = "formal" if odd is formal else "informal"
        for _, (place, *_) in groupby(odd, key=lambda place: place.row):
            if not _source_mixes(place.row, delivery):
                yield Fault(place, f"'{place.text}' is {tone}, unlike '{usual[0].text}'")


def _by_passage(forms: frozenset[str], delivery: CheckContext) -> dict[Hashable, list[Span]]:
    passages = defaultdict(list)
    for place in delivery.lines.find_words({*forms, *map(str.capitalize, forms)}):
        if not _NOT_AFTER.match(place.before) and not _PARTICLE.match(place.line, place.start):
            passages[_passage(place.row, delivery)].append(place)
    return passages


def _passage(row: int, delivery: CheckContext) -> Hashable:
    """What must keep to one form. Each speaker who is quoted may address someone else."""
    if row not in delivery.shared(quotation_marks):
        if delivery.articles and delivery.articles[row] is not None:
            return "article", delivery.articles[row]
        if len(delivery.lines.texts) <= LONGEST_ARTICLE:
            return "whole"
    return row


def _is_address(place: Span, delivery: CheckContext) -> bool:
    """At a sentence's start, "Sie" may as well be "she" or "they", unless the source tells."""
    if place.text.lower() in delivery.conventions.formal or not place.starts_sentence:
        return True
    source = delivery.folded_source_words(place.row)
    return not source.isdisjoint(_YOU) and source.isdisjoint(_OTHERS)


def _source_mixes(row: int, delivery: CheckContext) -> bool:
    conventions = conventions_of(delivery.source_language)
    source = delivery.source_words(row) | delivery.folded_source_words(row)
    return bool(source & conventions.informal and source & conventions.formal)
