"""Putting names and paths into SQL, and the connection on which warehouses are built."""

import glob
from pathlib import Path

import duckdb

# Past this DuckDB spills to disk, so that publishing a large corpus takes little memory.
_MEMORY_LIMIT = "512MB"


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def literal(value: str | Path) -> str:
    return "'" + str(value).replace("'", "''") + "'"


def parquet(paths: list[Path]) -> str:
    """A table function that reads these files, whatever patterns their paths look like."""
    files = ", ".join(literal(glob.escape(str(path))) for path in paths)
    return f"read_parquet([{files}], hive_partitioning = false)"


def scratch_connection(spill_folder: Path) -> duckdb.DuckDBPyConnection:
    """A database in memory, to which files are attached."""
    return duckdb.connect(
        config={
            "memory_limit": _MEMORY_LIMIT,
            "temp_directory": str(spill_folder / ".spill"),
            # Merging row groups that are not quite full would write most rows a second time.
            "max_vacuum_tasks": 0,
        }
    )
