"""Turns the type of each parameter of an asset into its edges, its cache key and its value.

All three come from one `Input`, so the graph draws what is read, and the cache hashes it.
"""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Annotated, Any, get_args, get_origin

import msgspec
import pandas as pd
import pyarrow as pa

from assets.building.inputs import DERIVED
from assets.building.reader import Input, Reader, Value
from assets.building.restricted import corpus_fields, restricted, system_fields
from assets.building.sources import SETTINGS, SettingsSection
from assets.building.stored_rows import StoredRows
from mtassay.core.corpus import Corpus, System
from mtassay.core.fingerprint import suffixes_in
from mtassay.project.settings import Settings
from warehouse.schema import Table


def input_of(annotation: Any) -> Input:
    """The input that a parameter's type declares. docs/architecture.md lists the types."""
    kind, *named = get_args(annotation) if get_origin(annotation) is Annotated else [annotation]
    upstream: Any = tuple(
        each for item in named for each in (item if type(item) is tuple else [item])
    )
    if kind in _SECTIONS:
        return Input(_settings, (*SETTINGS[_SECTIONS[kind]], *upstream))
    if upstream and isinstance(upstream[0], SettingsSection):
        return Input(_settings, upstream)
    if kind in DERIVED and not upstream:
        return DERIVED[kind]
    if kind in _FORMS and len(upstream) == 1:
        return Input(_FORMS[kind], upstream)
    if kind in (Corpus, System):
        return Input(_corpus if kind is Corpus else _system, upstream)
    raise TypeError(f"{annotation} declares no input; a table is Annotated[pd.DataFrame, TABLE]")


def _stored_rows(read: Reader) -> Value:
    (table,) = read.declared
    assert isinstance(table, Table)
    rows = read.rows(table)
    return Value(rows.digests, lambda: rows)


def _arrow_table(read: Reader) -> Value:
    key, load = _stored_rows(read)
    return Value(key, lambda: load().read())


def _data_frame(read: Reader) -> Value:
    key, load = _arrow_table(read)
    return Value(key, lambda: load().to_pandas())


def _settings(read: Reader) -> Value:
    source = read.declared[0]
    assert isinstance(source, SettingsSection)
    section = read.settings(source.section)
    return Value((section, suffixes_in(section), read.installed()), lambda: section)


def _corpus(read: Reader) -> Value:
    return _restricted(Corpus, corpus_fields(read.partition.corpus, read.declared))


def _system(read: Reader) -> Value:
    assert read.partition.system is not None
    return _restricted(System, system_fields(read.partition.system, read.declared))


def _restricted(kind: type, visible: Mapping[str, object]) -> Value:
    return Value((visible, suffixes_in(visible)), partial(restricted, kind, visible))


_SECTIONS = {field.type: field.name for field in msgspec.structs.fields(Settings)}
# The types that are annotated with a table.
_FORMS: dict[object, Callable[[Reader], Value]] = {
    StoredRows: _stored_rows,
    pa.Table: _arrow_table,
    pd.DataFrame: _data_frame,
}
