"""Carrying what analysts made in an older warehouse into the new one."""

import logging
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import duckdb

from warehouse.files import copy_of
from warehouse.sql import identifier, literal

log = logging.getLogger("mtassay.warehouse")

# Every object of a database, with its definition. Views come first, as they rest on the others.
_OBJECTS = """
    WITH objects AS (
        SELECT database_name, schema_name, view_name AS name, 'VIEW' AS kind, sql, comment
        FROM duckdb_views() WHERE NOT internal
        UNION ALL
        SELECT database_name, schema_name, table_name, 'TABLE', sql, comment FROM duckdb_tables()
        UNION ALL
        SELECT database_name, schema_name, function_name,
            if(function_type = 'macro', 'MACRO', 'MACRO TABLE'), macro_definition, comment
        FROM duckdb_functions() WHERE NOT internal
        UNION ALL
        SELECT database_name, schema_name, sequence_name, 'SEQUENCE', sql, comment
        FROM duckdb_sequences()
        UNION ALL
        SELECT database_name, schema_name, type_name, 'TYPE', labels::VARCHAR, comment
        FROM duckdb_types() WHERE NOT internal
    )
    SELECT schema_name, name, kind, sql, comment IS NOT NULL FROM objects WHERE database_name = ?
"""
_RELATIONS = ("TABLE", "VIEW")


class _Object(NamedTuple):
    schema: str
    name: str
    kind: str
    definition: str
    has_comment: bool

    @property
    def place(self) -> tuple[str, str, bool]:
        """What two objects cannot share."""
        return self.schema.casefold(), self.name.casefold(), self.kind in _RELATIONS

    def within(self, database: str) -> str:
        return ".".join(map(identifier, (database, self.schema, self.name)))


def carry(connection: duckdb.DuckDBPyConnection, file: Path, old: str, new: str) -> bool:
    """Copy the analysts' objects of the attached `old` into `new`; False if any is left behind."""
    ours, theirs = _ours_and_theirs(connection, old)
    if not theirs:
        return True
    # DuckDB copies a whole database with its constraints, indexes and comments; so ours go first.
    with TemporaryDirectory(dir=file.parent) as folder:
        connection.execute(f"ATTACH {literal(copy_of(file, Path(folder)))} AS carried")
        try:
            for found in ours:
                connection.execute(f"DROP {found.kind} {found.within('carried')}")
            _settle_clashes(connection, theirs, new)
            _copy_all_or_nothing(connection, new)
        except duckdb.Error as error:
            log.warning("What analysts made in %s stays there: %s", file, error)
            return False
        finally:
            connection.execute("DETACH carried")
    return True


def _ours_and_theirs(
    connection: duckdb.DuckDBPyConnection, database: str
) -> tuple[list[_Object], list[_Object]]:
    """An object of ours that an analyst has replaced has lost its comment, and is theirs."""
    ((names,),) = connection.sql(f"SELECT {identifier(database)}.published_names()").fetchall()
    objects = _objects(connection, database)
    ours = [o for o in objects if o.schema == "main" and o.name in names and o.has_comment]
    return ours, [found for found in objects if found not in ours]


def _objects(connection: duckdb.DuckDBPyConnection, database: str) -> list[_Object]:
    return [_Object(*row) for row in connection.execute(_OBJECTS, [database]).fetchall()]


def _settle_clashes(connection: duckdb.DuckDBPyConnection, theirs: list[_Object], new: str) -> None:
    """Of two objects with one name, keep both, unless they are the same."""
    present = {found.place: found for found in _objects(connection, new)}
    taken = {place[1] for place in [*present, *(found.place for found in theirs)]}
    for found in theirs:
        rival = present.get(found.place)
        if rival is None:
            continue
        old = found.within("carried")
        if rival.definition == found.definition and (
            found.kind != "TABLE" or _same_rows(connection, old, rival.within(new))
        ):
            connection.execute(f"DROP {found.kind} {old}")
        else:
            names = (f"{found.name}_{number}" for number in count(2))
            name = next(name for name in names if name.casefold() not in taken)
            connection.execute(f"ALTER {found.kind} {old} RENAME TO {identifier(name)}")
            log.warning("Two tables or views are called %s; the older is %s.", found.name, name)


def _same_rows(connection: duckdb.DuckDBPyConnection, one: str, other: str) -> bool:
    query = f"(FROM {one} EXCEPT ALL FROM {other}) UNION ALL (FROM {other} EXCEPT ALL FROM {one})"
    return not connection.sql(query).limit(1).fetchall()


def _copy_all_or_nothing(connection: duckdb.DuckDBPyConnection, new: str) -> None:
    connection.begin()
    try:
        connection.execute(f"COPY FROM DATABASE carried TO {identifier(new)}")
    except duckdb.Error:
        connection.rollback()
        raise
    connection.commit()
