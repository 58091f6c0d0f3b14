"""Tables with a column for each system, or with a row for each translation."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from itertools import compress, count
from math import isnan
from operator import eq
from pathlib import Path

from mtassay.core.corpus import Role
from mtassay.core.errors import InputError
from mtassay.reading.formats.columns import Layout, guess_layout
from mtassay.reading.formats.naming import pair_in_name, system_key
from mtassay.reading.formats.parallel_corpus import NAMELESS, ROLES, Column, Effort, ParallelCorpus
from mtassay.reading.options import ImportOptions, Key
from mtassay.reading.tables import column_names
from mtassay.reading.tables.header_row import header_name
from mtassay.reading.tables.table import Table, read_table
from mtassay.reading.tables.values import is_missing, unified
from mtassay.text.languages import known_language, language_pair

_MAX_DIGITS = 10
_STOP = re.compile(r"[.!?。！？؟।]\W{0,2}$")
# Several words and a stop, seven words, or a stop of a script that has no blanks.
_SENTENCE = re.compile(r"\s\S{1,40}[.!?؟।]\W{0,2}$|^(?:\S+\s+){6}\S|[。！？]")
_ROLES: dict[str, Role] = {role: role for role in ROLES}


def open_table(path: Path, choices: ImportOptions) -> Table:
    expected = (*column_names.TEXTS, "segment", "system", *choices.labels(), *choices.languages)
    names = {header_name(name): () for name in expected if header_name(name)}
    table = read_table(
        path,
        names,
        language=choices.languages or pair_in_name(path.stem),
        encoding=choices.encoding,
        sheet=choices.sheet,
    )
    if names.keys().isdisjoint(table.columns) and _is_running_text(table.headers.values()):
        raise InputError(
            "starts with a segment, not a header; add one such as source and target or, if it "
            "has a segment on each line, rename it to .txt",
            path,
        )
    return table


def _is_running_text(header: Iterable[str]) -> bool:
    """Taken for a header, such a row would be lost unseen."""
    cells = [cell for cell in header if any(map(str.isalpha, cell))]
    phrases = all(" " in cell or _STOP.search(cell) for cell in cells)
    return phrases and any(map(_SENTENCE.search, cells))


def read_spreadsheet(table: Table, choices: ImportOptions) -> ParallelCorpus:
    layout = guess_layout(table, choices)
    bundle = ParallelCorpus(
        table.path, layout.source_language, layout.target_language, numbered=True
    )
    _read_languages(bundle, table, layout)
    cells = {detail: table[column] for detail, column in layout.details.items()}
    for detail in cells.keys() & {"article", "domain"}:
        cells[detail] = _filled_down(cells[detail])
    if layout.source:
        cells["source"] = table[layout.source]
    by_system = "system" in cells and bool(layout.texts)
    if by_system:
        _name_long_rows(table, cells)
    owners = _first_lines(table, cells) if by_system else range(len(table))
    first = _segment_lines(table, layout, cells, owners)
    for detail, values in (
        ("source", bundle.sources),
        ("article", bundle.articles),
        ("domain", bundle.domains),
        ("sentence" if "sentence" in cells else "segment", bundle.ids),
    ):
        if detail in cells:
            values += map(cells[detail].__getitem__, first)
    efforts = _efforts(table, layout)
    edited = [name for name, key in layout.texts.items() if key.role == "post_edit"]
    timed = edited or [n for n, key in layout.texts.items() if key.role != "engine"] or layout.texts
    places = dict(zip(first, count())) if by_system or efforts else {}
    for name in layout.texts:
        texts, own_efforts = table[name], efforts if name in timed else {}
        if by_system:
            rows = {line: places[owner] for line, owner in enumerate(owners) if owner in places}
            column = Column(dict(enumerate(texts)), own_efforts)
            _deal(bundle, table, cells, layout.texts[name], column, rows, choices)
        elif (key := layout.texts[name]) in bundle.columns:
            cause = f"two columns hold the same system as '{table.headers[name]}'; rename one"
            raise InputError(cause, table.path)
        else:
            bundle.columns[key] = Column(efforts=own_efforts).moved(places)
            bundle.columns[key].texts.update(enumerate(map(texts.__getitem__, first)))
    bundle.notes.append(_described(table, layout, by_system))
    return bundle


def _read_languages(bundle: ParallelCorpus, table: Table, layout: Layout) -> None:
    for detail in layout.details.keys() & {"pair", "source_language", "target_language"}:
        column = table[layout.details[detail]]
        codes = list(dict.fromkeys(cell.casefold() for cell in column if cell))
        if len(codes) > 1:
            raise InputError(f"mixes {', '.join(codes)}; give each pair its own file", table.path)
        if codes and detail == "pair":
            bundle.source_language, bundle.target_language = language_pair(max(column))
        elif codes:
            setattr(bundle, detail, known_language(codes[0]))


def _name_long_rows(table: Table, cells: dict[str, list[str]]) -> None:
    """Give each row of a long table its system and its segment, in one spelling."""
    cells["system"] = unified(cells["system"])
    key = next((detail for detail in ("sentence", "segment", "source") if detail in cells), None)
    if key is None:
        return
    names = cells[key] if key == "source" else unified(cells[key])
    sources = cells.get("source", table[""])
    if key != "source":
        nameless = (
            is_missing(name) and bool(name or s) for name, s in zip(names, sources, strict=True)
        )
        table.refuse(nameless, "names no segment")
    cells[key] = _filled_down(names)


def _filled_down(cells: list[str]) -> list[str]:
    """A spreadsheet names an article or a segment once, in a cell merged over its rows."""
    above = ""
    return [above := cell or above for cell in cells]


def _first_lines(table: Table, cells: dict[str, list[str]]) -> list[int]:
    """For each row of a long table, the first row of its segment."""
    sources, ids = cells.get("source", table[""]), _ids(cells) or table[""]
    firsts: dict[Hashable, int] = {}
    seen: Counter[Hashable] = Counter()
    lines = []
    rows = zip(cells.get("article", table[""]), ids, sources, cells["system"], strict=True)
    for line, (article, name, source, system) in enumerate(rows):
        identity: Hashable = (article, name)
        if not name:
            # A source that comes again for the same system is a further segment.
            seen[article, source, system] += 1
            identity = (article, source, seen[article, source, system])
        lines.append(firsts.setdefault(identity, line))
        if source and source != sources[lines[-1]]:
            raise table.error(line, f"segment {name} has another source further up")
    return lines


def _segment_lines(
    table: Table, layout: Layout, cells: dict[str, list[str]], owners: Sequence[int]
) -> list[int]:
    """The first row of each segment. A table that was sorted is put back, if its ids are 1 to N."""
    lines = list(compress(owners, map(eq, owners, count())))
    if (sources := cells.get("source")) and not all(sources):
        translated = map(any, zip(table[""], *map(table.__getitem__, layout.texts), strict=True))
        orphans = (text and not sources[n] for text, n in zip(translated, owners, strict=True))
        table.refuse(orphans, "has a translation but no source")
        lines = [line for line in lines if sources[line]]
    ids = _ids(cells)
    names = list(map(ids.__getitem__, lines)) if ids else [""]
    if not all(map(str.isdecimal, names)) or max(map(len, names), default=0) >= _MAX_DIGITS:
        return lines
    ordered = [-1] * len(lines)
    for number, line in zip(map(int, names), lines, strict=True):
        if not 0 < number <= len(lines) or ordered[number - 1] >= 0:
            return lines
        ordered[number - 1] = line
    return ordered


def _ids(cells: dict[str, list[str]]) -> list[str] | None:
    return cells.get("sentence") or cells.get("segment")


def _efforts(table: Table, layout: Layout) -> dict[int, Effort]:
    if layout.details.keys().isdisjoint({"translator", "seconds"}):
        return {}
    translators, seconds, dates = (layout.details.get(detail, "") for detail in Effort._fields)
    found = zip(table[translators], table.seconds(seconds), table.dates(dates), strict=True)
    return {
        line: Effort(translator or None, None if isnan(time) else time, date)
        for line, (translator, time, date) in enumerate(found)
        if translator or not isnan(time)
    }


def _deal(
    bundle: ParallelCorpus,
    table: Table,
    cells: dict[str, list[str]],
    of_column: Key,
    column: Column,
    rows: dict[int, int],
    choices: ImportOptions,
) -> None:
    """Share a column out among the systems that its rows name."""
    systems, roles = cells["system"], cells.get("role", table[""])
    keys = {
        pair: _row_key(*pair, of_column, choices)
        for pair in dict.fromkeys(zip(systems, roles, strict=True))
    }
    for line, row in rows.items():
        text, key = column.texts[line], keys[systems[line], roles[line]]
        if text and not systems[line]:
            raise table.error(line, "names no system")
        if key is None or (not text and (key.role != "engine" or not systems[line])):
            continue
        own = bundle.column(key)
        if own.texts.setdefault(row, text) != text:
            raise table.error(line, f"{key.name} has another text for this segment further up")
        if line in column.efforts:
            own.efforts[row] = column.efforts[line]


def _row_key(system: str, role: str, of_column: Key, choices: ImportOptions) -> Key | None:
    if of_column != NAMELESS and of_column.role == "reference":
        return of_column
    if choices.is_ignored(system):
        return None
    key = system_key(system)
    if of_column.role == "post_edit":
        return Key("post_edit", key.name)
    return key._replace(role=_ROLES.get(header_name(role), key.role))


def _described(table: Table, layout: Layout, by_system: bool) -> str:
    parts = {layout.source: "source"} if layout.source else {}
    parts |= {column: detail.replace("_", " ") for detail, column in layout.details.items()}
    for column, key in layout.texts.items():
        plain = key == NAMELESS or (by_system and key.role == "engine")
        parts[column] = "translation" if plain else key.role.replace("_", "-")
    parts |= dict.fromkeys(layout.ignored, "left out")
    return "Columns: " + ", ".join(f"'{table.headers[c]}' = {p}" for c, p in parts.items()) + "."
