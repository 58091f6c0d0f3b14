"""SQL helpers: quoting names, values and Parquet paths, and opening a DuckDB connection."""

import glob
from pathlib import Path

import duckdb

type Connection = duckdb.DuckDBPyConnection

# Past this DuckDB spills to disk, so that publishing a large corpus takes little memory.
_MEMORY_LIMIT = "512MB"


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def literal(value: str | Path) -> str:
    return "'" + str(value).replace("'", "''") + "'"


def parquet(paths: list[Path]) -> str:
    """A table function that reads these files, even if their paths contain glob characters."""
    files = ", ".join(literal(glob.escape(str(path))) for path in paths)
    return f"read_parquet([{files}], hive_partitioning = false)"


def scratch_connection(spill_folder: Path) -> Connection:
    """A database in memory, to which files are attached."""
    return duckdb.connect(
        config={
            "memory_limit": _MEMORY_LIMIT,
            "temp_directory": str(spill_folder / ".spill"),
            # Merging row groups that are not quite full would write most rows a second time.
            "max_vacuum_tasks": 0,
        }
    )
