"""Checking for unmatched brackets and quotation marks."""

from itertools import pairwise

import regex

from mtassay.quality.context import CheckContext, Findings, RawFinding, cached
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


def brackets(context: CheckContext) -> Findings:
    for row, marks in context.lines.matches_by_row(_BRACKET).items():
        line = context.lines.prose[row]
        if marks == ["(", ")"] and not _FROWN.search(line):
            continue
        for start in _unmatched_brackets(line):
            if not context.analyse_source(row, _unmatched_brackets):
                yield _finding(Span(row, start, start + 1, line))


def _unmatched_brackets(line: str) -> list[int]:
    unclosed_at: dict[str, list[int]] = {}
    unmatched, labels = [], []
    for match in _BRACKET.finditer(line):
        mark, start = match[0], match.start()
        before = Span(0, start, start, line).before
        if mark not in _OPENING:
            if mark != "(" or not _SMILEY.match(before) or line[start + 1 : start + 2].isalnum():
                unclosed_at.setdefault(mark, []).append(start)
        elif unclosed_at.get(_OPENING[mark]):
            unclosed_at[_OPENING[mark]].pop()
        elif mark == ")" and (label := _LIST_LABEL.match(before)):
            labels.append((start, label["first"] is not None))
        elif mark != ")" or not _SMILEY.match(before):
            unmatched.append(start)
    # "a)" belongs to a list if it begins a clause, or is not alone.
    if len(labels) == 1 and not labels[0][1]:
        unmatched.append(labels[0][0])
    unclosed = [start for starts in unclosed_at.values() for start in starts]
    # "(like this]" is one finding.
    return unmatched + unclosed[len(unmatched) :]


@cached
def quotation_marks(context: CheckContext) -> dict[int, list[str]]:
    return context.lines.matches_by_row(_QUOTE)


def quotes(context: CheckContext) -> Findings:
    lines = context.lines
    unmatched = [
        (Span(row, found[0], found[0] + 1, lines.prose[row]), found[1])
        for row, marks in quotation_marks(context).items()
        if len(marks) % 2 and (found := _unmatched_quote(lines.prose[row]))
    ]
    paired_rows = set()
    for (first, opens), (second, opens_again) in pairwise(unmatched):
        if opens and not opens_again and _is_one_quotation(first, second, context):
            paired_rows |= {first.row, second.row}
    for span, _ in unmatched:
        if span.row not in paired_rows and not context.analyse_source(span.row, _unmatched_quote):
            yield _finding(span)


def _is_one_quotation(first: Span, last: Span, context: CheckContext) -> bool:
    """Whether a quotation opens in one segment and closes in a later one."""
    articles = context.articles
    if last.row - first.row > LONGEST_QUOTATION or (
        articles and articles[first.row] != articles[last.row]
    ):
        return False
    if last.before.rstrip().endswith(_PAUSES):
        return True
    return last.after.startswith(_PAUSES) and _SPEECH_BEGINS.match(first.before) is not None


def _unmatched_quote(line: str) -> tuple[int, bool] | None:
    """Return the offset of the unmatched one of an odd number of marks, and whether it opens.

    Languages use the same marks in opposite ways, so the side that the words are on decides.
    """
    if len(_QUOTE.findall(line)) % 2 == 0:
        return None
    unclosed_at, unmatched = [], []
    for match in _QUOTE.finditer(line):
        start = match.start()
        before, after = line[start - 1 : start] or " ", line[start + 1 : start + 2] or " "
        if before.isspace() == after.isspace() and (after.isspace() or UNSPACED_WORD.match(after)):
            opens = match[0] in "«„“" or start == 0
        else:
            opens = match[0] == "„" or (before in " \u00a0([-–—/:'‘" and not after.isspace())
        if opens:
            unclosed_at.append(start)
        elif unclosed_at:
            unclosed_at.pop()
        elif not (before.isdigit() and match[0] in '"”'):
            # After a number, it means inches or seconds.
            unmatched.append(start)
    if unmatched:
        return unmatched[0], False
    return (unclosed_at[0], True) if unclosed_at else None


def _finding(span: Span) -> RawFinding:
    return RawFinding(span, f"'{span.text}' has no partner")
