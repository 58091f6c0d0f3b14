"""`mtassay demo`: writes the sample project and evaluates it."""

from pathlib import Path

import click

from pipelines.options import NEW_FOLDER


@click.command("demo")
@click.argument("folder", metavar="[DIR]", type=NEW_FOLDER, default="demo")
def command(folder: Path) -> None:
    """Write the sample project, a model-written illustration, and run it."""
    from mtassay.core.output_folder import OutputFolder
    from mtassay.project.templates import write_demo
    from pipelines import running, summary

    write_demo(folder)
    click.echo(f"The sample project in {folder} is a model-written illustration.", err=True)
    summary.print_summary(OutputFolder.of(folder), running.run(folder), "table")
