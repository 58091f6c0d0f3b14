"""`mtassay check`: runs the quality checks on one translated file, with no project or Dagster."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click
import msgspec

from mtassay.core.errors import InputError, unknown_name
from mtassay.quality.settings import BEST_QUALITY, WORST_QUALITY, QualitySettings
from pipelines.options import FILE, encoding_option, format_option
from pipelines.printing import print_rows, printable

if TYPE_CHECKING:
    from mtassay.quality.checking import Report

COLUMNS = ("segment", "error_score", "quality", "grade", "findings", "not_checked")


@click.command()
@click.argument(
    "file", type=click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path)
)
@click.option(
    "-l", "--language", metavar="en", help="The file's language, or a pair such as de-en."
)
@click.option("-s", "--source", type=FILE, help="The source, unless FILE contains it.")
@click.option(
    "--min-quality",
    type=click.FloatRange(WORST_QUALITY, BEST_QUALITY),
    help=f"The lowest quality that passes.  [default: {QualitySettings().min_quality:g}]",
)
@click.option("--dictionary", type=FILE, help="A Hunspell .dic file, or a list of words.")
@click.option("--glossary", type=FILE, help="A table of source and target terms.")
@click.option("--docs", type=FILE, help="Each line's article, to check consistent formality.")
@click.option("--ignore", multiple=True, metavar="PHRASE", help="Text not to report; repeatable.")
@click.option("--disable", multiple=True, metavar="CHECK,...", help="Checks or kinds not to run.")
@click.option("--system", metavar="NAME", help="Which translation, in a file that holds several.")
@format_option
@encoding_option
def command(
    file: Path,
    language: str | None,
    source: Path | None,
    min_quality: float | None,
    dictionary: Path | None,
    glossary: Path | None,
    docs: Path | None,
    ignore: tuple[str, ...],
    disable: tuple[str, ...],
    system: str | None,
    form: str,
    encoding: str | None,
) -> None:
    """Check a translation for errors; exit 1 if a segment's quality is too low.

    \b
        mtassay check delivery.txt -l en-de --source source.txt
        mtassay check delivery.xliff
    """
    from mtassay.metrics.input_files import read_parallel
    from mtassay.quality.checking import check
    from mtassay.reading.formats.detection import FileTexts, Languages, read_for_checking
    from mtassay.text.decoding import match_line_count, read_lines
    from mtassay.text.languages import parse_languages

    pair = parse_languages(language)
    source_language = pair[0]

    def read(path: Path, languages: Languages, encoding: str | None) -> FileTexts:
        nonlocal source_language
        contents = read_for_checking(path, languages, encoding)
        source_language = source_language or contents.source_language
        return contents

    systems, _, sources, target = read_parallel([file], [], source, pair, encoding, read)
    if target is None:
        raise click.UsageError("Give the file's language, as in -l en.")
    texts = _choose_system(systems, system, file)
    if not any(texts) and not sources:
        raise InputError("holds no text", file)
    settings = QualitySettings(
        min_quality=min_quality or QualitySettings().min_quality,
        dictionaries={target: dictionary} if dictionary else {},
        glossary=glossary,
        ignore=ignore,
        disable=tuple(name.strip() for names in disable for name in names.split(",")),
    )
    articles = None
    if docs:
        articles = match_line_count(read_lines(docs, target, encoding), len(texts), docs, file)
    report = check(
        texts,
        target,
        sources,
        source_language=source_language,
        articles=articles,
        settings=settings,
    )
    _print(report, form)
    sys.exit(0 if report.passed else 1)


def _choose_system(systems: dict[str, list[str]], name: str | None, path: Path) -> list[str]:
    if name is None and len(systems) > 1:
        raise InputError(f"holds {', '.join(systems)}; choose one with --system", path)
    name = name or next(iter(systems))
    found = systems.get(name) or {n.casefold(): t for n, t in systems.items()}.get(name.casefold())
    if found is None:
        raise InputError(unknown_name("system", name, systems), path)
    return found


def _print(report: Report, form: str) -> None:
    from mtassay.quality import listing

    if form == "table":
        rows = zip(report.texts, report.by_segment(), report.qualities, strict=True)
        for text, findings, quality in (row for row in rows if row[1]):
            below = ", below the bar" if quality < report.min_quality else ""
            click.secho(f"Segment {findings[0].segment}: quality {quality:.2f}{below}", bold=True)
            for finding in findings:
                click.echo(printable(f"  {listing.describe(finding)}"))
                click.echo(printable(f"    {listing.in_context(finding, text)}"))
    else:
        cells = (list(row.values()) for row in listing.segment_rows(report))
        if form == "csv":
            cells = (
                [*row[:-2], msgspec.json.encode(row[-2]).decode(), " ".join(row[-1])]
                for row in cells
            )
        print_rows(COLUMNS, cells, form)
    for line in listing.summary(report), *listing.not_checked_messages(report):
        click.echo(line, err=form != "table")
