"""The master: a database in the cache, of which each warehouse file is a copy.

No analyst writes to it, so a run need only change the rows that differ from the last run's.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

import msgspec
import pyarrow as pa
from duckdb import DuckDBPyConnection as Connection

from mtassay.core.files import atomic_write, remove, stamp
from mtassay.core.fingerprint import code_version
from warehouse.layout import create_table, lay_out, published_tables
from warehouse.schema import Table
from warehouse.sql import identifier, literal, parquet, scratch_connection

# The values that a piece's rows have, and no others of its table: its corpus and its system.
type Owner = dict[str, str]


@dataclass(frozen=True)
class Piece:
    """Some of a table's rows, in a Parquet file of the cache."""

    path: Path
    digest: str
    owner: Owner


# A table's rows. Those in memory are written anew each time.
type Content = list[Piece] | pa.Table


class _Inventory(msgspec.Struct):
    """What the master held when it was last closed."""

    code_version: str
    stamp: tuple[int, ...]
    inputs: frozenset[str]
    # The owner of each piece, by table and digest.
    pieces: dict[str, dict[str, Owner]]


def update_master(cache: Path, contents: Mapping[str, Content], inputs: Collection[str]) -> Path:
    """Make the master hold these rows, which come from what `inputs` has the hashes of."""
    file = cache / "master" / "warehouse.duckdb"
    inventory = file.with_name("inventory.json")
    held = _reusable_pieces(file, inventory, inputs)
    if held is None:
        remove(file.parent)
        file.parent.mkdir(parents=True)
    remove(inventory)
    with scratch_connection(cache) as connection:
        # It needs no log: a master without an inventory is made again.
        options = "STORAGE_VERSION 'v1.0.0', RECOVERY_MODE 'no_wal_writes'"
        connection.execute(f"ATTACH {literal(file)} AS warehouse ({options})")
        connection.execute("USE warehouse; BEGIN")
        if held is None:
            lay_out(connection)
        for table in published_tables():
            _update(
                connection, table, contents.get(table.name, []), (held or {}).get(table.name, {})
            )
        connection.execute("COMMIT; CHECKPOINT warehouse")
    pieces = {name: _owners(content) for name, content in contents.items()}
    with atomic_write(inventory, durable=False) as scratch:
        now = _Inventory(code_version(), stamp(file), frozenset(inputs), pieces)
        scratch.write_bytes(msgspec.json.encode(now))
    return file


def _reusable_pieces(
    file: Path, inventory: Path, inputs: Collection[str]
) -> dict[str, dict[str, Owner]] | None:
    try:
        last = msgspec.json.decode(inventory.read_bytes(), type=_Inventory)
    except FileNotFoundError, ValueError:
        return None
    # Deleted rows leave their bytes in the file. Text that a user has taken out of the project
    # must not travel on in it, so the master starts afresh once any input is gone.
    usable = last.inputs.issubset(inputs) and last.code_version == code_version()
    return last.pieces if usable and last.stamp == stamp(file) else None


def _owners(content: Content) -> dict[str, Owner]:
    if isinstance(content, list):
        return {piece.digest: piece.owner for piece in content}
    return {"in memory": {}}


def _update(
    connection: Connection, table: Table, content: Content, held: Mapping[str, Owner]
) -> None:
    name = identifier(table.name)
    kept = held.keys() & _owners(content).keys() if isinstance(content, list) else set()
    gone = [owner for digest, owner in held.items() if digest not in kept]
    # DuckDB frees deleted rows only by the hundred thousand, so they would pile up in a table of
    # a few long rows. Those that systems fill have many short ones.
    if gone and kept and all("system" in owner for owner in gone):
        connection.execute(f"DELETE FROM {name} WHERE {' OR '.join(map(_condition, gone))}")
    elif gone:
        connection.execute(f"DROP TABLE {name}")
        create_table(connection, table)
        kept = set()
    if isinstance(content, list):
        content = [piece for piece in content if piece.digest not in kept]
    if len(content):
        source = parquet([p.path for p in content]) if isinstance(content, list) else "content"
        columns = ", ".join(identifier(column.name) for column in table.columns if column.published)
        connection.execute(f"INSERT INTO {name} SELECT {columns} FROM {source}")


def _condition(owner: Owner) -> str:
    return " AND ".join(f"{identifier(name)} = {literal(value)}" for name, value in owner.items())
