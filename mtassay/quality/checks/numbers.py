"""Checking for changed or lost numbers and wrong magnitudes, allowing for formats and units."""

import re
from collections import defaultdict
from functools import lru_cache, partial
from typing import NamedTuple

from mtassay.quality.context import CheckContext, Findings, RawFinding, Source, cached
from mtassay.quality.span import Span

_DIGITS = re.compile(r"\d+")
# A pattern that begins with a digit is found several times faster than one that first looks back.
_NUMBER = re.compile(r"\d(?<!&#.)(?<!\d.)\d*(?:[.,:٫٬]\d+|[ '’\u00a0\u202f\u2009]\d{3}(?!\d))*")
_GROUPED = re.compile(r"\d{1,3}(?:[^\d:]\d{3})+")
_DECIMAL = re.compile(r"\d+[.,]\d+")
_FRACTION = re.compile(r"0[.,]\d+$")
_SCALE = re.compile(
    r"(?i)[\s-]?(?:[mbt]r?il|thousand|tausend|[km]\b|bn|m[ri][do]|tis|ml[dn]|ты?с|м[иі]?л|χιλ|εκατ|δισ"
    r"|ألف|آلاف|مل[اي]|[万亿億千만억])"
)
_CLOCK = re.compile(
    r"\d(?:\s?(?i:[ap]\.?\s?m\b|o['’]clock)|(?<![\d.,].)(?:(?<=[012])\d)?[:.][0-5]\d(?!\d))"
)
# English measures, with the factors by which they become metric ones.
_UNITS = {
    r"mi(?:les?)?|mph": (1.609, 1609, 2.59),
    r"f(?:ee|oo)?t": (0.3048, 30.48, 0.0929),
    r"in(?:ch(?:es)?)?(?!\s\w{3})|inch(?:es)?": (2.54, 25.4),
    r"yards?|yds?": (0.9144,),
    r"pounds?|lbs?": (0.4536,),
    r"ounces?|oz": (28.35, 29.57),
    r"gallons?": (3.785, 4.546),
    r"acres?": (0.4047, 4047),
    r"stone": (6.35,),
}
_MEASURES = {re.compile(rf"\d[\s-]?(?:square |sq\.? )?(?:{u})\b"): f for u, f in _UNITS.items()}
_find_fahrenheit = lru_cache(2)(re.compile(r"°\s?F|Fahrenheit|\d\s?F\b").search)
# A converted measure may be off by the step that it is rounded to, within these fractions.
_CLOSE, _ROUGH = 0.01, 0.22
_STEPS = (1000, 500, 100, 50, 10, 5, 1)
_YEARS = re.compile(r"\d{4}[-–/]")
# At most this many digits of a number are compared, and this many numbers of a segment.
_LONGEST = 30
_HALF_DAY = 12
_FREEZING, _DEGREE = 32, 1.8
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


class Number(NamedTuple):
    match: re.Match[str]
    # The runs of digits, in ASCII: a date's day, month and year.
    parts: list[str]
    # The forms that it may take in another language.
    variants: set[str]

    @property
    def value(self) -> float:
        if len(self.parts) == 2 and not _GROUPED.fullmatch(self.match[0]):
            return float(".".join(self.parts))
        return float("".join(self.parts)[:_LONGEST])


def numbers(context: CheckContext) -> Findings:
    yield from _changed_magnitudes(context)
    source, written = context.require_source(), context.lines.matches_by_row(_DIGITS)
    for row, digits in _digits(source).items():
        if digits == written.get(row):
            continue
        line = context.lines.prose[row]
        wanted = source.memo((_parse_numbers, row), partial(_parse_numbers, source.prose[row]))
        given = _parse_numbers(line)
        lost, added = _drop_conversions(_unmatched(wanted, given), _unmatched(given, wanted))
        for old, new in zip(lost, added, strict=False):
            was, now = old.match[0], new.match[0]
            yield RawFinding(Span(row, *new.match.span(), line), f"{was} has become {now}", was)
        for old in lost[len(added) :]:
            # A telephone number may be grouped in another way.
            regrouped = len(lost) < _LONGEST and "".join(old.parts) in "".join(written.get(row, ()))
            if not (_may_be_in_words(old) or regrouped or (given and _factors(old.match.string))):
                yield RawFinding(row, f"the number {old.match[0]} is lost")


@cached
def _digits(source: Source) -> dict[int, list[str]]:
    return source.matches_by_row(_DIGITS)


