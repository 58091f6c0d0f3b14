"""Creates the declared tables and views in an empty database, with comments and two macros."""

from collections.abc import Mapping

from warehouse import catalog
from warehouse.files import FORMAT_VERSION
from warehouse.lineage import view_lineage
from warehouse.schema import Table
from warehouse.sql import Connection, identifier, literal

_MACROS = {
    "format_version": "The version of this warehouse's format.",
    "published_names": "The objects that mtassay made. Later runs keep all others.",
}


def create_schema(connection: Connection) -> None:
    tables, views = catalog.published_tables(), [catalog.views()[name] for name in view_lineage()]
    for table in tables:
        create_table(connection, table)
    for view in views:
        connection.execute(f"CREATE VIEW {identifier(view.name)} AS {view.query}")
        _comment(connection, "VIEW", view.name, view.description, view.columns)
    names = [*(table.name for table in tables), *(view.name for view in views), *_MACROS]
    connection.execute(f"CREATE MACRO format_version() AS {FORMAT_VERSION}")
    connection.execute(f"CREATE MACRO published_names() AS [{', '.join(map(literal, names))}]")
    for name, description in _MACROS.items():
        _comment(connection, "MACRO", name, description, {})


def create_table(connection: Connection, table: Table) -> None:
    columns = table.published_columns
    connection.from_arrow(table.schema.empty_table().select(columns)).create(identifier(table.name))
    _comment(connection, "TABLE", table.name, table.description, columns)


def _comment(
    connection: Connection, kind: str, name: str, description: str, columns: Mapping[str, str]
) -> None:
    targets = {f"COLUMN {identifier(name)}.{identifier(c)}": text for c, text in columns.items()}
    targets[f"{kind} {identifier(name)}"] = description
    connection.execute(";".join(f"COMMENT ON {t} IS {literal(d)}" for t, d in targets.items()))
