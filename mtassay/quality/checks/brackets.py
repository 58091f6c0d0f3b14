"""Brackets and quotation marks that have no partner."""

from collections.abc import Iterator
from itertools import pairwise

import regex

from mtassay.quality.context import CheckContext, Fault
from mtassay.quality.span import Span
from mtassay.text.words import UNSPACED_WORD

# How many segments a quotation may run on for.
LONGEST_QUOTATION = 12
_OPENING = dict(zip(")]}）】」』》", "([{（【「『《", strict=True))
_BRACKET = regex.compile(r"[()\[\]{}（）【】「」『』《》]")
# Single marks also serve as apostrophes, so they cannot be counted.
_QUOTE = regex.compile(r'["“”„‟«»]')
_LIST_LABEL = regex.compile(r"(?r)(?:(?P<first>^|[,;:.] )| )(?:\d{1,2}|\p{L}|[ivx]{1,4})\.?\Z")
_SMILEY = regex.compile(r"(?r)(?<![^\s\p{L}.!?])[:;]-?\Z")
_FROWN = regex.compile(r"[:;]-?\(")
_SPEECH_BEGINS = regex.compile(r"(?r)(?:^|[.!?:,…–—-]\s?)\Z")
_PAUSES = tuple(".!?,…'’‘،。")


def brackets(delivery: CheckContext) -> Iterator[Fault]:
    for row, marks in delivery.lines.marks(_BRACKET).items():
        line = delivery.lines.prose[row]
        if marks == ["(", ")"] and not _FROWN.search(line):
            continue
        for start in _lone_brackets(line):
            if not delivery.of_source(row, _lone_brackets):
                yield _unmatched(Span(row, start, start + 1, line))


def _lone_brackets(line: str) -> list[int]:
    waiting: dict[str, list[int]] = {}
    lone, labels = [], []
    for match in _BRACKET.finditer(line):
        mark, start = match[0], match.start()
        before = Span(0, start, start, line).before
        if mark not in _OPENING:
            if mark != "(" or not _SMILEY.match(before) or line[start + 1 : start + 2].isalnum():
                waiting.setdefault(mark, []).append(start)
        elif waiting.get(_OPENING[mark]):
            waiting[_OPENING[mark]].pop()
        elif mark == ")" and (label := _LIST_LABEL.match(before)):
            labels.append((start, label["first"] is not None))
        elif mark != ")" or not _SMILEY.match(before):
            lone.append(start)
    # "a)" belongs to a list if it begins a clause, or is not alone.
    if len(labels) == 1 and not labels[0][1]:
        lone.append(labels[0][0])
    unclosed = [start for starts in waiting.values() for start in starts]
    # "(like this]" is one fault.
    return lone + unclosed[len(lone) :]


def quotation_marks(delivery: CheckContext) -> dict[int, list[str]]:
    return delivery.lines.marks(_QUOTE)


def quotes(delivery: CheckContext) -> Iterator[Fault]:
    lines = delivery.lines
    lone = [
        (Span(row, found[0], found[0] + 1, lines.prose[row]), found[1])
        for row, marks in delivery.shared(quotation_marks).items()
        if len(marks) % 2 and (found := _lone_quote(lines.prose[row]))
    ]
    running = set()
    for (first, opens), (second, opens_again) in pairwise(lone):
        if opens and not opens_again and _runs_on(first, second, delivery):
            running |= {first.row, second.row}
    for place, _ in lone:
        if place.row not in running and not delivery.of_source(place.row, _lone_quote):
            yield _unmatched(place)


def _runs_on(first: Span, last: Span, delivery: CheckContext) -> bool:
    """Whether speech begins in one segment, and ends in a later one."""
    articles = delivery.articles
    if last.row - first.row > LONGEST_QUOTATION or (
        articles and articles[first.row] != articles[last.row]
    ):
        return False
    if last.before.rstrip().endswith(_PAUSES):
        return True
    return last.after.startswith(_PAUSES) and _SPEECH_BEGINS.match(first.before) is not None


def _lone_quote(line: str) -> tuple[int, bool] | None:
    """Where an odd number of marks leaves one alone: its offset, and whether it opens.

    Languages use the same marks in opposite ways, so the side on which the words stand decides.
    """
    if len(_QUOTE.findall(line)) % 2 == 0:
        return None
    waiting, lone = [], []
    for match in _QUOTE.finditer(line):
        start = match.start()
        before, after = line[start - 1 : start] or " ", line[start + 1 : start + 2] or " "
        if before.isspace() == after.isspace() and (after.isspace() or UNSPACED_WORD.match(after)):
            opens = match[0] in "«„“" or start == 0
        else:
            opens = match[0] == "„" or (before in " \u00a0([-–—/:'‘" and not after.isspace())
        if opens:
            waiting.append(start)
        elif waiting:
            waiting.pop()
        elif not (before.isdigit() and match[0] in '"”'):
            # After a number, it means inches or seconds.
            lone.append(start)
    if lone:
        return lone[0], False
    return (waiting[0], True) if waiting else None


def _unmatched(place: Span) -> Fault:
    return Fault(place, f"'{place.text}' has no partner")
