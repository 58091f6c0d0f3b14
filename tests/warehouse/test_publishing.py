"""Publishing beside analysts, who hold the file open and make tables of their own in it."""

import shutil
import subprocess
import sys
from contextlib import contextmanager

import duckdb
import pyarrow as pa
import pytest

from mtassay.core.errors import InputError
from mtassay.core.output_folder import OutputFolder
from warehouse import catalog
from warehouse.files import reading
from warehouse.publishing import publish
from warehouse.tables.texts import SEGMENTS

# DuckDB's locks are between processes.
ANALYST = """
import sys, duckdb
connection = duckdb.connect(sys.argv[1], read_only=sys.argv[2] == "True")
print(flush=True)
for statement in sys.stdin:
    print(connection.execute(statement).fetchall(), flush=True)
"""


@contextmanager
def analyst(out, read_only=False):
    command = [sys.executable, "-c", ANALYST, out.warehouse, str(read_only)]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as held:
        held.stdout.readline()

        def ask(statement):
            print(statement, file=held.stdin, flush=True)
            return held.stdout.readline().strip()

        yield ask


def publish_text(out, text):
    row = {"corpus": "c", "segment": 1, "source": text}
    publish(out, {"segments": pa.Table.from_pylist([row], SEGMENTS.schema)})


def rows(out, query):
    with reading(out) as connection:
        return connection.sql(query).fetchall()


@pytest.fixture
def out(tmp_path):
    out = OutputFolder(tmp_path / "it's out")
    publish_text(out, "first")
    return out


@pytest.mark.parametrize("read_only", [True, False])
def test_an_open_connection_neither_blocks_a_run_nor_sees_it(out, read_only):
    with analyst(out, read_only) as ask:
        assert rows(out, "SELECT source FROM segments") == [("first",)]
        publish_text(out, "second")
        assert rows(out, "SELECT source FROM segments") == [("second",)]
        assert ask("SELECT source FROM segments") == "[('first',)]"


def test_user_objects_are_copied_with_their_latest_rows(out):
    with analyst(out) as ask:
        ask("CREATE SCHEMA mine; CREATE SEQUENCE ids; CREATE TYPE mood AS ENUM ('up', 'down')")
        ask("CREATE TABLE mine.notes (id INT PRIMARY KEY DEFAULT nextval('ids'), mood mood)")
        ask("CREATE VIEW loud AS SELECT upper(source) FROM segments; CREATE MACRO two() AS 2")
        ask("INSERT INTO mine.notes (mood) VALUES ('up')")
        publish_text(out, "second")
        ask("INSERT INTO mine.notes (mood) VALUES ('down')")
    for text in ("third", "fourth"):
        publish_text(out, text)
        assert rows(out, "FROM mine.notes") == [(1, "up"), (2, "down")]
        assert rows(out, "SELECT *, two() FROM loud") == [(text.upper(), 2)]
        assert len(list(out.warehouses.iterdir())) == 1
    with analyst(out) as ask:
        assert ask("INSERT INTO mine.notes (mood) VALUES ('up') RETURNING id > 2") == "[(True,)]"


def test_both_of_two_tables_with_one_name_are_kept(out):
    with analyst(out) as early:
        early("CREATE TABLE notes AS SELECT 'early' AS note")
        early("CREATE OR REPLACE TABLE systems AS SELECT 'mine' AS note")
        publish_text(out, "second")
        with analyst(out) as late:
            late("CREATE TABLE notes AS SELECT 'late' AS note")
    publish_text(out, "third")
    assert rows(out, "FROM notes, notes_2, systems_2") == [("late", "early", "mine")]
    assert rows(out, "FROM systems") == []


def test_a_view_on_a_table_that_is_gone_loses_nothing(out):
    with analyst(out) as ask:
        ask("CREATE TABLE kept AS SELECT 1 AS a; CREATE TABLE gone AS SELECT 2 AS b")
        ask("CREATE VIEW broken AS FROM gone; DROP TABLE gone")
    publish_text(out, "second")
    assert rows(out, "FROM kept") == [(1,)]


def test_a_copied_folder_whose_link_became_a_file_keeps_its_tables(out, tmp_path):
    with analyst(out) as ask:
        ask("CREATE TABLE notes AS SELECT 1 AS a")
    copy = OutputFolder(shutil.copytree(out.folder, tmp_path / "copy"))
    publish_text(copy, "second")
    assert rows(copy, "SELECT table_name FROM duckdb_tables() WHERE table_name ^@ 'notes'") == [
        ("notes",)
    ]
    assert copy.warehouse.is_symlink()


def test_a_warehouse_of_a_newer_format_is_refused_and_kept(out):
    with analyst(out) as ask:
        ask("CREATE OR REPLACE MACRO format_version() AS 99")
    with pytest.raises(InputError, match="a newer mtassay wrote this"):
        publish_text(out, "second")
    assert [folder.name for folder in out.warehouses.iterdir()] == ["000001"]


def test_everything_is_described_and_in_the_storage_format_of_duckdb_1(out):
    with duckdb.connect(out.warehouse, read_only=True) as connection:
        columns = connection.sql(
            "SELECT table_name, column_name, comment FROM duckdb_columns() WHERE NOT internal"
        ).fetchall()
        ((tags,),) = connection.sql(
            "SELECT tags FROM duckdb_databases() WHERE path NOTNULL"
        ).fetchall()
    assert [column for column in columns if not column[2]] == []
    with_corpus = {table for table, column, _ in columns if column == "corpus"}
    published = {name for name, table in catalog.tables().items() if table.published}
    assert (published | catalog.views().keys()) - with_corpus == {"runs", "overall"}
    assert tags["storage_version"].startswith("v1.0.0")


def test_a_run_with_no_change_still_copies_objects_from_a_released_file(
    project, process, cli, sql, write_files
):
    cli("run", project)
    with analyst(OutputFolder.of(project)) as ask:
        ask("CREATE TABLE notes AS SELECT 7 AS a")
        assert '"a": 7' in cli("sql", "FROM notes", project, "--format", "json").stdout
        write_files(project, {"mtassay.toml": '[scoring]\nmetrics = ["bleu"]'})
        cli("run", project)
        assert "Nothing has changed" in cli("run", project).stdout
    cli("run", project)
    assert sql(project, "FROM notes")["a"].tolist() == [7]


def test_a_damaged_warehouse_is_named_and_kept(out):
    file = out.warehouse.resolve()
    file.write_bytes(file.read_bytes()[:20_000])
    with pytest.raises(InputError, match="cannot be opened"):
        publish_text(out, "second")
    assert file.exists()
