"""`mtassay import`: adds TMX, XLIFF, PO, WMT, spreadsheet or rating-sheet files to a project."""

from pathlib import Path
from typing import Any

import click

from mtassay.core.corpus import Role
from mtassay.core.errors import InputError
from mtassay.reading.formats.parallel_corpus import ROLES
from mtassay.reading.options import ImportOptions
from pipelines.options import NEW_FOLDER, encoding_option
from pipelines.printing import printable


def _role_option(role: Role, metavar: str, text: str) -> Any:
    return click.option(f"--{role.replace('_', '-')}", multiple=True, metavar=metavar, help=text)


@click.command("import")
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--into", "project", type=NEW_FOLDER, required=True, help="The project's folder.")
@click.option("--name", "--corpus", help="The corpus's name.  [default: from the files]")
@click.option("-l", "--languages", metavar="SRC-TGT", help="E.g. en-sk.  [default: the files']")
@click.option("--source", metavar="LABEL", help="The column or file that holds the source.")
@_role_option("reference", "LABEL[=NAME]", "A human translation.")
@_role_option("engine", "LABEL[=NAME]", "An engine's output.")
@_role_option("post_edit", "LABEL[=ENGINE]", "A post-edit, and the engine that it edits.")
@click.option("--ignore", multiple=True, metavar="LABEL", help="A column or system to leave out.")
@click.option("--sheet", help="The sheet of a workbook, if several hold a table.")
@click.option("--rater", help="Who filled in a rating sheet, if it does not say.")
@click.option("--add", is_flag=True, help="Add the systems to a corpus that exists.")
@click.option("--overwrite", is_flag=True, help="Replace what exists already.")
@encoding_option
def command(
    files: tuple[Path, ...],
    project: Path,
    name: str | None,
    rater: str | None,
    add: bool,
    overwrite: bool,
    **given: Any,
) -> None:
    """Make a corpus from TMX, XLIFF, PO, WMT or spreadsheet files.

    Files with the same source become systems side by side, and other files become further
    articles. A filled rating sheet is added to its corpus's judgements.

    A LABEL is a column's header, a file's name, or a system's name inside a file. For a file
    with one unnamed translation, `--engine google` simply names it.
    """
    from mtassay.reading.importing import importer
    from mtassay.reading.tables.table import Table

    folder = importer.find_corpus(project, name) if add else None
    options = _import_options(given, folder.name if folder else name)
    opened = [importer.open_file(path, options) for path in importer.files_under(files)]
    ratings = [file for file in opened if isinstance(file, Table)]
    corpora = [file for file in opened if not isinstance(file, Table)]
    if ratings and corpora:
        raise InputError("is a rating sheet; import it apart from other files", ratings[0].path)
    if ratings:
        from mtassay.reading.importing.ratings import import_ratings

        path, count = import_ratings(ratings, project, rater, overwrite, options.encoding)
        click.echo(f"{path}: {count:,} new or changed judgements")
        return
    if folder:
        imported = importer.import_systems(corpora, folder, options, overwrite)
    else:
        imported = importer.import_corpus(corpora, project, options, name, overwrite)
    click.echo(printable(f"{imported.folder}: {_segments(imported.segments)}"))
    for key, (path, count) in imported.files.items():
        click.echo(f"  {path.as_posix()}: the {key}, {_segments(count)}")


def _segments(count: int) -> str:
    return f"{count:,} segment{'' if count == 1 else 's'}"


def _import_options(given: dict[str, Any], corpus: str | None) -> ImportOptions:
    from mtassay.reading.formats.naming import pair_in_name
    from mtassay.text.languages import language_pair

    pair = language_pair(given["languages"]) if given["languages"] else pair_in_name(corpus or "")
    source, target = pair or (None, None)
    return ImportOptions(
        source,
        target,
        given["encoding"],
        given["sheet"],
        given["source"],
        roles={label: role for role in ROLES for label in given[role]},
        ignored=given["ignore"],
    )
