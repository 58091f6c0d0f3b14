"""Arguments and options that several commands share."""

from pathlib import Path

import click

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
NEW_FILE = click.Path(dir_okay=False, path_type=Path)
NEW_FOLDER = click.Path(file_okay=False, path_type=Path)

project_argument = click.argument("project", type=FOLDER, default=".")
out_option = click.option(
    "--out", type=NEW_FOLDER, help="The folder of the results.  [default: PROJECT/out]"
)
references_option = click.option(
    "-r", "--reference", "references", type=FILE, multiple=True, help="A reference; repeatable."
)
scheduler_option = click.option(
    "--scheduler", metavar="ADDRESS", help="Align and score on this Dask cluster."
)
format_option = click.option(
    "--format",
    "form",
    type=click.Choice(["table", "json", "csv"], case_sensitive=False),
    default="table",
    show_default=True,
    help="A table for people, or JSON or CSV with unrounded numbers.",
)
encoding_option = click.option(
    "--encoding", help="The files' encoding, if it is not Unicode or usual for the language."
)
