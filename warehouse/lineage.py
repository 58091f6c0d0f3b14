"""Which columns each column is made from: by its SQL for a view, by its inputs for a table."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from graphlib import TopologicalSorter

import duckdb
import msgspec

from mtassay.core.code_version import code_version
from mtassay.core.fingerprint import fingerprint
from mtassay.core.user_cache import cached_bytes
from warehouse import catalog
from warehouse.schema import Table

# For each column, the table and name of those that it is made from.
type Lineage = Mapping[str, Sequence[tuple[str, str]]]


class ViewLineage(msgspec.Struct):
    # The tables and views that its query names.
    relations: list[str]
    columns: dict[str, list[tuple[str, str]]]
    types: dict[str, str]


def table_lineage(table: Table, inputs: Iterable[Table]) -> Lineage:
    """A key or an unchanged column comes from its namesakes; any other, from all values read."""
    read = [(each, column) for each in inputs for column in each.columns]
    values = [(each.name, column.name) for each, column in read if column.name not in each.key]
    lineage = {}
    for column in table.columns:
        same = [
            (each.name, other.name)
            for each, other in read
            if other == column or (other.name == column.name and column.name in each.key)
        ]
        lineage[column.name] = list(dict.fromkeys(same or values))
    return lineage


@cache
def view_lineage() -> dict[str, ViewLineage]:
    """Each view after those that it reads. Cached on disk, as parsing takes about a second."""
    key = fingerprint(repr(catalog.tables()), repr(catalog.views()), code_version(_parse_views))
    packed = cached_bytes(f"views-{key}", lambda: msgspec.msgpack.encode(_parse_views()))
    return msgspec.msgpack.decode(packed, type=dict[str, ViewLineage])


def _parse_views() -> dict[str, ViewLineage]:
    from sqlglot import exp, parse_one
    from sqlglot.lineage import lineage

    views, schema = catalog.views(), {}
    queries = {name: parse_one(view.query, dialect="duckdb") for name, view in views.items()}
    relations = {}
    for name, query in queries.items():
        local = {common.alias for common in query.find_all(exp.CTE)}
        relations[name] = sorted({table.name for table in query.find_all(exp.Table)} - {*local, ""})
    found = {}
    with duckdb.connect() as connection:
        for name in TopologicalSorter(relations).static_order():
            if name in views:
                relation = connection.sql(views[name].query)
            else:
                table = catalog.tables()[name]
                relation = connection.from_arrow(table.schema.empty_table())
                relation = relation.select(*(f'"{column}"' for column in table.published_columns))
            relation.create(name)
            schema[name] = dict(zip(relation.columns, map(str, relation.types), strict=True))
            if name in views:
                roots = lineage(None, queries[name], schema, dialect="duckdb")
                columns = {
                    column: sorted(
                        {
                            (node.expression.name, exp.to_column(node.name).name)
                            for node in root.walk()
                            if isinstance(node.expression, exp.Table)
                        }
                    )
                    for column, root in roots.items()
                }
                found[name] = ViewLineage(relations[name], columns, schema[name])
    return found
