"""The oldest DuckDB that the manual promises reads every table and view, and gets the same rows."""

import json
import subprocess
from pathlib import Path

import duckdb
import pytest

from warehouse import catalog

OLD_PYTHON = Path(__file__).resolve().parents[2] / ".venv-duckdb/bin/python"
READER = """
import duckdb, json, sys
assert duckdb.__version__.startswith("1.0.")
connection = duckdb.connect(sys.argv[1], read_only=True)
tables = {name: connection.sql(f"FROM {name}").fetchall() for name in sys.argv[2:]}
print(json.dumps(tables, default=str))
"""


def comparable(rows):
    text = json.dumps(rows, default=str)
    return sorted(
        map(repr, json.loads(text, parse_float=lambda number: round(float(number), 7) + 0))
    )


@pytest.mark.skipif(not OLD_PYTHON.exists(), reason="needs `make install-old-duckdb`")
def test_duckdb_1_0_reads_the_whole_warehouse(demo):
    file = demo / "out/warehouse.duckdb"
    names = [*(table.name for table in catalog.published_tables()), *catalog.views()]
    command = [OLD_PYTHON, "-c", READER, file, *names]
    old = json.loads(subprocess.check_output(command))
    with duckdb.connect(file, read_only=True) as connection:
        for name in names:
            assert comparable(old[name]) == comparable(connection.sql(f"FROM {name}").fetchall()), (
                name
            )
    assert old["outliers"] and old["leaderboard"]
