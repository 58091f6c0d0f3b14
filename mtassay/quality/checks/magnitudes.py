"""Part of the check of numbers: changed magnitudes, such as "2 billion" as "2 Billionen"."""

import re
from collections import defaultdict

from mtassay.quality.context import CheckContext, Findings, RawFinding, Source, cached
from mtassay.quality.span import Span

_AMOUNT = re.compile(
    r"(?i)(?<![\d.,])(?P<number>\d[\d.,]{0,20})\s"
    r"(?:(?P<milliard>mill?[ij]?[aá]rd|mrd|mld|млрд|миллиард|мільярд)"
    r"|(?P<million>mill?[ij][oó]+n|mill[oó]n|milh[ãõ]|mio\b|mln|млн|миллион|мільйон)"
    r"|(?P<billion>bill?[ij]?[oó]+n)|(?P<trillion>trill?[ij]?[oó]+n))\w*"
)
_SHORT_SCALE = {"million": {6}, "milliard": {9}, "billion": {9}, "trillion": {12}}
_LONG_SCALE = _SHORT_SCALE | {"billion": {12}, "trillion": {18}}
_EITHER_SCALE = {word: powers | _LONG_SCALE[word] for word, powers in _SHORT_SCALE.items()}
_SCALES: dict[str | None, dict[str, set[int]]] = {"en": _SHORT_SCALE}
_SCALES |= dict.fromkeys(re.findall(r"\w+", "cs da de es fi fr hr it nb nl pl sk sv"), _LONG_SCALE)


def changed_magnitudes(context: CheckContext) -> Findings:
    """The same figure before a word for a different power of ten."""
    for row, amounts in _amounts(context.require_source()).items():
        powers = {
            figure: {power for old in olds for power in _powers(old, context.source_language)}
            for figure, olds in amounts.items()
        }
        line = context.lines.prose[row]
        for new in _AMOUNT.finditer(line):
            figure = _figure(new)
            if figure in powers and powers[figure].isdisjoint(_powers(new, context.language)):
                message = f"{amounts[figure][0][0]} has become {new[0]}, which is another amount"
                yield RawFinding(Span(row, *new.span(), line), message)


@cached
def _amounts(source: Source) -> dict[int, dict[str, list[re.Match[str]]]]:
    """Return the source's amounts, by row and figure."""
    found: dict[int, dict[str, list[re.Match[str]]]] = defaultdict(lambda: defaultdict(list))
    words = [word for word in source.words if _AMOUNT.match(f"1 {word}")]
    for row in dict.fromkeys(source.occurrences(words).rows.tolist()):
        for amount in _AMOUNT.finditer(source.prose[row]):
            found[row][_figure(amount)].append(amount)
    return found


def _figure(amount: re.Match[str]) -> str:
    return amount["number"].replace(",", ".")


def _powers(amount: re.Match[str], language: str | None) -> set[int]:
    return _SCALES.get(language, _EITHER_SCALE)[str(amount.lastgroup)]
