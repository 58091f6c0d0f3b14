"""`mtassay export`: writes results as a workbook, paper tables or a plot, or a rating sheet."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mtassay.core.errors import InputError, unknown_name
from pipelines.options import NEW_FILE, out_option, project_argument

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

    from mtassay.report.opening import Opening
    from mtassay.report.results import Results, Row

# The options that apply to each kind of file, besides --corpus.
_SUFFIXES = {
    ".xlsx": ("tables",),
    ".md": ("metric", "reference"),
    ".tex": ("metric", "reference"),
    ".svg": ("metric", "reference", "plot", "pair"),
    ".png": ("metric", "reference", "plot", "pair"),
}
_RATING_OPTIONS = ("rating_sheet", "sample", "seed")
_SAMPLE = 100


@dataclass(frozen=True)
class _Request:
    to: Path
    corpus: str | None
    metric: str | None
    reference: str | None
    tables: tuple[str, ...]
    plot: str | None
    pair: tuple[str, str] | None
    rating_sheet: bool
    sample: int | None
    seed: int | None

    @property
    def suffix(self) -> str:
        return self.to.suffix.lower()


@click.command("export")
@project_argument
@out_option
@click.option(
    "--to", type=NEW_FILE, required=True, help=f"The file to write: {', '.join(_SUFFIXES)}."
)
@click.option("--corpus", help="Only this corpus or group.")
@click.option("--metric", help="The metric.  [default: the leaderboard's]")
@click.option("--reference", help="The reference.  [default: the leaderboard's]")
@click.option(
    "--table", "tables", multiple=True, help="Only this table in the workbook; repeatable."
)
@click.option("--plot", help="The plot to draw, such as residuals.  [default: leaderboard]")
@click.option("--pair", nargs=2, metavar="BASELINE SYSTEM", help="The engines of --plot residuals.")
@click.option("--rating-sheet", is_flag=True, help="Write a blind sample for people to rate.")
@click.option("--sample", type=click.IntRange(1), help=f"Segments to rate.  [default: {_SAMPLE}]")
@click.option("--seed", type=int, help="The random seed of the rating sheet's sample.")
def command(project: Path, out: Path | None, **options: Any) -> None:
    """Write the last run's results as a workbook, as tables for a paper, or as a plot.

    \b
    mtassay export --to results.xlsx
    mtassay export --to tables.tex --metric bleu
    mtassay export --to errors.svg --plot errors
    mtassay export --to ratings.xlsx --rating-sheet
    """
    import duckdb

    from mtassay.core.output_folder import OutputFolder
    from warehouse.files import reading
    from warehouse.report_frames import read_results

    request = _Request(**options)
    _validate(request)
    with reading(OutputFolder.of(project, out)) as connection:
        try:
            results = read_results(connection, project.resolve().name, whole=True)
        except (duckdb.CatalogException, duckdb.BinderException) as error:
            cause = "another release wrote it, or its tables were changed; run `mtassay run` first"
            raise InputError(cause, OutputFolder.of(project, out).warehouse) from error
        if request.corpus is not None and request.corpus not in results.corpora:
            raise InputError(unknown_name("corpus", request.corpus, results.corpora))
        try:
            _write(connection, results, request)
        except OSError as error:
            raise InputError(f"cannot be written: {error.strerror}", request.to) from error
    click.echo(f"Wrote {request.to}")


def _validate(request: _Request) -> None:
    if request.suffix not in _SUFFIXES:
        raise InputError(f"the name must end in one of {', '.join(_SUFFIXES)}", request.to)
    if request.rating_sheet and request.suffix != ".xlsx":
        raise InputError("a rating sheet's name must end in .xlsx", request.to)
    # An existing sheet may hold a rater's work.
    if request.rating_sheet and request.to.exists():
        raise InputError("exists already; give the rating sheet a new name", request.to)
    allowed = _RATING_OPTIONS if request.rating_sheet else _SUFFIXES[request.suffix]
    kind = "a rating sheet" if request.rating_sheet else f"a {request.suffix} file of results"
    for name, value in vars(request).items():
        if value and name not in ("to", "corpus", *allowed):
            raise InputError(f"--{name.removesuffix('s')} does not apply to {kind}")


def _write(connection: DuckDBPyConnection, results: Results, request: _Request) -> None:
    from mtassay.core.files import atomic_write
    from mtassay.reading.importing.rating_sheet import write_rating_sheet
    from mtassay.report.export import paper_tables, workbook
    from warehouse import export_frames

    corpora = [request.corpus] if request.corpus else results.corpora
    if request.rating_sheet:
        corpus = _single_corpus(corpora)
        texts = export_frames.texts_to_rate(connection, corpus)
        write_rating_sheet(request.to, corpus, *texts, request.sample or _SAMPLE, request.seed or 0)
        return
    if request.suffix == ".xlsx":
        sheets = export_frames.workbook_sheets(connection, results, corpora, request.tables)
        workbook.write_workbook(request.to, sheets)
        return
    if request.suffix in (".md", ".tex"):
        form = paper_tables.markdown if request.suffix == ".md" else paper_tables.latex
        content = form(results, *_paper_contents(results, corpora, request)).encode()
    else:
        content = _plot(connection, results, _single_corpus(corpora), request)
    with atomic_write(request.to) as scratch:
        scratch.write_bytes(content)


def _paper_contents(
    results: Results, corpora: list[str], request: _Request
) -> tuple[list[Row], list[Opening]]:
    """The metric rows to tabulate and, unless other scores are asked for, the other answers."""
    from mtassay.report.opening import opening, overall_opening

    if request.metric or request.reference:
        return results.metric_rows(corpora, request.metric, request.reference), []
    overall = None if request.corpus else overall_opening(results)
    rows = {corpus: results.primary_metric(corpus) for corpus in corpora}
    unscored = [opening(results, corpus) for corpus, row in rows.items() if row is None]
    return list(filter(None, rows.values())), [*filter(None, [overall]), *unscored]


def _single_corpus(corpora: list[str]) -> str:
    if len(corpora) > 1:
        raise InputError(f"choose one corpus with --corpus: {', '.join(corpora)}")
    return corpora[0]


def _plot(
    connection: DuckDBPyConnection, results: Results, corpus: str, request: _Request
) -> bytes:
    from mtassay.report.export import images
    from warehouse.export_frames import residual_points

    form = request.suffix[1:]
    scope: Row = {"corpus": corpus}
    if results.primary_metric(corpus) or request.metric or request.plot == "residuals":
        (scope,) = results.metric_rows([corpus], request.metric, request.reference)
    if request.plot == "residuals":
        band = images.residual_band(results, scope, request.pair)
        return images.render_residuals(band, residual_points(connection, band), scope, form)
    if request.pair:
        raise InputError("--pair needs --plot residuals")
    return images.render_figure(request.plot or "leaderboard", results, scope, form)
