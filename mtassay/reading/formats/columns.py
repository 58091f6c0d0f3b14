"""Guessing from headers and cells each spreadsheet column's role, system and language."""

import re
from dataclasses import dataclass, field
from itertools import filterfalse

from mtassay.core.errors import InputError
from mtassay.reading.formats.header_languages import ParsedHeader, parse_header, same_language
from mtassay.reading.formats.naming import names_source, safe_name, system_key
from mtassay.reading.formats.parallel_corpus import UNNAMED
from mtassay.reading.options import ImportOptions, SystemKey
from mtassay.reading.tables import column_names
from mtassay.reading.tables.header_row import ExpectedColumns, header_name
from mtassay.reading.tables.table import Table
from mtassay.reading.tables.values import is_missing

_METADATA = ExpectedColumns(column_names.METADATA, ())
_TARGET_HEADER = re.compile(r"(?:target|tgt|trg|translation|text)(?:_?(?:text|segment|sentence))?")
_NON_TEXT_HEADER = re.compile(
    r"(?:^|_)(?:(?:notes?|comments?|remarks?)(?:$|_)|(?:status|state|context|url|score|rating|rank"
    r"|rater|annotator|reviewer|category|severity|lang|language|locale|id|file|filename|name)$)"
)
# A column of this many rows with this few different cells holds labels.
_MIN_ROWS_FOR_LABELS, _MAX_LABELS = 20, 3


@dataclass
class Layout:
    """The columns of a table, by what they hold."""

    source: str | None = None
    source_language: str | None = None
    target_language: str | None = None
    texts: dict[str, SystemKey] = field(default_factory=dict)
    # The columns that hold a segment's number, article, translator and so on.
    metadata: dict[str, str] = field(default_factory=dict)
    ignored: list[str] = field(default_factory=list)


def guess_layout(table: Table, options: ImportOptions) -> Layout:
    layout, unassigned = Layout(), []
    for column, header in table.headers.items():
        if options.is_source(header):
            layout.source = column
        elif key := options.key(header):
            own_name = "" if key.role == "post_edit" else header
            layout.texts[column] = SystemKey(key.role, safe_name(key.name or own_name, fallback=""))
        elif options.is_ignored(header):
            layout.ignored.append(column)
        elif meaning := _METADATA.name_for(column):
            if layout.metadata.setdefault(meaning, column) != column:
                layout.ignored.append(column)
        elif _NON_TEXT_HEADER.search(column) or not _holds_text(table[column], header):
            layout.ignored.append(column)
        else:
            unassigned.append(column)
    headers = _parse_headers(table, unassigned, layout, options)
    languages = {column: headers[column].language for column in unassigned}
    layout.source = layout.source or _source(table, languages, options)
    if layout.source:
        layout.source_language = headers.pop(layout.source).language
    _drop_false_languages(headers, table, layout.source_language, options)
    chosen = {headers.pop(column).language for column in layout.texts} - {None}
    layout.target_language = chosen.pop() if len(chosen) == 1 else None
    _name_targets(layout, table, headers, options)
    return layout


def _parse_headers(
    table: Table, unassigned: list[str], layout: Layout, options: ImportOptions
) -> dict[str, ParsedHeader]:
    columns = filter(None, (*unassigned, layout.source, *layout.texts))
    headers = {c: parse_header(table.headers[c], options.languages) for c in columns}
    # Beside a source and a reference that are called so, "MS" is an engine, and not Malay.
    if any(map(names_source, headers)) and any(system_key(c).role == "reference" for c in headers):
        bare = [c for c in headers if len(c) == 2 and c not in options.languages]
        headers |= {column: ParsedHeader(table.headers[column]) for column in bare}
    # "DE reference" is German beside "EN source"; alone, "My translation" is not Burmese.
    leading = [c for c, h in headers.items() if h.label and c.startswith(f"{h.language}_")]
    if len(leading) == 1 and headers[leading[0]].language not in options.languages:
        headers[leading[0]] = ParsedHeader(table.headers[leading[0]])
    return headers


def _drop_false_languages(
    headers: dict[str, ParsedHeader], table: Table, source: str | None, options: ImportOptions
) -> None:
    """The AB of "Post-edit (AB)" is a language only if the table names its pair that way."""
    target = options.target_language
    has_pair = source or any(same_language(h.language, target) for h in headers.values())
    for column, parsed in headers.items():
        if parsed.names_system and (not has_pair or same_language(parsed.language, source)):
            headers[column] = ParsedHeader(table.headers[column])


def _source(table: Table, languages: dict[str, str | None], options: ImportOptions) -> str | None:
    named = [column for column in languages if names_source(table.headers[column])]
    if len(named) > 1:
        both = " or ".join(table.headers[column] for column in named)
        raise InputError(f"the source could be {both}; choose with --source", table.path)
    coded = [column for column, code in languages.items() if code]
    if options.source_language:
        coded = [c for c in coded if same_language(languages[c], options.source_language)]
    elif len({languages[column] for column in coded}) < 2:
        coded = []
    return next(iter(named or coded), None)


def _name_targets(
    layout: Layout, table: Table, headers: dict[str, ParsedHeader], options: ImportOptions
) -> None:
    codes = list(dict.fromkeys(code for _, code in headers.values() if code))
    if len(codes) > 1 and not options.target_language:
        raise InputError(f"has columns in {', '.join(codes)}; choose a pair with -l", table.path)
    for column, (label, code) in headers.items():
        header = table.headers[column]
        if not header:
            cause = f"{column.replace('_', ' ')} holds text but has no header; give it one"
            raise InputError(cause, table.path)
        if code and options.target_language and not same_language(code, options.target_language):
            layout.ignored.append(column)
            continue
        layout.target_language = code or layout.target_language
        key = system_key(label)
        if not label or _TARGET_HEADER.fullmatch(header_name(label)):
            key = UNNAMED
        elif key in layout.texts.values():
            key = system_key(header)
        layout.texts[column] = key
    # Beside a reference, or a post-edit of no named engine, a plain "target" is an engine's.
    named = [key for key in layout.texts.values() if key != UNNAMED]
    engines = {key.name.casefold() for key in named if key.role == "engine"}
    if any(key.role == "reference" or key.name.casefold() not in engines for key in named):
        for column, key in layout.texts.items():
            if key == UNNAMED:
                layout.texts[column] = SystemKey("engine", safe_name(table.headers[column]))


def _holds_text(cells: list[str], header: str) -> bool:
    """Whether a column holds translations, and not numbers or a few labels."""
    if names_source(header) or _TARGET_HEADER.fullmatch(header_name(header)):
        return any(cells)
    distinct = set(cells) - {""}
    if len(distinct) <= _MAX_LABELS and len(cells) >= _MIN_ROWS_FOR_LABELS:
        return system_key(header).role != "engine" and bool(distinct)
    # "NA" is a translation among texts, and a gap among numbers.
    informative = distinct if all(map(is_missing, distinct)) else filterfalse(is_missing, distinct)
    return any(any(map(str.isalpha, cell)) for cell in informative if cell not in ("True", "False"))
