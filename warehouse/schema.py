"""How a table or a view is declared. Arrow types, SQL, comments and docs all derive from this."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd
import pyarrow as pa

TEXT = pa.string()
INTEGER = pa.int32()
COUNT = pa.int64()
NUMBER = pa.float64()
FLAG = pa.bool_()
DATE = pa.date32()
MOMENT = pa.timestamp("us")

type Frame = pd.DataFrame | pa.Table | Mapping[str, Any]


@dataclass(frozen=True)
class Column:
    name: str
    type: pa.DataType
    description: str
    # False for what only other assets need: it stays in the cache.
    published: bool = True


CORPUS = Column("corpus", TEXT, "The corpus, or the group of corpora.")
SEGMENT = Column("segment", INTEGER, "The source segment's number in its corpus, from 1.")
SYSTEM = Column("system", TEXT, "The reference, engine version or post-edit.")
ARTICLE = Column("article", TEXT, "The article, where the corpus has articles.")
REFERENCE = Column(
    "reference",
    TEXT,
    "What the output was compared with: a reference's name, all, post_edit or none.",
)
METRIC = Column("metric", TEXT, "The metric's name.")


@dataclass(frozen=True)
class Table:
    name: str
    # Says what one row stands for: "One row for each ...".
    description: str
    columns: tuple[Column, ...]
    # The columns that tell rows apart.
    key: tuple[str, ...]
    # False for a table that only passes rows from one asset to another.
    published: bool = True

    @property
    def schema(self) -> pa.Schema:
        return pa.schema([(column.name, column.type) for column in self.columns])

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
    """Some rows on their way into a table."""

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
            else _typed(frame[field.name], field.type)
            for field in schema
        ]
        return pa.table(columns, schema=schema)


def _typed(values: pd.Series | pa.ChunkedArray, kind: pa.DataType) -> pa.Array | pa.ChunkedArray:
    array = pa.array(values, from_pandas=True) if isinstance(values, pd.Series) else values
    return pa.nulls(len(array), kind) if array.null_count == len(array) else array.cast(kind)
