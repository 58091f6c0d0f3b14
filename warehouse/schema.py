"""The classes that declare tables, views and columns, and cast an asset's rows to Arrow.

Arrow schemas, SQL, comments in the warehouse and docs/tables.md all derive from the declarations.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import duckdb
import pandas as pd
import pyarrow as pa

TEXT = pa.string()
INTEGER = pa.int32()
COUNT = pa.int64()
NUMBER = pa.float64()
BOOL = pa.bool_()
DATE = pa.date32()
TIMESTAMP = pa.timestamp("us")

type Frame = pd.DataFrame | pa.Table | Mapping[str, Any]


@dataclass(frozen=True)
class Column:
    name: str
    type: pa.DataType
    description: str
    # False for a column that only other assets need: it stays in the cache.
    published: bool = True

    @property
    def sql_type(self) -> str:
        return _sql_type(self.type)


@cache
def _sql_type(kind: pa.DataType) -> str:
    with duckdb.connect() as connection:
        return str(connection.from_arrow(pa.table({"value": pa.array([], kind)})).types[0])


def descriptions(*columns: Column) -> dict[str, str]:
    return {column.name: column.description for column in columns}


@dataclass(frozen=True)
class Table:
    name: str
    # Says what one row stands for: "One row for each ...".
    description: str
    columns: tuple[Column, ...]
    # The columns that identify a row.
    key: tuple[str, ...]
    # False for a table that only passes rows from one asset to another.
    published: bool = True

    @property
    def schema(self) -> pa.Schema:
        return pa.schema([(column.name, column.type) for column in self.columns])

    @property
    def published_columns(self) -> dict[str, str]:
        """The description of each column that reaches the warehouse."""
        return descriptions(*(column for column in self.columns if column.published))

    def describe(self, *names: str) -> dict[str, str]:
        """The descriptions of these columns, for a view that passes them on."""
        known = descriptions(*self.columns)
        return {name: known[name] for name in names}

    def only(self, *names: str) -> Table:
        """The table with just its key and these columns, for an asset that reads no others."""
        columns = {column.name: column for column in self.columns}
        return replace(self, columns=tuple(columns[n] for n in dict.fromkeys((*self.key, *names))))

    def rows(self, frame: Frame, **constants: object) -> Rows:
        """Rows for this table; `constants` fill columns that hold one value throughout."""
        return Rows(self, frame, constants)


@dataclass(frozen=True)
class View:
    name: str
    description: str
    # The description of each column, in the query's order.
    columns: Mapping[str, str]
    query: str


@dataclass(frozen=True)
class Rows:
    """A frame of rows that an asset yields for a table."""

    table: Table
    frame: Frame
    constants: Mapping[str, object]

    def to_arrow(self, **fixed: object) -> pa.Table:
        """The declared columns and no others, in their order and types, with NaN as NULL."""
        frame = pd.DataFrame(self.frame) if isinstance(self.frame, Mapping) else self.frame
        schema = self.table.schema
        if len(frame) == 0:
            return schema.empty_table()
        constants = {**self.constants, **fixed}
        columns = [
            pa.repeat(pa.scalar(constants[field.name], field.type), len(frame))
            if field.name in constants
            else _cast(frame[field.name], field.type)
            for field in schema
        ]
        return pa.table(columns, schema=schema)


def _cast(values: pd.Series | pa.ChunkedArray, kind: pa.DataType) -> pa.Array | pa.ChunkedArray:
    array = pa.array(values, from_pandas=True) if isinstance(values, pd.Series) else values
    return pa.nulls(len(array), kind) if array.null_count == len(array) else array.cast(kind)
