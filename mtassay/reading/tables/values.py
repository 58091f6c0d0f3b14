"""Parsing table cells as numbers, durations and dates, in whatever locale they were typed.

An ambiguous value (1.234, 02/03/2024) is resolved by the rest of its column, or refused. Babel,
pandas and dateutil guess or need the locale, so dateutil gets a date only once its order is known.
"""

import math
import re
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from unicodedata import normalize

_MISSING = {"", "na", "n/a", "#n/a", "nan", "nat", "null", "none", "-", "–", "—"}
_PLAIN_SIGNS = str.maketrans({"−": "-", "–": "-", "'": "", "’": ""})
_DIGIT_GROUP = re.compile(r"(?<=\d)\s(?=\d{3}(?!\d))")
_THOUSANDS_OR_DECIMALS = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")
_WHOLE_NUMBER = re.compile(r"^(\d+)[.,]0$")
_DURATION = re.compile(r"(\d{1,4}):([0-5]\d):([0-5]\d(?:[.,]\d+)?)")
_DOTTED_DATE = re.compile(r"(\d{1,2})\. ?(\d{1,2})\. ?(?=\d{2})")
_NUMERIC_DATE = re.compile(r"(\d{1,2})[-/](\d{1,2})[-/]\d{2}")
# Days since 1900, as a spreadsheet shows a date that lost its format; seconds since 1970.
_SERIAL_DAY = re.compile(r"[3-6][0-9]{4}(?:[.,][0-9]+)?")
_SERIAL_START = datetime(1899, 12, 30)
_UNIX_TIME = re.compile(r"(1[0-9]{9})(?:[0-9]{3}|\.[0-9]+)?")
_DAY_SECONDS = 86_400
_CLOCK = re.compile(r"(\d{1,2}):(\d\d)(?::(\d\d))?")
_LONGEST_DATE = _LONGEST_SHOWN = 100
_LARGEST_INTEGER = 2**31 - 1
_MONTHS = 12


class CellValueError(ValueError):
    def __init__(self, value: str, cause: str) -> None:
        super().__init__(f"'{value[:_LONGEST_SHOWN]}' {cause}")
        self.value = value


def is_missing(value: str) -> bool:
    return value.casefold() in _MISSING


def unify_spellings(cells: Sequence[str]) -> list[str]:
    """Give labels that differ only in form (`Major`, `MAJOR`; `1`, `1.0`) the commonest one."""
    counts = Counter(cells)
    plain = {cell: _WHOLE_NUMBER.sub(r"\1", normalize("NFKC", cell)) for cell in counts}
    usual = {plain[cell].casefold(): plain[cell] for cell, _ in reversed(counts.most_common())}
    spelling = {cell: usual[text.casefold()] for cell, text in plain.items()}
    return [spelling[cell] for cell in cells]


def parse_numbers(values: Collection[str], usual_mark: str = ".") -> dict[str, float]:
    """The number that each value of a column stands for; NaN where it is missing.

    `usual_mark` is the decimal mark that the file's format suggests.
    """
    plain = {
        v: _DIGIT_GROUP.sub("", normalize("NFKC", v).translate(_PLAIN_SIGNS))
        for v in values
        if not is_missing(v)
    }
    unambiguous = [text for text in plain.values() if not _THOUSANDS_OR_DECIMALS.fullmatch(text)]
    grouping = {found[1] for text in unambiguous if (found := _GROUPED.fullmatch(text))}
    marks = {mark for mark in ".," for text in unambiguous if mark in text}
    decimal = marks - grouping or {usual_mark}
    numbers = dict.fromkeys(values, math.nan)
    for value, text in plain.items():
        if grouped := _GROUPED.fullmatch(text):
            mark = grouped[1]
            if mark in grouping:
                text = text.replace(mark, "")
            elif mark not in decimal:
                whole, fraction = text.split(mark)
                advice = f"write {whole}{fraction} or {whole}{mark}{fraction}0"
                raise CellValueError(value, f"could hold thousands or decimals; {advice}")
        numbers[value] = _parse_number(value, text.replace(",", "."))
    return numbers


