"""`mtassay sql`: runs a read-only SQL query on a project's warehouse, and prints the rows."""

from pathlib import Path

import click

from mtassay.core.errors import InputError
from pipelines.options import format_option, out_option, project_argument
from pipelines.printing import print_rows


@click.command("sql")
@click.argument("query")
@project_argument
@out_option
@format_option
def command(query: str, project: Path, out: Path | None, form: str) -> None:
    """Query the warehouse, read-only, even while another program has it open.

    `mtassay sql "SHOW TABLES"` lists what is there.
    """
    import duckdb

    from mtassay.core.output_folder import OutputFolder
    from warehouse.files import reading

    with reading(OutputFolder.of(project, out)) as connection:
        try:
            result = connection.sql(query)
            if result is None:
                return
            if len(set(result.columns)) < len(result.columns):
                # JSON would keep only one column of each name. A subquery numbers the repeats.
                result = result.select("*")
            rows = result.fetchall()
        except duckdb.Error as error:
            raise InputError(str(error)) from error
        print_rows(result.columns, rows, form, decimals=4)
