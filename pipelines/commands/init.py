"""`mtassay init`: creates an empty project folder with a settings file."""

from pathlib import Path

import click

from pipelines.options import NEW_FOLDER


@click.command("init")
@click.argument("folder", metavar="DIR", type=NEW_FOLDER)
def command(folder: Path) -> None:
    """Write an empty project."""
    from mtassay.project.templates import write_empty_project

    write_empty_project(folder)
    click.echo(f"Wrote {folder}. Fill it with `mtassay import`, or as its mtassay.toml says.")