def parse_integers(values: Collection[str]) -> dict[str, int | None]:
    whole: dict[str, int | None] = {v: int(v) for v in values if v.isdecimal() and len(v) < 10}
    # A whole number has no decimals, so 1,000 and 1.000 are a thousand.
    rest = {v: re.sub(r"[.,](?=\d{3}(?!\d))", "", v) for v in values if v not in whole}
    for value, digits in rest.items():
        try:
            number = parse_numbers([digits])[digits]
        except CellValueError:
            number = math.inf
        if not math.isnan(number) and not (number.is_integer() and abs(number) <= _LARGEST_INTEGER):
            raise CellValueError(value, "is not a whole number")
        whole[value] = None if math.isnan(number) else int(number)
    return whole


def as_seconds(value: str) -> str:
    """A time typed as `0:01:30` or `90 s`, as a plain number; anything else as it is."""
    if found := _DURATION.fullmatch(value):
        hours, minutes, seconds = (float(part.replace(",", ".")) for part in found.groups())
        return f"{(hours * 60 + minutes) * 60 + seconds:.6f}"
    return value[:-1].rstrip() if value.endswith("s") and value[0].isdigit() else value


def parse_dates(values: Collection[str]) -> dict[str, datetime | None]:
    """The moment that each value of a column stands for, in UTC where it names a zone."""
    parts = [found for value in values if (found := _NUMERIC_DATE.match(value))]
    day_first = any(int(found[1]) > _MONTHS for found in parts)
    if day_first == any(int(found[2]) > _MONTHS for found in parts):
        for found in parts:
            if int(found[1]) != int(found[2]) and max(map(int, found.groups())) <= _MONTHS:
                raise CellValueError(found.string, "could be day or month first; write YYYY-MM-DD")
    return {value: None if is_missing(value) else _parse_date(value, day_first) for value in values}


def _parse_number(value: str, text: str) -> float:
    # NFKC has turned 10² into 102, and 85 with a footnote mark into 851.
    has_superscript = not value.isascii() and any(c.isdigit() and not c.isdecimal() for c in value)
    with suppress(ValueError):
        if "_" not in text and not has_superscript and math.isfinite(number := float(text)):
            return number
    raise CellValueError(value, "is not a number")


def _parse_date(value: str, day_first: bool) -> datetime:
    if _SERIAL_DAY.fullmatch(value):
        seconds = round(float(value.replace(",", ".")) * _DAY_SECONDS)
        return _SERIAL_START + timedelta(seconds=seconds)
    if stamp := _UNIX_TIME.fullmatch(value):
        return datetime.fromtimestamp(int(stamp[1]), UTC).replace(tzinfo=None)
    try:
        try:
            moment = datetime.fromisoformat(value)
        except ValueError:
            moment = _parse_written_datetime(value, day_first)
        return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
    except ValueError, ArithmeticError:
        raise CellValueError(value, "is not a complete date; write YYYY-MM-DD") from None


def _parse_written_datetime(value: str, day_first: bool) -> datetime:
    """dateutil is slow, so it parses each distinct day once, and the time is parsed here."""
    day, _, clock = value.rpartition(" ")
    if found := _CLOCK.fullmatch(clock):
        hour, minute, second = map(int, found.groups("0"))
        return _parse_written_date(day, day_first).replace(hour=hour, minute=minute, second=second)
    return _parse_written_date(value, day_first)


@lru_cache(maxsize=4096)
def _parse_written_date(value: str, day_first: bool) -> datetime:
    from dateutil.parser import parse

    if len(value) > _LONGEST_DATE:
        raise ValueError(value)
    day_first = bool(_DOTTED_DATE.match(value) or (day_first and _NUMERIC_DATE.match(value)))
    text = _DOTTED_DATE.sub(r"\1/\2/", value) if _DOTTED_DATE.match(value) else value
    # dateutil fills in a date's missing parts, which shows when it is given two different defaults.
    first, second = (
        parse(text, dayfirst=day_first, default=default)
        for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))
    )
    if first != second:
        raise ValueError(value)
    return first
