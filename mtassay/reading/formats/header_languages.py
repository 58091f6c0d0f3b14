"""Finding the language in a column's header: `Source (EN)`, `target_sk`, `German translation`."""

import re
from collections.abc import Collection, Iterator
from functools import cache
from typing import NamedTuple

from mtassay.reading.tables.header_row import header_name
from mtassay.text.languages import base_language, known_language

# Words that give a column's role, and name no system.
_ROLE_WORDS = re.compile(
    r"(?:(?:source|src|original|reference|ref|human|gold|final|target|tgt|trg|translation|text"
    r"|segment|sentence)\d*(?:_|$)|\d+(?:_|$))*"
)
_CODE = r"[a-z]{2}(?:[-_](?:[a-z]{2}|[a-z]{4}|\d{3}))?"
_IN_BRACKETS = re.compile(r"(.*)[(\[]\s*([\w-]+)\s*[)\]]\W*", re.DOTALL)
_LAST = re.compile(rf"(.*?)(?<![^\W_])({_CODE}|[a-z]{{4,}})[\W_]*", re.IGNORECASE | re.DOTALL)
_FIRST = re.compile(rf"\W*({_CODE}|[a-z]{{4,}})[\W_]+(.+)", re.IGNORECASE | re.DOTALL)
# "English (US)", "German (Germany)".
_WITH_COUNTRY = re.compile(r"([a-z]{4,})\s*\(([\w ]+)\)", re.IGNORECASE)
# Maltese, Indonesian, Norwegian and so on, but far more often something else.
_FALSE_LANGUAGES = {"mt", "id", "no", "nr", "ht", "tl"}
_LONGEST_HEADER = 100


class ParsedHeader(NamedTuple):
    # The header without its language.
    label: str
    language: str | None = None

    @property
    def names_system(self) -> bool:
        return not _ROLE_WORDS.fullmatch(header_name(self.label))


def parse_header(header: str, expected: Collection[str]) -> ParsedHeader:
    """Beside a system's name a language needs brackets, or `My engine` would be Burmese."""
    for label, tag in _possible_splits(header) if len(header) <= _LONGEST_HEADER else ():
        code = known_language(tag) if re.fullmatch(_CODE, tag, re.I) else _code_for_name(tag)
        if code and (tag.lower() not in _FALSE_LANGUAGES or code in expected):
            return ParsedHeader(label.strip(" _.:-–([") if header_name(label) else "", code)
    return ParsedHeader(header)


def _possible_splits(header: str) -> Iterator[tuple[str, str]]:
    """Each way to split a header into a label and what may be a language."""
    if found := _IN_BRACKETS.fullmatch(header):
        pair = _WITH_COUNTRY.fullmatch(header)
        if pair and _code_for_name(pair[1]) and pair[2].casefold() in _countries():
            yield "", pair[1]
        yield found[1], found[2]
    if (found := _LAST.fullmatch(header)) and not ParsedHeader(found[1]).names_system:
        yield found[1], found[2]
    if (found := _FIRST.fullmatch(header)) and not ParsedHeader(found[2]).names_system:
        yield found[2].strip("()[] "), found[1]


def _code_for_name(name: str) -> str | None:
    # Most headers are role words, and need not wait for the names to load.
    return codes_by_name().get(name.casefold()) if ParsedHeader(name).names_system else None


@cache
def codes_by_name(*languages: str) -> dict[str, str]:
    """Map languages' names, in English and in those given, to their two-letter codes."""
    from babel import Locale, localedata

    locales = filter(localedata.exists, ("en", *map(base_language, languages)))
    names = (entry for locale in locales for entry in Locale(locale).languages.items())
    return {name.casefold(): code for code, name in names if len(code) == 2}


def same_language(code: str | None, other: str | None) -> bool:
    return bool(code and other and base_language(code) == base_language(other))


@cache
def _countries() -> set[str]:
    from babel import Locale

    return {name.casefold() for pair in Locale("en").territories.items() for name in pair} | {"uk"}