def _parse_numbers(text: str) -> list[Number]:
    clock = _CLOCK.search(text) is not None
    found = []
    for match in _NUMBER.finditer(text):
        runs = _DIGITS.findall(match[0])
        parts = [run if run.isascii() else "".join(str(int(c)) for c in run) for run in runs]
        found.append(Number(match, parts, _variants(match, parts, clock)))
    return found


def _unmatched(numbers: list[Number], others: list[Number]) -> list[Number]:
    known = {reading for other in others for reading in other.variants}
    # A date or a time may be written in parts, but 1.05 is not 1.5, and 0.5 is not 5.
    of_decimals: set[str] = set()
    for other in others:
        written = other.match[0]
        if (not _GROUPED.fullmatch(written) or " " in written) and not _FRACTION.match(written):
            (of_decimals if _DECIMAL.fullmatch(written) else known).update(map(_unpad, other.parts))
    loosely = known | of_decimals

    def is_matched(number: Number) -> bool:
        forms = known if _DECIMAL.fullmatch(number.match[0]) else loosely
        return not forms.isdisjoint(number.variants) or forms.issuperset(map(_unpad, number.parts))

    return [number for number in numbers if not is_matched(number)]


def _unpad(digits: str) -> str:
    return digits.lstrip("0") or "0"


def _variants(match: re.Match[str], parts: list[str], clock: bool) -> set[str]:
    digits, text = "".join(parts), match.string
    # 1,500 is 1500, but 1.5 is not 15.
    whole = len(parts) == 1 or _GROUPED.fullmatch(match[0])
    decimal = f"{''.join(parts[:-1])}.{parts[-1]}"
    variants = {_unpad(digits) if whole else decimal.rstrip("0").rstrip(".")}
    if _SCALE.match(text, match.end()) or digits.endswith("000"):
        variants.add(f"{digits.strip('0')} scaled")
    if clock and len(parts[0]) <= 2:
        for hour in int(parts[0]), (int(parts[0]) + _HALF_DAY) % (2 * _HALF_DAY):
            variants.add(".".join([str(hour), *parts[1:]]).removesuffix(".00"))
            variants.add(_unpad(f"{hour}{''.join(parts[1:]) or '00'}"))
    # "the 1990s", "the 1800s" and "2018-19".
    before = text[max(0, match.start() - len("2018-")) : match.start()]
    if text.startswith(("s", "'", "’", "er"), match.end()) or _YEARS.match(before):
        if len(digits) == len("1990"):
            variants.add(_unpad(digits[2:]))
            if digits.endswith("00"):
                variants |= {digits[:2], str(int(digits[:2]) + 1)}
        elif len(digits) == len("90"):
            variants |= {f"19{digits}", f"20{digits}"}
    return variants


def _drop_conversions(lost: list[Number], added: list[Number]) -> tuple[list[Number], list[Number]]:
    """Drop the pairs in which a measure was only converted to another unit."""
    left, added = [], list(added)
    for old in lost[:_LONGEST]:
        same = (new for new in added[:_LONGEST] if _converts_to(old, new) or _converts_to(new, old))
        if converted := next(same, None):
            added.remove(converted)
        else:
            left.append(old)
    return left + lost[_LONGEST:], added


def _converts_to(english: Number, metric: Number) -> bool:
    old, new = english.value, metric.value
    values = [old * factor for factor in _factors(english.match.string)]
    if _find_fahrenheit(english.match.string):
        values.append(abs(old - _FREEZING) / _DEGREE)
    step = next((step for step in _STEPS if new % step == 0), 1)
    return any(
        abs(value - new) <= min(max(step, _CLOSE * value), _ROUGH * value) for value in values
    )


@lru_cache(2)
def _factors(text: str) -> list[float]:
    return [f for measure, factors in _MEASURES.items() if measure.search(text) for f in factors]


def _may_be_in_words(number: Number) -> bool:
    """Small and round numbers, times and ordinals are often written out."""
    match, digits = number.match, "".join(number.parts)
    if ":" in match[0] or match.string[match.end() : match.end() + 1].isalpha():
        return True
    return len(digits.strip("0")) <= 1 or (len(number.parts) == 1 and len(digits) <= 2)


def _changed_magnitudes(context: CheckContext) -> Findings:
    """The same figure before a word for another power of ten: "2 billion" as "2 Billionen"."""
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
