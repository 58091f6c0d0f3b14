"""Guessing what each column of a spreadsheet holds, from its header and then from its cells."""

import re
from dataclasses import dataclass, field
from itertools import filterfalse

from mtassay.core.errors import InputError
from mtassay.reading.formats.header_languages import Heading, read_heading
from mtassay.reading.formats.naming import names_source, safe_name, system_key
from mtassay.reading.formats.parallel_corpus import NAMELESS
from mtassay.reading.options import ImportOptions, Key
from mtassay.reading.tables import column_names
from mtassay.reading.tables.header_row import header_name
from mtassay.reading.tables.table import Table
from mtassay.reading.tables.values import is_missing
from mtassay.text.languages import base_language

_DETAILS = {
    header_name(synonym).replace("_", ""): name
    for name, synonyms in column_names.DETAILS.items()
    for synonym in (name, *synonyms)
}
_TARGET = re.compile(r"(?:target|tgt|trg|translation|text)(?:_?(?:text|segment|sentence))?")
_NO_TEXT = re.compile(
    r"(?:^|_)(?:(?:notes?|comments?|remarks?)(?:$|_)|(?:status|state|context|url|score|rating|rank"
    r"|rater|annotator|reviewer|category|severity|lang|language|locale|id|file|filename|name)$)"
)
# A column of this many rows with this few different cells holds labels.
_LEAST_ROWS_FOR_LABELS, _MOST_LABELS = 20, 3


@dataclass
class Layout:
    """The columns of a table, by what they hold."""

    source: str | None = None
    source_language: str | None = None
    target_language: str | None = None
    texts: dict[str, Key] = field(default_factory=dict)
    # The columns that hold a segment's number, article, translator and so on.
    details: dict[str, str] = field(default_factory=dict)
    ignored: list[str] = field(default_factory=list)


def guess_layout(table: Table, choices: ImportOptions) -> Layout:
    layout, open_columns = Layout(), []
    for column, header in table.headers.items():
        if choices.is_source(header):
            layout.source = column
        elif key := choices.key(header):
            own_name = "" if key.role == "post_edit" else header
            layout.texts[column] = Key(key.role, safe_name(key.name or own_name, fallback=""))
        elif choices.is_ignored(header):
            layout.ignored.append(column)
        elif detail := _DETAILS.get(column.replace("_", "")):
            if layout.details.setdefault(detail, column) != column:
                layout.ignored.append(column)
        elif _NO_TEXT.search(column) or not _holds_text(table[column], header):
            layout.ignored.append(column)
        else:
            open_columns.append(column)
    headings = _headings(table, open_columns, layout, choices)
    layout.source = layout.source or _source(table, {c: headings[c] for c in open_columns}, choices)
    if layout.source:
        layout.source_language = headings.pop(layout.source).language
    _doubt_systems_languages(headings, table, layout.source_language, choices)
    chosen = {headings.pop(column).language for column in layout.texts} - {None}
    layout.target_language = chosen.pop() if len(chosen) == 1 else None
    _name_targets(layout, table, headings, choices)
    return layout


def _headings(
    table: Table, open_columns: list[str], layout: Layout, choices: ImportOptions
) -> dict[str, Heading]:
    columns = filter(None, (*open_columns, layout.source, *layout.texts))
    headings = {c: read_heading(table.headers[c], choices.languages) for c in columns}
    # Beside a source and a reference that are called so, "MS" is an engine, and not Malay.
    if any(map(names_source, headings)) and any(
        system_key(c).role == "reference" for c in headings
    ):
        bare = [c for c in headings if len(c) == 2 and c not in choices.languages]
        headings |= {column: Heading(table.headers[column]) for column in bare}
    # "DE reference" is German beside "EN source"; alone, "My translation" is not Burmese.
    leading = [c for c, h in headings.items() if h.label and c.startswith(f"{h.language}_")]
    if len(leading) == 1 and headings[leading[0]].language not in choices.languages:
        headings[leading[0]] = Heading(table.headers[leading[0]])
    return headings


def _doubt_systems_languages(
    headings: dict[str, Heading], table: Table, source: str | None, choices: ImportOptions
) -> None:
    """The brackets of "Post-edit (AB)" hold a language only where the table tells its pair so."""
    told = source or any(_same(h.language, choices.target_language) for h in headings.values())
    for column, heading in headings.items():
        if heading.names_system and (not told or _same(heading.language, source)):
            headings[column] = Heading(table.headers[column])


def _source(table: Table, headings: dict[str, Heading], choices: ImportOptions) -> str | None:
    languages = {column: heading.language for column, heading in headings.items()}
    named = [column for column in languages if names_source(table.headers[column])]
    if len(named) > 1:
        both = " or ".join(table.headers[column] for column in named)
        raise InputError(f"the source could be {both}; choose with --source", table.path)
    coded = [column for column, code in languages.items() if code]
    if choices.source_language:
        coded = [column for column in coded if _same(languages[column], choices.source_language)]
    elif len({languages[column] for column in coded}) < 2:
        coded = []
    return next(iter(named or coded), None)


def _name_targets(
    layout: Layout, table: Table, headings: dict[str, Heading], choices: ImportOptions
) -> None:
    codes = list(dict.fromkeys(code for _, code in headings.values() if code))
    if len(codes) > 1 and not choices.target_language:
        raise InputError(f"has columns in {', '.join(codes)}; choose a pair with -l", table.path)
    for column, (label, code) in headings.items():
        header = table.headers[column]
        if not header:
            cause = f"{column.replace('_', ' ')} holds text but has no header; give it one"
            raise InputError(cause, table.path)
        if code and choices.target_language and not _same(code, choices.target_language):
            layout.ignored.append(column)
            continue
        layout.target_language = code or layout.target_language
        key = system_key(label)
        if not label or _TARGET.fullmatch(header_name(label)):
            key = NAMELESS
        elif key in layout.texts.values():
            key = system_key(header)
        layout.texts[column] = key
    # Beside a reference, or under review, a plain "target" is an engine's.
    named = [key for key in layout.texts.values() if key != NAMELESS]
    engines = {key.name.casefold() for key in named if key.role == "engine"}
    if any(key.role == "reference" or key.name.casefold() not in engines for key in named):
        for column, key in layout.texts.items():
            if key == NAMELESS:
                layout.texts[column] = Key("engine", safe_name(table.headers[column]))


def _holds_text(cells: list[str], header: str) -> bool:
    """Whether a column holds translations, and not numbers or a few labels."""
    if names_source(header) or _TARGET.fullmatch(header_name(header)):
        return any(cells)
    distinct = set(cells) - {""}
    if len(distinct) <= _MOST_LABELS and len(cells) >= _LEAST_ROWS_FOR_LABELS:
        return system_key(header).role != "engine" and bool(distinct)
    # "NA" is a translation among texts, and a gap among numbers.
    telling = distinct if all(map(is_missing, distinct)) else filterfalse(is_missing, distinct)
    return any(any(map(str.isalpha, cell)) for cell in telling if cell not in ("True", "False"))


def _same(code: str | None, other: str | None) -> bool:
    return code is not None and other is not None and base_language(code) == base_language(other)
